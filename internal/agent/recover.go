package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/perception"
	"tci/verify"
)

// The same step in the same state is remarked on from the first of these counts, and ends the run at the second.
const warnedCircles, maxCircles = 3, 5

// circling counts a step against the state that it was chosen in.
func (p *pursuit) circling(action core.Action) error {
	if action.Verb == core.Done || action.Verb == core.Wait {
		return nil
	}
	key := action.String() + "\n" + p.brief.State
	if p.circles[key]++; p.circles[key] == warnedCircles {
		p.remember("You have chosen %s %d times in this same state. Try another way, ask a person, or give up.", action, warnedCircles)
	}
	if p.circles[key] < maxCircles {
		return nil
	}
	return end(core.Unknown, "it was going in circles: %s was chosen %d times in the same state", action, maxCircles)
}

// blindRepeat reports whether an action would operate the last control again, with its effect unseen.
func (r *run) blindRepeat(verb core.Verb, seen *sighting) bool {
	last := r.last
	if last == nil || last.read || last.verb != verb || last.pose != r.poses.now || !last.box.Contains(seen.box.Centre()) {
		return false
	}
	// A rocker that has moved says nothing of a lamp elsewhere.
	return !perception.Differ(last.frame, seen.frame) || slices.ContainsFunc(r.watches, func(w *watch) bool { return w.Check.Surroundings })
}

// readState reads the checks once, and tells the planner.
func (p *pursuit) readState(ctx context.Context) error {
	if err := p.fromTheirViews(ctx, occupied(p.watches), p.glance); err != nil {
		return err
	}
	for _, w := range occupied(p.watches) {
		last, _ := w.latest()
		p.remember("%s is now read as %q.", w.name(), last.Answer)
	}
	p.last.read = true
	return nil
}

// readBack reads what a step should have brought about, and tells the planner
// if it did not. It is advice and no verdict, so one reading will do.
func (p *pursuit) readBack(ctx context.Context, checks []core.Check) error {
	for _, check := range checks {
		w, err := p.readOnce(ctx, check, false)
		// The memory keeps no step that was not seen to work, so a model's contrary reading is worth two more views.
		for views := 0; err == nil && p.Memory != nil && p.Armed && views < 2 && !w.holds(); views++ {
			if last, _ := w.latest(); last.Measured {
				break
			}
			_, err = p.detour(ctx, []core.Action{{Verb: core.BackUp, Metres: w.Check.View.BackUp + 0.35*float64(views+1)}}, func() error { return p.glance(ctx, []*watch{w}) })
		}
		if err != nil {
			return err
		}
		p.tellReading(w)
	}
	return nil
}

func (p *pursuit) tellReading(w *watch) {
	reading, _ := w.latest()
	if p.last.read = reading.Answer != core.CannotTell; !w.holds() {
		p.remember("After it, %s was read as %q, and not as expected. If that is so, put it right before you go on.", w.Check.Subject, reading.Answer)
		p.setBack()
	} else {
		p.remember("After it, %s was read as %q, as expected.", w.Check.Subject, reading.Answer)
	}
	p.effect(w, w.holds())
}

// setBack notes that the evidence has not borne the plan out. The last control gets a more careful aim next time.
func (p *pursuit) setBack() {
	if p.last != nil {
		p.spotOf(p.last.target).suspect = true
	}
}

// tally is what has been done to one control. Models lose count, so code keeps it.
type tally struct {
	actions, presses, detents int
	degrees                   float64
}

// count returns the totals for an action's control in words, once there is more than this action in them.
func (p *pursuit) count(action core.Action, presses int) string {
	t := p.tallies[action.Target]
	if t.actions++; action.Verb == core.Press {
		t.presses += presses
	}
	t.detents, t.degrees = t.detents+action.Detents, t.degrees+action.Degrees
	p.tallies[action.Target] = t
	var parts []string
	for _, part := range []struct {
		amount float64
		unit   string
	}{{float64(t.presses), " presses"}, {float64(t.detents), " detents clockwise"}, {t.degrees, "° clockwise"}} {
		if part.amount != 0 && t.actions > 1 {
			parts = append(parts, fmt.Sprint(part.amount, part.unit))
		}
	}
	if parts == nil {
		return ""
	}
	return " That makes " + strings.Join(parts, " and ") + " on it in all."
}

// advice names the recovery that fits why a check is not met.
func advice(f verify.Finding) string {
	unchanged := slices.ContainsFunc(f.Evidence, func(e core.Evidence) bool { return e.Compared == core.Same && e.Place != core.Astray })
	switch {
	case f.Status == verify.Met:
		return ""
	case unchanged:
		return " It looks just as it did before: the press may have missed, something may lock the device, or another control is the right one."
	case f.Status == verify.Unmet:
		return " If it is on its way, wait; if a wrong choice was made, undo that first."
	}
	return " That is no sign that the action failed, so do not simply repeat it. Find a better view, or ask a person."
}
