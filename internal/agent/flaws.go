package agent

import (
	"context"
	"fmt"
	"slices"

	"tci/core"
	"tci/perception"
)

// remedy is what should give a better view of a target.
type remedy struct {
	advice string
	action core.Action
	// final is true if no control may be operated with the flaw. The others
	// may be its own look, so each holds up a control once.
	final bool
}

var remedies = map[perception.Flaw]remedy{
	perception.TooSmall: {"approach it", core.Action{Verb: core.Approach}, true},
	perception.Covered:  {"wait until it is clear", core.Action{Verb: core.Wait, Seconds: 2}, true},
	perception.CutOff:   {"back up, or look towards it", core.Action{Verb: core.BackUp, Metres: 0.12}, false},
	perception.Blurred:  {"back up a little", core.Action{Verb: core.BackUp, Metres: 0.08}, false},
	perception.InGlare:  {"move to one side", core.Action{Verb: core.Strafe, Metres: 0.08}, false},
}

// flawedError holds up a control because of the view of it.
type flawedError perception.Flaw

func (e flawedError) Error() string {
	return fmt.Sprintf("the target is %s in the picture; %s", string(e), remedies[perception.Flaw(e)].advice)
}

// objectTo returns the first flaw that should hold up an action.
func (r *run) objectTo(action core.Action, flaws []perception.Flaw) error {
	for _, flaw := range flaws {
		if action.Verb.UI() && r.Armed && (remedies[flaw].final || !slices.Contains(r.flawsMet, flaw)) {
			return flawedError(flaw)
		}
	}
	return nil
}

// mend gets a better view for a task, which has no planner to choose the move.
func (r *run) mend(ctx context.Context, a attempt, flaw perception.Flaw) (err error) {
	better := remedies[flaw].action
	switch {
	case !r.offers(better.Verb):
	case better.Verb == core.Approach:
		better.Target = a.action.Target
		_, err = r.perform(ctx, attempt{action: better, frame: a.frame, prepare: func() error { return nil }})
	case better.Verb == core.Wait:
		err = r.sleep(ctx, core.Seconds(better.Seconds))
	default:
		_, err = r.move(ctx, better)
	}
	return err
}
