package main

import (
	"cmp"
	"errors"
	"math"

	"github.com/spf13/cobra"

	"tci/scenarios/export"
)

func (a *app) exportCommand() *cobra.Command {
	x := export.Export{Progress: func(files int) func() { return progressBar("", files, 0) }}
	cmd := &cobra.Command{
		Use:   "export RUN... --out DIR",
		Short: "Turn run records into annotations and questions in SWITCH's form",
		Long: `Turn run records into annotations in SWITCH's scheme, and questions in its layout, which tci eval switch
scores. A RUN is a record's folder, or holds some. The report says how well a few shortcuts answer the questions.`,
		Example: `  tci trials scenarios --seeds 6 --records --out trials
  tci export trials --out set
  tci eval switch set --answers set/held/answers.json --model ollama:qwen3-vl:4b-instruct --out results`,
		Args: arguments(1, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			x.Runs = args
			if x.Out == "" {
				return errors.New("name a folder for the set with --out DIR")
			}
			summary, err := x.Do(cmd.Context())
			if summary == nil {
				return err
			}
			return cmp.Or(err, a.printResult(summary))
		},
	}
	cmd.Flags().StringVar(&x.Out, "out", "", "the `DIR` for the set, which must be new or empty")
	cmd.Flags().Uint64Var(&x.Seed, "seed", 1, "the `SEED` of the split, the distractors and the letters")
	return cmd
}
