package standin

import (
	"maps"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/scenarios/sim"
)

const (
	// An effect gets this many seconds beyond its timers.
	grace = 5
	// The most derived checks of one goal, and answers of one check.
	mostChecks, mostAnswers = 6, 6
)

// derive returns the checks that best tell the goal from its counterexamples, or none if they would be met at the start.
// It prefers lasting evidence, unless short-lived evidence rules out more counterexamples.
func (s *StandIn) derive(f forecast) (checks []core.Check) {
	things := s.solver.appearanceOf(f.end).things
	// Ties go to an effect over a control, and then to a named thing over a line of text.
	merit := func(t sim.Object) int { return 2*oneIf(t.On == nil) + oneIf(t.Name != "") }
	slices.SortStableFunc(things, func(a, b sim.Object) int { return merit(b) - merit(a) })
	var candidates []core.Check
	for _, thing := range things {
		if check, ok := s.checkOn(f, thing); ok {
			candidates = append(candidates, check)
		}
	}
	left := f.counterexamples
	for _, while := range []time.Duration{time.Minute, pace, 0} {
		later := s.solver.appearanceOf(f.end.In(s.solver.lasting(f.end.Values, while)))
		steady := core.Filter(candidates, later.meets)
		if found, rest := cover(steady, f.counterexamples); len(rest) < len(left) {
			checks, left = found, rest
		}
	}
	if len(left) > 0 && maps.Equal(left[0].Values, s.start.Values) {
		return nil
	}
	return checks
}

// cover greedily takes the checks that rule out the most counterexamples, and returns the counterexamples that are left.
func cover(candidates []core.Check, counterexamples []appearance) (checks []core.Check, left []appearance) {
	for len(checks) < mostChecks {
		best, left := -1, counterexamples
		for i, check := range candidates {
			if rest := core.Filter(counterexamples, func(a appearance) bool { return a.meets(check) }); len(rest) < len(left) {
				best, left = i, rest
			}
		}
		if best < 0 {
			break
		}
		checks, counterexamples = append(checks, candidates[best]), left
	}
	return checks, counterexamples
}

// lasting returns the goal's state a while later, as long as it is still achieved.
func (s *Solver) lasting(goal map[string]string, while time.Duration) map[string]string {
	for _, later := range s.timerStates(goal, while) {
		if !s.success.Holds(later) {
			break
		}
		goal = later
	}
	return goal
}

// checkOn expects a thing to be as it is at the end, if it has a state and can be seen.
func (s *StandIn) checkOn(f forecast, thing sim.Object) (core.Check, bool) {
	state, subject := stateOf(thing.Element), nameOf(f.end.AllObjects(), thing)
	check := core.Check{Cue: core.Text, Subject: subject, Expect: []string{state}, Within: math.Ceil(f.delay.Seconds()*1.1) + grace}
	switch {
	case len(core.Words(state)) == 0 || (thing.Name == "" && thing.Reads != ""):
		return check, false
	case state == "lit" || state == "unlit" || state == core.Blinking:
		check.Cue, check.Question, check.Answers = core.Lamp, "Is "+subject+" lit or unlit?", []string{"lit", "unlit"}
	case thing.Reads != "":
		others := s.solver.OtherStates(f.end, thing, stateOf)
		if len(others) == 0 {
			others = []string{somethingElse}
		}
		check.Cue, check.Question = core.Appearance, "What state is "+subject+" in?"
		check.Answers = slices.Sorted(slices.Values(append(others[:min(len(others), mostAnswers-1)], state)))
	}
	// The baseline is read from the start, so a view that serves both places is best.
	view, ok := viewOf(thing, readable, f.end, f.start)
	if !ok {
		view, ok = viewOf(thing, readable, f.end)
	}
	if !ok {
		view, ok = viewOf(thing, sighting.legible, f.end)
	}
	const nearby = 1 // Metres. What is nearer would leave the picture at a step to one side.
	check.View, check.Surroundings = view, view.Turn != 0 && f.end.Project(thing).Distance > nearby
	return check, ok
}

// stepChecks says what a display should show after an action, if it should change and then stay.
func (s *StandIn) stepChecks(scene sim.Scene, next plannedAction) []core.Check {
	f := forecast{start: scene.At(next.control), end: scene.At(next.control).In(s.solver.after(scene.Values, next))}
	before := s.solver.appearanceOf(scene)
	later := s.solver.appearanceOf(f.end.In(s.solver.after(f.end.Values, plannedAction{move: move{wait: stretch}})))
	for _, thing := range f.end.Objects() {
		if thing.Name == "" || thing.Reads != "" || thing.On != nil || thing.Text == "" {
			continue
		}
		if check, ok := s.checkOn(f, thing); ok && !before.meets(check) && later.meets(check) {
			return []core.Check{check}
		}
	}
	return nil
}
