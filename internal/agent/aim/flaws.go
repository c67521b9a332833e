package aim

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tci/core"
	"tci/perception"
)

// remedy is what should give a better view of a target.
type remedy struct {
	action core.Action
	// final is true if the flaw forbids any action. Any other flaw may be just how the control looks, so it delays an action only once.
	final bool
}

// outOfView is the likely flaw of a target that is not found from close up, where only a part of a panel shows.
const outOfView perception.Flaw = "out of view"

// behindArm is the likely flaw when a stored control's position no longer looks as it was stored.
const behindArm perception.Flaw = "hidden"

// covered first returns a flaw that has the arm drawn back. If that was tried already, it declines for good.
func (a *Aimer) covered() error {
	if !slices.Contains(a.flawsMet, behindArm) {
		return flawed(behindArm)
	}
	return DeclinedError{Reason: "its stored panel is in view, but something covers the control, or it has changed"}
}

var remedies = map[perception.Flaw]remedy{
	behindArm:           {core.Action{Verb: core.Retract}, false},
	perception.TooSmall: {core.Action{Verb: core.Approach}, true},
	perception.Covered:  {core.Action{Verb: core.Wait, Seconds: 2}, true},
	perception.CutOff:   {core.Action{Verb: core.BackUp, Metres: 0.12}, false},
	outOfView:           {core.Action{Verb: core.BackUp, Metres: 0.3}, false},
	perception.Blurred:  {core.Action{Verb: core.BackUp, Metres: 0.08}, false},
	perception.InGlare:  {core.Action{Verb: core.Strafe, Metres: 0.08}, false},
}

func flawed(flaw perception.Flaw) error {
	return DeclinedError{Reason: fmt.Sprintf("the target is %s in the picture", flaw), Transient: true, flaw: flaw}
}

// objectTo returns the first flaw that should hold up an action on a control.
func (a *Aimer) objectTo(flaws []perception.Flaw) error {
	for _, flaw := range flaws {
		if a.Driver.Armed && (remedies[flaw].final || !slices.Contains(a.flawsMet, flaw)) {
			return flawed(flaw)
		}
	}
	return nil
}

// Tolerate lets the next action go ahead despite a flaw, unless that is a final one.
func (a *Aimer) Tolerate(declined DeclinedError) { a.flawsMet = append(a.flawsMet, declined.flaw) }

// ImproveView gets a better view of a target that was declined for a flaw.
func (a *Aimer) ImproveView(ctx context.Context, target Target, declined DeclinedError) (err error) {
	a.Tolerate(declined)
	a.closeUp = a.closeUp && declined.flaw != outOfView
	switch better := remedies[declined.flaw].action; {
	case better.Verb == core.Wait:
		if !a.touched {
			err = a.Driver.Retract(ctx) // What covers it may be the robot's own arm.
		}
		err = cmp.Or(err, a.Driver.Sleep(ctx, core.Seconds(better.Seconds)))
	case !a.Driver.Can(better.Verb):
	case better.Verb == core.Approach:
		better.Target = target.Name
		_, _, err = a.Send(ctx, better, target)
	default:
		_, err = a.Driver.Move(ctx, better)
	}
	return IgnoreRefusal(err)
}
