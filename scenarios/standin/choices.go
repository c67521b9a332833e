package standin

import (
	"tci/core"
	"tci/scenarios/sim"
)

// Choice is an action that could be taken on a control, with the state that it leaves.
type Choice struct {
	Control sim.Object
	Action  core.Action
	After   map[string]string
}

// Choices lists every gesture of every control that is shown. Each is repeated so many times, if one action can do that.
func (s *Solver) Choices(scene sim.Scene, times int) (choices []Choice) {
	for _, control := range scene.Objects() {
		for _, gesture := range keys(control.On) {
			op := &operator{control: control, gesture: gesture, rules: control.On[gesture]}
			repeats, machine := max(1, min(times, op.most())), sim.NewMachine(s.scenario, scene.Values)
			op.fire(machine, repeats)
			choices = append(choices, Choice{control, plannedAction{move{operator: op}, repeats}.action(scene.AllObjects()), machine.Values()})
		}
	}
	return choices
}

// Apparent is Way for a planner that cannot know which controls are dead.
func (s *Solver) Apparent(scene sim.Scene) Way {
	return s.way(scene, func(op *operator) bool { return s.obstacle(scene, op) == "" })
}

// Achieved reports whether the goal holds in a scene.
func (s *Solver) Achieved(scene sim.Scene) bool { return s.success.Holds(scene.Values) }
