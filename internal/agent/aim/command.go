package aim

import (
	"context"
	"time"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/perception"
)

// Send aims an action at a target. The box is from an old frame, so the target
// must be found again in the newest one: the limit on a frame's age is never relaxed.
func (a *Aimer) Send(ctx context.Context, action core.Action, target Target) (nav.Aimed, core.Outcome, error) {
	tracker, err := perception.NewTarget(target.Frame, target.Box)
	if err != nil {
		return nav.Aimed{}, core.Outcome{}, err
	}
	defer tracker.Close()
	aimed, outcome, err := a.Driver.Send(ctx, func() (nav.Aimed, error) {
		shot, now, err := a.track(ctx, action, tracker)
		if err != nil {
			return nav.Aimed{}, err
		}
		return a.aimAt(action, target, shot, now)
	})
	if action.Verb.UI() && err == nil {
		a.flawsMet, a.touched = nil, a.touched || outcome.Touched()
		if outcome.Touched() {
			c := a.control(target.Name, target.Epoch)
			c.otherEnd, c.opinions = "", 0
		}
	}
	return aimed, outcome, err
}

// track gives a target that is lost, covered or blurred a moment to come clear.
func (a *Aimer) track(ctx context.Context, action core.Action, tracker *perception.Target) (nav.Shot, perception.Sighting, error) {
	const timeout, period = time.Second, 100 * time.Millisecond
	until := a.Driver.Clock.Now().Add(timeout)
	for gap := time.Duration(0); ; gap = period {
		shot, err := a.Driver.Newest(ctx, gap)
		if err != nil {
			return shot, perception.Sighting{}, err
		}
		now, err := tracker.In(shot.Frame)
		if err != nil {
			return shot, now, err
		}
		if err := a.objection(action, now); err == nil || a.Driver.Clock.Now().After(until) {
			return shot, now, err
		}
	}
}

func (a *Aimer) objection(action core.Action, now perception.Sighting) error {
	switch {
	case !now.Found:
		return DeclinedError{Reason: "the target was lost before the command could be sent", Transient: true}
	case !action.Verb.UI():
		return nil
	case now.Changed:
		return DeclinedError{Reason: "the target no longer looks as it did when it was found", Transient: true}
	}
	return a.objectTo(now.Flaws)
}

// aimAt builds the command, with the target's neighbours moved to where they are now.
// They move with the hand-eye offset too, so that the gate judges what the finger will meet.
func (a *Aimer) aimAt(action core.Action, target Target, shot nav.Shot, now perception.Sighting) (nav.Aimed, error) {
	lens, centre := a.Driver.Lens, now.Centre
	pixel := centre
	if action.Verb.UI() {
		offset := a.offsetIn(shot.Frame)
		centre = core.Point{centre[0] + offset.X, centre[1] + offset.Y}
		pixel = target.at.in(centre, now.Box)
	}
	// The aim, and the regions that the gate holds against it, are in the sensor's pixels.
	onSensor := func(box core.Box) core.Box {
		first, second := lens.OnSensor(shot.Frame, core.Point{box[0], box[1]}), lens.OnSensor(shot.Frame, core.Point{box[2], box[3]})
		return core.BoxOf(core.Box{first[0], first[1], second[0], second[1]}.Rect())
	}
	aim, err := lens.Aim(shot.Frame, pixel)
	aim.Kind, aim.Box = target.Kind, onSensor(now.Box)
	command := core.Command{Action: action, Goal: a.Goal, Seen: shot.Captured, Aim: &aim, Scene: target.scene}
	scale, from := float64(now.Box.Rect().Dx())/float64(max(1, target.Box.Rect().Dx())), target.Box.Centre()
	for _, region := range target.nearby {
		for i, value := range region.Box {
			region.Box[i] = centre[i%2] + int(scale*float64(value-from[i%2]))
		}
		region.Box = onSensor(region.Box)
		command.Nearby = append(command.Nearby, region)
	}
	return nav.Aimed{Command: command, Shot: shot, Box: now.Box}, err
}
