package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"tci/core/ledger"
	"tci/core/progress"
	"tci/internal/report"
)

func (a *app) reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "report RUN",
		Short:   "Write a run as one HTML page",
		Long:    "Write a run's record as one self-contained HTML page: each step with its frames, prompts, evidence and time.",
		Example: "  tci report runs/2026-12-29_10-15-02_123456 --out kettle.html",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := runFolder(args[0])
			path := cmp.Or(out, filepath.Join(dir, "report.html"))
			if ending := filepath.Ext(path); ending != ".html" && ending != ".htm" {
				return fmt.Errorf("--out %s must end in .html", path)
			}
			page, err := report.Of(dir)
			if err == nil {
				err = ledger.WriteFile(path, page.Write)
			}
			if err != nil {
				return err
			}
			return a.printEither(map[string]string{"report": path}, progress.Plain(path)+"\n")
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the page to this `FILE`, and not to report.html in the run's folder")
	return cmd
}

// runFolder lets a record's events file stand for the record's folder.
func runFolder(path string) string {
	if filepath.Base(path) == "events.jsonl" {
		return filepath.Dir(path)
	}
	return path
}
