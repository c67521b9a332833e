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
}

// command aims anew. The answer was about an old frame, so its target must be
// found again in the newest one; the frame-age limit is never relaxed.
func (r *run) command(ctx context.Context, action core.Action, seen *sighting) (core.Command, core.Frame, error) {
	command := core.Command{Action: action}
	if action.Verb == core.Retract || action.Verb == core.Mark {
		return command, core.Frame{}, nil
	}
	if seen == nil {
		frame, err := r.newest(ctx)
		command.Seen = frame.Captured
		return command, frame, err
	}
	target, err := perception.NewTarget(seen.frame, seen.box)
	if err != nil {
		return command, core.Frame{}, err
	}
	defer target.Close()
	for until := r.Clock.Now().Add(aimPatience); ; {
		frame, err := r.newest(ctx)
		if err != nil {
			return command, frame, err
		}
		now, err := target.In(frame)
		if err != nil {
			return command, frame, err
		}
		if err = r.objection(action, now); err == nil {
			aim, err := r.Lens.Aim(frame, now.Centre)
			command.Seen, command.Aim = frame.Captured, &aim
			return command, frame, err
		}
		if r.Clock.Now().After(until) {
			return command, frame, err
		}
		if err := r.sleep(ctx, idlePeriod); err != nil {
			return command, frame, err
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
