package actuation_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios/sim"
)

// lossy loses, repeats, delays and so reorders what is sent through it.
type lossy struct {
	wire.Conn
	clock  *sim.Clock
	random *rand.Rand
	loss   float64
	delay  time.Duration
	held   []heldMessage
}

type heldMessage struct {
	wire.Message
	due time.Time
}

func (l *lossy) Send(m wire.Message) {
	for range 1 + l.random.IntN(2) {
		if l.random.Float64() >= l.loss {
			l.held = append(l.held, heldMessage{m, l.clock.Now().Add(time.Duration(l.random.Float64() * l.random.Float64() * float64(l.delay)))})
		}
	}
}

func (l *lossy) release() {
	l.held = slices.DeleteFunc(l.held, func(m heldMessage) bool {
		if m.due.After(l.clock.Now()) {
			return false
		}
		l.Conn.Send(m.Message)
		return true
	})
}

func TestACommandRunsAtMostOnceAndNeverLate(t *testing.T) {
	statuses := map[core.Status]int{}
	rapid.Check(t, func(t *rapid.T) {
		clock, random := sim.NewClock(), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		a, b := wire.Pipe(clock)
		ours, robots := &lossy{Conn: a, clock: clock, random: random}, &lossy{Conn: b, clock: clock, random: random}
		clock.Every(5*time.Millisecond, func() { ours.release(); robots.release() })
		body := &finger{clock: clock, takes: 300 * time.Millisecond}
		robot.Serve(robots, body, clock, 5*time.Second)
		gate := testkit.Must(actuation.Connect(t.Context(), ours, options(clock)))
		if err := gate.Arm(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, end := range []*lossy{ours, robots} {
			end.loss = float64(rapid.IntRange(0, 8).Draw(t, "tenths lost")) / 10
			end.delay = time.Duration(rapid.IntRange(0, 8).Draw(t, "half seconds of delay")) * time.Second / 2
		}
		var commands []core.Command
		var outcomes []core.Outcome
		for err := error(nil); err == nil && len(commands) < 8; {
			var outcome core.Outcome
			commands = append(commands, fresh(t, clock, press))
			outcome, err = gate.Do(t.Context(), commands[len(commands)-1])
			outcomes = append(outcomes, outcome)
			statuses[outcome.Status]++
		}
		clock.Advance(10 * time.Second) // For the stragglers.

		runs := make([]int, len(commands))
		for i, m := range body.started {
			runs[m.Seq-1]++
			if age := body.times[i].Sub(commands[m.Seq-1].Seen); age > time.Second {
				t.Fatalf("command %d started on a frame that was %s old", m.Seq, age)
			}
		}
		for i, outcome := range outcomes {
			if runs[i] > 1 || (runs[i] == 1 && !outcome.Started()) || (runs[i] == 0 && outcome.Status == core.Finished) {
				t.Fatalf("command %d ran %d times, and was reported as %+v", i+1, runs[i], outcome)
			}
		}
	})
	if statuses[core.Finished] == 0 || statuses[core.Expired]+statuses[core.NeverRan] == 0 {
		t.Errorf("the faults were too mild or too harsh to prove anything: %v", statuses)
	}
}

func TestHeartbeatsGoOnWhileAModelThinks(t *testing.T) {
	r := armed(t)
	r.FeedWatchdog(10 * time.Minute)
	r.clock.Advance(9 * time.Minute)
	if outcome, err := r.Do(t.Context(), fresh(t, r.clock, press)); outcome.Status != core.Finished {
		t.Errorf("%+v, %v", outcome, err)
	}
}

func TestTheRobotHaltsWhenTheLoopOverrunsADeadline(t *testing.T) {
	r := armed(t)
	r.finger.takes = time.Hour
	ctx, abandon := context.WithCancel(t.Context())
	r.clock.Every(100*time.Millisecond, abandon)
	_, _ = r.Do(ctx, fresh(t, r.clock, press))
	r.FeedWatchdog(time.Second)
	r.clock.Advance(1500 * time.Millisecond)
	if _, halts := r.finger.seen(); halts != 0 {
		t.Fatal("it halted too soon")
	}
	r.clock.Advance(600 * time.Millisecond)
	if _, halts := r.finger.seen(); halts != 1 {
		t.Fatal("it did not halt within a second of the deadline")
	}
	r.FeedWatchdog(time.Hour)
	if _, err := r.Do(t.Context(), fresh(t, r.clock, press)); err == nil || !strings.Contains(err.Error(), "overran") {
		t.Errorf("nothing may resume by itself: %v", err)
	}
}

func TestARebootedRobotGetsNoMoreCommands(t *testing.T) {
	r := armed(t)
	r.endpoint.Close()
	r.robots.Close()
	robot.Serve(r.robots, r.finger, r.clock, time.Second)
	_, err := r.Do(t.Context(), fresh(t, r.clock, press))
	if started, _ := r.finger.seen(); len(started) > 0 || err == nil || !strings.Contains(err.Error(), "restarted") {
		t.Errorf("%v, and the robot got %+v", err, started)
	}
}

func TestAStopThatIsNotConfirmedSaysSo(t *testing.T) {
	r := armed(t)
	r.robots.Close()
	if err := r.Stop(); err == nil || !strings.Contains(err.Error(), "did not confirm") {
		t.Errorf("got %v", err)
	}
}
