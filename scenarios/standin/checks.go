package standin

import (
	"cmp"
	"slices"
	"time"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

const (
	// An effect gets this many seconds beyond its timers.
	grace = 5
	// The most derived checks of one goal, and answers of one check.
	mostChecks, mostAnswers = 6, 6
)

// outlook is how a plan should end.
type outlook struct {
	// start is the scene that it is made in, and end where the robot stands after it, in the goal's state.
	start, end sim.Scene
	plan       []stroke
	// foils are states that are easily taken for success.
	foils []map[string]string
	// delay is the wait after the last action.
	delay time.Duration
}

func (s *StandIn) outlook(scene sim.Scene, brief *planner.Brief) outlook {
	r := s.route(scene, brief)
	if !r.found {
		r = s.solver.ideal(scene.Values)
	}
	o := outlook{start: scene, end: *cmp.Or(s.pilot.work, &scene), plan: r.strokes()}
	goal := s.solver.goalFrom(scene.Values)
	o.foils = []map[string]string{s.start.Values, scene.Values}
	for i, next := range o.plan {
		goal, o.delay = s.solver.after(scene.Values, o.plan[:i+1]...), next.wait
		if o.foils = append(o.foils, goal); next.lever != nil && next.request == "" && scene.Reachable(next.control) {
			o.end = o.end.At(next.control)
		}
	}
	for near := range s.solver.nearby(goal, keys(s.solver.success.When)) {
		o.foils = append(o.foils, s.solver.after(near))
	}
	o.end, o.foils = o.end.In(goal), slices.DeleteFunc(o.foils, s.solver.success.Holds)
	return o
}

func (a answerer) checks(scene sim.Scene, brief *planner.Brief) []core.Check {
	a.askings++
	o := a.outlook(scene, brief)
	checks := a.solver.scenario.Checks
	if len(checks) == 0 || a.solver.otherGoal {
		checks = a.derive(o, nil)
	}
	if len(brief.Checks) > 0 {
		checks = a.others(o, brief.Checks, checks)
	}
	checks = slices.Clone(checks)
	for i, check := range checks {
		if wrong, slips := a.slipCheck(o, check); slips {
			a.slipped(planner.FixChecks, "the check %s, from %+v within %g s, in place of %s", wrong, wrong.View, wrong.Within, check)
			checks[i] = wrong
		}
	}
	return checks
}

// others returns other evidence than the loop has, or else the true checks again.
func (s *StandIn) others(o outlook, used, right []core.Check) []core.Check {
	fresh := func(check core.Check) bool {
		return !slices.ContainsFunc(used, func(old core.Check) bool {
			return old.Cue == check.Cue && s.Meant(old.Subject) == s.Meant(check.Subject)
		})
	}
	if other := s.solver.scenario.OtherChecks; slices.ContainsFunc(other, fresh) && !s.solver.otherGoal {
		return other
	}
	// Derived ones are no better than the scenario's own unless they rule out every foil.
	if derived := s.derive(o, fresh); !slices.ContainsFunc(right, fresh) && slices.ContainsFunc(derived, fresh) && len(s.passing(o, derived, o.foils)) == 0 {
		return derived
	}
	return right
}
