package policy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/planner/panel"
)

const (
	// A screen is looked for this often. If the old one is still there after screenTime, the interlock takes over the wait.
	screenPeriod, screenTime = 500 * time.Millisecond, 5 * time.Second
	// A screen that is not stored, such as one that says "please wait", gets this long to make way for the next.
	passingScreenTime = time.Minute
	// A route is given up after this many presses that missed or led elsewhere.
	maxSlips = 2
)

// follow compares the last leg's result with the route. It returns how the device departed from the route, or "".
func (r *Route) follow(ctx context.Context, last Result) (trouble string, err error) {
	leg := r.way[0]
	// The first press may have had its effect while the interlock waited.
	late := last.Interlocked && r.missed
	switch {
	case onOtherScreen(last) && !r.near:
		r.near = true
		return "", nil
	case (!last.Done && !late) || last.Short:
		return leg.Action.String() + " was not done: " + last.Text, nil
	case !leg.Action.Verb.UI() || last.Untouched:
		r.at++
		return "", nil
	}
	r.near = false
	screens, err := r.awaitScreen(ctx, last.Ended)
	if err != nil {
		return "", err
	}
	astray := leg.To != "" && leg.To != leg.On && len(screens) > 0 && !r.arrived(screens)
	if astray && (len(r.way) > 1 || slices.Contains(screens, leg.On)) {
		return r.slipped(last, screens), nil
	}
	if late {
		delete(r.slips, last.Number-1)
	} else if !AllMet(last.Findings) {
		return fmt.Sprintf("after %s, %s was not as expected", leg.Action, last.Findings[0].Subject()), nil
	}
	r.missed = false
	if leg.Own {
		r.at++
	}
	return "", nil
}

// arrived reports whether the leg has led to its screen, or to the one that the next control
// is on. Where only moves lie between them, those are two views of one state.
func (r *Route) arrived(screens []string) bool {
	leg, later := r.way[0], r.way[1:]
	next := slices.IndexFunc(later, func(leg panel.Leg) bool { return !leg.Action.Verb.ChangesView() })
	return slices.Contains(screens, leg.To) || (next >= 0 && slices.Contains(screens, later[next].On) && !slices.Contains(screens, leg.On))
}

// slipped handles a leg that missed its screen. If the screen is unchanged, the leg is tried once more. Otherwise the route restarts.
func (r *Route) slipped(last Result, screens []string) (trouble string) {
	leg := r.way[0]
	idle := slices.Contains(screens, leg.On)
	if r.slips == nil {
		r.slips = map[int]bool{}
	}
	r.slips[last.Number] = idle
	if len(r.slips) > maxSlips || (idle && r.missed) || (!idle && len(r.routes[0].When) > 0) {
		return fmt.Sprintf("after %s, the panel showed %s, and not %s", leg.Action, screens[0], leg.To)
	}
	if r.missed = idle; !idle {
		r.at = 0
	}
	r.Log.Say("recover", "the panel shows "+screens[0]+", and not "+leg.To)
	return ""
}

// awaitScreen returns the screens that are shown once the leg has had its effect, or has timed out.
func (r *Route) awaitScreen(ctx context.Context, ended time.Time) ([]string, error) {
	leg := r.way[0]
	needed := len(r.way) > 1 && r.way[1].On == leg.To
	for leg.To != "" && leg.To != leg.On {
		shot, err := r.Driver.Look(ctx)
		if err != nil {
			return nil, err
		}
		screens, err := r.Memory.Screens(shot.Image)
		timeout := screenTime
		if len(screens) == 0 {
			timeout = passingScreenTime
		}
		if err != nil || r.arrived(screens) || (!needed && !slices.Contains(screens, leg.On)) || shot.Captured.After(ended.Add(timeout)) {
			if len(screens) > 0 {
				r.Log.Say("see", core.SourceMemory+": the screen "+screens[0])
			}
			return screens, err
		}
		// The gaps grow, since each look is a search of all the panels.
		if err := r.Driver.Sleep(ctx, max(screenPeriod, shot.Captured.Sub(ended)/4)); err != nil {
			return nil, err
		}
	}
	return nil, nil
}
