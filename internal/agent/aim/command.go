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
		a.flawsMet = nil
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
func (a *Aimer) aimAt(action core.Action, target Target, shot nav.Shot, now perception.Sighting) (nav.Aimed, error) {
	lens := a.Driver.Lens
	aim, err := lens.Aim(shot.Frame, now.Centre)
	command := core.Command{Action: action, Goal: a.Goal, Seen: shot.Captured, Aim: &aim, Scene: target.scene}
	scale, from := float64(now.Box.Rect().Dx())/float64(max(1, target.Box.Rect().Dx())), target.Box.Centre()
	for _, region := range target.nearby {
		var corners [2]core.Point
		for i, value := range region.Box {
			corners[i/2][i%2] = now.Centre[i%2] + int(scale*float64(value-from[i%2]))
		}
		// The gate holds regions against the aim's pixel, which is the sensor's.
		first, second := lens.OnSensor(shot.Frame, corners[0]), lens.OnSensor(shot.Frame, corners[1])
		region.Box = core.BoxOf(core.Box{first[0], first[1], second[0], second[1]}.Rect())
		command.Nearby = append(command.Nearby, region)
	}
	return nav.Aimed{Command: command, Shot: shot, Box: now.Box}, err
}
