package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tci/core/ledger"
	"tci/core/progress"
	"tci/internal/replay"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/trials"
)

// replayed is a folder of runs, gone over again.
type replayed struct {
	Runs        []replayedRun `json:"runs"`
	Reproduced  bool          `json:"reproduced"`
	Differences int           `json:"differences"`
	// Agreement is by the kind of question.
	Agreement map[string]agreement `json:"agreement"`
}

type replayedRun struct {
	Record string `json:"record"`
	replay.Rerun
	Error string `json:"error,omitempty"`
}

type agreement struct {
	Asked    int        `json:"asked"`
	Agreed   int        `json:"agreed"`
	Interval [2]float64 `json:"interval"`
}

// replayFolder names a damaged run, and goes on. A model that cannot be used ends it.
func (a *app) replayFolder(ctx context.Context, dir string, others map[planner.Kind]*lmm.Model, printer *progress.Printer) error {
	runs, err := trials.RunsIn(dir)
	if err != nil {
		return err
	}
	all := replayed{Reproduced: true, Agreement: map[string]agreement{}}
	for _, run := range runs {
		rerun, err := replay.Run(ctx, run, func(kind planner.Kind) *lmm.Model { return others[kind] }, func(replay.Decision) {})
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		line := replayedRun{Record: run, Rerun: rerun}
		switch {
		case err != nil && statusOf(err) == statusUnusable:
			return err
		case err != nil:
			line.Error, line.Reproduced = err.Error(), false
			printer.Say("DAMAGED", line.Error)
		case !rerun.Reproduced:
			printer.Say("OTHERWISE", fmt.Sprintf("%s: %s, recorded as %s", run, rerun.Verdict, rerun.Recorded))
		case rerun.Differences > 0:
			printer.Say("DIFFERS", fmt.Sprintf("%s: %s, in %d answers", run, rerun.Verdict, rerun.Differences))
		default:
			printer.Say("run", fmt.Sprintf("%s: %s", run, rerun.Verdict))
		}
		all.add(line)
	}
	for _, kind := range slices.Sorted(maps.Keys(all.Agreement)) {
		n := all.Agreement[kind]
		printer.Say("agrees", fmt.Sprintf("%s: %d of %d answers (%.0f-%.0f%%)", kind, n.Agreed, n.Asked, n.Interval[0], n.Interval[1]))
	}
	if len(others) > 0 && len(all.Agreement) == 0 {
		printer.Say("note", "these runs asked no model anything that the other could be asked")
	}
	same := slices.DeleteFunc(slices.Clone(all.Runs), func(run replayedRun) bool { return !run.Reproduced })
	if printer.Say("replayed", fmt.Sprintf("%d of %d runs came out as recorded", len(same), len(runs))); !all.Reproduced {
		a.status = statusFailed
	}
	if a.json {
		return printJSON(all)
	}
	return nil
}

func (r *replayed) add(run replayedRun) {
	r.Runs, r.Reproduced, r.Differences = append(r.Runs, run), r.Reproduced && run.Reproduced, r.Differences+run.Differences
	for _, decision := range run.Decisions {
		if decision.Other == "" && !decision.Differs {
			continue
		}
		n := r.Agreement[decision.Kind]
		if n.Asked++; !decision.Differs {
			n.Agreed++
		}
		n.Interval = ledger.Wilson(n.Agreed, n.Asked)
		r.Agreement[decision.Kind] = n
	}
}
