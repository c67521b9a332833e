package verify

import (
	"fmt"
	"slices"
	"time"

	"tci/core"
)

// Case is one check with everything that was seen of it.
type Case struct {
	Check    core.Check `json:"check"`
	Standard Standard   `json:"standard,omitempty"`
	// Sector is true of one heading of a check that must hold everywhere.
	Sector bool `json:"sector,omitempty"`
	// Baseline was captured before the last action ended, and Evidence since. Both are in order of capture.
	Baseline []core.Evidence `json:"baseline,omitempty"`
	Evidence []core.Evidence `json:"evidence,omitempty"`
	// Blanks are the reader's answers about a blank picture.
	Blanks []core.Evidence `json:"blanks,omitempty"`
	// Acted is when the last action ended, and Actions counts those on controls.
	Acted   time.Time `json:"acted,omitzero"`
	Actions int       `json:"actions,omitempty"`
	// Restarted is when the deadline was started anew since then, if it was.
	Restarted time.Time `json:"restarted,omitzero"`
	// Earlier has the ends of the actions on controls before the last.
	Earlier []time.Time `json:"earlier,omitempty"`
	// Breaks are the times since Acted after which the subject may be in another state: the ends of waits, and the starts of verifications.
	Breaks []time.Time `json:"breaks,omitempty"`
	// Doubted is true if a planner that saw the subject did not take the goal to hold.
	Doubted bool `json:"doubted,omitempty"`
	// Patience is the least seconds that the effect is given, whatever the check says.
	Patience float64 `json:"patience,omitempty"`
}

// Subject names the subject, with its heading if it has one.
func (c Case) Subject() string {
	turn := c.Check.View.Turn
	switch {
	case !c.Sector:
		return c.Check.Subject
	case turn < 0:
		return fmt.Sprintf("%s (%g° to the right)", c.Check.Subject, -turn)
	}
	return fmt.Sprintf("%s (%g° to the left)", c.Check.Subject, turn)
}

// Latest is the newest definite answer since the last action, or else CannotTell.
func (c Case) Latest() core.Evidence {
	e, _ := newest(c.Evidence, c.definite)
	return e
}

// LastReading is the model's newest answer since the last action.
func (c Case) LastReading() core.Evidence {
	e, _ := newest(c.Evidence, isReading)
	return e
}

// Answered reports whether anything definite has been said of the check.
func (c Case) Answered() bool {
	return slices.ContainsFunc(slices.Concat(c.Baseline, c.Evidence), c.definite)
}

// Stretch is the evidence of the subject's present state.
func (c Case) Stretch() []core.Evidence {
	stretches := c.stretches()
	return stretches[len(stretches)-1]
}

// Deadline is the capture time from which the effect is overdue. A subject that is
// still changing when that nears gets as long again.
func (c Case) Deadline() time.Time {
	within := core.Seconds(c.Check.Within)
	due := slices.MaxFunc([]time.Time{c.Acted.Add(within), c.Restarted.Add(within), c.Acted.Add(core.Seconds(c.Patience))}, time.Time.Compare)
	stillChanging := slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool {
		return c.changedMeanwhile(e) && e.Captured.After(due.Add(-within/4)) && e.Since.Before(due)
	})
	if stillChanging {
		return due.Add(within)
	}
	return due
}

// started is when the first control was operated.
func (c Case) started() time.Time {
	if len(c.Earlier) > 0 {
		return c.Earlier[0]
	}
	return c.Acted
}

// firstBaseline is what was seen before any control was operated.
func (c Case) firstBaseline() []core.Evidence {
	return where(c.Baseline, func(e core.Evidence) bool { return !e.Captured.After(c.started()) })
}

// lastBaseline is what was seen between the last action and the one before it.
func (c Case) lastBaseline() []core.Evidence {
	return c.baselineSince(c.Acted)
}

func isComparison(e core.Evidence) bool { return e.Compared != "" && e.Place != core.Outlier }

// changedMeanwhile is true of a comparison that found a change between two frames from after the action.
func (c Case) changedMeanwhile(e core.Evidence) bool {
	return isComparison(e) && e.Compared != core.Same && e.Since.After(c.Acted)
}

// stretches splits the evidence into runs in which the subject had one state, as far as is known. A break ends
// a stretch, unless pixels find the subject the same afterwards. So does a change that pixels saw.
func (c Case) stretches() [][]core.Evidence {
	stretches := [][]core.Evidence{nil}
	var previous time.Time
	for _, e := range c.Evidence {
		if !previous.IsZero() && e.Captured.After(previous) && c.startsStretch(previous, e.Captured) {
			stretches = append(stretches, nil)
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], e)
		previous = e.Captured
	}
	return stretches
}

func (c Case) startsStretch(previous, captured time.Time) bool {
	broken := slices.ContainsFunc(c.Breaks, func(at time.Time) bool { return at.After(previous) && !at.After(captured) })
	for _, e := range c.Evidence {
		switch {
		case !e.Captured.Equal(captured) || !isComparison(e) || !e.Since.After(c.Acted):
		case e.Compared == core.Same:
			return false
		// What keeps moving always differs, so only a break ends its stretch.
		case e.Compared != core.Moving:
			return true
		}
	}
	return broken
}

// stale is true if nothing has been seen since the action, or since the last break.
func (c Case) stale() bool {
	if len(c.Evidence) == 0 {
		return true
	}
	return len(c.Breaks) > 0 && c.Evidence[len(c.Evidence)-1].Captured.Before(c.Breaks[len(c.Breaks)-1])
}

// vacant is true of a heading that shows no such subject, now and in one more look. A subject that was seen
// against the check from elsewhere must have been found again, and must not be against it any longer.
func (c Case) vacant() bool {
	if !c.Sector || len(c.Evidence) == 0 {
		return false
	}
	// With nothing that points, the whole frame is read, and a reader that cannot tell has not found the subject.
	missing := func(e core.Evidence) bool {
		return e.Absent || (isReading(e) && e.Crop == core.Box{} && !c.definite(e))
	}
	all := slices.Concat(c.Baseline, c.Evidence)
	there := where(all, func(e core.Evidence) bool { return e.Viewpoint == c.Evidence[0].Viewpoint })
	if slices.ContainsFunc(there, c.definite) || !slices.ContainsFunc(c.Evidence, missing) || len(where(all, missing)) < 2 {
		return false
	}
	if slices.ContainsFunc(c.Evidence, c.definite) {
		return c.lean(c.Stretch()) > 1
	}
	return !slices.ContainsFunc(c.Baseline, c.opposes)
}
