package policy

import (
	"context"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/memory"
	"tci/planner/panel"
	"tci/verify"
)

// Route reaches a goal that a stored panel knows, by its stored steps. It moves the robot only to look.
type Route struct {
	Parts
	// goalText is the goal as the user gave it.
	goalText string
	// wording is the stored wording that means the same.
	wording string
	goal    panel.Goal
	// routes are those that fit the start state. The first is being taken, and at is the index of its next step.
	routes []panel.Route
	at     int
	// followed is the route that was set out on, and strayed is true once it was left.
	followed *panel.Route
	strayed  bool
	// way begins with the leg that was proposed last.
	way []panel.Leg
	// near is true once the panel has been seen from the working distance, until the next step.
	near bool
	// missed is true if the last leg did nothing, and is being tried once more.
	missed bool
	// slips has the numbers of the steps that did not lead to their screen. The value is true if the screen did not change.
	slips   map[int]bool
	retried bool
	// searched is true if the robot has looked round for the panel.
	searched bool
}

// Next implements Policy.
func (r *Route) Next(ctx context.Context, now Observation, history []Result) (step Step, err error) {
	trouble := ""
	switch last := lastOf(history); {
	case len(history) == 0 && verify.MayHold(now.Goal.Findings()), last.Verdict == core.Verified:
		return done(core.SourceMemory), nil
	case len(history) == 0, last.Step.Action.Verb == core.Done && r.followed == nil:
		if r.routes = r.fitting(now); len(r.routes) == 0 {
			trouble = r.noRoute(now.Goal.Findings())
		}
	case last.Step.Action.Verb == core.Done:
		if r.routes, r.at = r.retry(now, last); len(r.routes) == 0 {
			trouble = "the device did not do what it did before"
		}
	default:
		if trouble, err = r.follow(ctx, last); err == nil {
			now.Shot, err = r.Driver.Look(ctx)
		}
	}
	for err == nil && trouble == "" {
		if step, trouble, err = r.advance(ctx, now.Shot, slices.ContainsFunc(history, operated)); step.Source != "" {
			return step, err
		}
		if err == nil {
			now.Shot, err = r.Driver.Look(ctx)
		}
	}
	r.strayed = true
	return stuck(core.Unknown, "%s", trouble), err
}

func operated(r Result) bool { return r.Done && r.Step.Action.Verb.UI() && !r.Untouched }

// retry returns the routes that can be taken after a failed verification, and from which step.
// A route qualifies only if the state before that step has just been measured.
func (r *Route) retry(now Observation, last Result) (routes []panel.Route, from int) {
	if r.retried || !verify.Refuted(last.Findings) {
		return nil, 0
	}
	r.retried = true
	// If a subject is still as the second last step left it, only the last step needs repeating.
	stillHolds := func(check core.Check) bool {
		return slices.ContainsFunc(last.Findings, func(f verify.Finding) bool {
			return core.SameName(f.Subject(), check.Subject) && f.Status == verify.Unmet && verify.Supports(check, f.Latest())
		})
	}
	steps := operations(*r.followed)
	if len(steps) > 1 && slices.ContainsFunc(steps[len(steps)-2].Checks, stillHolds) {
		return []panel.Route{*r.followed}, len(r.followed.Steps) - 1
	}
	return slices.DeleteFunc(r.fitting(now), func(route panel.Route) bool {
		own := operations(route)
		// Of several steps, some may have worked unseen, unless the screen would show it.
		return len(route.When) == 0 || len(own) == 0 || (len(steps) > 1 && own[0].On == own[0].To && len(route.When) == 1)
	}), 0
}

// advance returns the next step, or what is wrong. With neither, the view has changed or a step was skipped.
func (r *Route) advance(ctx context.Context, shot nav.Shot, begun bool) (step Step, trouble string, err error) {
	screens, err := r.Memory.Screens(shot.Image)
	if err != nil {
		return step, "", err
	}
	way, found := r.choose(screens)
	switch {
	case !found && !r.near && !begun:
		r.near = true
		_, err := r.comeNear(ctx)
		return step, "", err
	case !found:
		return step, "no stored way leads on from what the panel shows", nil
	case len(way) == 0:
		return done(core.SourceMemory), "", nil
	case !r.offers(way[0].Action.Verb):
		return step, "its route needs " + string(way[0].Action.Verb) + ", which is not on offer", nil
	}
	if !begun {
		r.followed = new(r.routes[0])
	}
	next := slices.IndexFunc(way, func(leg panel.Leg) bool { return leg.Action.Verb.UI() })
	var box core.Box
	if next >= 0 && (way[0].Action.Verb.ChangesView() || !begun) {
		box, _, err = r.Memory.Control(shot.Image, way[next].Action.Target)
	}
	switch {
	case err != nil:
		return step, "", err
	// The move was made to find a control that is in view already.
	case way[0].Action.Verb.ChangesView() && box != core.Box{}:
		r.at++
		return step, "", nil
	case next == 0 && !r.near && !begun && box == core.Box{} && len(screens) == 0:
		if r.near, err = r.comeNear(ctx); r.near || err != nil {
			return step, "", err
		}
	}
	return r.propose(way), "", nil
}

// choose returns the way on from one of the screens, and moves its route to the front. From afar, no screen may be recognised.
// A learned route is then taken on trust, and its screen is checked when the control is aimed at.
func (r *Route) choose(screens []string) ([]panel.Leg, bool) {
	device := r.Memory.Panel
	for _, screen := range append(screens, "") {
		for i, route := range r.routes {
			if i > 0 && r.at > 0 {
				break
			}
			way, found := device.Way(screen, route.Steps[r.at:], r.goal.Checks)
			if screen == "" && len(way) > 0 && way[0].Action.Verb.UI() {
				found = !r.near && (way[0].On != "" || len(device.Screens) <= 1)
			}
			if found {
				r.routes[0], r.routes[i] = route, r.routes[0]
				return way, true
			}
		}
	}
	return nil, false
}

func (r *Route) propose(way []panel.Leg) Step {
	r.way = way
	r.Planner.Credit(core.SourceMemory)
	step := Step{Step: way[0].Step, Source: core.SourceMemory, Listed: !r.missed}
	step.Fits = func(frame core.Frame) error {
		screens, err := r.Memory.Screens(frame.Image)
		if err == nil && way[0].On != "" && !slices.Contains(screens, way[0].On) {
			return errOtherScreen
		}
		return err
	}
	return step
}

// Amend adds to a trace the stored goal and route that the run set out on, and marks the steps that went astray.
func (r *Route) Amend(trace *memory.Trace) {
	trace.Followed, trace.Strayed = r.followed, r.strayed
	if r.wording != "" {
		trace.Known = r.wording
	}
	for i, action := range trace.Actions {
		if idle, slipped := r.slips[action.Step]; slipped {
			trace.Actions[i].Doubted, trace.Actions[i].Void = true, idle || action.Void
		}
	}
}
