package actuation

import (
	"context"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

// prepare numbers a command. It may start no later than the given time.
func (l *link) prepare(c core.Command, most Limits, latestStart time.Time) (wire.Message, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.health(); err != nil {
		return wire.Message{}, core.Unusable("robot: %w", err)
	}
	l.seq, l.accepted, l.outcome = l.seq+1, false, nil
	m := wire.Message{
		Version: wire.Version, Type: wire.Command, Boot: l.hello.Boot, Lease: l.lease, Seq: l.seq, By: l.expiry(latestStart),
		Do: c.Verb, Count: c.Count, Seconds: c.Seconds, Direction: c.Direction, Metres: c.Metres,
		Degrees: c.Degrees, Detents: c.Detents, Pan: c.Pan, Tilt: c.Tilt, Pose: c.Pose, Place: c.Place,
	}
	if aim := c.Aim; aim != nil {
		m.Camera, m.Pixel, m.Size, m.Ray, m.At = aim.Camera, &aim.Pixel, &aim.Size, aim.Ray, l.robotTime(c.Seen)
		m.Kind, m.Box = string(aim.Kind), aim.Box
	}
	switch c.Verb {
	case core.Press:
		m.Force, m.Direction = most.Force, "" // The half of a rocker is in the pixel.
	case core.Hold, core.Flip, core.Rotate, core.Swipe:
		m.Force = most.Force
	case core.BackUp, core.Strafe:
		m.Speed = most.Speed
	case core.Turn, core.Look:
		m.Spin = most.Spin
	case core.Approach:
		m.Metres, m.Speed, m.Spin = most.MaxApproach, most.Speed, most.Spin
	case core.ReturnTo, core.GoTo:
		m.Speed, m.Spin = most.Speed, most.Spin
	}
	if _, tooLong := wire.Encode(m); tooLong != nil {
		m.Kind, m.Box = "", core.Box{}
	}
	_, err := wire.Encode(m)
	return m, err
}

// deliver sends a prepared command until it has an outcome, and reports
// whether the robot was heard to accept it.
//
// Repeats carry the same number, so they cannot run twice. Once the command is
// accepted or too late to start, the link only asks what became of it.
func (l *link) deliver(ctx context.Context, m wire.Message, timeout time.Duration) (outcome core.Outcome, accepted bool, err error) {
	outcome.Status = core.Forgotten
	var lost error
	ended, err := l.repeat(ctx, resendPeriod, timeout,
		func() {
			if l.accepted || l.robotTime(l.clock.Now()).Sub(m.By) > 0 {
				l.conn.Send(wire.Message{Type: wire.Query, Boot: m.Boot, Lease: m.Lease, Seq: m.Seq})
			} else {
				l.conn.Send(m)
			}
		},
		func() bool {
			if accepted = l.accepted; l.outcome != nil {
				outcome = *l.outcome
				return true
			}
			lost = l.health()
			return lost != nil
		})
	switch {
	case err != nil:
		return outcome, accepted, err
	case !ended:
		return outcome, accepted, core.Unusable("robot: it did not finish within %s; raise robot.motion_timeout if it is only slow", timeout)
	case outcome.Status == core.Forgotten && lost != nil:
		return outcome, accepted, core.Unusable("robot: %w; whether its last command ran is unknown", lost)
	}
	return outcome, accepted, nil
}
