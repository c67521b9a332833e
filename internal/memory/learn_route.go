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
func (s step) sound() bool { return !s.Doubted && !s.Failed }

// simplifyRoute removes the steps of a run that came to nothing. whole is true if every remaining step is confirmed
// and, where it operates a control, is on a known screen.
func straighten(steps []step) (route []step, whole bool) {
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
	return route, !slices.ContainsFunc(route, func(s step) bool { return !s.sound() || (s.Action.Verb.UI() && s.on == "") })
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
	case !previous.sound() && previous.Action == next.Action && previous.on == next.on && next.Action.Count <= 1:
		return slices.Concat(route[:last], route[last+1:])
	}
	// A wrong turn through other screens, and back.
	for i, s := range route[:last+1] {
		wentWrong := slices.ContainsFunc(route[i:], func(s step) bool { return !s.sound() })
		if s.Action.Verb.UI() && s.on == next.on && s.to != s.on && wentWrong {
			return route[:i]
		}
	}
	return route
}

// learnStep stores a step's control and effects, and returns the step in the form that routes use.
func (s *student) learnStep(at step, outcomes []Seen, last bool) panel.Transition {
	t := panel.Transition{On: at.on, To: at.to, Step: planner.Step{Action: at.Action}}
	if !at.Action.Verb.UI() {
		return t
	}
	for _, effect := range at.Effects {
		s.learnOutcome(effect)
		t.Checks = append(t.Checks, effect.Check)
	}
	s.learnControl(at)
	screen := s.panel.ScreenNamed(at.on)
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
	if i := slices.IndexFunc(s.panel.Transitions, t.Repeats); i < 0 {
		s.panel.Transitions = append(s.panel.Transitions, did)
	} else if old := &s.panel.Transitions[i]; old.To != did.To && !last {
		*old = did
	}
	return t
}

// learnGoal adds the wording and the route, and drops a route that the device disagreed with.
func (s *student) learnGoal(lesson Trace, checks []core.Check, route panel.Route, whole bool) {
	_, i := s.panel.Find(lesson.Known)
	_, worded := s.panel.Find(lesson.Goal)
	if i >= 0 && lesson.Followed != nil && !lesson.Strayed && worded >= 0 {
		s.learned.Route = true
		learnEnds(s.panel.Goals[i].Routes, lesson)
		return
	}
	// A route that worked for one value of a goal's blanks says nothing of other values, so it gets a goal of its own.
	if i < 0 || s.panel.Goals[i].HasBlanks() {
		s.panel.Goals = append(s.panel.Goals, panel.Goal{Say: []string{lesson.Goal}})
		i = len(s.panel.Goals) - 1
	} else if goal := &s.panel.Goals[i]; worded < 0 && len(goal.Say) < maxRoutes {
		goal.Say = append(goal.Say, lesson.Goal)
	}
	goal := &s.panel.Goals[i]
	if goal.Checks == nil {
		goal.Checks = checks
	}
	if old := lesson.Followed; old != nil && len(goal.Routes) > 0 {
		if s.learned.Route = !lesson.Strayed || bearsOut(lesson.Actions, *old); !s.learned.Route {
			s.forget(goal, *old)
		}
		// A stored route that held up may still have looked different this time. The new route is then stored beside it.
		whole = whole && lesson.Strayed
	}
	s.learned.Route = s.learned.Route || whole
	if whole && !slices.ContainsFunc(goal.Routes, same(route)) {
		goal.Routes = append(goal.Routes[max(0, len(goal.Routes)+1-maxRoutes):], route)
	}
}

// learnEnds updates the followed route with the half of each rocker that a retry found to be right.
func learnEnds(routes []panel.Route, lesson Trace) {
	at := slices.IndexFunc(routes, same(*lesson.Followed))
	for _, deed := range lesson.Actions {
		if at < 0 || deed.Void || deed.Action.Direction == "" {
			continue
		}
		for i, step := range routes[at].Steps {
			if step.Action.Verb == deed.Action.Verb && core.SameName(step.Action.Target, deed.Action.Target) && deed.Corrected {
				routes[at].Steps[i].Action.Direction = deed.Action.Direction
			}
		}
	}
}

// confirmsRoute reports whether a run that strayed still confirms a stored route: it ended with all of the route's
// actions, or it took more tries but used only the route's controls.
func bearsOut(deeds []ActionRecord, route panel.Route) bool {
	var done, planned []panel.Transition
	for _, deed := range deeds {
		done = append(done, panel.Transition{Step: planner.Step{Action: deed.Action}})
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
func (s *student) forget(goal *panel.Goal, route panel.Route) {
	goal.Routes, s.learned.Corrected = slices.DeleteFunc(goal.Routes, same(route)), true
	if len(route.Steps) > 0 {
		if last := route.Steps[len(route.Steps)-1]; !slices.ContainsFunc(s.stepped, last.Repeats) {
			s.panel.Transitions = slices.DeleteFunc(s.panel.Transitions, last.Repeats)
		}
	}
}

func same(route panel.Route) func(panel.Route) bool {
	return func(other panel.Route) bool {
		return maps.Equal(route.When, other.When) && slices.EqualFunc(route.Steps, other.Steps, panel.Transition.Repeats)
	}
}
