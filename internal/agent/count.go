package agent

import (
	"context"
	"fmt"

	"tci/core"
	"tci/planner"
)

// A count that came out wrong, as after a missed press, is made up this often.
const maxCorrections = 2

// carryOut performs a step. One with a setting is counted from a reading of the
// display, and that is read again afterwards.
func (r *run) carryOut(ctx context.Context, step planner.Step, perform func(core.Action) (report, error)) (did report, err error) {
	setting := step.Setting
	if setting == nil {
		return perform(step.Action)
	}
	action, presses, before := step.Action, 0, ""
	for round := 0; ; round++ {
		seen, err := r.readOnce(ctx, setting.Check, true)
		if err != nil {
			return did, err
		}
		reading, _ := seen.latest()
		if round > 0 {
			r.effect(seen, seen.holds())
		}
		count, uncounted := setting.Count(reading.Answer)
		trouble := ""
		switch {
		case uncounted != nil:
			trouble = uncounted.Error()
		case count == 0:
			return report{done: true, untouched: round == 0, presses: presses, ended: r.Clock.Now(), text: fmt.Sprintf("%s reads %q", setting.Check.Subject, reading.Answer)}, nil
		case reading.Answer == before:
			trouble = fmt.Sprintf("%s still reads %q", setting.Check.Subject, before)
		case round > maxCorrections, count < 0 && action.Verb == core.Press:
			trouble = fmt.Sprintf("%s reads %q, and this control does not take it to %q", setting.Check.Subject, reading.Answer, setting.Check.Expect[0])
		}
		if trouble != "" {
			return report{done: round > 0, short: true, presses: presses, ended: r.Clock.Now(), text: trouble}, nil
		}
		if before, action.Degrees = reading.Answer, 0; action.Verb == core.Press {
			action.Count = count
		} else {
			action.Detents = count
		}
		if r.last != nil {
			r.last.read = true
		}
		if did, err = perform(action); err != nil || !did.done {
			did.done, did.short = round > 0, true
			return did, err
		}
		presses += did.presses
	}
}

// readOnce reads a check from its view or, if its subject is not there, from a step back.
func (r *run) readOnce(ctx context.Context, check core.Check, literal bool) (*watch, error) {
	watches := watchesOf([]core.Check{check})
	watches[0].literal = literal
	err := r.fromTheirViews(ctx, watches, r.glance)
	if w := watches[0]; err == nil && !w.visible() && r.Armed {
		w.Check.View.BackUp += 0.35
		err = r.fromTheirViews(ctx, watches, r.glance)
	}
	return watches[0], err
}
