package planted

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// setup is a Stage in the simulated world of one seed.
type setup struct {
	Stage
	scenario *scenarios.Scenario
	seed     uint64
	start    map[string]string
	// boxes has each named thing's place in the pictures, and panel the face that the control is on.
	boxes    map[string]image.Rectangle
	panel    image.Rectangle
	things   map[string]sim.Object
	pictures map[string]*image.RGBA
	// moves bring the camera before the panel.
	moves []wire.Message
}

func newSetup(stage Stage, seed uint64) (*setup, error) {
	scenario, err := scenarios.Load(stage.Scenario, "")
	if err != nil {
		return nil, err
	}
	s := &setup{
		Stage: stage, scenario: scenario, seed: seed, start: with(scenario.State, stage.Start),
		boxes: map[string]image.Rectangle{}, things: map[string]sim.Object{}, pictures: map[string]*image.RGBA{},
	}
	world, move, err := s.open(s.start)
	if err != nil {
		return nil, err
	}
	defer world.Close()
	witness := world.Oracle()
	for _, thing := range witness.Now().Objects() {
		s.things[thing.Name] = thing
	}
	control, known := s.things[stage.Control]
	if !known {
		return nil, fmt.Errorf("%s shows no control %q", stage.Scenario, stage.Control)
	}
	face := s.things[control.Device]
	add := func(m wire.Message) { move(m); s.moves = append(s.moves, m) }
	add(wire.Message{Do: core.Approach, Pixel: new(witness.Now().Project(face).Box.Centre()), Size: &core.Point{sim.Width, sim.Height}})
	if stage.Scenario == washer {
		add(wire.Message{Do: core.BackUp, Metres: 0.6})
		add(wire.Message{Do: core.Look, Tilt: -14})
	}
	for n := 0; n < 8 && !witness.Now().Project(face).Box.Rect().In(viewport.Inset(4)); n++ {
		add(wire.Message{Do: core.BackUp, Metres: 0.05})
	}
	for name, thing := range s.things {
		s.boxes[name] = witness.Now().Project(thing).Box.Rect()
	}
	if s.panel = s.boxes[control.Device].Intersect(viewport); !s.boxes[stage.Control].Overlaps(viewport) {
		return nil, fmt.Errorf("%s, seed %d: %q is out of view", stage.Scenario, seed, stage.Control)
	}
	return s, nil
}

// open gives the same room, light and pose, whatever the state.
func (s *setup) open(state map[string]string) (world *sim.World, move func(wire.Message), err error) {
	clock := sim.NewClock()
	world, err = sim.New(s.scenario, clock, sim.Options{Seed: s.seed, Vary: true, NoFaults: true, Start: state})
	return world, func(m wire.Message) {
		world.Body().Start(m)
		for done := false; !done; _, done = world.Body().Poll() {
			clock.Advance(100 * time.Millisecond)
		}
	}, err
}

// inPosition opens a world with the camera before the panel. Timed rules are left out, so that the state holds during
// the approach.
func (s *setup) inPosition(state map[string]string) (*sim.World, error) {
	s.scenario.Rules = slices.DeleteFunc(s.scenario.Rules, func(rule scenarios.Rule) bool { return rule.After > 0 })
	world, move, err := s.open(state)
	if err != nil {
		return nil, err
	}
	for _, m := range append(slices.Clone(s.moves), wire.Message{Do: core.Retract}) {
		move(m)
	}
	return world, nil
}

func (s *setup) picture(state map[string]string) (*image.RGBA, error) {
	key := fmt.Sprint(state)
	if s.pictures[key] == nil {
		world, err := s.inPosition(state)
		if err != nil {
			return nil, err
		}
		defer world.Close()
		s.pictures[key] = world.Picture()
	}
	return s.pictures[key], nil
}

// startOf is the state that a plant's video starts in.
func (s *setup) startOf(plant string) map[string]string {
	if plant == DrumStill || plant == DrumOpen {
		return with(s.start, map[string]string{"door": "open"})
	}
	return s.start
}

// pressed is the state after a press, by the scenario's own rules.
func (s *setup) pressed(state map[string]string, control string) map[string]string {
	machine := sim.NewMachine(s.scenario, state)
	machine.Fire(s.things[control].On["press"])
	return machine.Values()
}

func with(state, changes map[string]string) map[string]string {
	state = maps.Clone(state)
	maps.Copy(state, changes)
	return state
}
