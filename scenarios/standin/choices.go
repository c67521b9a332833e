package standin

import (
	"maps"
	"slices"

	"tci/core"
	"tci/scenarios/sim"
)

// Choice is an action that could be taken on a control, with the state that it leaves.
type Choice struct {
	Control sim.Thing
	Action  core.Action
	After   map[string]string
}

// Choices lists every gesture of every control that is shown, repeated so many times where one action can.
func (s *Solver) Choices(scene sim.Scene, times int) (choices []Choice) {
	for _, control := range scene.Things() {
		for _, gesture := range slices.Sorted(maps.Keys(control.On)) {
			l := &lever{control: control, gesture: gesture, rules: control.On[gesture]}
			repeats, machine := max(1, min(times, l.most())), sim.NewMachine(s.scenario, scene.Values)
			l.fire(machine, repeats)
			choices = append(choices, Choice{control, stroke{move{lever: l}, repeats}.action(scene.Everything()), machine.Values()})
		}
	}
	return choices
}

// Apparent is Way for one who cannot know which controls are dead.
func (s *Solver) Apparent(scene sim.Scene) Way {
	return s.way(scene, func(l *lever) bool { return s.obstacle(scene, l) == "" })
}

// Achieved reports whether the goal holds in a scene.
func (s *Solver) Achieved(scene sim.Scene) bool { return s.success.Holds(scene.Values) }
