package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"tci/core"
	"tci/planner"
	"tci/planner/panel"
	"tci/verify"
)

const (
	// A screen gets this long to come, and is looked for this often.
	screenPatience, screenPeriod = 5 * time.Second, 500 * time.Millisecond
	// A walk is given up after this many presses that missed or led elsewhere.
	maxSlips = 2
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
	for arrived := false; !arrived && trouble == "" && err == nil; {
		arrived, trouble, err = w.advance(ctx)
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

func (w *walker) advance(ctx context.Context) (arrived bool, trouble string, err error) {
	frame, screens, err := w.screens(ctx)
	if err != nil {
		return false, "", err
	}
	way, found := w.choose(screens)
	switch {
	case !found && !w.near && w.last == nil:
		w.near = true
		return false, "", w.comeNear(ctx, frame)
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
	trouble, err = w.take(ctx, frame, way)
	return false, trouble, err
}

// comeNear approaches a control of the panel, whose screen cannot be told from here.
func (w *walker) comeNear(ctx context.Context, frame core.Frame) error {
	for _, name := range w.Memory.Panel.Controls() {
		box, _, err := w.Memory.Control(frame.Image, name)
		if err != nil || !w.Armed || !w.offers(core.Approach) {
			return err
		}
		if box != (core.Box{}) {
			_, err = w.send(ctx, core.Action{Verb: core.Approach, Target: name}, &sighting{frame: frame, box: box})
			return passOver(err)
		}
	}
	return nil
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

// follow measures a step by the screen that comes, and then by its checks.
func (w *walker) follow(ctx context.Context, way []panel.Leg, ended time.Time) (trouble string, err error) {
	leg := way[0]
	screens, err := w.awaitScreen(ctx, way, ended)
	if err != nil {
		return "", err
	}
	if changes := leg.To != "" && leg.To != leg.On; changes && len(screens) > 0 && !slices.Contains(screens, leg.To) && (len(way) > 1 || slices.Contains(screens, leg.On)) {
		return w.slipped(leg, screens), nil
	}
	for _, check := range leg.Checks {
		if met, err := w.bearOut(ctx, check, ended); !met || err != nil {
			return unexpected(leg.Transition, "%s was not as expected", check.Subject), err
		}
	}
	if w.missed = nil; leg.Own {
		w.at++
	}
	return "", nil
}

// slipped lets a step that was seen to do nothing be taken once more, and starts over from another known screen.
func (w *walker) slipped(leg panel.Leg, screens []string) (trouble string) {
	w.lastDeed().Doubted = true
	idle := slices.Contains(screens, leg.On)
	if w.slips++; w.slips > maxSlips || (idle && w.missed != nil) || (!idle && len(w.routes[0].When) > 0) {
		return unexpected(leg.Transition, "the panel showed %s, and not %s", screens[0], leg.To)
	}
	if w.missed = &leg; !idle {
		w.at, w.missed = 0, nil
	}
	w.Say("recover", "the panel shows "+screens[0]+", and not "+leg.To)
	return ""
}

// awaitScreen returns the screens that are shown once a step has had its effect, or its time.
func (w *walker) awaitScreen(ctx context.Context, way []panel.Leg, ended time.Time) ([]string, error) {
	leg := way[0]
	for leg.To != "" && leg.To != leg.On {
		frame, screens, err := w.screens(ctx)
		needed := len(way) > 1 && way[1].On == leg.To
		if err != nil || slices.Contains(screens, leg.To) || (!needed && !slices.Contains(screens, leg.On)) || frame.Captured.After(ended.Add(screenPatience)) {
			if len(screens) > 0 {
				w.Say("see", planner.SourceMemory+": the screen "+screens[0])
			}
			return screens, err
		}
		if err := w.sleep(ctx, screenPeriod); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// bearOut measures a step's check. Only when it is overdue is a model asked.
func (w *walker) bearOut(ctx context.Context, check core.Check, ended time.Time) (met bool, err error) {
	var seen *watch
	read := func() (err error) {
		seen, err = w.readOnce(ctx, check, false)
		return err
	}
	if err = w.unaided(read); err == nil && !seen.holds() {
		if err = w.sleep(ctx, max(0, ended.Add(core.Seconds(check.Within)).Sub(w.Clock.Now()))); err == nil {
			err = read()
		}
	}
	if err != nil {
		return false, err
	}
	w.tellReading(seen)
	return seen.holds(), nil
}

func (w *watch) holds() bool {
	last, _ := w.latest()
	return verify.Supports(w.Check, last)
}
