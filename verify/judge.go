package verify

import (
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

// Finding is the judgement of a case, which it carries.
type Finding struct {
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Odds are those that the check holds. They are the product of the Basis.
	Odds  float64 `json:"odds"`
	Basis []Basis `json:"basis,omitempty"`
	// Discounted names the rules by which some evidence was left out.
	Discounted []string `json:"discounted,omitempty"`
	// Changed is true of a check that is met, and was seen not to be before.
	Changed bool `json:"changed,omitempty"`
	// Static is true of a check that is met, and was seen to be so before anything was done.
	Static bool `json:"static,omitempty"`
	// Reading is the commonest contrary answer. It is Repeated if it was measured, or given from two viewpoints.
	Reading  string `json:"-"`
	Repeated bool   `json:"-"`
	// Session numbers the log that it is from, within a run's record.
	Session int `json:"session,omitempty"`
	Case

	// need is what could settle it. Where that is a Read and no model reads, it is otherwise.
	need, otherwise Need
	// lapsed is true of a check that was met, and is no longer.
	lapsed bool
	// until ends a Wait.
	until time.Time
}

// Seems is the answer that the evidence best supports, or the last from before the action if there is none since.
func (f Finding) Seems() string {
	evidence := f.Stretch()
	if !slices.ContainsFunc(evidence, f.definite) {
		evidence = slices.Concat(f.before(), f.Evidence)
	}
	side := f.opposes
	if f.Odds > 1 || (f.Odds == 1 && f.lean(evidence) > 1) {
		side = f.supports
	} else if f.Reading != "" {
		return f.Reading
	}
	e, _ := newest(evidence, side)
	return e.Answer
}

// ChangedByLastAction is true of a check that came about after the last action, and not before it.
func (f Finding) ChangedByLastAction() bool {
	return f.Changed && (f.Actions < 2 || f.cameLate() || f.lean(f.lastBaseline()) < 1)
}

// Judge weighs the evidence.
func (c Case) Judge() Finding { return c.judge(0) }

// judge also wants the check to keep holding for some time.
func (c Case) judge(hold time.Duration) Finding {
	stretches := c.stretches()
	now := stretches[len(stretches)-1]
	w := c.weigh(now)
	f := Finding{Status: Open, Odds: w.odds, Basis: w.basis, Discounted: w.discounted, Case: c, until: c.Deadline()}
	if rivals := commonest(where(w.votes, c.opposes)); len(rivals) > 0 {
		f.Reading, f.Repeated = rivals[0].Answer, len(rivals) > 1 || rivals[0].Measured
	}
	holdUntil, metEarlier := c.holdUntil(stretches, hold)
	holding := len(now) > 0 && now[len(now)-1].Captured.Before(holdUntil)
	supported := (w.odds >= c.oddsToMeet() || c.agreesWithPlan(w)) && c.located(w, supporting)
	// A change that was seen stays seen, but any other finding is only as good as its latest look.
	staysSeen := c.Check.Change && supported && !holding && f.supported(w, now).Status == Met
	switch {
	case c.stale() && !staysSeen:
		return f.open(Measure, "it has not been looked at since")
	case holding && (supported || (metEarlier && w.odds >= 1)):
		f.until = holdUntil
		return f.open(Wait, "it must keep holding")
	case supported:
		return f.supported(w, now)
	case w.odds <= 1/standards[c.Standard].unmet && w.late && c.located(w, contrary) && !c.dissentUnheard(w, now):
		return f.refuted(w, now, metEarlier)
	}
	return f.undecided(w, now)
}

// dissentUnheard is true while a model's word against the lamp reader has not been asked the other way round.
func (c Case) dissentUnheard(w weight, now []core.Evidence) bool {
	reading, read := newest(lastFrame(now), isReading)
	return read && c.supports(reading) && reading.Turned == "" && !c.counts(reading, c.comparison()) && !slices.ContainsFunc(w.votes, isDirect)
}

func (f Finding) open(need Need, reason string) Finding {
	f.need, f.Reason = need, reason
	return f
}

// oddsToMeet denies an advisory check its one reading where pixels saw nothing happen.
func (c Case) oddsToMeet() float64 {
	if c.Standard == Advisory && c.comparison().same {
		return standards[Full].met
	}
	return standards[c.Standard].met
}

// agreesWithPlan is true of a step's check whose very words were read once, where only the model has read others.
// A reader is never told those words, and repeats a misreading more often than it hits on them.
func (c Case) agreesWithPlan(w weight) bool {
	measuredOtherwise := slices.ContainsFunc(w.votes, func(e core.Evidence) bool { return e.Measured && c.opposes(e) })
	unchanged := c.comparison().same
	return c.Standard == Advisory && c.Check.Cue == core.Text && slices.ContainsFunc(w.votes, c.supports) && !measuredOtherwise && !unchanged
}

// located is false while all votes one way come through a single box that nothing has confirmed, which may be a neighbour's.
func (c Case) located(w weight, way polarity) bool {
	votes := where(w.votes, func(e core.Evidence) bool { return polarityOf(c.Check, e) == way })
	trusted := func(e core.Evidence) bool { return e.Place == core.Confirmed || e.Track == 0 }
	return (c.Check.Cue == core.Text && way == supporting) || viewpointsOf(votes) > 1 || slices.ContainsFunc(votes, trusted)
}

// holdUntil is how long the check must be seen to hold. It also reports whether an earlier stretch met it.
func (c Case) holdUntil(stretches [][]core.Evidence, hold time.Duration) (until time.Time, metEarlier bool) {
	var since time.Time
	for i, stretch := range stretches {
		w := c.weigh(stretch)
		metEarlier = metEarlier || (i < len(stretches)-1 && w.odds >= c.oddsToMeet())
		if w.odds < 1 {
			since = time.Time{}
		} else if w.odds > 1 && since.IsZero() {
			since = c.firstSupport(stretch)
		}
	}
	if hold = max(hold, core.Seconds(c.Check.For)); !since.IsZero() && hold > 0 {
		until = since.Add(hold)
	}
	// A reader may take the state on the way to a slow effect for the effect itself.
	within := core.Seconds(c.Check.Within)
	first, _ := newest(c.Evidence, func(e core.Evidence) bool { return c.supports(e) && e.Captured.Equal(since) })
	hasty := within >= slowEffect && isReading(first) && since.Sub(c.Acted) < min(within, longestWatch)/4 && !c.cameLate()
	if watched := c.Acted.Add(min(within, longestWatch)); hasty && !since.IsZero() && c.Actions > 0 && !c.heldBefore() && watched.After(until) {
		until = watched
	}
	return until, metEarlier
}

func (f Finding) supported(w weight, now []core.Evidence) Finding {
	c, change := f.Case, f.comparison()
	changed := c.changed(w)
	switch {
	case c.Standard == Full && (changed || !c.Check.Change) && c.wantsSecondReading(w) && !slices.ContainsFunc(now, isReading):
		f.need = Read // With no model at hand, the finding stands without it.
	case w.unproven:
		return f.open(ReadBlank, "the reader has not shown that it looks at the picture")
	}
	switch watch, watched := newest(now, func(e core.Evidence) bool { return e.Watched > 0 }); {
	case c.Standard != Full || c.Check.Cue != core.Lamp || (watch.Answer != core.CannotTell && watch.Place != core.Outlier):
	case watched && watch.Viewpoint == now[len(now)-1].Viewpoint:
		return f.open(Move, "it could not be watched for blinking")
	default:
		return f.open(Watch, "it has not been watched for blinking")
	}
	switch {
	case c.Check.Change && !changed && !w.late:
		return f.open(Wait, "it has not changed yet")
	case c.Check.Change && !changed:
		return f.open(Nothing, "it is as expected, but was not seen to change")
	}
	f.Status, f.Reason, f.Changed = Met, w.String(), changed
	f.Static = !changed && (change.same || c.heldBefore())
	return f
}

// wantsSecondReading is true if only a learned look or an on-board reader speaks for the check.
func (c Case) wantsSecondReading(w weight) bool {
	return !slices.ContainsFunc(w.votes, func(e core.Evidence) bool { return c.supports(e) && (isDirect(e) || isReading(e)) })
}

func (f Finding) refuted(w weight, now []core.Evidence, metEarlier bool) Finding {
	c := f.Case
	answers := where(slices.Concat(c.Baseline, c.Evidence), c.definite)
	oneAnswer := !slices.ContainsFunc(answers, func(e core.Evidence) bool { return !isReading(e) || e.Answer != answers[0].Answer })
	switch {
	case oneAnswer && len(c.Check.Answers) == 2 && c.stirred():
		return f.open(Nothing, "it looks different, but is read as it was before")
	case metEarlier && c.Check.Change && c.Check.For == 0 && !c.heldBeforeLastAction():
		return f.open(Nothing, "it was as expected sooner than seemed likely, and did not stay so")
	// What follows a failure is another press, so a model that is at hand is heard first.
	case !slices.ContainsFunc(now, isReading) && !slices.ContainsFunc(w.votes, isDirect):
		f.need = Read
	}
	f.Status, f.Reason = Unmet, "it is otherwise after the deadline: "+w.String()
	if metEarlier {
		f.Reason, f.lapsed = "it did not last: "+w.String(), true
	}
	return f
}

// isDirect is true of a measurement that no reader stands behind.
func isDirect(e core.Evidence) bool { return e.Measured && e.Source != core.SourceLabels }

func (c Case) heldBeforeLastAction() bool { return c.lean(c.lastBaseline()) > 1 }

func (f Finding) undecided(w weight, now []core.Evidence) Finding {
	c, change := f.Case, f.comparison()
	frame := lastFrame(now)
	reading, read := newest(frame, isReading)
	hopeful := w.odds > 1 && (!c.Check.Change || !change.same)
	// The memory would know the expected state, or a measurement has not found it.
	notYet := !w.late && !hopeful && slices.ContainsFunc(frame, func(e core.Evidence) bool {
		return e.Source == core.SourceMemory || (e.Measured && c.opposes(e))
	})
	readThere := slices.ContainsFunc(now, func(e core.Evidence) bool { return isReading(e) && e.Viewpoint == frame[0].Viewpoint })
	absent := frame[0].Absent
	// A model that contradicts the lamp reader does not mean "not yet", so its answer is tested at once.
	glows := slices.ContainsFunc(frame, func(e core.Evidence) bool { return e.Glow && meets(c.Check, e.Answer) })
	switch {
	case c.Check.Cue == core.Brightness && w.late:
		return f.open(Nothing, "the brightness did not clearly change")
	case c.Check.Cue == core.Sound && w.late:
		return f.open(Nothing, "no beep was heard")
	case !hasSubject(c.Check), notYet:
		return f.open(Wait, "it has not been seen yet")
	case wantsBlinking(c.Check) && !absent && !slices.ContainsFunc(now, func(e core.Evidence) bool { return e.Watched > 0 && e.Viewpoint == frame[0].Viewpoint }):
		return f.open(Watch, "it has not been watched for blinking")
	case read && c.definite(reading) && reading.Turned == "" && !c.counts(reading, change) && (w.late || c.supports(reading) || glows):
		return f.open(ReadNegated, "the reading is no different from its baseline")
	}
	switch {
	// There is no use in waiting where the subject is out of sight.
	case !w.late && !hopeful && ((!absent && frame[0].Place != core.Outlier) || len(c.Breaks) > 1):
		f = f.open(Wait, "it has not been seen yet")
	case len(w.votes) > 0:
		f = f.open(Move, "the evidence is not enough: "+w.String())
	case len(w.discounted) > 0:
		f = f.open(Move, w.discounted[0])
	default:
		f = f.open(Move, "it could not be seen")
	}
	uselessReader := leans(now) || c.readerTest() == failed
	spent := viewpointsOf(now) >= standards[c.Standard].viewpoints || (uselessReader && viewpointsOf(now) > 2)
	if f.need == Move && (spent || w.deadlocked()) {
		f.need = exhausted
	}
	if !readThere && !absent && !uselessReader && !wantsBlinking(c.Check) {
		f.need, f.otherwise = Read, f.need
	}
	return f
}

// deadlocked is true where two kinds of evidence have each said all that they can, and contradict each other.
func (w weight) deadlocked() bool {
	leads := func(sign int) bool {
		return slices.ContainsFunc(w.basis, func(b Basis) bool { return sign*(b.For-b.Against) >= saturatedLead })
	}
	return leads(1) && leads(-1)
}

// lastFrame is the evidence about the newest frame that the subject was looked for in.
func lastFrame(evidence []core.Evidence) []core.Evidence {
	last, _ := newest(evidence, func(e core.Evidence) bool { return e.Watched == 0 })
	frame := where(evidence, func(e core.Evidence) bool { return e.Captured.Equal(last.Captured) })
	if len(frame) == 0 {
		return evidence[len(evidence)-1:]
	}
	return frame
}

func hasSubject(check core.Check) bool {
	return check.Cue != core.Brightness && check.Cue != core.Sound
}

func wantsBlinking(check core.Check) bool {
	return check.Cue == core.Lamp && check.Expect[0] == core.Blinking
}

// String gives the odds and what they rest on, such as "29 to 1 for, from model 2-0, before and after 1-0".
func (w weight) String() string {
	var parts []string
	for _, b := range w.basis {
		parts = append(parts, fmt.Sprintf("%s %d-%d", b.Kind, b.For, b.Against))
	}
	if w.odds < 1 {
		return fmt.Sprintf("%.0f to 1 against, from %s", 1/w.odds, strings.Join(parts, ", "))
	}
	return fmt.Sprintf("%.0f to 1 for, from %s", w.odds, strings.Join(parts, ", "))
}
