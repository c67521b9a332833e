package actuation

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tci/actuation/wire"
	"tci/core"
)

const (
	pollPeriod   = 5 * time.Millisecond
	resendPeriod = 200 * time.Millisecond
	defaultLapse = time.Second
	// The robot's clock is taken from the least delayed of this many beats.
	clockSamples = 10
)

// link is one runtime's side of the protocol, for one lease. Once the lease is
// lost it stays lost: nothing resumes by itself.
type link struct {
	conn      wire.Conn
	clock     core.Clock
	id        uint32
	stopBeats func()

	mu      sync.Mutex
	hello   wire.Message
	latest  wire.Message // The robot's newest beat or hello.
	heard   time.Time
	samples []clockSample
	lease   uint32
	lost    error
	alive   time.Time // Our heartbeat ends at this time.
	stopID  uint32    // The stop that awaits its confirmation.
	latched bool      // Whether the stop's confirmation said that the robot is latched.
	// The command that is under way, and the robot's answers to it.
	seq      uint32
	accepted bool
	outcome  *core.Outcome
}

type clockSample struct {
	ours   time.Time
	robots wire.Millis
}

func newLink(conn wire.Conn, clock core.Clock) *link {
	l := &link{conn: conn, clock: clock, id: wire.Identity(conn), stopBeats: func() {}}
	conn.Listen(l.receive)
	return l
}

func (l *link) receive(m wire.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if m.Type == wire.Hello && l.hello.Type == "" {
		l.hello = m
	}
	switch {
	case m.Type == wire.Stopped && m.ID == l.stopID:
		l.stopID, l.latched = 0, m.Latch
	case l.hello.Type == "":
	case m.Type == wire.Bye:
		// A broker may take seconds to miss a connection that was before our lease.
		if m.Boot == l.hello.Boot && l.lease != 0 {
			l.lose(errors.New("the broker lost its connection"))
		}
	case m.Boot != l.hello.Boot:
		l.lose(errors.New("it restarted"))
	case m.Type == wire.Hello || m.Type == wire.Beat:
		l.hear(m)
	case m.Type == wire.Grant && m.ID == l.id && l.lease == 0:
		l.lease = m.Lease
	case m.Lease != l.lease || m.Seq != l.seq:
	case m.Type == wire.Ack:
		l.accepted = true
	case m.Type == wire.Result && l.outcome == nil:
		l.outcome = &m.Outcome
	}
}

func (l *link) hear(m wire.Message) {
	if l.latest.Type != "" && m.Now.Sub(l.latest.Now) < 0 {
		return // A newer beat has arrived already.
	}
	l.latest, l.heard = m, l.clock.Now()
	l.samples = append(l.samples[max(0, len(l.samples)+1-clockSamples):], clockSample{l.heard, m.Now})
	if l.lease != 0 && m.Lease > l.lease {
		l.lose(errors.New("it was stopped, or lost our heartbeat"))
	}
}

func (l *link) lose(cause error) {
	if l.lost == nil {
		l.lost = cause
	}
}

// robotTime converts a time on our clock to the robot's clock. A beat's delay can only make the result
// early, so a command expires too soon rather than too late.
func (l *link) robotTime(t time.Time) wire.Millis {
	var times []wire.Millis
	for _, sample := range l.samples {
		times = append(times, sample.robots+wire.Millis(t.Sub(sample.ours).Milliseconds()))
	}
	return slices.MaxFunc(times, func(a, b wire.Millis) int { return int(a.Sub(b)) })
}

// expiry is robotTime, less what could make it late: each clock's rounding to
// milliseconds, and a ceramic resonator that runs 1% slow.
func (l *link) expiry(t time.Time) wire.Millis {
	return l.robotTime(t.Add(-2*time.Millisecond - t.Sub(l.samples[0].ours).Abs()/100))
}

func (l *link) lapse() time.Duration {
	return cmp.Or(time.Duration(l.hello.Lapse)*time.Millisecond, defaultLapse)
}

// health returns why the lease is lost, or nil. The lock is held.
func (l *link) health() error {
	if now := l.clock.Now(); now.Sub(l.heard) > l.lapse() {
		l.lose(errors.New("its heartbeat stopped; check the cable or the network"))
	} else if l.lease != 0 && now.After(l.alive) {
		l.lose(errors.New("the loop overran a deadline, so our heartbeat ended"))
	}
	return l.lost
}

// repeat calls send once a period until done, both with the lock held. It
// reports false if the timeout passed first.
func (l *link) repeat(ctx context.Context, period, timeout time.Duration, send func(), done func() bool) (bool, error) {
	start := l.clock.Now()
	for next := start; ; {
		l.mu.Lock()
		now, finished := l.clock.Now(), done()
		if !finished && !now.Before(next) && ctx.Err() == nil {
			next = now.Add(period)
			send()
		}
		l.mu.Unlock()
		if finished || now.Sub(start) > timeout {
			return finished, nil
		}
		if err := l.clock.Sleep(ctx, pollPeriod); err != nil {
			return false, err
		}
	}
}

// greet asks until it is answered, since opening a port reboots many boards.
func (l *link) greet(ctx context.Context, timeout time.Duration) (core.Abilities, error) {
	var hello wire.Message
	answered, err := l.repeat(ctx, resendPeriod, timeout,
		func() { l.conn.Send(wire.Message{Type: wire.Hi}) },
		func() bool { hello = l.hello; return hello.Type != "" })
	switch {
	case err != nil:
		return core.Abilities{}, err
	case !answered:
		return core.Abilities{}, core.Unusable(
			"robot: no hello within %s; check that it is on and speaks the tci protocol, and its baud rate or topic", timeout)
	case hello.Version != wire.Version:
		return core.Abilities{}, core.Unusable("robot: it speaks protocol %d, and this tci speaks %d", hello.Version, wire.Version)
	}
	return core.Abilities{
		Name: hello.Name, Verbs: hello.Actions, MaxForce: hello.MaxForce, MaxTravel: hello.MaxTravel, Reach: hello.MaxReach, Boot: hello.Boot,
	}, nil
}

// claim takes the lease, and starts our heartbeat.
func (l *link) claim(ctx context.Context, timeout time.Duration) error {
	l.feedWatchdog(2 * timeout)
	var held, granted, stopped, latched bool
	_, err := l.repeat(ctx, resendPeriod, timeout,
		func() {
			l.conn.Send(wire.Message{Type: wire.Claim, Boot: l.hello.Boot, Lease: l.latest.Lease, ID: l.id})
		},
		func() bool {
			// Whoever stopped the last runtime did not mean to start the one that was waiting.
			held, granted, stopped, latched = l.latest.Held, l.lease != 0, l.latest.Stops != l.hello.Stops, l.latest.Latch
			return granted || stopped || latched
		})
	switch {
	case err != nil:
		return err
	case latched:
		return core.Unusable("robot: a stop is latched; when all is clear, end it with `tci robot release`")
	case stopped:
		return core.Unusable("robot: it was stopped while this run waited for it")
	case !granted && held:
		return core.Unusable("robot: %w", core.ErrRobotBusy)
	case !granted:
		return core.Unusable("robot: it granted no lease within %s", timeout)
	}
	l.mu.Lock()
	period := min(resendPeriod, l.lapse()/4)
	l.mu.Unlock()
	l.stopBeats = l.clock.Every(period, l.beat)
	return nil
}

func (l *link) beat() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.health() == nil {
		l.conn.Send(wire.Message{Type: wire.Beat, Boot: l.hello.Boot, Lease: l.lease})
	}
}

func (l *link) feedWatchdog(d time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.alive = l.clock.Now().Add(d)
}

func (l *link) close() {
	l.stopBeats()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lease != 0 {
		l.conn.Send(wire.Message{Type: wire.Release, Boot: l.hello.Boot, Lease: l.lease})
	}
}
