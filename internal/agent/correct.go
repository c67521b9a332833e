package agent

import (
	"context"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/agent/policy"
	"tci/verify"
)

// missed is true of a touch that left its control, and all else in view, as it was.
func (t *touch) missed() bool { return t.response < controlResponse && !t.met && !t.step.Silent }

// mayCorrect reports whether the aimer has a better aim for a last touch that missed. It asks only once for each touch.
func (r *run) mayCorrect(ctx context.Context) (bool, error) {
	t := r.interlock.last()
	if t == nil || r.Plain || !t.missed() || t.corrected {
		return false, nil
	}
	t.corrected = true
	if err := r.collector.Viewer.Leave(ctx); err != nil {
		return false, err
	}
	return r.aimer.Correct(ctx, t.Execution)
}

// retryCorrected repeats the last touch with a better aim, if the aimer has one. Like any repeat, it must pass the interlock.
func (r *run) retryCorrected(ctx context.Context) (result policy.Result, err error) {
	if better, err := r.mayCorrect(ctx); !better || err != nil {
		return result, err
	}
	shot, err := r.driver.Look(ctx)
	if err != nil {
		return result, err
	}
	step := r.interlock.last().step
	step.Listed = false
	result, err = r.operate(ctx, step, shot)
	err = absorbRefusal(&result, err)
	if operations := r.operations(); result.Done {
		operations[len(operations)-2].Void, operations[len(operations)-1].Corrected = true, true
	}
	return result, err
}

// operateAndCorrect operates a control, and retries with a better aim for as long as the step's own checks are refuted.
func (r *run) operateAndCorrect(ctx context.Context, step policy.Step, shot nav.Shot) (policy.Result, error) {
	result, err := r.operate(ctx, step, shot)
	for err == nil && result.Done && verify.Refuted(result.Findings) {
		var next policy.Result
		if next, err = r.retryCorrected(ctx); next.Findings != nil && next.Verdict == "" {
			result.Findings = next.Findings // The first touch may have had its effect while the interlock waited.
		}
		if !next.Done {
			break
		}
		result.Text, result.Ended, result.Presses = next.Text, next.Ended, next.Presses
	}
	return result, err
}

// awaitLastTouch waits for the last touch to show an effect before the next step builds on it. If none shows, a next step on the
// same control gets a better aim. Before any other listed step, the last touch itself is retried.
func (r *run) awaitLastTouch(ctx context.Context, next policy.Step) error {
	for {
		err := r.awaitResponse(ctx)
		last := r.interlock.last()
		switch {
		case err != nil || last == nil || !last.idle():
			return err
		case core.SameName(last.step.Action.Target, next.Action.Target) && next.Action.Verb.UI():
			_, err = r.mayCorrect(ctx)
			return err
		case !next.Listed || last.final:
			return nil
		}
		if result, err := r.retryCorrected(ctx); !result.Done || err != nil {
			return err
		}
	}
}

// judgeAndCorrect judges the goal, and retries the last touch for as long as the goal is refuted and that touch missed.
func (r *run) judgeAndCorrect(ctx context.Context, here bool) error {
	for {
		r.interlock.markFinal()
		if err := r.judgeGoal(ctx, here); err != nil || !verify.Refuted(r.judged.findings) || here {
			return err
		}
		if result, err := r.retryCorrected(ctx); !result.Done || err != nil {
			return err
		}
	}
}
