package agent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tci/core"
)

// A command that surely never ran is sent this often, each time from a new frame.
const maxSends = 4

// send gives the gate one command, built on the newest frame.
func (r *run) send(ctx context.Context, action core.Action, seen *sighting) (core.Outcome, error) {
	var trouble error
	var asked, confirmed bool
	if action.Verb.UI() && r.Armed {
		poses := r.poses.now
		err := r.eye.MeasureDelay(ctx, r.Robot.Abilities(), func(move core.Action) (core.Outcome, error) { return r.send(ctx, move, nil) })
		if r.poses.now = poses; err != nil {
			return core.Outcome{}, err
		}
	}
	for sends := 0; sends < maxSends; sends++ {
		command, at, err := r.command(ctx, action, seen)
		if err != nil {
			return core.Outcome{}, err
		}
		// Nobody is asked about what the gate would refuse anyway. The answer takes time, so the aim is taken again.
		if refusal := r.Robot.Check(command); !asked && refusal != nil && refusal.Rule == core.RuleConfirm && r.Confirm != nil {
			if confirmed, err = r.confirm(ctx, action, at); err != nil {
				return core.Outcome{}, err
			}
			asked, sends = true, sends-1
			continue
		}
		command.Confirmed = confirmed
		outcome, err := r.do(ctx, command)
		// Saving the frame takes time that the command could not spare.
		if r.aimed = at; seen != nil {
			err = errors.Join(err, r.note("aim", at.frame, at.box, map[string]any{"command": command, "box": at.box}))
		}
		refusal, _ := errors.AsType[core.RefusedError](err)
		switch {
		case refusal.Rule == core.RuleArmed:
			r.Say("would send", describe(command))
			return outcome, end(core.Unknown, "nothing was sent, because the run is not armed; add --arm to let the robot move")
		case refusal.Rule == core.RuleBudget:
			return outcome, end(core.Unknown, "%s", refusal.Reason)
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

// do has the eye check that a move of the camera shows in the picture.
func (r *run) do(ctx context.Context, command core.Command) (core.Outcome, error) {
	if command.Verb.UI() {
		r.eye.Acting()
	}
	if command.Verb.UI() || command.Verb.ChangesView() {
		var release func()
		ctx, release = r.eye.Guard(ctx)
		defer release()
	}
	if !command.Verb.ChangesView() || !r.Armed {
		return r.Robot.Do(ctx, command)
	}
	stopped := r.eye.Moving(r.poses.surelyMoves(command.Action))
	outcome, err := r.Robot.Do(ctx, command)
	stopped(outcome.Status == core.Finished)
	return outcome, err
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
		w.Actions, w.early = w.Actions+1, nil
	}
}
