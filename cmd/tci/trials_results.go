package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"tci/core"
	"tci/scenarios/trials"
)

func (f *trialFlags) field(flags *pflag.FlagSet, more []string) (summary *trials.Summary, err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"runs", "outcomes", "json", "verbose"}, flag.Name) {
			err = fmt.Errorf("--%s is for the simulator, and has no use with --runs; leave it out", flag.Name)
		}
	})
	if f.runs == nil {
		err = errors.New("--outcomes needs --runs DIR, with the runs that it labels")
	}
	if err != nil {
		return nil, err
	}
	return trials.Field(append(f.runs, more...), f.outcomes)
}

// printTrials takes a summary, an error or both.
func (a *app) printTrials(s *trials.Summary, err error) error {
	if s == nil {
		return err
	}
	if a.json {
		err = cmp.Or(err, printJSON(s))
	} else {
		err = cmp.Or(err, s.Print(os.Stdout))
	}
	if err == nil && s.Settings != nil && s.Episodes > 0 && s.Errors == s.Episodes {
		return core.Unusable("every episode ended in an error: %s", s.Failures[0].Reason)
	}
	return err
}
