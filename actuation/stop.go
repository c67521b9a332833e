package actuation

import (
	"context"
	"errors"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

const (
	stopPeriod  = 50 * time.Millisecond
	stopTimeout = time.Second
)

// stop sends at once, whatever else is under way. It reports whether the robot is latched.
func (l *link) stop(latch bool, timeout time.Duration) (latched, confirmed bool) {
	id := wire.RandomID()
	l.mu.Lock()
	l.stopID = id
	l.lose(errors.New("it was stopped"))
	l.mu.Unlock()
	// A stop outlives the cancellation that caused it.
	confirmed, _ = l.repeat(context.Background(), stopPeriod, timeout,
		func() { l.conn.Send(wire.Message{Type: wire.Stop, ID: id, Latch: latch}) },
		func() bool { latched = l.latched; return l.stopID != id })
	return latched, confirmed
}

// Latch stops a robot, whoever drives it, and keeps it stopped until Unlatch.
func Latch(conn wire.Conn, clock core.Clock, timeout time.Duration) error {
	switch latched, confirmed := newLink(conn, clock).stop(true, timeout); {
	case !confirmed:
		return core.Unusable("robot: it did not confirm the stop within %s, and may still be moving; use its stop button", timeout)
	case !latched:
		return core.Unusable("robot: it stopped, but cannot latch, so the next run with --arm will move it")
	}
	return nil
}

// Unlatch lets runs claim the robot again. It moves nothing.
func Unlatch(ctx context.Context, conn wire.Conn, clock core.Clock, timeout time.Duration) error {
	l := newLink(conn, clock)
	if _, err := l.greet(ctx, timeout); err != nil {
		return err
	}
	// Quoting the hello's lease leaves a later stop in force.
	released, err := l.repeat(ctx, resendPeriod, timeout,
		func() { conn.Send(wire.Message{Type: wire.Unlatch, Boot: l.hello.Boot, Lease: l.hello.Lease}) },
		func() bool { return !l.latest.Latch })
	if err == nil && !released {
		return core.Unusable("robot: it is still latched after %s; something may be stopping it again", timeout)
	}
	return err
}
