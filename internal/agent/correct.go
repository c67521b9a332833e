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

// mayCorrect asks the aimer, once for each touch, for a better aim at the last control.
func (r *run) mayCorrect(ctx context.Context) (bool, error) {
	t := r.interlock.last()
	if t == nil || r.Plain || !t.missed() || t.corrected {
		return false, nil
	}
	t.corrected = true
	if err := r.collector.Viewer.Leave(ctx); err != nil {
		return false, err
	}
	return r.aimer.Correct(ctx, t.Stroke)
}

// again repeats the last touch with a better aim, if there is one. Like any repeat, it must pass the interlock.
func (r *run) again(ctx context.Context) (result policy.Result, err error) {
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
	err = heldBack(&result, err)
	if deeds := r.operations(); result.Done {
		deeds[len(deeds)-2].Void, deeds[len(deeds)-1].Corrected = true, true
	}
	return result, err
}

// operateAndCorrect goes on while the step's own checks show that nothing came of it.
func (r *run) operateAndCorrect(ctx context.Context, step policy.Step, shot nav.Shot) (policy.Result, error) {
	result, err := r.operate(ctx, step, shot)
	for err == nil && result.Done && len(result.Findings) > 0 {
		if !verify.Refuted(result.Findings) {
			break
		}
		var next policy.Result
		if next, err = r.again(ctx); next.Findings != nil && next.Verdict == "" {
			result.Findings = next.Findings // The first touch may have had its effect while the interlock waited.
		}
		if !next.Done {
			break
		}
		result.Text, result.Ended, result.Presses = next.Text, next.Ended, next.Presses
	}
	return result, err
}

// settleLast waits for the last touch to show before a step goes on from it. If it does not, a task's own is corrected,
// and a policy that repeats it by itself gets the better aim.
func (r *run) settleLast(ctx context.Context, next policy.Step) error {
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
		if result, err := r.again(ctx); !result.Done || err != nil {
			return err
		}
	}
}

// judgeAndCorrect judges the goal, and goes on while that fails because the last touch did nothing.
func (r *run) judgeAndCorrect(ctx context.Context, here bool) error {
	for {
		r.interlock.markFinal()
		if err := r.judgeGoal(ctx, here); err != nil || !verify.Refuted(r.judged.findings) || here {
			return err
		}
		if result, err := r.again(ctx); !result.Done || err != nil {
			return err
		}
	}
}
