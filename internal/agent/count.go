package agent

import (
	"context"
	"fmt"

	"tci/core"
	"tci/internal/agent/policy"
)

// A count that came out wrong, as after a missed press, is corrected at most this many times.
const maxCorrections = 2

// countTo works out the presses or detents from a reading of the display, and makes up a shortfall.
func (r *run) countTo(ctx context.Context, step policy.Step) (policy.Result, error) {
	display := step.Setting.Check
	result := policy.Result{Step: step, Done: true, Untouched: true}
	start, err := r.collector.Open([]core.Check{display}, standardOf(step))
	if err == nil {
		result.Findings, err = r.collector.Collect(ctx, start, false)
	}
	listed := step.Checks
	for round, before := 0, ""; err == nil; round++ {
		shown := result.Findings[0]
		if result.Text = fmt.Sprintf("%s reads %q", display.Subject, shown.Seems()); policy.AllMet(result.Findings[:1]) {
			return result, nil
		}
		count, uncounted := step.Setting.Count(shown.Seems())
		switch {
		case uncounted != nil:
			result.Text = uncounted.Error()
		case round > 0 && (shown.Reading == before || !shown.Repeated):
			result.Text = fmt.Sprintf("%s still reads %q", display.Subject, shown.Seems())
		case round > maxCorrections, count == 0, count < 0 && step.Action.Verb == core.Press:
			result.Text += fmt.Sprintf(", and this control does not take it to %q", display.Expect[0])
		default:
			before, step.Checks, step.Listed = shown.Reading, append([]core.Check{display}, listed...), step.Listed && round == 0
			var more policy.Result
			if more, err = r.count(ctx, step, count); more.Done {
				more.Presses += result.Presses
				result = more
				continue
			}
			result.Text = more.Text
		}
		break
	}
	result.Done, result.Short = !result.Untouched, true
	return result, err
}

func (r *run) count(ctx context.Context, step policy.Step, count int) (policy.Result, error) {
	step.Action.Degrees = 0
	if step.Action.Verb == core.Press {
		step.Action.Count = count
	} else {
		step.Action.Detents = count
	}
	shot, err := r.driver.Look(ctx)
	if err != nil {
		return policy.Result{}, err
	}
	return r.operateAndCorrect(ctx, step, shot)
}
