package agent

import (
	"context"
	"errors"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/planner/panel"
)

var errOtherScreen = errors.New("the panel does not look as it did when this step worked")

// walker takes stored routes step by step, and measures each.
type walker struct {
	*pursuit
	goal   panel.Goal
	routes []panel.Route
	// at counts the steps of the first route that are behind it.
	at, slips int
	// near is true once the panel has been seen from the working distance, until the next step.
	near bool
	// missed is the last step, if it did nothing.
	missed *panel.Leg
}

// walk returns what the device did otherwise, or "" once a route is behind it.
func (p *pursuit) walk(ctx context.Context, goal panel.Goal, routes []panel.Route, from int) (trouble string, err error) {
	w := &walker{pursuit: p, goal: goal, routes: routes, at: from}
	for there := false; !there && trouble == "" && err == nil; {
		there, trouble, err = w.advance(ctx)
	}
	return trouble, err
}

func (w *walker) screens(ctx context.Context) (core.Frame, []string, error) {
	frame, err := w.look(ctx)
	if err != nil {
		return frame, nil, err
	}
	names, err := w.Memory.Screens(frame.Image)
	return frame, names, err
}

// choose returns the way from one of the screens, and puts its route first. From afar, it takes a learned route on trust until the aim.
func (w *walker) choose(screens []string) ([]panel.Leg, bool) {
	device := w.Memory.Panel
	for _, screen := range append(screens, "") {
		for i, route := range w.routes {
			way, found := device.Way(screen, route.Steps[w.at:], w.goal.Checks)
			if screen == "" && len(way) > 0 && way[0].Action.Verb.UI() {
				found = !w.near && (way[0].On != "" || len(device.Screens) <= 1)
			}
			if found && (i == 0 || w.at == 0) {
				w.routes[0], w.routes[i] = route, w.routes[0]
				return way, true
			}
		}
	}
	return nil, false
}

func (w *walker) advance(ctx context.Context) (there bool, trouble string, err error) {
	frame, screens, err := w.screens(ctx)
	if err != nil {
		return false, "", err
	}
	way, found := w.choose(screens)
	switch {
	case !found && !w.near && w.last == nil:
		w.near = true
		_, err := w.comeNear(ctx, frame)
		return false, "", err
	case !found:
		return false, "no stored way leads on from what the panel shows", nil
	case len(way) == 0:
		return true, "", nil
	}
	if w.lesson.Followed == nil || w.last == nil {
		w.lesson.Followed = new(w.routes[0])
	}
	if skip, err := w.needless(frame, way); skip || err != nil {
		w.at++
		return false, "", err
	}
	if way[0].Action.Verb.UI() && !w.near && w.last == nil {
		box, _, err := w.Memory.Control(frame.Image, way[0].Action.Target)
		if err == nil && box == (core.Box{}) && len(screens) == 0 {
			w.near, err = w.comeNear(ctx, frame)
		}
		if w.near || err != nil {
			return false, "", err
		}
	}
	trouble, err = w.take(ctx, frame, way)
	return false, trouble, err
}

// needless is true of a move that was made to find a control which is in view already.
func (w *walker) needless(frame core.Frame, way []panel.Leg) (bool, error) {
	next := slices.IndexFunc(way, func(leg panel.Leg) bool { return leg.Action.Verb.UI() })
	if !way[0].Action.Verb.ChangesView() || next < 0 {
		return false, nil
	}
	box, _, err := w.Memory.Control(frame.Image, way[next].Action.Target)
	return box != core.Box{}, err
}

// take carries out the first leg, and sees what came of it.
func (w *walker) take(ctx context.Context, frame core.Frame, way []panel.Leg) (trouble string, err error) {
	leg := way[0]
	if !w.offers(leg.Action.Verb) {
		return "its route needs " + string(leg.Action.Verb) + ", which is not on offer", nil
	}
	w.Planner.Credit(planner.SourceMemory)
	if err := w.begin(leg.Step, planner.SourceMemory); err != nil {
		return "", err
	}
	elsewhere := false
	did, err := w.carry(ctx, leg.Step, frame, func(aimed core.Frame) error {
		screens, err := w.Memory.Screens(aimed.Image)
		if elsewhere = err == nil && leg.On != "" && !slices.Contains(screens, leg.On); elsewhere {
			return errOtherScreen
		}
		return err
	})
	switch {
	case err != nil:
		return "", err
	case !did.done && elsewhere && !w.near:
		w.near = true
		return "", nil
	case !did.done || did.short:
		return leg.Action.String() + " was not done: " + did.text, nil
	case !leg.Action.Verb.UI() || did.untouched:
		w.at++
		return "", nil
	}
	w.near, w.last.read = false, true
	return w.follow(ctx, way, did.ended)
}
