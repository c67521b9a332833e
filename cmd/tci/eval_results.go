package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"tci/scenarios/eval"
)

func (a *app) rescoreCommand() *cobra.Command {
	var data string
	cmd := &cobra.Command{
		Use:     "rescore RESULTS",
		Short:   "Score stored replies again and rewrite the reports, with no model",
		Example: "  tci eval rescore results",
		Args:    arguments(1, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.printSummary(eval.Rescore(args[0], data)) },
	}
	cmd.Flags().StringVar(&data, "data", "", "take the true answers anew from the data at this `PATH`")
	return cmd
}

func mergeCommand(parent string, merge func(out string, parts []string) error) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:     "merge RESULTS... --out DIR",
		Short:   "Join the results of shards",
		Example: "  tci " + parent + " merge shard-1 shard-2 --out results",
		Args:    arguments(1, math.MaxInt),
		RunE: func(_ *cobra.Command, args []string) error {
			if out == "" {
				return errors.New("name a folder for the joined results with --out DIR")
			}
			return merge(out, args)
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the `DIR` for the joined results")
	return cmd
}

func (a *app) compareCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "compare A B",
		Short:   "Give the paired difference of two sets of results, with its interval",
		Example: "  tci eval compare plain-results full-results",
		Args:    arguments(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			comparison, err := eval.Compare(args[0], args[1])
			if err != nil {
				return err
			}
			return a.printResult(comparison)
		},
	}
}
