package verify

import (
	"fmt"
	"slices"
	"time"

	"tci/core"
)

// Case is one check with all of its evidence.
type Case struct {
	Check    core.Check `json:"check"`
	Standard Standard   `json:"standard,omitempty"`
	// Sector is true if the case covers one heading of a check that must hold all round the robot.
	Sector bool `json:"sector,omitempty"`
	// Baseline was captured before the last action ended, and Evidence since. Both are in order of capture.
	Baseline []core.Evidence `json:"baseline,omitempty"`
	Evidence []core.Evidence `json:"evidence,omitempty"`
	// Blanks are the reader's answers about a blank picture.
	Blanks []core.Evidence `json:"blanks,omitempty"`
	// Acted is when the last action ended. Actions counts the actions that operated a control.
	Acted   time.Time `json:"acted,omitzero"`
	Actions int       `json:"actions,omitempty"`
	// Restarted is when the deadline was last restarted after Acted, or zero.
	Restarted time.Time `json:"restarted,omitzero"`
	// Earlier has the end times of the counted actions before the last one.
	Earlier []time.Time `json:"earlier,omitempty"`
	// Breaks are the times since Acted at which the subject may have changed state: each wait's end and each verification's start.
	Breaks []time.Time `json:"breaks,omitempty"`
	// Doubted is true if a planner that saw the subject did not take the goal to hold.
	Doubted bool `json:"doubted,omitempty"`
	// Disputed is true if the reader alone contradicted a planner that took the goal to hold.
	Disputed bool `json:"disputed,omitempty"`
	// MinTimeout is the least time in seconds that the effect is given, even if the check's own limit is shorter.
	MinTimeout float64 `json:"patience,omitempty"`
}

// Subject names the check's subject, with its heading if the case is a sector.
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

func (c Case) allEvidence() []core.Evidence { return slices.Concat(c.Baseline, c.Evidence) }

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

// Answered reports whether the check has any definite answer, from before or after the action.
func (c Case) Answered() bool { return slices.ContainsFunc(c.allEvidence(), c.definite) }

// Current returns the last interval: the evidence about the subject's present state.
func (c Case) Current() []core.Evidence {
	intervals := c.intervals()
	return intervals[len(intervals)-1]
}

// Deadline is the capture time from which the effect is overdue. If pixels show the subject still
// changing in the last quarter of the check's time limit, it gets that limit once more.
func (c Case) Deadline() time.Time {
	within := core.Seconds(c.Check.Within)
	limits := []time.Time{c.Acted.Add(within), c.Restarted.Add(within), c.Acted.Add(core.Seconds(c.MinTimeout))}
	due := slices.MaxFunc(limits, time.Time.Compare)
	stillChanging := slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool {
		return c.changedMeanwhile(e) && e.Captured.After(due.Add(-within/4)) && e.Since.Before(due)
	})
	if stillChanging {
		return due.Add(within)
	}
	return due
}

// firstActed is when the first action on a control ended.
func (c Case) firstActed() time.Time {
	if len(c.Earlier) > 0 {
		return c.Earlier[0]
	}
	return c.Acted
}

// firstBaseline is what was seen before any control was operated.
func (c Case) firstBaseline() []core.Evidence {
	return core.Filter(c.Baseline, func(e core.Evidence) bool { return !e.Captured.After(c.firstActed()) })
}

// lastBaseline is what was seen between the last action and the one before it.
func (c Case) lastBaseline() []core.Evidence { return c.baselineSince(c.Acted) }

func isComparison(e core.Evidence) bool { return e.Compared != "" && e.Place != core.Outlier }

// changedMeanwhile is true of a comparison that found a change between two frames from after the action.
func (c Case) changedMeanwhile(e core.Evidence) bool {
	return isComparison(e) && e.Compared != core.Same && e.Since.After(c.Acted)
}

// intervals splits the evidence wherever the subject may have changed state. There is always at least one interval.
func (c Case) intervals() [][]core.Evidence {
	intervals := [][]core.Evidence{nil}
	var previous time.Time
	for _, e := range c.Evidence {
		if !previous.IsZero() && e.Captured.After(previous) && c.startsInterval(previous, e.Captured) {
			intervals = append(intervals, nil)
		}
		intervals[len(intervals)-1] = append(intervals[len(intervals)-1], e)
		previous = e.Captured
	}
	return intervals
}

// startsInterval reports whether the subject may have changed between two capture times. A comparison of frames
// from after the action decides that. Without one, a break between the two times does.
func (c Case) startsInterval(previous, captured time.Time) bool {
	broken := slices.ContainsFunc(c.Breaks, func(at time.Time) bool { return at.After(previous) && !at.After(captured) })
	for _, e := range c.Evidence {
		switch {
		case !e.Captured.Equal(captured) || !isComparison(e) || !e.Since.After(c.Acted):
		case e.Compared == core.Same:
			return false
		// A subject that keeps moving always differs, so only a break ends its interval.
		case e.Compared != core.Moving:
			return true
		}
	}
	return broken
}

// stale is true if there is no evidence since the action, or since the last break.
func (c Case) stale() bool {
	if len(c.Evidence) == 0 {
		return true
	}
	return len(c.Breaks) > 0 && c.Evidence[len(c.Evidence)-1].Captured.Before(c.Breaks[len(c.Breaks)-1])
}

// emptySector is true of a sector in which the subject was missing at least twice, once since the action. If the subject was seen
// from another viewpoint and opposed the check, the sector counts until it has been seen to support the check.
func (c Case) emptySector() bool {
	if !c.Sector || len(c.Evidence) == 0 {
		return false
	}
	// Without a source that points, the whole frame is read. "Cannot tell" then means that the subject was not found.
	missing := func(e core.Evidence) bool {
		return e.Absent || (isReading(e) && e.Crop == core.Box{} && !c.definite(e))
	}
	all := c.allEvidence()
	there := core.Filter(all, func(e core.Evidence) bool { return e.Viewpoint == c.Evidence[0].Viewpoint })
	if slices.ContainsFunc(there, c.definite) || !slices.ContainsFunc(c.Evidence, missing) || len(core.Filter(all, missing)) < 2 {
		return false
	}
	if slices.ContainsFunc(c.Evidence, c.definite) {
		return c.rawOdds(c.Current()) > 1
	}
	return !slices.ContainsFunc(c.Baseline, c.opposes)
}
