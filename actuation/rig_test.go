package actuation_test

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/scenarios/sim"
)

// finger is a body that notes what it was told, and when.
type finger struct {
	clock core.Clock

	mu      sync.Mutex
	takes   time.Duration
	started []wire.Message
	times   []time.Time
	halts   int
	// ends is every command's outcome, if it is set.
	ends core.Outcome
}

func (f *finger) Abilities() core.Abilities {
	return core.Abilities{Name: "finger", MaxForce: 5, MaxTravel: 1, Reach: 0.5, Verbs: []core.Verb{
		core.Press, core.Hold, core.Rotate, core.Swipe, core.BackUp, core.Strafe, core.Turn, core.Look, core.Retract,
		core.Approach, core.Locate, core.Mark, core.ReturnTo,
	}}
}

func (f *finger) Start(command wire.Message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.started, f.times = append(f.started, command), append(f.times, f.clock.Now())
}

func (f *finger) Poll() (core.Outcome, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return cmp.Or(f.ends, core.Outcome{Status: core.Finished, Presses: 1}), f.clock.Now().Sub(f.times[len(f.times)-1]) >= f.takes
}

func (f *finger) Halt() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.halts++
	return 0
}

func (f *finger) seen() (started []wire.Message, halts int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.started), f.halts
}

// journal fails on one kind of event, as a full disk would.
type journal struct {
	failing  string
	refusals atomic.Int32
}

func (j *journal) Write(event string, _ any) error {
	if event == "refused" {
		j.refusals.Add(1)
	}
	if event == j.failing {
		return errors.New("no space left on device")
	}
	return nil
}

func options(clock core.Clock) actuation.Options {
	return actuation.Options{
		Limits: actuation.Limits{
			MaxFrameAge: time.Second, Force: 8, MaxTravel: 1.5, MaxPresses: 3, MaxHold: 2 * time.Second, MaxPerMinute: 20,
		},
		ConnectTimeout: 20 * time.Second, MotionTimeout: time.Minute, Clock: clock, Journal: &journal{},
	}
}

// rig is a gate and a robot on a virtual clock.
type rig struct {
	*actuation.Gate
	clock        *sim.Clock
	finger       *finger
	journal      *journal
	endpoint     *robot.Endpoint
	ours, robots wire.Conn
}

func disarmed(t *testing.T, changes ...func(*actuation.Options)) *rig {
	t.Helper()
	clock := sim.NewClock()
	ours, robots := wire.Pipe(clock)
	r := &rig{clock: clock, finger: &finger{clock: clock}, journal: &journal{}, ours: ours, robots: robots}
	r.endpoint = robot.Serve(robots, r.finger, clock, time.Second)
	o := options(clock)
	o.Journal = r.journal
	for _, change := range changes {
		change(&o)
	}
	var err error
	if r.Gate, err = actuation.Connect(t.Context(), ours, o); err != nil {
		t.Fatal(err)
	}
	return r
}

func armed(t *testing.T, changes ...func(*actuation.Options)) *rig {
	t.Helper()
	r := disarmed(t, changes...)
	if err := r.Arm(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.FeedWatchdog(time.Hour)
	return r
}

// fresh makes a command from a frame that is captured now.
func fresh(t interface{ Helper() }, clock core.Clock, action core.Action) core.Command {
	t.Helper()
	if virtual, ok := clock.(*sim.Clock); ok {
		virtual.Advance(time.Millisecond)
	}
	command := core.Command{Action: action, Seen: clock.Now()}
	if action.Verb.Aimed() {
		command.Aim = &core.Aim{Camera: "head", Pixel: core.Point{10, 20}, Size: core.Point{640, 480}}
	}
	return command
}

var press = core.Action{Verb: core.Press, Count: 1}

func ruleOf(err error) string {
	refusal, _ := errors.AsType[core.RefusedError](err)
	return refusal.Rule
}
