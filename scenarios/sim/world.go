// Package sim plays a scenario: a camera that moves in a room of flat, textured
// surfaces, and a robot whose finger lands where its ray meets one.
//
// The loop gets pixels and protocol messages from it, and nothing else, whether
// over RTSP and a real transport or in the same process on a virtual clock.
// The true state is for judging the loop afterwards, and for the stand-in.
package sim

import (
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"tci/core"
	"tci/scenarios"
)

// The camera.
const (
	Width, Height = 1280, 720
	// FOV is horizontal, in degrees.
	FOV = 70
	// MaxLag is the most that a varied camera's frames are late. It is within the default
	// limits.max_frame_age, since a robot refuses to act on a slower camera.
	MaxLag = 800 * time.Millisecond
)

// World is a running scenario. It is safe for concurrent use.
type World struct {
	scenario *scenarios.Scenario
	options  Options
	success  scenarios.Values
	clock    core.Clock
	start    time.Time
	lag      time.Duration

	mu               sync.Mutex
	aiming, odometry rng
	machine          *machine
	// reached is the time up to which the rules and faults have been played.
	reached  time.Time
	faults   []*fault
	surfaces []*surface
	posture
	marks   map[string]pose
	motion  *motion
	history history
	truth   Truth
	imager  *imager // For Picture.
}

// New starts a scenario.
func New(scenario *scenarios.Scenario, clock core.Clock, options Options) (*World, error) {
	if err := options.check(scenario); err != nil {
		return nil, err
	}
	if options.Vary {
		options.Seed = scenario.Own(options.Seed)
	}
	w := &World{
		scenario: scenario, options: options, success: maps.Clone(scenario.Success), clock: clock, start: clock.Now(),
		aiming: options.rng(aimStream), odometry: options.rng(odometryStream), marks: map[string]pose{},
		truth: Truth{Contacts: []Contact{}, Commands: []core.Verb{}},
	}
	for name, value := range options.Success {
		w.success[name] = []string{value}
	}
	if options.Vary {
		// Most cameras are prompt.
		share := options.rng(cameraStream).Float64()
		w.lag = time.Duration(share * share * float64(MaxLag)).Round(time.Millisecond)
	}
	w.machine, w.reached = newMachine(w.firstState(), scenario, w.start), w.start
	w.machine.fired = w.recordState
	w.recordState(w.start, nil)
	w.pose = w.firstPose()
	w.history.motions = []*motion{{start: w.start, end: w.start, from: w.pose, to: w.pose}}
	w.drawFaults()
	w.truth.Start = maps.Clone(w.machine.state)
	var err error
	w.surfaces, err = build(scenario, options)
	return w, err
}

func (w *World) firstState() map[string]string {
	state := maps.Clone(w.scenario.State)
	if starts := w.scenario.Starts; w.options.Vary && len(starts) > 0 {
		maps.Copy(state, starts[w.options.rng(startStream).IntN(len(starts))])
	}
	maps.Copy(state, w.options.Start)
	return state
}

func (w *World) firstPose() pose {
	metres, degrees := 0.02, 3.0
	if w.options.Vary {
		metres, degrees = 0.1, 7
	}
	robot, room, offset := w.scenario.Robot, w.scenario.Room.Size, w.aiming.scatter(metres)
	inside := func(axis int, offset float64) float64 { return min(max(robot.At[axis]+offset, 0.01), room[axis]-0.01) }
	at := vector{inside(0, offset.x), inside(1, offset.y), inside(2, offset.z)}
	return pose{at: at, heading: robot.Heading + w.aiming.within(degrees), tilt: robot.Tilt}
}

// Lag is how old a Camera's frames are when they arrive. Their capture times say so.
func (w *World) Lag() time.Duration { return w.lag }

// lock also brings the world up to the clock's time.
func (w *World) lock() {
	w.mu.Lock()
	now := w.clock.Now()
	w.move(now)
	w.advance(now)
}

// advance plays the timed rules and faults up to a time, in order.
func (w *World) advance(now time.Time) {
	for w.reached.Before(now) {
		next := now
		if i := w.machine.soonest(); i >= 0 && w.machine.due[i].Before(next) {
			next = w.machine.due[i]
		}
		for _, f := range w.faults {
			if f.due.After(w.reached) && f.due.Before(next) {
				next = f.due
			}
		}
		w.reached = next
		w.machine.advance(next)
		w.fireExternalFaults()
	}
}

// seconds is a time as the truth gives it.
func (w *World) seconds(t time.Time) float64 { return math.Round(t.Sub(w.start).Seconds()*1000) / 1000 }

// Help asks the scenario's person to do something, and reports whether they did.
func (w *World) Help(question string) bool {
	w.lock()
	defer w.mu.Unlock()
	says := func(words string) bool { return core.Mentions(question, words) }
	for _, help := range w.scenario.Help {
		if (says(help.Request) || slices.ContainsFunc(help.Words, says)) && w.machine.holds(help.Condition) {
			w.machine.fire(help.Rule, w.reached)
			w.fireExternalFaults()
			w.truth.Helped = append(w.truth.Helped, help.Request)
			return true
		}
	}
	return false
}

// Close frees the textures.
func (w *World) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.imager = nil
	for _, s := range w.surfaces {
		s.texture = texture{}
	}
}
