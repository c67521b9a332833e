package actuation_test

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
)

// Short, so that many delayed commands come too late.
const faultFrameAge = 400 * time.Millisecond

// lane is one robot and its runtimes in the fault run.
type lane struct {
	*tally
	line
	t      *testing.T
	random *rand.Rand

	mu sync.Mutex
	// starts has, for each command, the times at which the robot decided to start it.
	starts map[int][]time.Time
}

// watched is a robot's body and its clock. A start is timed by the reading that
// the robot decided on, so that a stall of the test machine just after cannot count.
type watched struct {
	finger
	core.WallClock
	lane *lane
	read atomic.Pointer[time.Time]
}

func (w *watched) Now() time.Time {
	now := time.Now()
	w.read.Store(&now)
	return now
}

func (w *watched) Start(m wire.Message) {
	w.finger.Start(m)
	w.lane.mu.Lock()
	defer w.lane.mu.Unlock()
	w.lane.starts[m.Pixel[0]] = append(w.lane.starts[m.Pixel[0]], *w.read.Load())
}

// mortal falls silent when it is killed, with no stop and no release.
type mortal struct {
	wire.Conn
	dead atomic.Bool
}

func (m *mortal) Send(message wire.Message) {
	if !m.dead.Load() {
		m.Conn.Send(message)
	}
}

func persist(open func() (wire.Conn, error)) wire.Conn {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		conn, err := open()
		if err == nil {
			return conn
		}
		if time.Now().After(deadline) {
			panic(err)
		}
	}
}

func (l *lane) boot() (off func()) {
	conn, body := &mortal{Conn: persist(l.robots)}, &watched{finger: finger{clock: wall, takes: 20 * time.Millisecond}, lane: l}
	endpoint := robot.Serve(conn, body, body, time.Second)
	return func() { conn.dead.Store(true); endpoint.Close(); conn.Close() }
}

// launch starts runtimes until one has the lease.
func (l *lane) launch() (gate *actuation.Gate, kill, end func()) {
	o := options(wall)
	o.Limits.MaxFrameAge, o.Limits.MaxPerMinute, o.ConnectTimeout = faultFrameAge, 1e6, 2*time.Second
	for deadline := time.Now().Add(2 * time.Minute); ; {
		conn := &mortal{Conn: persist(l.ours)}
		gate, err := actuation.Connect(l.t.Context(), conn, o)
		if err == nil {
			err = gate.Arm(l.t.Context())
		}
		if err == nil {
			return gate, func() { conn.dead.Store(true) }, func() { gate.Close(); conn.Close() }
		}
		if conn.Close(); time.Now().After(deadline) {
			panic(err)
		}
	}
}

// run sends the commands. Each is known by its pixel, whatever its number.
func (l *lane) run(index, commands int) {
	l.starts = map[int][]time.Time{}
	off := l.boot()
	gate, kill, end := l.launch()
	seen, outcomes := make([]time.Time, commands), make([]core.Outcome, commands)
	for i := 0; i < commands; {
		disasters := []func(){l.upset, func() { l.add("reboots"); off(); off = l.boot() }, func() { l.add("kills"); kill() }}
		// Even a short run has each disaster, in the middle of a command.
		which := l.random.IntN(100)
		if i == 3 && index < len(disasters) {
			which = index
		}
		var striking sync.WaitGroup
		if after := time.Duration(l.random.IntN(30)) * time.Millisecond; which < len(disasters) {
			striking.Go(func() { time.Sleep(after); disasters[which]() })
		}
		command := fresh(l.t, wall, press)
		command.Aim = &core.Aim{Pixel: core.Point{i, 0}, Size: core.Point{commands, 1}}
		outcome, err := gate.Do(l.t.Context(), command)
		if outcome.Status != "" { // Otherwise it was never sent.
			seen[i], outcomes[i] = command.Seen, outcome
			i++
		}
		if striking.Wait(); err != nil || outcome.Status == core.NoLease || outcome.Status == core.Runstopped {
			end()
			gate, kill, end = l.launch()
		}
	}
	time.Sleep(4 * faultFrameAge) // For the stragglers.
	end()
	off()
	l.judge(seen, outcomes)
}

func (l *lane) judge(seen []time.Time, outcomes []core.Outcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, outcome := range outcomes {
		l.add("commands")
		l.add("status " + string(outcome.Status))
		switch starts := l.starts[i]; {
		case len(starts) > 1:
			l.t.Errorf("command %d ran %d times", i, len(starts))
		case len(starts) == 1 && starts[0].Sub(seen[i]) > faultFrameAge:
			l.t.Errorf("command %d started on a frame that was %s old", i, starts[0].Sub(seen[i]))
		case len(starts) == 1 && !outcome.Started(), len(starts) == 0 && outcome.Status == core.Finished:
			l.t.Errorf("command %d ran %d times, and was reported as %+v", i, len(starts), outcome)
		case len(starts) == 1:
			l.add("started")
		}
		delete(l.starts, i)
	}
	if len(l.starts) > 0 {
		l.t.Errorf("commands ran that were never sent: %v", l.starts)
	}
}
