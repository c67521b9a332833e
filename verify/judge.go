package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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

// Finding is a case with its judgement.
type Finding struct {
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Odds are the odds that the check holds: the product of each Basis's odds.
	Odds  float64 `json:"odds"`
	Basis []Basis `json:"basis,omitempty"`
	// Discounted names the rules by which some evidence was left out.
	Discounted []string `json:"discounted,omitempty"`
	// Changed is true of a check that is met, and was seen not to be before.
	Changed bool `json:"changed,omitempty"`
	// Static is true of a check that is met, and was seen to be so before anything was done.
	Static bool `json:"static,omitempty"`
	// Reading is the commonest contrary answer. Repeated is true if it was measured, or given from two viewpoints.
	Reading  string `json:"-"`
	Repeated bool   `json:"-"`
	// Session numbers the session that made the finding, within a run's record.
	Session int `json:"session,omitempty"`
	Case

	// need is the evidence that could settle the check. needWithoutModel replaces a Read when no model can read.
	need, needWithoutModel Need
	// lapsed is true of a check that was met, and is no longer.
	lapsed bool
	// until is when a Wait ends.
	until time.Time
}

// Seems returns the answer that the evidence best supports. With no answer since the action, it goes by the baseline.
func (f Finding) Seems() string {
	evidence := f.Current()
	if !slices.ContainsFunc(evidence, f.definite) {
		evidence = slices.Concat(f.answeredBaseline(), f.Evidence)
	}
	side := f.opposes
	if f.Odds > 1 || (f.Odds == 1 && f.rawOdds(evidence) > 1) {
		side = f.supports
	} else if f.Reading != "" {
		return f.Reading
	}
	e, _ := newest(evidence, side)
	return e.Answer
}

// ChangedByLastAction is true of a check that came about after the last action, and not before it.
func (f Finding) ChangedByLastAction() bool {
	return f.Changed && (f.Actions < 2 || f.metAfterDelay() || f.rawOdds(f.lastBaseline()) < 1)
}

// Judge weighs the evidence.
func (c Case) Judge() Finding { return c.judge(0) }

// judge is Judge for a check that must also keep holding for the given time.
func (c Case) judge(hold time.Duration) Finding {
	intervals := c.intervals()
	now := intervals[len(intervals)-1]
	t := c.weigh(now)
	f := Finding{Status: Open, Odds: t.odds, Basis: t.basis, Discounted: t.discounted, Case: c, until: c.Deadline()}
	if contraryVotes := commonest(core.Filter(t.votes, c.opposes)); len(contraryVotes) > 0 {
		f.Reading, f.Repeated = contraryVotes[0].Answer, len(contraryVotes) > 1 || contraryVotes[0].Measured
	}
	holdUntil, metEarlier := c.holdUntil(intervals, hold)
	holding := len(now) > 0 && now[len(now)-1].Captured.Before(holdUntil)
	supported := (t.odds >= c.oddsToMeet() || c.agreesWithPlan(t)) && c.boxTrusted(t, supporting)
	// A change that was seen remains a fact. Any other finding needs evidence from after the last break.
	staysSeen := c.Check.Change && supported && !holding && f.supported(t, now).Status == Met
	switch {
	case c.stale() && !staysSeen:
		return f.open(Measure, "it has not been looked at since")
	case holding && (supported || (metEarlier && t.odds >= 1)):
		f.until = holdUntil
		return f.open(Wait, "it must keep holding")
	case supported:
		return f.supported(t, now)
	case t.odds <= 1/standards[c.Standard].unmet && t.late && c.boxTrusted(t, contrary) && !c.needsNegatedReading(t, now):
		return f.refuted(t, now, metEarlier)
	}
	return f.undecided(t, now)
}

// needsNegatedReading is true while the model supports the check with a reading that does not count yet, and has not been
// asked the negated question. A refutation waits for that answer, unless a direct measurement has voted.
func (c Case) needsNegatedReading(t tally, now []core.Evidence) bool {
	reading, read := newest(lastFrame(now), isReading)
	untestedSupport := read && c.supports(reading) && reading.Turned == "" && !c.counts(reading, c.comparison())
	return untestedSupport && !slices.ContainsFunc(t.votes, isDirect)
}

func (f Finding) open(need Need, reason string) Finding {
	f.need, f.Reason = need, reason
	return f
}

// oddsToMeet is the threshold for Met. Where the subject's pixels did not change, an advisory check needs the full odds too.
func (c Case) oddsToMeet() float64 {
	if c.Standard == Advisory && c.comparison().same {
		return standards[Full].met
	}
	return standards[c.Standard].met
}

// agreesWithPlan is true of an advisory text check whose expected words were read at least once, if no measurement
// opposes it and the pixels are not unchanged. Contrary readings are ignored: a reader is never told the expected
// words, so it is likelier to repeat a misreading than to produce those words by chance.
func (c Case) agreesWithPlan(t tally) bool {
	measuredOtherwise := slices.ContainsFunc(t.votes, func(e core.Evidence) bool { return e.Measured && c.opposes(e) })
	unchanged := c.comparison().same
	return c.Standard == Advisory && c.Check.Cue == core.Text && slices.ContainsFunc(t.votes, c.supports) && !measuredOtherwise && !unchanged
}

// boxTrusted is false while all votes of one polarity come from one viewpoint and an unconfirmed box,
// which may be a neighbour's. The expected text identifies its own box.
func (c Case) boxTrusted(t tally, way polarity) bool {
	votes := core.Filter(t.votes, func(e core.Evidence) bool { return polarityOf(c.Check, e) == way })
	trusted := func(e core.Evidence) bool { return e.Place == core.Confirmed || e.Track == 0 }
	return (c.Check.Cue == core.Text && way == supporting) || viewpointsOf(votes) > 1 || slices.ContainsFunc(votes, trusted)
}

// holdUntil returns the time until which the check must be seen to hold, and whether an earlier interval met the check.
func (c Case) holdUntil(intervals [][]core.Evidence, hold time.Duration) (until time.Time, metEarlier bool) {
	var since time.Time
	for i, interval := range intervals {
		t := c.weigh(interval)
		metEarlier = metEarlier || (i < len(intervals)-1 && t.odds >= c.oddsToMeet())
		if t.odds < 1 {
			since = time.Time{}
		} else if t.odds > 1 && since.IsZero() {
			since = c.firstSupport(interval)
		}
	}
	hold = max(hold, core.Seconds(c.Check.For))
	if !since.IsZero() && hold > 0 {
		until = since.Add(hold)
	}
	// A reader may mistake an intermediate state for a slow effect, so a suspiciously early success is watched for longer.
	within := core.Seconds(c.Check.Within)
	first, _ := newest(c.Evidence, func(e core.Evidence) bool { return c.supports(e) && e.Captured.Equal(since) })
	tooSoon := within >= slowEffect && isReading(first) && since.Sub(c.Acted) < min(within, longestWatch)/4 && !c.metAfterDelay()
	afterAction := !since.IsZero() && c.Actions > 0 && !c.heldBefore()
	if watchUntil := c.Acted.Add(min(within, longestWatch)); tooSoon && afterAction && watchUntil.After(until) {
		until = watchUntil
	}
	return until, metEarlier
}

// supported finishes the judgement of a check that has the odds to be met. It stays open while some safeguard lacks evidence.
func (f Finding) supported(t tally, now []core.Evidence) Finding {
	c, change := f.Case, f.comparison()
	changed := c.changed(t)
	switch {
	case c.Standard == Full && (changed || !c.Check.Change) && c.wantsSecondReading(t) && !slices.ContainsFunc(now, isReading):
		f.need = Read // If no model can read, the finding stands as it is.
	case t.unproven:
		return f.open(ReadBlank, "the reader has not shown that it looks at the picture")
	}
	// A single frame cannot tell a steady lamp from a blinking one, so a verdict needs the lamp to have been watched.
	switch watch, watched := newest(now, func(e core.Evidence) bool { return e.Watched > 0 }); {
	case c.Standard != Full || c.Check.Cue != core.Lamp || (watch.Answer != core.CannotTell && watch.Place != core.Outlier):
	case watched && watch.Viewpoint == now[len(now)-1].Viewpoint:
		return f.open(Move, "it could not be watched for blinking")
	default:
		return f.open(Watch, "it has not been watched for blinking")
	}
	switch {
	case c.Check.Change && !changed && !t.late:
		return f.open(Wait, "it has not changed yet")
	case c.Check.Change && !changed:
		return f.open(Nothing, "it is as expected, but was not seen to change")
	}
	f.Status, f.Reason, f.Changed = Met, t.String(), changed
	f.Static = !changed && (change.same || c.heldBefore())
	return f
}

// wantsSecondReading is true if neither a model's reading nor a direct measurement supports the check,
// which then rests on a learned look or the label reader.
func (c Case) wantsSecondReading(t tally) bool {
	return !slices.ContainsFunc(t.votes, func(e core.Evidence) bool { return c.supports(e) && (isDirect(e) || isReading(e)) })
}

// refuted finishes the judgement of a check whose odds are against it after the deadline.
func (f Finding) refuted(t tally, now []core.Evidence, metEarlier bool) Finding {
	c := f.Case
	answers := core.Filter(c.allEvidence(), c.definite)
	oneAnswer := !slices.ContainsFunc(answers, func(e core.Evidence) bool { return !isReading(e) || e.Answer != answers[0].Answer })
	switch {
	case oneAnswer && len(c.Check.Answers) == 2 && c.stateChanged():
		return f.open(Nothing, "it looks different, but is read as it was before")
	case metEarlier && c.Check.Change && c.Check.For == 0 && !c.heldBeforeLastAction():
		return f.open(Nothing, "it was as expected sooner than seemed likely, and did not stay so")
	// A failure leads to another press, so the model is asked first, if there is one.
	case !slices.ContainsFunc(now, isReading) && !slices.ContainsFunc(t.votes, isDirect):
		f.need = Read
	}
	f.Status, f.Reason = Unmet, "it is otherwise after the deadline: "+t.String()
	if metEarlier {
		f.Reason, f.lapsed = "it did not last: "+t.String(), true
	}
	return f
}

// isDirect is true of every measurement but the label reader's.
func isDirect(e core.Evidence) bool { return e.Measured && e.Source != core.SourceLabels }

func (c Case) heldBeforeLastAction() bool { return c.rawOdds(c.lastBaseline()) > 1 }

// undecided finishes the judgement of a check whose odds are not enough either way, by choosing the evidence to get next.
func (f Finding) undecided(t tally, now []core.Evidence) Finding {
	c, change := f.Case, f.comparison()
	frame := lastFrame(now)
	reading, read := newest(frame, isReading)
	favoured := t.odds > 1 && (!c.Check.Change || !change.same)
	// Before the deadline, waiting is enough if panel memory, which would recognise the expected state,
	// has examined the frame, or a measurement opposes the check.
	notYet := !t.late && !favoured && slices.ContainsFunc(frame, func(e core.Evidence) bool {
		return e.Source == core.SourceMemory || (e.Measured && c.opposes(e))
	})
	readThere := slices.ContainsFunc(now, func(e core.Evidence) bool { return isReading(e) && e.Viewpoint == frame[0].Viewpoint })
	watchedThere := slices.ContainsFunc(now, func(e core.Evidence) bool { return e.Watched > 0 && e.Viewpoint == frame[0].Viewpoint })
	untestedReading := read && c.definite(reading) && reading.Turned == "" && !c.counts(reading, change)
	absent := frame[0].Absent
	// Where the lamp reader supports the check, a contrary reading cannot mean "not yet". So that reading is tested at once.
	glows := slices.ContainsFunc(frame, func(e core.Evidence) bool { return e.Glow && meets(c.Check, e.Answer) })
	switch {
	case c.Check.Cue == core.Brightness && t.late:
		return f.open(Nothing, "the brightness did not clearly change")
	case c.Check.Cue == core.Sound && t.late:
		return f.open(Nothing, "no beep was heard")
	case !c.Check.Visible(), notYet:
		return f.open(Wait, "it has not been seen yet")
	case wantsBlinking(c.Check) && !absent && !watchedThere:
		return f.open(Watch, "it has not been watched for blinking")
	case untestedReading && (t.late || c.supports(reading) || glows):
		return f.open(ReadNegated, "the reading is no different from its baseline")
	}
	switch {
	// Waiting is of no use where the subject is out of sight, so the robot moves first.
	case !t.late && !favoured && ((!absent && frame[0].Place != core.Outlier) || len(c.Breaks) > 1):
		f = f.open(Wait, "it has not been seen yet")
	case len(t.votes) > 0:
		f = f.open(Move, "the evidence is not enough: "+t.String())
	case len(t.discounted) > 0:
		f = f.open(Move, t.discounted[0])
	default:
		f = f.open(Move, "it could not be seen")
	}
	uselessReader := isBiased(now) || c.blankTest() == failed
	spent := viewpointsOf(now) >= standards[c.Standard].viewpoints || (uselessReader && viewpointsOf(now) > 2)
	if f.need == Move && (spent || t.deadlocked()) {
		f.need = exhausted
	}
	if !readThere && !absent && !uselessReader && !wantsBlinking(c.Check) {
		f.need, f.needWithoutModel = Read, f.need
	}
	return f
}

// deadlocked is true if two kinds of evidence contradict each other, and more viewpoints would add little weight to either.
func (t tally) deadlocked() bool {
	leads := func(sign int) bool {
		return slices.ContainsFunc(t.basis, func(b Basis) bool { return sign*(b.For-b.Against) >= saturatedLead })
	}
	modelOpposed := slices.ContainsFunc(t.basis, func(model Basis) bool {
		lead := model.For - model.Against
		opposes := func(b Basis) bool { return b.Kind != Comparison && cmp.Compare(0, lead)*(b.For-b.Against) > 1 }
		return model.Kind == Model && core.Abs(lead) >= saturatedLead && slices.ContainsFunc(t.basis, opposes)
	})
	return modelOpposed || (leads(1) && leads(-1))
}

// lastFrame is the evidence about the newest frame that the subject was looked for in.
func lastFrame(evidence []core.Evidence) []core.Evidence {
	last, _ := newest(evidence, func(e core.Evidence) bool { return e.Watched == 0 })
	frame := core.Filter(evidence, func(e core.Evidence) bool { return e.Captured.Equal(last.Captured) })
	if len(frame) == 0 {
		return evidence[len(evidence)-1:]
	}
	return frame
}

func wantsBlinking(check core.Check) bool {
	return check.Cue == core.Lamp && check.Expect[0] == core.Blinking
}

// String gives the odds and what they rest on, such as "29 to 1 for, from model 2-0, before and after 1-0".
func (t tally) String() string {
	var parts []string
	for _, b := range t.basis {
		parts = append(parts, fmt.Sprintf("%s %d-%d", b.Kind, b.For, b.Against))
	}
	if t.odds < 1 {
		return fmt.Sprintf("%.0f to 1 against, from %s", 1/t.odds, strings.Join(parts, ", "))
	}
	return fmt.Sprintf("%.0f to 1 for, from %s", t.odds, strings.Join(parts, ", "))
}
