package main

import (
	"os"

	"github.com/spf13/cobra"

	"tci/scenarios/eval"
)

func (a *app) readingCommand() *cobra.Command {
	f := &evalFlags{run: eval.Run{Workers: 1, Settings: eval.Settings{Benchmark: eval.Reading, Strategy: eval.Default}}}
	cmd := &cobra.Command{
		Use:     "reading FILE.jsonl",
		Short:   "Score the reading of lamps and displays, with no model",
		Example: "  tci eval reading readings.jsonl\n  tci eval reading readings.jsonl --config lab.yaml --out results",
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			f.run.Data = args[0]
			if f.run.Out == "" {
				if f.run.Out, err = os.MkdirTemp("", "tci-reading-"); err != nil {
					return err
				}
				defer os.RemoveAll(f.run.Out) //nolint:errcheck // It is only a temporary folder.
				f.temporary = true
			}
			if err := f.check(); err != nil {
				return err
			}
			return a.evaluate(cmd.Context(), f)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.models.config, "config", "", "take labels and networks from this `FILE`")
	flags.StringVar(&f.models.labels, "labels", "", labelsUsage)
	flags.StringVar(&f.run.Out, "out", "", "the `DIR` for the results and reports (default: none are kept)")
	flags.IntVar(&f.run.Selection.Limit, "limit", 0, "read only `N` values, spread evenly")
	flags.StringVar(&f.shard, "shard", "", "read only part `I/N`")
	return cmd
}
