package looks

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// subject is a thing of a scenario, and how the robot gets to see it.
type subject struct {
	scenario *scenarios.Scenario
	kind     string
	name     string
	// control is approached first, if there is one.
	control *sim.Object
	view    core.View
	states  []map[string]string
}

// sample is a frame with its truth. Its box is zero if the thing is out of view.
type sample struct {
	Look
	whole, moving bool
}

// subjectsOf returns the subjects of a scenario's checks, and some of its controls from afar and from close up.
func subjectsOf(scenario *scenarios.Scenario, dice *rand.Rand) (subjects []subject) {
	states := statesOf(scenario, dice)
	still := *scenario
	still.Rules, still.Faults = nil, nil
	things := sim.AllObjects(scenario)
	controls := slices.DeleteFunc(slices.Clone(things), func(t sim.Object) bool { return t.On == nil || t.Name == "" })
	if len(controls) == 0 {
		return nil
	}
	for _, check := range slices.Concat(scenario.Checks, scenario.OtherChecks) {
		name := strings.TrimPrefix(check.Subject, "the ")
		if !slices.ContainsFunc(subjects, func(s subject) bool { return s.name == name }) {
			subjects = append(subjects, subject{&still, "check", name, &controls[len(controls)/2], check.View, states})
		}
	}
	for _, i := range dice.Perm(len(controls))[:min(2, len(controls))] {
		subjects = append(subjects, subject{&still, "far", controls[i].Name, nil, core.View{}, states},
			subject{&still, "close", controls[i].Name, &controls[i], core.View{}, states})
	}
	return subjects
}

// statesOf operates the controls at random.
func statesOf(scenario *scenarios.Scenario, dice *rand.Rand) (states []map[string]string) {
	var gestures [][]scenarios.Rule
	for _, thing := range sim.AllObjects(scenario) {
		for _, name := range slices.Sorted(maps.Keys(thing.On)) {
			gestures = append(gestures, thing.On[name])
		}
	}
	var m *sim.Machine
	for i := range 400 {
		if i%40 == 0 {
			m = sim.NewMachine(scenario, scenario.State)
		}
		states = append(states, maps.Clone(m.Values()))
		if len(gestures) == 0 || dice.IntN(4) == 0 {
			m.Tick()
		} else {
			m.Fire(gestures[dice.IntN(len(gestures))])
		}
	}
	return states
}

func (s subject) String() string { return s.scenario.Name + "/" + s.kind + "/" + s.name }

// stateIn describes all that is drawn in the thing's box, or is "" if the thing is not shown.
func (s subject) stateIn(scene sim.Scene) (thing sim.Object, state string, moving bool) {
	things := scene.Objects()
	for _, t := range things {
		if t.Name == s.name && (thing.Name == "" || thing.Face) {
			thing = t
		}
	}
	if thing.Name == "" {
		return thing, "", false
	}
	for _, e := range scene.Shown(s.scenario.Devices[thing.ID[0]].Face...) {
		if box := core.Box(thing.Box).Rect(); core.Box(e.Box).Rect().Overlaps(box) {
			lit := e.Lit != nil && (scenarios.Condition{When: e.Lit}).Holds(scene.Values)
			state += fmt.Sprint(core.Box(e.Box).Rect().Intersect(box).Sub(box.Min), e.Shape, e.Text,
				e.Fill, e.Ink, e.Light, e.Icon, e.Photo, lit, scene.Values[e.Value], ";")
			turning := e.Moving != nil && (scenarios.Condition{When: e.Moving}).Holds(scene.Values)
			if turning {
				state += "moving;"
			}
			moving = moving || turning || slices.Contains([]string{"water", "steam", "flame"}, e.Shape)
		}
	}
	return thing, state, moving
}

// sorted returns the states in which the thing is shown, by how it looks.
func (s subject) sorted() (groups [][]map[string]string) {
	world := testkit.Must(sim.New(s.scenario, sim.NewClock(), sim.Options{}))
	defer world.Close()
	scene, index := world.Oracle().Now(), map[string]int{}
	for _, values := range s.states {
		if _, state, _ := s.stateIn(scene.In(values)); state != "" {
			if _, known := index[state]; !known {
				index[state], groups = len(groups), append(groups, nil)
			}
			groups[index[state]] = append(groups[index[state]], values)
		}
	}
	return groups
}

// shoot visits the thing in a varied world, and then makes some more moves.
func (s subject) shoot(seed uint64, values map[string]string, more func(metres float64) []wire.Message) sample {
	clock := sim.NewClock()
	world := testkit.Must(sim.New(s.scenario, clock, sim.Options{Seed: seed, Vary: true, NoFaults: true, Start: values}))
	defer world.Close()
	witness, body := world.Oracle(), world.Body()
	do := func(moves ...wire.Message) {
		for _, move := range moves {
			body.Start(move)
			clock.Advance(6 * time.Second)
			body.Poll()
		}
	}
	if s.control != nil {
		turn, tilt, _ := witness.Now().Bearing(*s.control)
		do(wire.Message{Do: core.Look, Pan: turn, Tilt: tilt}, wire.Message{Do: core.Approach, Ray: &[3]float64{0, 0, 1}})
	}
	do(wire.Message{Do: core.BackUp, Metres: s.view.BackUp}, wire.Message{Do: core.Turn, Degrees: s.view.Turn})
	if s.view.Tilt != 0 {
		do(wire.Message{Do: core.Look, Tilt: s.view.Tilt})
	}
	thing, state, moving := s.stateIn(witness.Now())
	if more != nil {
		do(more(cmp.Or(witness.Now().Project(thing).Distance, 1))...)
	}
	sight := witness.Now().Project(thing)
	inside := sight.Box.Rect().In(image.Rect(0, 0, sim.Width, sim.Height).Inset(1))
	return sample{Look{world.Picture(), sight.Box, state}, sight.Share > 0.9 && inside, moving}
}

func fartherBack(float64) []wire.Message { return []wire.Message{{Do: core.BackUp, Metres: 0.35}} }

func fromTheSide(metres float64) []wire.Message {
	const degrees = 27
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return []wire.Message{
		{Do: core.Strafe, Metres: metres * sin}, {Do: core.BackUp, Metres: metres * (cos - 1)}, {Do: core.Turn, Degrees: -degrees},
	}
}

// aLittleOff is as far as a robot's second visit usually is from its first.
func aLittleOff(dice *rand.Rand) func(float64) []wire.Message {
	return func(metres float64) []wire.Message {
		within := func(size float64) float64 { return size * (2*dice.Float64() - 1) }
		most := min(0.1, metres/5)
		return []wire.Message{
			{Do: core.Strafe, Metres: within(most)}, {Do: core.BackUp, Metres: within(most)}, {Do: core.Turn, Degrees: within(6)},
		}
	}
}

func turnedAway(float64) []wire.Message { return []wire.Message{{Do: core.Turn, Degrees: 50}} }
