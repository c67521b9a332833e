package standin

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/scenarios/sim"
)

// derive prefers evidence that lasts, unless what passes sooner rules out more.
func (s *StandIn) derive(o outlook, fresh func(core.Check) bool) (checks []core.Check) {
	left := o.foils
	for _, lasts := range []time.Duration{time.Minute, pace, 0} {
		if found, rest := s.cover(o, fresh, lasts); len(rest) < len(left) {
			checks, left = found, rest
		}
	}
	// Where nothing tells the end from the start, the check is one that nobody can answer.
	if len(checks) == 0 || slices.ContainsFunc(left, func(foil map[string]string) bool { return maps.Equal(foil, s.start.Values) }) {
		return []core.Check{{
			Cue: core.Appearance, Subject: "some evidence", Question: "Is there evidence of it?",
			Answers: []string{"no", "yes"}, Expect: []string{"yes"}, Within: grace,
		}}
	}
	return checks
}

// cover takes the checks that rule out the most foils, until no more can be.
// Of equals it takes a fresh one, and the effect before the control.
func (s *StandIn) cover(o outlook, fresh func(core.Check) bool, lasts time.Duration) (checks []core.Check, foils []map[string]string) {
	type candidate struct {
		core.Check
		merit int
	}
	var candidates []candidate
	later := o.end.In(s.solver.lasting(o.end.Values, lasts)).Things()
	for _, thing := range o.end.Things() {
		steady := slices.ContainsFunc(later, func(t sim.Thing) bool {
			return identity(t) == identity(thing) && stateOf(t.Element) == stateOf(thing.Element)
		})
		if check, ok := s.checkOn(o, thing); ok && steady {
			candidates = append(candidates, candidate{check, 4*count(fresh != nil && fresh(check)) + 2*count(thing.On == nil) + count(thing.Name != "")})
		}
	}
	for foils = o.foils; len(checks) < mostChecks; {
		best, left := candidate{merit: -1}, foils
		for _, c := range candidates {
			if rest := s.passing(o, []core.Check{c.Check}, foils); len(rest) < len(foils) && cmp.Or(len(left)-len(rest), c.merit-best.merit) > 0 {
				best, left = c, rest
			}
		}
		if best.merit < 0 {
			break
		}
		checks, foils = append(checks, best.Check), left
	}
	return checks, foils
}

// lasting returns the goal's state a while later, as long as it is still achieved.
func (s *Solver) lasting(goal map[string]string, while time.Duration) map[string]string {
	machine := sim.NewMachine(s.scenario, goal)
	for range while / time.Second {
		if machine.Wait(time.Second); !s.success.Holds(machine.Values()) {
			break
		}
		goal = maps.Clone(machine.Values())
	}
	return goal
}

// checkOn expects a thing to be as it is at the end, if it has a state and can be seen.
func (s *StandIn) checkOn(o outlook, thing sim.Thing) (core.Check, bool) {
	state, others := stateOf(thing.Element), s.solver.otherStates(o.end, thing, stateOf)
	check := core.Check{Cue: core.Text, Subject: called(o.end.Everything(), thing), Expect: []string{state}, Within: math.Ceil(o.delay.Seconds()*1.1) + grace}
	if len(core.Words(state)) == 0 || (thing.Name == "" && thing.Reads != "") {
		return check, false
	}
	if thing.Reads != "" {
		if len(others) == 0 {
			others = []string{"something else"}
		}
		check.Cue, check.Question = core.Appearance, "What state is "+check.Subject+" in?"
		check.Answers = slices.Sorted(slices.Values(append(others[:min(len(others), mostAnswers-1)], state)))
		if state == "lit" || state == "unlit" {
			check.Cue, check.Question, check.Answers = core.Lamp, "Is "+check.Subject+" lit or unlit?", []string{"lit", "unlit"}
		}
	}
	// The baseline is read from the start, so a view that serves both places is best.
	view, ok := viewOf(thing, readable, o.end, o.start)
	if !ok {
		view, ok = viewOf(thing, readable, o.end)
	}
	if !ok {
		view, ok = viewOf(thing, seen.legible, o.end)
	}
	const nearby = 1 // Metres. What is nearer would leave the picture at a step to one side.
	check.View, check.Surroundings = view, view.Turn != 0 && o.end.Sight(thing).Distance > nearby
	return check, ok
}

// passing returns the states in which all the checks would be met.
func (s *StandIn) passing(o outlook, checks []core.Check, states []map[string]string) []map[string]string {
	states = slices.Clone(states)
	for _, check := range checks {
		meant := resolve(o.end.Everything(), check.Subject)
		states = slices.DeleteFunc(states, func(values map[string]string) bool {
			return !slices.ContainsFunc(o.end.In(values).Things(), func(thing sim.Thing) bool {
				isMeant := slices.ContainsFunc(meant, func(m sim.Thing) bool { return m.ID == thing.ID || (m.Face && m.ID[0] == thing.ID[0]) })
				return isMeant && (thing.Reads == check.Expect[0] || (check.Cue == core.Text && core.Says(thing.Text, check.Expect[0])))
			})
		})
	}
	return states
}

// stepChecks says what a display should show after a stroke, if it should change and then stay.
func (s *StandIn) stepChecks(scene sim.Scene, next stroke) []core.Check {
	o := outlook{start: scene.At(next.control), end: scene.At(next.control).In(s.solver.after(scene.Values, next))}
	later := o.end.In(s.solver.after(o.end.Values, stroke{move: move{wait: stretch}}))
	for _, thing := range o.end.Things() {
		if thing.Name == "" || thing.Reads != "" || thing.On != nil || thing.Text == "" {
			continue
		}
		check, ok := s.checkOn(o, thing)
		if checks := []core.Check{check}; ok && len(s.passing(o, checks, []map[string]string{scene.Values})) == 0 &&
			len(s.passing(o, checks, []map[string]string{later.Values})) == 1 {
			return checks
		}
	}
	return nil
}
