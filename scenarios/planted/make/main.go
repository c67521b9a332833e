// Command make writes the videos with planted errors that the rollout judge is
// measured on. It can also have them judged with the stand-in for a model.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"tci/perception/labels"
	"tci/scenarios/eval"
	"tci/scenarios/planted"
	"tci/scenarios/standin"
)

func main() {
	development := flag.Bool("development", false, "the devices and seeds that the judge was made on, and not those held out")
	seeds := flag.Uint64("seeds", 3, "how many worlds of each device; the washing machine gets three times as many")
	standIn := flag.String("stand-in", "", "judge them with the stand-in and $TCI_LABELS, into this `DIR`")
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "name the folder for the cases, after any flags")
		os.Exit(2)
	}
	err := write(flag.Arg(0), *development, *seeds)
	if err == nil && *standIn != "" {
		err = judge(flag.Arg(0), *standIn)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func write(dir string, development bool, seeds uint64) error {
	stages, first := planted.HeldOut(), uint64(101)
	if development {
		stages, first = planted.Development(), 1
	}
	for n := range seeds {
		for _, stage := range stages {
			// A stage with no wrong control has only one error a seed.
			each := uint64(1)
			if stage.Wrong == "" {
				each = 3
			}
			for i := range each {
				if err := planted.Write(dir, stage, first+n*each+i, stage.Plants()...); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func judge(dir, out string) error {
	run := eval.Run{
		Data: dir, Out: out, Workers: 2, StandIn: planted.StandIn, Progress: func(int, int) func() { return func() {} },
		Settings: eval.Settings{Benchmark: eval.Rollout, Strategy: eval.Default, Reader: "the stand-in (" + standin.Source + ")"},
	}
	if dir := os.Getenv("TCI_LABELS"); dir != "" {
		reader, err := labels.Open(dir)
		if err != nil {
			return err
		}
		defer reader.Close()
		run.Labels = reader
	}
	summary, err := run.Do(context.Background())
	if err != nil {
		return err
	}
	return summary.Print(os.Stdout)
}
