package standin

import (
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// forecast is how a plan is expected to end.
type forecast struct {
	// start is the scene that the plan is made in. end is where the robot stands after it, in the goal's state.
	start, end sim.Scene
	plan       []plannedAction
	// counterexamples are states that are easily taken for success. The first is the start, unless the goal holds there.
	counterexamples []appearance
	// delay is the wait after the last action.
	delay time.Duration
}

// forecast always plans from the state at the start, so that the same goal gets the same checks.
func (s *StandIn) forecast(scene sim.Scene, brief *planner.Brief) forecast {
	scene = scene.In(s.start.Values)
	r := s.route(scene, brief)
	if !r.found {
		r = s.solver.ideal(scene.Values)
	}
	f := forecast{start: scene, end: scene, plan: r.actions()}
	goal, counterexamples := s.solver.goalFrom(scene.Values), []map[string]string{scene.Values}
	for i, next := range f.plan {
		goal, f.delay = s.solver.after(scene.Values, f.plan[:i+1]...), next.wait
		counterexamples = append(counterexamples, goal)
		if next.operator != nil && next.request == "" && scene.Reachable(next.control) {
			f.end = f.end.At(next.control)
		}
	}
	for near := range s.solver.nearby(goal, keys(s.solver.success.When)) {
		counterexamples = append(counterexamples, s.solver.after(near))
	}
	f.end = f.end.In(goal)
	for _, counterexample := range slices.DeleteFunc(counterexamples, s.solver.success.Holds) {
		f.counterexamples = append(f.counterexamples, s.solver.appearanceOf(f.end.In(counterexample)))
	}
	return f
}

func (a answerer) checks(scene sim.Scene, brief *planner.Brief) []core.Check {
	f := a.forecast(scene, brief)
	checks := slices.Clone(a.solver.scenario.Checks)
	if len(checks) == 0 || a.solver.otherGoal {
		checks = a.derive(f)
	}
	// If nothing visible tells the end from the start, it gives a check that no reader can answer.
	if len(checks) == 0 {
		checks = []core.Check{{
			Cue: core.Appearance, Subject: "some evidence", Question: "Is there evidence of it?",
			Answers: []string{"no", "yes"}, Expect: []string{"yes"}, Within: grace,
		}}
	}
	a.outlastLapses(f, checks)
	for i, check := range checks {
		if wrong, slips := a.slipCheck(f, brief.Goal, check); slips {
			a.slipped(planner.FixChecks, "the check %s, from %+v within %g s, in place of %s", wrong, wrong.View, wrong.Within, check)
			checks[i] = wrong
		}
	}
	return checks
}

// outlastLapses gives a check a `for` if a counterexample would pass it for a while, as a setting does that then reverts.
func (s *StandIn) outlastLapses(f forecast, checks []core.Check) {
	for _, counterexample := range f.counterexamples {
		if !counterexample.meetsAll(checks) {
			continue
		}
		for i, check := range checks {
			after, lapses := s.solver.lapse(counterexample.Scene, check)
			if _, goalLapses := s.solver.lapse(f.end, check); lapses && !goalLapses {
				checks[i].For = max(check.For, math.Ceil(after.Seconds())+grace)
			}
		}
	}
}

// lapse returns when a check stops being met by itself, if that is within a minute.
func (s *Solver) lapse(scene sim.Scene, check core.Check) (time.Duration, bool) {
	for after, values := range s.timerStates(scene.Values, time.Minute) {
		if !s.appearanceOf(scene.In(values)).meets(check) {
			return after, true
		}
	}
	return 0, false
}
