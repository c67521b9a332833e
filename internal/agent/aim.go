package agent

import (
	"context"
	"errors"
	"time"

	"tci/core"
	"tci/perception"
)

// A target that is lost, covered or blurred gets this long to come clear.
const aimPatience = time.Second

var (
	errTargetLost    = errors.New("the target was lost before the command could be sent")
	errTargetChanged = errors.New("the target no longer looks as it did when it was found")
)

// sighting is a target's box in the frame that an answer was about.
type sighting struct {
	frame core.Frame
	box   core.Box
	// place is what a model's box landed on. It is nil for one that a label bears out.
	place *place
	// recalled is true of a box from the memory, and rough of one that will do to approach, but not to operate.
	recalled, rough bool
	// nearby is what else was named there.
	nearby []core.Region
	scene  core.Scene
}

// aimFrom moves a sighting to where its target is in a later frame, and aims the command at it.
func (r *run) aimFrom(command *core.Command, seen *sighting, frame core.Frame, now perception.Sighting) error {
	aim, err := r.Lens.Aim(frame, now.Centre)
	command.Seen, command.Aim, command.Scene = frame.Captured, &aim, seen.scene
	scale, from := float64(now.Box.Rect().Dx())/float64(max(1, seen.box.Rect().Dx())), seen.box.Centre()
	for _, region := range seen.nearby {
		var corners [2]core.Point
		for i, value := range region.Box {
			corners[i/2][i%2] = now.Centre[i%2] + int(scale*float64(value-from[i%2]))
		}
		// The gate holds regions against the aim's pixel, which is the sensor's.
		a, b := r.Lens.OnSensor(frame, corners[0]), r.Lens.OnSensor(frame, corners[1])
		region.Box = core.BoxOf(core.Box{a[0], a[1], b[0], b[1]}.Rect())
		command.Nearby = append(command.Nearby, region)
	}
	return err
}

// command aims anew. The answer was about an old frame, so its target must be
// found again in the newest one; the frame-age limit is never relaxed.
func (r *run) command(ctx context.Context, action core.Action, seen *sighting) (command core.Command, at sighting, err error) {
	command = core.Command{Action: action, Goal: r.goal}
	if action.Verb == core.Retract || action.Verb == core.Mark {
		return command, at, nil
	}
	if seen == nil {
		at.frame, err = r.newest(ctx)
		command.Seen = at.frame.Captured
		return command, at, err
	}
	target, err := perception.NewTarget(seen.frame, seen.box)
	if err != nil {
		return command, at, err
	}
	defer target.Close()
	for until := r.Clock.Now().Add(aimPatience); ; {
		if at.frame, err = r.newest(ctx); err != nil {
			return command, at, err
		}
		now, err := target.In(at.frame)
		if err != nil {
			return command, at, err
		}
		if at.box, err = now.Box, r.objection(action, now); err == nil {
			err = r.aimFrom(&command, seen, at.frame, now)
			return command, at, err
		}
		if r.Clock.Now().After(until) {
			return command, at, err
		}
		if err := r.sleep(ctx, idlePeriod); err != nil {
			return command, at, err
		}
	}
}

func (r *run) objection(action core.Action, now perception.Sighting) error {
	switch {
	case !now.Found:
		return errTargetLost
	case now.Changed && action.Verb.UI():
		return errTargetChanged
	}
	return r.objectTo(action, now.Flaws)
}
