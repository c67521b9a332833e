package standin

import (
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// outlook is how a plan should end.
type outlook struct {
	// start is the scene that it is made in, and end where the robot stands after it, in the goal's state.
	start, end sim.Scene
	plan       []stroke
	// foils are states that are easily taken for success. The first is the start, unless the goal holds there.
	foils []watched
	// delay is the wait after the last action.
	delay time.Duration
}

// outlook always plans from the state at the start, so that the same goal gets the same checks.
func (s *StandIn) outlook(scene sim.Scene, brief *planner.Brief) outlook {
	scene = scene.In(s.start.Values)
	r := s.route(scene, brief)
	if !r.found {
		r = s.solver.ideal(scene.Values)
	}
	o := outlook{start: scene, end: scene, plan: r.strokes()}
	goal, foils := s.solver.goalFrom(scene.Values), []map[string]string{scene.Values}
	for i, next := range o.plan {
		goal, o.delay = s.solver.after(scene.Values, o.plan[:i+1]...), next.wait
		foils = append(foils, goal)
		if next.lever != nil && next.request == "" && scene.Reachable(next.control) {
			o.end = o.end.At(next.control)
		}
	}
	for near := range s.solver.nearby(goal, keys(s.solver.success.When)) {
		foils = append(foils, s.solver.after(near))
	}
	o.end = o.end.In(goal)
	for _, foil := range slices.DeleteFunc(foils, s.solver.success.Holds) {
		o.foils = append(o.foils, s.solver.watch(o.end.In(foil)))
	}
	return o
}

func (a answerer) checks(scene sim.Scene, brief *planner.Brief) []core.Check {
	o := a.outlook(scene, brief)
	checks := slices.Clone(a.solver.scenario.Checks)
	if len(checks) == 0 || a.solver.otherGoal {
		checks = a.derive(o)
	}
	// Where nothing tells the end from the start, the check is one that nobody can answer.
	if len(checks) == 0 {
		checks = []core.Check{{
			Cue: core.Appearance, Subject: "some evidence", Question: "Is there evidence of it?",
			Answers: []string{"no", "yes"}, Expect: []string{"yes"}, Within: grace,
		}}
	}
	a.outlastLapses(o, checks)
	for i, check := range checks {
		if wrong, slips := a.slipCheck(o, brief.Goal, check); slips {
			a.slipped(planner.FixChecks, "the check %s, from %+v within %g s, in place of %s", wrong, wrong.View, wrong.Within, check)
			checks[i] = wrong
		}
	}
	return checks
}

// outlastLapses gives a check a `for` where a foil would pass for a while: a setting that reverts, or a light that comes back.
func (s *StandIn) outlastLapses(o outlook, checks []core.Check) {
	for _, foil := range o.foils {
		if !foil.meetsAll(checks) {
			continue
		}
		for i, check := range checks {
			after, lapses := s.solver.lapse(foil.Scene, check)
			if _, goalLapses := s.solver.lapse(o.end, check); lapses && !goalLapses {
				checks[i].For = max(check.For, math.Ceil(after.Seconds())+grace)
			}
		}
	}
}

// lapse returns when a check stops being met by itself, if that is within a minute.
func (s *Solver) lapse(scene sim.Scene, check core.Check) (time.Duration, bool) {
	for after, values := range s.unfolding(scene.Values, time.Minute) {
		if !s.watch(scene.In(values)).meets(check) {
			return after, true
		}
	}
	return 0, false
}
