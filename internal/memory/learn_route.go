package memory

import (
	"maps"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/planner/panel"
)

// A goal keeps this many routes, and as many wordings.
const maxRoutes = 24

// confirmed is false for a step whose effect was not seen.
func (l step) confirmed() bool { return !l.Doubted && !l.Failed }

// simplifyRoute removes the steps of a run that came to nothing. whole is true if every remaining step is confirmed
// and, where it operates a control, is on a known screen.
func simplifyRoute(steps []step) (route []step, whole bool) {
	for _, next := range steps {
		if next.Void {
			continue
		}
		if next.Action.Verb.UI() {
			route = beforeDetour(route, next)
		}
		route = append(route, next)
	}
	// Waits and moves after the last control belong to verification, and not to the route.
	for len(route) > 0 && !route[len(route)-1].Action.Verb.UI() {
		route = route[:len(route)-1]
	}
	if len(route) == 0 {
		return nil, false
	}
	route[len(route)-1].Failed = false // The run was verified in the end, which overrules an earlier failure.
	return route, !slices.ContainsFunc(route, func(s step) bool { return !s.confirmed() || (s.Action.Verb.UI() && s.on == "") })
}

// beforeDetour cuts a failed detour off a route: it goes back to where the device was last in the state that the next
// step starts from.
func beforeDetour(route []step, next step) []step {
	last := len(route) - 1
	for last >= 0 && !route[last].Action.Verb.UI() {
		last--
	}
	if last < 0 {
		return route
	}
	first := slices.IndexFunc(route, func(s step) bool { return s.Action.Verb.UI() })
	switch previous := route[last]; {
	// The device is still as it was at the start, so all the presses so far are dropped.
	case previous.Idle && (first == last || route[first].on == next.on) && previous.on == route[first].on:
		return slices.Concat(route[:first], route[last+1:])
	// A press that missed, and is made again.
	case !previous.confirmed() && previous.Action == next.Action && previous.on == next.on && next.Action.Count <= 1:
		return slices.Concat(route[:last], route[last+1:])
	}
	// A wrong turn through other screens, and back.
	for i, s := range route[:last+1] {
		wentWrong := slices.ContainsFunc(route[i:], func(s step) bool { return !s.confirmed() })
		if s.Action.Verb.UI() && s.on == next.on && s.to != s.on && wentWrong {
			return route[:i]
		}
	}
	return route
}

// learnStep stores a step's control and effects, and returns the step in the form that routes use.
func (l *learner) learnStep(at step, outcomes []MetCheck, last bool) panel.Transition {
	t := panel.Transition{On: at.on, To: at.to, Step: planner.Step{Action: at.Action}}
	if !at.Action.Verb.UI() {
		return t
	}
	for _, effect := range at.Effects {
		l.learnOutcome(effect)
		t.Checks = append(t.Checks, effect.Check)
	}
	l.learnControl(at)
	screen := l.panel.ScreenNamed(at.on)
	if screen == nil {
		return t
	}
	if panel.Part(screen.Controls, at.Action.Target) == nil {
		screen.Controls = append(screen.Controls, core.Region{Name: at.Action.Target, Box: at.control})
	}
	did := t
	for _, outcome := range outcomes {
		if last && outcome.Changed {
			did.Checks = append(slices.Clone(did.Checks), outcome.Check)
		}
	}
	if i := slices.IndexFunc(l.panel.Transitions, t.Repeats); i < 0 {
		l.panel.Transitions = append(l.panel.Transitions, did)
	} else if old := &l.panel.Transitions[i]; old.To != did.To && !last {
		*old = did
	}
	return t
}

// learnGoal adds the wording and the route, and drops a route that the device disagreed with.
func (l *learner) learnGoal(trace Trace, checks []core.Check, route panel.Route, whole bool) {
	_, i := l.panel.Find(trace.Known)
	_, worded := l.panel.Find(trace.Goal)
	if i >= 0 && trace.Followed != nil && !trace.Strayed && worded >= 0 {
		l.learned.Route = true
		learnEnds(l.panel.Goals[i].Routes, trace)
		return
	}
	// A route that worked for one value of a goal's blanks says nothing of other values, so it gets a goal of its own.
	if i < 0 || l.panel.Goals[i].HasBlanks() {
		l.panel.Goals = append(l.panel.Goals, panel.Goal{Say: []string{trace.Goal}})
		i = len(l.panel.Goals) - 1
	} else if goal := &l.panel.Goals[i]; worded < 0 && len(goal.Say) < maxRoutes {
		goal.Say = append(goal.Say, trace.Goal)
	}
	goal := &l.panel.Goals[i]
	if goal.Checks == nil {
		goal.Checks = checks
	}
	if old := trace.Followed; old != nil && len(goal.Routes) > 0 {
		if l.learned.Route = !trace.Strayed || confirmsRoute(trace.Actions, *old); !l.learned.Route {
			l.forget(goal, *old)
		}
		// A stored route that held up may still have looked different this time. The new route is then stored beside it.
		whole = whole && trace.Strayed
	}
	l.learned.Route = l.learned.Route || whole
	if whole && !slices.ContainsFunc(goal.Routes, sameRoute(route)) {
		goal.Routes = append(goal.Routes[max(0, len(goal.Routes)+1-maxRoutes):], route)
	}
}

// learnEnds updates the followed route with the half of each rocker that a retry found to be right.
func learnEnds(routes []panel.Route, trace Trace) {
	at := slices.IndexFunc(routes, sameRoute(*trace.Followed))
	for _, record := range trace.Actions {
		if at < 0 || record.Void || record.Action.Direction == "" {
			continue
		}
		for i, step := range routes[at].Steps {
			if step.Action.Verb == record.Action.Verb && core.SameName(step.Action.Target, record.Action.Target) && record.Corrected {
				routes[at].Steps[i].Action.Direction = record.Action.Direction
			}
		}
	}
}

// confirmsRoute reports whether a run that strayed still confirms a stored route: it ended with all of the route's
// actions, or it took more tries but used only the route's controls.
func confirmsRoute(records []ActionRecord, route panel.Route) bool {
	var done, planned []panel.Transition
	for _, record := range records {
		done = append(done, panel.Transition{Step: planner.Step{Action: record.Action}})
	}
	for _, step := range route.Steps {
		planned = append(planned, panel.Transition{Step: step.Step})
	}
	done, planned = core.Filter(done, operates), core.Filter(planned, operates)
	unplanned := func(t panel.Transition) bool {
		return !slices.ContainsFunc(planned, func(p panel.Transition) bool { return core.SameName(p.Action.Target, t.Action.Target) })
	}
	endsAsPlanned := slices.EqualFunc(done[max(0, len(done)-len(planned)):], planned, panel.Transition.Repeats)
	return endsAsPlanned || len(done) > len(planned) && !slices.ContainsFunc(done, unplanned)
}

// forget drops a route, and the effects of its last step unless this run has seen that step work.
func (l *learner) forget(goal *panel.Goal, route panel.Route) {
	goal.Routes, l.learned.Corrected = slices.DeleteFunc(goal.Routes, sameRoute(route)), true
	if len(route.Steps) > 0 {
		if last := route.Steps[len(route.Steps)-1]; !slices.ContainsFunc(l.stepped, last.Repeats) {
			l.panel.Transitions = slices.DeleteFunc(l.panel.Transitions, last.Repeats)
		}
	}
}

func sameRoute(route panel.Route) func(panel.Route) bool {
	return func(other panel.Route) bool {
		return maps.Equal(route.When, other.When) && slices.EqualFunc(route.Steps, other.Steps, panel.Transition.Repeats)
	}
}
