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
	// Actions counts the controls that were operated since the first look.
	Actions int `json:"actions,omitempty"`
}

// Finding is the judgement of a case, which it carries.
type Finding struct {
	Status Status `json:"status"`
	Reason string `json:"reason"`
	Need   Need   `json:"-"`
	// Changed is true of a check that is met, and was seen not to be before.
	Changed bool `json:"changed,omitempty"`
	// Static is true of a check that is met, and was seen to be so before anything was done.
	Static bool `json:"static,omitempty"`
	// Narrow is true of a check that is unmet by the fewest readings that will do. What
	// follows a failure is another press, so one more viewpoint is worth the trip.
	Narrow bool `json:"-"`
	// stirred is true if pixels saw it go from one still state to another, whatever the reader said.
	stirred bool
	Case
}

// Act notes that an action ended, which makes all evidence so far the baseline.
func (c *Case) Act(ended time.Time) {
	c.Baseline, c.Evidence, c.Acted = append(c.Baseline, c.Evidence...), nil, ended
}

// Deadline is the capture time from which the effect is overdue.
func (c Case) Deadline() time.Time { return c.Acted.Add(core.Seconds(c.Check.Within)) }

// ReadAsBefore is the reason for a check whose reader missed a change that pixels saw.
const ReadAsBefore = "it looks different, but is read as it was before"

// Readings must lead by this many viewpoints.
const enoughLead = 2

// Judge weighs the evidence.
func (c Case) Judge() Finding {
	finding := func(status Status, need Need, reason string) Finding {
		return Finding{Status: status, Need: need, Reason: reason, Case: c}
	}
	w := c.weigh()
	switch {
	case w.measured == supports, w.lead >= enoughLead && w.measured != opposes:
		changed := c.changed(w)
		// If it was read otherwise before and looks the same, one reading is wrong, and the effect may yet come.
		if w.same && !w.late && !changed && (c.Check.Change || slices.ContainsFunc(c.Baseline, c.opposing)) {
			return finding(Open, Time, "it has not changed yet")
		}
		if c.Check.Change && !changed {
			return finding(Open, Nothing, "it is as expected, but was not seen to change")
		}
		met := finding(Met, Nothing, map[bool]string{true: "measured", false: "readings agree from separate viewpoints"}[w.measured == supports])
		met.Static = !changed && (w.same || slices.ContainsFunc(c.Baseline, c.supporting))
		met.Changed, met.stirred = changed, w.differs && !w.moving
		return met
	case w.measured == opposes && w.measuredLate && (w.lead <= 0 || c.Check.Cue == core.Lamp):
		return finding(Unmet, Nothing, "measured otherwise after the deadline")
	case w.against >= enoughLead && w.late && w.differs && c.unmoved():
		return finding(Open, map[bool]Need{true: Elsewhere, false: Nothing}[w.against == enoughLead], ReadAsBefore)
	case w.against >= enoughLead && w.late:
		unmet := finding(Unmet, Nothing, "read otherwise from separate viewpoints after the deadline")
		unmet.Narrow = w.against == enoughLead && !w.same
		return unmet
	case !w.late && (!w.hopeful || w.measured == opposes || (w.same && c.Check.Change)):
		return finding(Open, Time, "not seen yet")
	case w.unturned:
		return finding(Open, TurnRound, "the reading is no different from its baseline")
	case w.measured != silent:
		return finding(Open, Elsewhere, "the measurement and the reading disagree")
	case w.split:
		return finding(Open, Elsewhere, "the viewpoints disagree")
	case w.lead > 0 || w.against > 0:
		return finding(Open, Elsewhere, "it was read from one viewpoint only")
	case c.Check.Cue == core.Brightness:
		return finding(Open, Nothing, "the brightness did not clearly change")
	case c.Check.Cue == core.Sound:
		return finding(Open, Nothing, "no beep was heard")
	case w.leaning:
		return finding(Open, Elsewhere, "the reader gives the same answer whichever way it is asked")
	}
	return finding(Open, Elsewhere, "it could not be seen")
}

func (c Case) supporting(e core.Evidence) bool { return Supports(c.Check, e) }

func (c Case) opposing(e core.Evidence) bool { return stanceOf(c.Check, e) == opposes }

// Doubted reports whether more was read against the check than for it, in whatever box and with whatever weight.
func (c Case) Doubted() bool {
	balance := 0
	for _, e := range c.Evidence {
		e.Place = core.Agreed
		balance += map[stance]int{supports: 1, opposes: -1}[stanceOf(c.Check, e)]
	}
	return balance < 0
}

// unmoved reports whether a closed question's reader gave one answer throughout.
func (c Case) unmoved() bool {
	answers := map[string]bool{}
	for _, e := range slices.Concat(c.Baseline, c.Evidence) {
		if stanceOf(c.Check, e) != silent {
			answers[e.Answer] = true
		}
	}
	return len(c.Check.Answers) == 2 && len(answers) == 1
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
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Check.Cue != core.Sound }) {
		return core.Unknown, "there was a beep, but any appliance can beep"
	}
	if !slices.ContainsFunc(findings, func(f Finding) bool { return !f.Static || f.stirred || f.Actions == 0 }) {
		return core.Unknown, "the checks held before the action too, so they do not show that it worked"
	}
	return core.Verified, "every check was met"
}
