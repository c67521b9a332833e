package replay

import (
	"context"
	"errors"

	"tci/core"
	"tci/core/ledger"
	"tci/planner"
	"tci/planner/lmm"
)

// Folder is the result of replaying many runs.
type Folder struct {
	Runs        []FolderRun `json:"runs"`
	Reproduced  bool        `json:"reproduced"`
	Differences int         `json:"differences"`
	// Agreement is by the kind of question.
	Agreement map[string]Agreement `json:"agreement"`
}

// FolderRun is one run of a folder. Error is set if its record is damaged.
type FolderRun struct {
	Record string `json:"record"`
	Rerun
	Error string `json:"error,omitempty"`
}

// Agreement counts how often another model gave the recorded answer.
type Agreement struct {
	Asked    int        `json:"asked"`
	Agreed   int        `json:"agreed"`
	Interval [2]float64 `json:"interval"`
}

// RunAll replays each run, and passes its result to report. It goes on after a damaged run, but not after an unusable model.
func RunAll(ctx context.Context, runs []string, other func(planner.Kind) *lmm.Model, report func(FolderRun)) (Folder, error) {
	all := Folder{Reproduced: true, Agreement: map[string]Agreement{}}
	for _, dir := range runs {
		rerun, err := Run(ctx, dir, other, func(Decision) {})
		if ctx.Err() != nil {
			return all, context.Cause(ctx)
		}
		if _, unusable := errors.AsType[core.UnusableError](err); unusable {
			return all, err
		}
		run := FolderRun{Record: dir, Rerun: rerun}
		if err != nil {
			run.Error, run.Reproduced = err.Error(), false
		}
		report(run)
		all.add(run)
	}
	return all, nil
}

func (f *Folder) add(run FolderRun) {
	f.Runs, f.Reproduced, f.Differences = append(f.Runs, run), f.Reproduced && run.Reproduced, f.Differences+run.Differences
	for _, decision := range run.Decisions {
		if decision.Other == "" && !decision.Differs {
			continue
		}
		n := f.Agreement[decision.Kind]
		n.Asked++
		if !decision.Differs {
			n.Agreed++
		}
		n.Interval = ledger.Wilson(n.Agreed, n.Asked)
		f.Agreement[decision.Kind] = n
	}
}
