package nav

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tci/core"
	"tci/internal/record"
)

// A command that surely never ran is sent up to this many times, each time aimed from a new frame.
const maxSends = 4

// Aimed is a command that is ready for the gate, with the frame behind it and its target's box there.
type Aimed struct {
	core.Command
	Shot Shot
	Box  core.Box
}

// Do sends an action that has no target.
func (d *Driver) Do(ctx context.Context, action core.Action) (core.Outcome, error) {
	_, outcome, err := d.Send(ctx, func() (Aimed, error) {
		aimed := Aimed{Command: core.Command{Action: action}}
		if action.Verb == core.Retract || !action.Verb.Moves() {
			return aimed, nil
		}
		shot, err := d.Newest(ctx, 0)
		aimed.Seen = shot.Captured
		return aimed, err
	})
	return outcome, err
}

// Send gives the gate one command. aim builds it on the newest frame, and is called again whenever time has passed.
func (d *Driver) Send(ctx context.Context, aim func() (Aimed, error)) (Aimed, core.Outcome, error) {
	var trouble error
	var asked, confirmed bool
	for sends := 0; sends < maxSends; {
		aimed, err := aim()
		if err != nil {
			return aimed, core.Outcome{}, err
		}
		if prepare := d.beforeMove; prepare != nil && aimed.Verb.ChangesView() && d.Robot.Check(aimed.Command) == nil {
			d.beforeMove = nil
			if err := prepare(); err != nil {
				return aimed, core.Outcome{}, err
			}
			continue
		}
		// Nobody is asked about what the gate would refuse anyway.
		if refusal := d.Robot.Check(aimed.Command); !asked && refusal != nil && refusal.Rule == core.RuleConfirm && d.Confirm != nil {
			asked = true
			if confirmed, err = d.confirm(ctx, aimed); err != nil {
				return aimed, core.Outcome{}, err
			}
			continue
		}
		aimed.Confirmed = confirmed
		sends++
		outcome, err := d.deliver(ctx, aimed)
		refusal, _ := errors.AsType[core.RefusedError](err)
		switch {
		case refusal.Rule == core.RuleFrameAge:
			trouble = core.Unusable("camera: %s; the video runs late", refusal.Reason)
		case err != nil:
			return aimed, outcome, err
		case outcome.Status == core.Expired || outcome.Status == core.NeverRan:
			trouble = core.Unusable("robot: %d commands in a row did not reach it in time; the link is slow or lossy", maxSends)
		case outcome.Status == core.Runstopped || outcome.Status == core.NoLease || outcome.Status == core.Busy:
			return aimed, outcome, core.Unusable("robot: it was stopped, or is not ours to drive (%s)", outcome.Status)
		default:
			d.follow(aimed.Action, outcome)
			return aimed, outcome, nil
		}
	}
	return Aimed{}, core.Outcome{}, trouble
}

// deliver sends a command, and has the frame monitor check that a move of the camera shows in the picture.
func (d *Driver) deliver(ctx context.Context, aimed Aimed) (core.Outcome, error) {
	stopped := func(bool) {}
	if aimed.Verb.UI() {
		d.monitor.Acting(aimed.Box)
	} else if aimed.Verb.ChangesView() && d.Armed {
		stopped = d.monitor.Moving(d.poses.surelyMoves(aimed.Action))
	}
	// A fault of the camera halts a motion that is under way.
	if aimed.Verb.UI() || aimed.Verb.ChangesView() {
		var release func()
		ctx, release = d.monitor.Guard(ctx)
		defer release()
	}
	outcome, err := d.Robot.Do(ctx, aimed.Command)
	stopped(outcome.Status == core.Finished)
	if refusal, _ := errors.AsType[core.RefusedError](err); refusal.Rule == core.RuleArmed {
		d.log.Say("would send", describe(aimed.Command))
	}
	if aimed.Box == (core.Box{}) {
		return outcome, err
	}
	// The frame is saved only now, since that takes time which the command could not spare.
	picture, failure := d.log.Picture(aimed.Shot.Frame, aimed.Box)
	if failure == nil {
		failure = d.log.Add(record.Aim{Picture: picture, Command: aimed.Command, Box: aimed.Box})
	}
	return outcome, errors.Join(err, failure)
}

func (d *Driver) follow(action core.Action, outcome core.Outcome) {
	from := d.poses.now
	d.poses.follow(action, outcome)
	d.odometer.follow(action, outcome, from, d.poses.now)
	if action.Verb.UI() {
		d.epoch++
	}
	if action.Verb.Moves() {
		d.log.Say("robot", fmt.Sprintf("%s: %s", action, outcome.Status))
	}
}

// MeasureDelay moves the camera a little and back, if no move has yet shown how late its video runs.
func (d *Driver) MeasureDelay(ctx context.Context) error {
	if !d.Armed {
		return nil
	}
	defer func(viewpoint int) { d.poses.now = viewpoint }(d.poses.now)
	return d.monitor.MeasureDelay(ctx, d.Robot.Abilities(), func(move core.Action) (core.Outcome, error) { return d.Do(ctx, move) })
}

// Ranges asks the robot for the metres to some pixels of the present view. A range that the robot cannot tell is zero.
func (d *Driver) Ranges(ctx context.Context, pixels ...core.Point) ([]float64, error) {
	ranges := make([]float64, len(pixels))
	var shot Shot
	for i, pixel := range pixels {
		if !d.Armed || !d.Can(core.Locate) {
			break
		}
		sent := false
		_, located, err := d.Send(ctx, func() (_ Aimed, err error) {
			if shot.Image == nil || sent || d.Clock.Now().Sub(shot.Captured) > d.MaxFrameAge*9/10 {
				if shot, err = d.Newest(ctx, 0); err != nil {
					return Aimed{}, err
				}
			}
			sent = true
			aim, err := d.Lens.Aim(shot.Frame, pixel)
			return Aimed{Command: core.Command{Action: core.Action{Verb: core.Locate}, Aim: &aim, Seen: shot.Captured}}, err
		})
		if refusal, _ := errors.AsType[core.RefusedError](err); err != nil && refusal.Rule != core.RuleRange {
			return nil, err
		}
		ranges[i] = located.Range
	}
	return ranges, nil
}

// Knows reports whether the robot can go to a place. A dry run cannot ask the robot, and assumes that it can.
func (d *Driver) Knows(ctx context.Context, place string) (bool, error) {
	if !d.Armed || !d.Can(core.GoTo, core.HasPlace) {
		return d.Can(core.GoTo), nil
	}
	outcome, err := d.Do(ctx, core.Action{Verb: core.HasPlace, Place: place})
	return outcome.Status == core.Finished, err
}

// Retract pulls the arm back, if the robot has one that can.
func (d *Driver) Retract(ctx context.Context) error {
	if !d.Can(core.Retract) {
		return nil
	}
	outcome, err := d.Do(ctx, core.Action{Verb: core.Retract})
	if err == nil && outcome.Status != core.Finished {
		return core.Unusable("robot: its arm did not retract (%s)", outcome.Status)
	}
	return err
}

// Move sends a move that the loop chose by itself, and reports whether it was made. A refusal by the gate is no error.
func (d *Driver) Move(ctx context.Context, action core.Action) (bool, error) {
	if !d.Armed {
		d.log.Say("would send", action.String())
		return false, nil
	}
	outcome, err := d.Do(ctx, action)
	if refusal, refused := errors.AsType[core.RefusedError](err); refused && refusal.Rule != core.RuleBudget {
		d.log.Say("not done", refusal.Reason)
		return false, nil
	}
	return outcome.Status == core.Finished, err
}

// Attend keeps the heartbeat going while a person answers, and returns a context that ends when their time is up.
func (d *Driver) Attend(ctx context.Context) (context.Context, context.CancelFunc) {
	const personTimeout = 10 * time.Minute
	d.epoch++
	d.Robot.FeedWatchdog(2 * personTimeout)
	return context.WithTimeout(ctx, personTimeout)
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
