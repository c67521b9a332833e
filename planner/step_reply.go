package planner

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"tci/core"
)

// stepReply has the same few fields for every action, which small models find
// easier than a union.
type stepReply struct {
	Why, Target, Direction, Unit, Expect string
	Display, Shows                       string
	Do                                   core.Verb
	Amount, Each                         float64
}

// units gives the units that each verb's amount may have.
var units = map[core.Verb][]string{
	core.Press: {"times"}, core.Hold: {"seconds"}, core.Wait: {"seconds"},
	core.Rotate: {"degrees", "detents"}, core.Turn: {"degrees"}, core.Look: {"degrees"},
	core.Swipe: {"metres"}, core.BackUp: {"metres"}, core.Strafe: {"metres"},
}

func parseSteps(q query, reply string) (Answer, error) {
	answer, err := parseStep(q, reply)
	if err != nil {
		return answer, err
	}
	return q.withAhead(answer, reply), nil
}

func parseStep(q query, reply string) (Answer, error) {
	var r stepReply
	if err := DecodeReply(reply, &r); err != nil {
		return Answer{}, err
	}
	if !slices.Contains(q.Brief.Verbs, r.Do) {
		return Answer{}, fmt.Errorf(`"do" must be one of %v`, q.Brief.Verbs)
	}
	r.Target, r.Why = oneLine(r.Target), oneLine(r.Why)
	action, err := r.action()
	if err == nil {
		err = CheckAction(action)
	}
	if err != nil {
		return Answer{}, fmt.Errorf("%s %w", r.Do, err)
	}
	here := r.Do == core.Done && strings.EqualFold(r.Target, "here")
	step := Step{Action: action, Why: r.Why, Expected: oneLine(r.Expect), Here: here}
	if r.Do.UI() && len(core.Words(r.Shows)) > 0 {
		check := core.Check{Cue: core.Text, Subject: cmp.Or(oneLine(r.Display), "the display"), Expect: []string{oneLine(r.Shows)}}
		check.Within = defaultWithin.Seconds()
		// If the presses cannot be counted from the display, the model's own amount stands, and the display is only checked afterwards.
		step.Setting, _ = newSetting(r.Do, check, r.Each)
		if step.Setting == nil {
			step.Checks = []core.Check{check}
		}
	}
	return Answer{Step: step}, nil
}

func (r stepReply) action() (action core.Action, err error) {
	// "Press 30 seconds" must not become thirty presses.
	if allowed, ok := units[r.Do]; ok && cmp.Or(r.Unit, "none") != "none" && !slices.Contains(allowed, r.Unit) {
		return action, fmt.Errorf("takes its amount in %s", strings.Join(allowed, " or "))
	}
	if r.Amount < 0 || r.Amount > 1e6 {
		return action, errors.New("needs an amount from 0 up; the direction gives the sign")
	}
	action.Verb = r.Do
	if r.Do.Aimed() {
		action.Target = r.Target
	}
	switch r.Do {
	case core.Press:
		action.Count, err = whole(max(r.Amount, 1))
	case core.Hold, core.Wait:
		action.Seconds = r.Amount
	case core.Flip:
		if r.Direction != "none" {
			action.Direction = r.Direction
		}
	case core.Swipe:
		action.Direction, action.Metres = r.Direction, r.Amount
	case core.Rotate:
		action.Degrees, err = r.signed("clockwise", "anticlockwise")
		if err == nil && r.Unit == "detents" {
			action.Detents, err = whole(action.Degrees)
			action.Degrees = 0
		}
	case core.BackUp:
		action.Metres = r.Amount
	case core.Strafe:
		action.Metres, err = r.signed("left", "right")
	case core.Turn:
		action.Degrees, err = r.signed("left", "right")
	case core.Look:
		if r.Direction == "up" || r.Direction == "down" {
			action.Tilt, err = r.signed("up", "down")
		} else if r.Amount != 0 {
			action.Pan, err = r.signed("left", "right")
		}
	case core.Mark, core.ReturnTo:
		action.Pose = r.Target
	case core.Ask:
		action.Text = r.Target
	case core.GiveUp:
		action.Text = r.Why
	}
	return action, err
}

func (r stepReply) signed(positive, negative string) (float64, error) {
	switch r.Direction {
	case positive:
		return r.Amount, nil
	case negative:
		return -r.Amount, nil
	}
	return 0, fmt.Errorf("needs the direction %s or %s", positive, negative)
}

func whole(amount float64) (int, error) {
	if amount != math.Trunc(amount) {
		return 0, errors.New("needs a whole number")
	}
	return int(amount), nil
}
