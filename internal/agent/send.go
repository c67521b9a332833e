package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tci/core"
	"tci/perception"
)

// A command that surely never ran is sent this often, each time from a new frame.
const maxSends = 4

var errTargetChanged = errors.New("the target no longer looks as it did when it was found")

// sighting is a target's box in the frame that an answer was about.
type sighting struct {
	frame core.Frame
	box   core.Box
}

// send gives the gate one command, built on the newest frame.
func (r *run) send(ctx context.Context, action core.Action, seen *sighting) (core.Outcome, error) {
	var trouble error
	for range maxSends {
		command, frame, err := r.command(ctx, action, seen)
		if err != nil {
			return core.Outcome{}, err
		}
		outcome, err := r.Robot.Do(ctx, command)
		// Saving the frame takes time that the command could not spare.
		if seen != nil {
			err = errors.Join(err, r.note("aim", frame, map[string]any{"command": command}))
		}
		refusal, _ := errors.AsType[core.RefusedError](err)
		switch {
		case refusal.Rule == core.RuleArmed:
			r.Say("would send", describe(command))
			return outcome, end(core.Unknown, "nothing was sent, because the run is not armed; add --arm to let the robot move")
		case refusal.Rule == core.RuleFrameAge:
			trouble = core.Unusable("camera: %s; the video runs late", refusal.Reason)
		case err != nil:
			return outcome, err
		case outcome.Status == core.Expired || outcome.Status == core.NeverRan:
			trouble = core.Unusable("robot: %d commands in a row did not reach it in time; the link is slow or lossy", maxSends)
		case outcome.Status == core.Runstopped || outcome.Status == core.NoLease || outcome.Status == core.Busy:
			return outcome, core.Unusable("robot: it was stopped, or is not ours to drive (%s)", outcome.Status)
		default:
			r.poses.follow(action, outcome)
			if action.Verb != core.Mark && action.Verb != core.Locate {
				r.Say("robot", fmt.Sprintf("%s: %s", action, outcome.Status))
			}
			return outcome, nil
		}
	}
	return core.Outcome{}, trouble
}

// command aims anew. The answer was about an old frame, so its crop must be
// found again in the newest one; the frame-age limit is never relaxed.
func (r *run) command(ctx context.Context, action core.Action, seen *sighting) (core.Command, core.Frame, error) {
	command := core.Command{Action: action}
	if action.Verb == core.Retract || action.Verb == core.Mark {
		return command, core.Frame{}, nil
	}
	frame, err := r.look(ctx)
	if err != nil {
		return command, frame, err
	}
	command.Seen = frame.Captured
	if seen != nil {
		box, same := perception.Refind(seen.frame, seen.box, frame)
		if !same {
			return command, frame, errTargetChanged
		}
		command.Aim = new(r.Lens.Aim(frame, box.Centre()))
	}
	return command, frame, nil
}

func describe(command core.Command) string {
	text := command.String()
	if aim := command.Aim; aim != nil {
		text += fmt.Sprintf(", at pixel %v of %v", aim.Pixel, aim.Size)
		if aim.Ray != nil {
			text += fmt.Sprintf(", ray %.3f", *aim.Ray)
		}
	}
	return text
}

// acted makes what was seen so far the baseline, and starts the deadlines.
func acted(watches []*watch, ended time.Time) {
	for _, w := range watches {
		w.Act(ended)
	}
}
