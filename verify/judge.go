package verify

import (
	"slices"
	"time"

	"tci/core"
)

// Status is what the evidence says of one check.
type Status string

// The statuses.
const (
	Met   Status = "met"
	Unmet Status = "unmet"
	Open  Status = "open"
)

// Need is what could settle an open check.
type Need int

// The needs.
const (
	Nothing   Need = iota // No further look would help.
	TurnRound             // The last reading's question, turned round.
	Elsewhere             // A reading from another viewpoint.
	Time                  // A later frame.
)

// Case is one check with everything that was seen of it.
type Case struct {
	Check core.Check `json:"check"`
	// Baseline was captured before the action, and Evidence since. Both are in
	// order of capture.
	Baseline []core.Evidence `json:"baseline,omitempty"`
	Evidence []core.Evidence `json:"evidence,omitempty"`
	// Acted is when the action ended. It is zero while there has been none.
	Acted time.Time `json:"acted,omitzero"`
}

// Finding is the judgement of a case, which it carries.
type Finding struct {
	Status Status `json:"status"`
	Reason string `json:"reason"`
	Need   Need   `json:"-"`
	Case
}

// Act notes that an action ended, which makes all evidence so far the baseline.
func (c *Case) Act(ended time.Time) {
	c.Baseline, c.Evidence, c.Acted = append(c.Baseline, c.Evidence...), nil, ended
}

// Deadline is the capture time from which the effect is overdue.
func (c Case) Deadline() time.Time { return c.Acted.Add(core.Seconds(c.Check.Within)) }

// Judge weighs the evidence.
func (c Case) Judge() Finding {
	finding := func(status Status, need Need, reason string) Finding {
		return Finding{Status: status, Need: need, Reason: reason, Case: c}
	}
	w := c.weigh()
	switch {
	case w.measured == supports && (w.read != opposes || c.Check.Cue == core.Text),
		w.read == supports && w.viewpoints >= 2 && w.measured != opposes:
		if c.Check.Change && !c.changed() {
			return finding(Open, Nothing, "it is as expected, but was not seen to change")
		}
		if w.measured == supports {
			return finding(Met, Nothing, "measured")
		}
		return finding(Met, Nothing, "readings agree from separate viewpoints")
	case w.measured == opposes && w.measuredLate && w.read != supports:
		return finding(Unmet, Nothing, "measured otherwise after the deadline")
	case w.read == opposes && w.lateViewpoints >= 2 && w.measured != supports:
		return finding(Unmet, Nothing, "read otherwise from separate viewpoints after the deadline")
	case !w.late && (!w.hopeful || w.measured == opposes):
		return finding(Open, Time, "not seen yet")
	case w.unturned:
		return finding(Open, TurnRound, "the reading is no different from its baseline")
	case w.measured != silent && w.read != silent && w.measured != w.read:
		return finding(Open, Elsewhere, "the measurement and the reading disagree")
	case w.read != silent:
		return finding(Open, Elsewhere, "it was read from one viewpoint only")
	case c.Check.Cue == core.Brightness:
		return finding(Open, Nothing, "the brightness did not clearly change")
	case w.leaning:
		return finding(Open, Elsewhere, "the reader gives the same answer whichever way it is asked")
	}
	return finding(Open, Elsewhere, "it could not be seen")
}

// weight sums up the evidence since the action.
type weight struct {
	// The stance of the latest measurement, and of the latest run of readings
	// that count and agree.
	measured, read stance
	measuredLate   bool
	// The run's viewpoints: all, and those captured after the deadline.
	viewpoints, lateViewpoints int
	// Of the latest evidence: it is past the deadline; it is as expected; it
	// could count once turned round; it was turned round and did not flip.
	late, hopeful, unturned, leaning bool
}

func (c Case) weigh() weight {
	var w weight
	all, late := map[int]bool{}, map[int]bool{}
	for _, e := range c.Evidence {
		if !e.Captured.After(c.Acted) {
			continue
		}
		stance, counts := stanceOf(c.Check, e), c.counts(e)
		w.late, w.hopeful = !e.Captured.Before(c.Deadline()), stance == supports
		w.unturned = stance != silent && !counts && e.Turned == ""
		w.leaning = stance != silent && !counts && e.Turned != ""
		switch {
		case stance == silent:
		case e.Measured:
			w.measured, w.measuredLate = stance, w.late
		default:
			// Even a reading that does not count ends a run that it contradicts.
			if stance != w.read {
				w.read, all, late = silent, map[int]bool{}, map[int]bool{}
			}
			if counts {
				w.read, all[e.Viewpoint] = stance, true
			}
			if counts && w.late {
				late[e.Viewpoint] = true
			}
		}
	}
	w.viewpoints, w.lateViewpoints = len(all), len(late)
	return w
}

// counts reports whether an answer could have come out otherwise. Models lean
// to one answer of a closed question, so theirs must differ from the same
// model's baseline, or flip when the question is turned round.
func (c Case) counts(e core.Evidence) bool {
	if e.Measured || c.Check.Cue == core.Text {
		return true
	}
	if e.Turned != "" {
		return e.Turned != e.Answer && e.Turned != core.CannotTell
	}
	for _, before := range slices.Backward(c.Baseline) {
		if before.Source == e.Source && before.Answer != core.CannotTell {
			return before.Answer != e.Answer
		}
	}
	return false
}

// changed reports whether the baseline shows that the expected answer did not
// hold before the action.
func (c Case) changed() bool {
	if c.Check.Cue == core.Brightness {
		return true // Its answers are comparisons already.
	}
	definite := slices.DeleteFunc(slices.Clone(c.Baseline), func(e core.Evidence) bool { return stanceOf(c.Check, e) == silent })
	if len(definite) == 0 {
		return false
	}
	last := definite[len(definite)-1]
	supporting := func(e core.Evidence) bool { return Supports(c.Check, e) }
	if slices.ContainsFunc(definite, func(e core.Evidence) bool { return supporting(e) && e.Captured.Equal(last.Captured) }) {
		return false
	}
	// Words that were there earlier may only have left the view, so their
	// absence must be seen from a place that shows them.
	return !slices.ContainsFunc(definite, supporting) || slices.ContainsFunc(slices.Concat(definite, c.Evidence), func(e core.Evidence) bool {
		return supporting(e) && e.Viewpoint == last.Viewpoint
	})
}

// Ready reports whether, if the robot acted now, the baseline could show a change.
func (c Case) Ready() bool {
	c.Baseline = slices.Clone(c.Baseline)
	c.Act(c.Acted)
	return c.changed()
}

// Decide gives the verdict on a goal's findings, and its reason.
func Decide(findings []Finding) (core.Verdict, string) {
	if len(findings) == 0 {
		return core.Unknown, "there was nothing to check"
	}
	for _, worst := range []struct {
		status  Status
		verdict core.Verdict
	}{{Unmet, core.Failed}, {Open, core.Unknown}} {
		for _, f := range findings {
			if f.Status == worst.status {
				return worst.verdict, f.Check.String() + ": " + f.Reason
			}
		}
	}
	return core.Verified, "every check was met"
}
