package daemon

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"tci/actuation"
	"tci/actuation/wire"
	"tci/core"
)

// A robot beats five times a second, and counts as down after this long a silence.
const robotSilence = 2 * time.Second

// robot is the one connection that stays open, since opening a serial port
// reboots many boards. It holds no lease: runs and stops speak through taps.
type robot struct {
	dial    func(context.Context) (wire.Conn, error)
	dialing sync.Mutex

	mu   sync.Mutex
	conn wire.Conn // It reconnects by itself, once there is one.
	taps map[*tap]func(wire.Message)
	now  robotState
}

type robotState struct {
	hello   wire.Message
	heard   time.Time
	latched bool
	problem error // Why there is no connection.
}

// lostSince reports whether the robot has restarted since it had this boot number, or has been silent for long.
func (s robotState) lostSince(boot uint32) bool {
	restarted := boot != 0 && s.hello.Boot != 0 && s.hello.Boot != boot
	return restarted || (!s.heard.IsZero() && time.Since(s.heard) > robotGone)
}

func unusable(err error) bool {
	_, is := errors.AsType[core.UnusableError](err)
	return is
}

func (r *robot) connection() wire.Conn {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.conn
}

func (r *robot) connect(ctx context.Context) error {
	r.dialing.Lock()
	defer r.dialing.Unlock()
	if r.connection() != nil {
		return nil
	}
	conn, err := r.dial(ctx)
	if err == nil {
		conn.Listen(r.receive)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.now.problem = err
	if err == nil {
		r.conn, r.taps = conn, map[*tap]func(wire.Message){}
	}
	return err
}

// greet asks a robot that is new or silent who it is.
func (r *robot) greet(ctx context.Context) {
	if now := r.state(); r.connect(ctx) == nil && (now.hello.Type == "" || time.Since(now.heard) > robotSilence/2) {
		r.connection().Send(wire.Message{Type: wire.Hi})
	}
}

func (r *robot) receive(m wire.Message) {
	r.mu.Lock()
	if m.Type == wire.Hello || m.Type == wire.Beat || m.Type == wire.Stopped {
		r.now.heard, r.now.latched = time.Now(), m.Latch
		if m.Type == wire.Hello {
			r.now.hello = m
		} else if m.Boot != r.now.hello.Boot {
			r.now.hello = wire.Message{}
		}
	}
	handlers := slices.Collect(maps.Values(r.taps))
	r.mu.Unlock()
	for _, handle := range handlers {
		handle(m)
	}
}

func (r *robot) state() robotState {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.now
}

// latch reports whether the robot said that it stopped. A robot that cannot latch is kept still only by the daemon's disarming.
func (r *robot) latch(timeout time.Duration) bool {
	conn := r.connection()
	if conn == nil {
		return false
	}
	t := &tap{robot: r, conn: conn}
	defer t.Close()
	return actuation.Latch(t, core.WallClock{}, timeout) == nil || t.stopped.Load()
}

func (r *robot) tap(ctx context.Context) (wire.Conn, error) {
	if err := r.connect(ctx); err != nil {
		return nil, err
	}
	return &tap{robot: r, conn: r.connection()}, nil
}

func (r *robot) close() {
	if conn := r.connection(); conn != nil {
		conn.Close()
	}
}

// tap is one user's share of the connection. Closing a tap leaves the connection open.
type tap struct {
	robot   *robot
	conn    wire.Conn
	stopped atomic.Bool
}

func (t *tap) Listen(handle func(wire.Message)) {
	t.robot.mu.Lock()
	defer t.robot.mu.Unlock()
	t.robot.taps[t] = func(m wire.Message) {
		if m.Type == wire.Stopped {
			t.stopped.Store(true)
		}
		handle(m)
	}
}

func (t *tap) Send(m wire.Message) { t.conn.Send(m) }

func (t *tap) Close() {
	t.robot.mu.Lock()
	defer t.robot.mu.Unlock()
	delete(t.robot.taps, t)
}
