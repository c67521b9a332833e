package main

import (
	"cmp"
	"fmt"
	"io"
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
			dir := args[0]
			if filepath.Base(dir) == "events.jsonl" {
				dir = filepath.Dir(dir)
			}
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
			if a.json {
				return printJSON(map[string]string{"report": path})
			}
			_, err = fmt.Println(progress.Plain(path))
			return err
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the page to this `FILE`, and not to report.html in the run's folder")
	return cmd
}

func writeReport(w io.Writer, dir string) error {
	page, err := report.Of(dir)
	if err != nil {
		return err
	}
	return page.Write(w)
}
