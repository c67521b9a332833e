package groundtruth

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"tci/core"
	"tci/scenarios"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// Only the first stagedActs are drawn, each with stagedIdle choices that do not help, since each choice costs three frames.
const stagedActs, stagedIdle = 8, 4

func (r *Recorder) actOf(a aim) Act {
	act := Act{Contacts: len(a.contacts)}
	if meant := standin.Resolve(r.start.AllObjects(), a.action.Target); len(meant) > 0 && meant[0].On != nil {
		act.Meant = nameOf(r.start, meant[0])
	}
	scene, known := r.scenes[a.frame]
	if !known || len(a.contacts) == 0 {
		return act
	}
	first, after := a.contacts[0], scene.In(a.contacts[len(a.contacts)-1].After)
	if first.Control != "" {
		act.Touched = nameOf(scene, sim.Object{Element: scenarios.Element{Name: first.Control}, Device: first.Device})
	}
	for _, c := range a.contacts {
		act.Fault = cmp.Or(act.Fault, c.Fault)
		if c.Dead {
			act.Fault = cmp.Or(act.Fault, scenarios.FaultDead)
		}
	}
	act.Before, act.After, act.Later = r.effort(scene.In(first.Before)), r.effort(after), r.later(after)
	// If the frame was out of date, the finger met another state than the frame shows, and the frame's choices do not apply.
	if seen := r.effort(scene); (seen == nil) == (act.Before == nil) && (seen == nil || *seen == *act.Before) {
		act.Choices = r.choices(scene, act, a.action)
	}
	return act
}

// effort returns the touches that the goal still takes in a scene, or nil if the goal cannot be reached.
func (r *Recorder) effort(scene sim.Scene) *int {
	if way := r.solver.Apparent(scene); way.Possible {
		return &way.Effort
	}
	return nil
}

// later lets the scene's timers run out, and returns the values that each object goes through.
func (r *Recorder) later(scene sim.Scene) map[string][]string {
	const mostTicks = 600
	values, machine := map[string][]string{}, sim.NewMachine(r.scenario, scene.Values)
	for ticks, going := 0, true; going && ticks < mostTicks; ticks++ {
		for _, thing := range named(scene.In(machine.Values())) {
			if name, value := nameOf(scene, thing), valueOf(thing.Element); value != "" && !slices.Contains(values[name], value) {
				values[name] = append(values[name], value)
			}
		}
		_, going = machine.Tick()
	}
	return values
}

func (r *Recorder) choices(scene sim.Scene, act Act, taken core.Action) (choices []Choice) {
	inView := core.Filter(r.solver.Choices(scene, act.Contacts), func(c standin.Choice) bool { return scene.Project(c.Control).Share >= 0.9 })
	// The seed varies which choices are staged. Those that change something go first, since they make better distractors.
	rng := rand.New(rand.NewPCG(r.truth.Seed, uint64(len(r.truth.Acts))))
	rng.Shuffle(len(inView), func(i, j int) { inView[i], inView[j] = inView[j], inView[i] })
	inert := func(c standin.Choice) bool { return maps.Equal(c.After, scene.Values) }
	all := append(slices.DeleteFunc(slices.Clone(inView), inert), core.Filter(inView, inert)...)
	idle := 0
	for _, c := range all {
		after := r.effort(scene.In(c.After))
		helps := after != nil && (act.Before == nil || *after < *act.Before)
		choice := Choice{Action: c.Action, Control: nameOf(scene, c.Control), Helps: helps}
		own := choice.Control == act.Touched && SameGesture(c.Action, taken)
		if !r.run.PanelsOnly && len(r.truth.Acts) < stagedActs && (own || (!choice.Helps && idle < stagedIdle)) {
			if choice.Staged = r.stageChoice(scene, c); choice.Staged != nil && !own {
				idle++
			}
		}
		choices = append(choices, choice)
	}
	return choices
}

// SameGesture reports whether two actions move the same way, however far or often.
func SameGesture(a, b core.Action) bool {
	clockwise := func(a core.Action) bool { return a.Detents > 0 || a.Degrees > 0 }
	return a.Verb == b.Verb && a.Direction == b.Direction && clockwise(a) == clockwise(b)
}
