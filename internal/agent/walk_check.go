package agent

import (
	"context"
	"fmt"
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

// follow measures a step by the screen that comes, and then by its checks.
func (w *walker) follow(ctx context.Context, way []panel.Leg, ended time.Time) (trouble string, err error) {
	leg := way[0]
	screens, err := w.awaitScreen(ctx, way, ended)
	if err != nil {
		return "", err
	}
	if changes := leg.To != "" && leg.To != leg.On; changes && len(screens) > 0 && !arrived(way, screens) && (len(way) > 1 || slices.Contains(screens, leg.On)) {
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

// arrived reports whether a way's first step has led to its screen, or to the one that the next control
// is on. Where only moves lie between them, those are two views of one state.
func arrived(way []panel.Leg, screens []string) bool {
	next := slices.IndexFunc(way[1:], func(leg panel.Leg) bool { return !leg.Action.Verb.ChangesView() })
	return slices.Contains(screens, way[0].To) || (next >= 0 && slices.Contains(screens, way[1+next].On) && !slices.Contains(screens, way[0].On))
}

// slipped lets a step that was seen to do nothing be taken once more, and starts over from another known screen.
func (w *walker) slipped(leg panel.Leg, screens []string) (trouble string) {
	idle := slices.Contains(screens, leg.On)
	w.lastDeed().Doubted, w.lastDeed().Void = true, idle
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
		if err != nil || arrived(way, screens) || (!needed && !slices.Contains(screens, leg.On)) || frame.Captured.After(ended.Add(screenPatience)) {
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

func unexpected(step panel.Transition, format string, args ...any) string {
	return fmt.Sprintf("after %s, ", step.Action) + fmt.Sprintf(format, args...)
}
