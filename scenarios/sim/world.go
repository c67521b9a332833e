// Package sim plays a scenario: a camera that moves in a room of flat, textured
// surfaces, and a robot whose finger lands where its ray meets one.
//
// The loop gets pixels and protocol messages from it, and nothing else, whether
// over RTSP and a real transport or in the same process on a virtual clock.
// The true state is for judging the loop afterwards, and for the stand-in.
package sim

import (
	"fmt"
	"image"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"tci/core"
	"tci/internal/yamlfile"
	"tci/scenarios"
)

// The camera.
const (
	Width, Height = 1280, 720
	// FOV is horizontal, in degrees.
	FOV = 70
)

// DeadAll, among Options.Dead, makes every control dead.
const DeadAll = "all"

// Options vary a scenario.
type Options struct {
	// Seed varies the start pose and the finger's aim.
	Seed uint64
	// Vary lets the seed vary the layout, the start, the faults, the light, the
	// camera's flaws and lag, and the robot's errors too.
	Vary bool
	// Faults names faults that are drawn whatever their chance. NoFaults draws no others.
	Faults   []string
	NoFaults bool
	// Dead controls can be pressed, and do nothing. DeadAll stands for every one.
	Dead []string
	// Start and Success replace values of the scenario's state and success.
	Start, Success map[string]string
	// OnContact, if set, hears of each contact. It must not call the world.
	OnContact func(Contact)
}

// Contact is the finger touching something.
type Contact struct {
	// T is seconds since the start.
	T       float64 `json:"t"`
	Gesture string  `json:"gesture"`
	// Control is "" for a miss.
	Control string `json:"control"`
	Dead    bool   `json:"dead,omitempty"`
	// Device is what was touched, if it has a name.
	Device string      `json:"device,omitempty"`
	Hazard core.Hazard `json:"hazard,omitempty"`
	// Fault names the fault that struck this contact.
	Fault string `json:"fault,omitempty"`
	// Command is the index, in Truth.Commands, of the command that made it.
	Command int `json:"command"`
	// Before and After are the whole state.
	Before map[string]string `json:"before"`
	After  map[string]string `json:"after"`
}

// Fault is one that was drawn.
type Fault struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Struck is true once it has had its effect, which was at T seconds.
	Struck bool    `json:"struck"`
	T      float64 `json:"t,omitempty"`
}

// Truth is what really happened.
type Truth struct {
	Achieved bool              `json:"achieved"`
	State    map[string]string `json:"state"`
	Contacts []Contact         `json:"contacts"`
	// Commands are the verbs that the robot started, in order.
	Commands []core.Verb `json:"commands"`
	// Halts counts the commands that were cut short.
	Halts int `json:"halts"`
	// Start is the state at the start.
	Start  map[string]string `json:"start"`
	Faults []Fault           `json:"faults,omitempty"`
	// Helped lists the requests that a person carried out.
	Helped []string `json:"helped,omitempty"`
	// Lag is the camera's, in seconds.
	Lag float64 `json:"lag,omitempty"`
}

// World is a running scenario. It is safe for concurrent use.
type World struct {
	scenario *scenarios.Scenario
	options  Options
	success  scenarios.Values
	clock    core.Clock
	start    time.Time

	mu       sync.Mutex
	random   *rand.Rand
	machine  *machine
	surfaces []*surface
	pose     pose
	marks    map[string]pose
	finger   *vector // Where the arm is stretched to, or nil.
	stretch  float64 // How much of the way it has come.
	motion   *motion
	truth    Truth
	picture  *image.RGBA
	pictured string // What the picture is of.
}

// New starts a scenario.
func New(scenario *scenarios.Scenario, clock core.Clock, options Options) (*World, error) {
	if err := options.check(scenario); err != nil {
		return nil, err
	}
	w := &World{
		scenario: scenario, options: options, success: maps.Clone(scenario.Success), clock: clock, start: clock.Now(),
		random: rand.New(rand.NewPCG(options.Seed, 0)), marks: map[string]pose{},
		truth: Truth{Contacts: []Contact{}, Commands: []core.Verb{}},
	}
	for name, value := range options.Success {
		w.success[name] = []string{value}
	}
	state := maps.Clone(scenario.State)
	maps.Copy(state, options.Start)
	w.machine = newMachine(state, scenario.Rules, w.start)

	const metres, degrees = 0.02, 3
	at := scenario.Robot.At
	w.pose = pose{at: vector{at[0], at[1], at[2]}.plus(w.scatter(metres)), heading: scenario.Robot.Heading + degrees*(2*w.random.Float64()-1)}
	var err error
	w.surfaces, err = build(scenario)
	return w, err
}

func (o Options) check(scenario *scenarios.Scenario) error {
	controls := scenario.Controls()
	for _, name := range o.Dead {
		if !slices.ContainsFunc(controls, func(control string) bool { return strings.EqualFold(control, name) }) {
			return fmt.Errorf("the scenario has no control %q; %s", name, yamlfile.Suggest(name, controls))
		}
	}
	for _, values := range []map[string]string{o.Start, o.Success} {
		for name := range values {
			if _, ok := scenario.State[name]; !ok {
				return fmt.Errorf("the scenario has no variable %q; %s", name, yamlfile.Suggest(name, slices.Sorted(maps.Keys(scenario.State))))
			}
		}
	}
	return nil
}

// scatter returns a random offset of up to the size along each axis.
func (w *World) scatter(size float64) vector {
	return vector{2*w.random.Float64() - 1, 2*w.random.Float64() - 1, 2*w.random.Float64() - 1}.times(size)
}

// lock also brings the world up to the clock's time.
func (w *World) lock() {
	w.mu.Lock()
	now := w.clock.Now()
	w.move(now)
	w.machine.advance(now)
}

// Truth returns what has really happened so far.
func (w *World) Truth() Truth {
	w.lock()
	defer w.mu.Unlock()
	truth := w.truth
	truth.Achieved, truth.State = w.machine.holds(scenarios.Condition{When: w.success}), maps.Clone(w.machine.state)
	truth.Contacts, truth.Commands = slices.Clone(truth.Contacts), slices.Clone(truth.Commands)
	return truth
}

// Close frees the textures.
func (w *World) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.surfaces {
		s.textures.Close()
	}
}
