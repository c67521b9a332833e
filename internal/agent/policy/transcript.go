package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/agent/sense"
	"tci/verify"
)

// transcript puts a run's history into words for a planning model.
type transcript struct {
	lines []string
	// told counts the results that the lines cover so far.
	told    int
	begun   bool
	tallies map[string]tally
}

// tally is what has been done to one control. Models lose count, so code keeps it.
type tally struct {
	actions, presses, detents int
	degrees                   float64
}

func (a *transcript) add(format string, args ...any) {
	a.lines = append(a.lines, fmt.Sprintf(format, args...))
}

func (a *transcript) catchUp(goal *sense.Session, history []Result) {
	takenOver := !a.begun && len(history) > 0
	if !a.begun {
		a.begun, a.tallies = true, map[string]tally{}
		a.tellBaseline(goal.Findings(), takenOver)
	}
	for _, result := range history[a.told:] {
		a.tell(result)
	}
	a.told = len(history)
	if takenOver {
		a.add("Those steps were from memory of this device, which has no way on from here.")
	}
}

func (a *transcript) tellBaseline(findings []verify.Finding, takenOver bool) {
	for _, f := range findings {
		if !f.Check.Visible() || f.Actions > 0 {
			continue
		}
		a.add("Before any action, %s was read as %q.", f.Subject(), f.Seems())
	}
	if verify.MayHold(findings) && !takenOver {
		a.add("So the goal may hold already. If it does, say done, and touch nothing.")
	}
}

func (a *transcript) tell(r Result) {
	action := r.Step.Action
	switch {
	case action.Verb == core.Done:
		a.tellVerification(r)
	case !r.Done:
		a.add("Step %d, %s: NOT done, because %s.", r.Number, action, r.Text)
		for _, f := range r.Findings {
			a.add("%s is now read as %q.", f.Subject(), f.Seems())
		}
	case !action.Verb.UI() || r.Untouched:
		a.add("Step %d, %s: %s. Expected: %q.", r.Number, action, r.Text, r.Step.Expected)
	default:
		a.add("Step %d, %s: %s.%s Expected: %q.", r.Number, action, r.Text, a.count(action, r.Presses), r.Step.Expected)
		for _, f := range r.Findings {
			if f.Status == verify.Met {
				a.add("After it, %s was read as %q, as expected.", f.Subject(), f.Seems())
			} else {
				a.add("After it, %s was read as %q, and not as expected. If that is so, put it right before you go on.", f.Subject(), f.Seems())
			}
		}
	}
}

func (a *transcript) tellVerification(r Result) {
	if r.Verdict == core.Verified {
		i := max(0, slices.IndexFunc(r.Findings, Unproven))
		a.add("Step %d, done: every check is met, but %s was never seen to change. Look again. "+
			"If something is still to do, do it; if not, say done again.", r.Number, r.Findings[i].Subject())
		return
	}
	for _, f := range r.Findings {
		a.add("Step %d, done: the check on %s is %s (%s); it was last read as %q.%s",
			r.Number, f.Subject(), f.Status, f.Reason, f.Seems(), advice(f))
	}
	a.add("Recover if that is safe; or say done again to end with this result.")
}

// Unproven is true of a check that is met with no change seen. A reader can be steadily wrong, so a model must then say done once more,
// unless an on-board source bears the reader out.
func Unproven(f verify.Finding) bool {
	borneOut := slices.ContainsFunc(f.Basis, func(b verify.Basis) bool { return b.Kind != verify.Model && b.For > b.Against })
	return (f.Static && !borneOut) || (f.Actions == 0 && !f.Changed)
}

// advice names the recovery that fits why a check is not met.
func advice(f verify.Finding) string {
	switch {
	case f.Status == verify.Met:
		return ""
	case f.Unchanged():
		return " It looks just as it did before: the press may have missed, something may lock the device, or another control is the right one."
	case f.Status == verify.Unmet:
		return " If it is on its way, wait; if a wrong choice was made, undo that first."
	}
	return " That is no sign that the action failed, so do not simply repeat it. Find a better view."
}

// count adds an action to its control's tally. From the second action on that control, it returns the totals in words.
func (a *transcript) count(action core.Action, presses int) string {
	name := cmp.Or(core.Spelling(action.Target), action.Target)
	t := a.tallies[name]
	t.actions++
	if action.Verb == core.Press {
		t.presses += presses
	}
	t.detents, t.degrees = t.detents+action.Detents, t.degrees+action.Degrees
	a.tallies[name] = t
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
