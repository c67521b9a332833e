package verify

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"tci/core"
)

// Basis is one kind of evidence's share in a finding's odds.
type Basis struct {
	Kind Kind `json:"kind"`
	// For and Against count the viewpoints that were weighed.
	For     int     `json:"for"`
	Against int     `json:"against"`
	Odds    float64 `json:"odds"`
}

// tally sums up one interval's evidence.
type tally struct {
	odds  float64
	basis []Basis
	// votes has the answers that count: at most one from each kind of source and viewpoint.
	votes []core.Evidence
	// discounted names the rules by which answers were left out.
	discounted []string
	// late is true if the interval reaches the deadline.
	late bool
	// unproven is true if the odds are not enough without the readings, and the reader has not taken the blank test yet.
	unproven bool
}

// The rules that discount an answer.
const (
	ruleOutlier  = "other viewpoints put the subject elsewhere"
	ruleEarly    = "a contrary answer before the deadline may mean not yet"
	ruleBlinking = "one picture cannot read a lamp that blinks"
	ruleBiased   = "the reader did not change its answer when the question was turned round"
	ruleBlind    = "the reader answers a blank picture as it does any other"
	ruleObscured = "the model could not see the lamp that the lamp reader was given"
	ruleDisputed = "a fresh reading contradicts the learned look"
	ruleGarbled  = "the model garbles words that the label reader has read"
	ruleOutdated = "the learned look is of the start, and the subject has changed"
)

func (c Case) weigh(interval []core.Evidence) tally {
	t := tally{odds: 1}
	t.late = len(interval) > 0 && !interval[len(interval)-1].Captured.Before(c.Deadline())
	change := c.comparison()
	// If the subject's pixels have not changed, the baseline's contrary readings still vote.
	unchanged := c.unchangedReadings(change)
	t.votes = latestVotes(unchanged)
	for _, e := range latestVotes(interval) {
		switch rule := c.discount(e, interval, change); {
		case rule != "" && !slices.Contains(t.discounted, rule):
			t.discounted = append(t.discounted, rule)
		case rule == "" && c.definite(e) && c.counts(e, change):
			t.votes = latestVotes(append(t.votes, e))
		}
	}
	t.basis = c.bases(t.votes)
	t.odds = product(t.basis)
	agreesOnChange := t.odds > 1 && change.differs && !change.moving && !c.heldBefore() && len(unchanged) == 0
	// If some source supported the check both before and after, "nothing changed" agrees with both sides, and adds no weight.
	disputed := slices.ContainsFunc(t.votes, c.supports) && slices.ContainsFunc(c.answeredBaseline(), c.supports)
	agreesOnNone := t.odds < 1 && (change.same || len(unchanged) > 0) && !c.heldBefore() && c.Actions > 0 && !disputed
	if agreesOnChange {
		t.basis = append(t.basis, Basis{Kind: Comparison, For: 1, Odds: comparisonOdds})
	} else if agreesOnNone {
		t.basis = append(t.basis, Basis{Kind: Comparison, Against: 1, Odds: 1.0 / comparisonOdds})
	}
	unread := product(c.bases(core.Filter(t.votes, func(e core.Evidence) bool { return !isReading(e) })))
	t.odds, t.unproven = product(t.basis), unread < standards[c.Standard].met && c.blankTest() == untested
	return t
}

func product(bases []Basis) float64 {
	odds := 1.0
	for _, b := range bases {
		odds *= b.Odds
	}
	return odds
}

// latestVotes keeps each source's last answer from each viewpoint, since asking again from there tells
// nothing new. A learned look votes once, whatever the viewpoint.
func latestVotes(evidence []core.Evidence) (votes []core.Evidence) {
	for _, e := range evidence {
		if e.Answer == core.CannotTell {
			continue
		}
		votes = append(slices.DeleteFunc(votes, func(old core.Evidence) bool {
			sameSource := kindOf(old) == kindOf(e) && old.Learned == e.Learned && (old.Watched > 0) == (e.Watched > 0)
			return sameSource && (old.Viewpoint == e.Viewpoint || e.Learned)
		}), e)
	}
	return votes
}

// discount returns the rule by which an answer is left out, or "".
func (c Case) discount(e core.Evidence, interval []core.Evidence, change comparison) string {
	has := func(fits func(core.Evidence) bool) bool { return slices.ContainsFunc(interval, fits) }
	labelsSupport := func(o core.Evidence) bool { return o.Source == core.SourceLabels && c.supports(o) }
	switch {
	case e.Place == core.Outlier:
		return ruleOutlier
	case c.supports(e) && e.Watched == 0 && has(func(o core.Evidence) bool { return o.Answer == core.Blinking && c.definite(o) }):
		return ruleBlinking
	case isReading(e) && failedToFlip(e):
		return ruleBiased
	case isReading(e) && c.blankTest() == failed:
		return ruleBlind
	case isReading(e) && c.opposes(e) && !c.hasExtraMarks(e) && has(labelsSupport):
		return ruleGarbled
	case e.Glow && has(func(o core.Evidence) bool {
		return isReading(o) && o.Answer == core.CannotTell && (o.Viewpoint == e.Viewpoint || (o.Track == e.Track && e.Track != 0))
	}):
		return ruleObscured
	case e.Learned && has(func(o core.Evidence) bool { return isReading(o) && polarityOf(c.Check, o)*polarityOf(c.Check, e) < 0 }):
		return ruleDisputed
	case e.Learned && c.opposes(e) && change.differs && c.recalledBefore(e):
		return ruleOutdated
	case c.opposes(e) && c.superseded(e, interval):
		return ruleEarly
	}
	return ""
}

// hasExtraMarks is true of a transcription that has the expected text, plus something that changes its meaning. Such a reading
// must stand against the label reader, whose typical error is to drop a sign, a point or a faint "not".
func (c Case) hasExtraMarks(e core.Evidence) bool {
	digits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	return !slices.ContainsFunc(c.Check.Expect, func(phrase string) bool {
		marked := digits(phrase) != "" && digits(phrase) == digits(e.Answer) && len(core.Spelling(e.Answer)) > len(core.Spelling(phrase))
		return !marked && !core.Mentions(e.Answer, phrase)
	})
}

// recalledBefore is true if a learned look gave this same answer in the baseline.
func (c Case) recalledBefore(e core.Evidence) bool {
	return slices.ContainsFunc(c.Baseline, func(old core.Evidence) bool { return old.Learned && old.Answer == e.Answer })
}

// superseded is true of a contrary answer from before the deadline, once there is later evidence that supports the check or is
// past the deadline. The early answer still stands if it came after support, or if the pixels have not changed since.
func (c Case) superseded(early core.Evidence, interval []core.Evidence) bool {
	deadline := c.Deadline()
	if !early.Captured.Before(deadline) {
		return false
	}
	superseded := false
	for _, e := range interval {
		later := e.Captured.After(early.Captured)
		unchanged := later && isComparison(e) && e.Compared == core.Same && !e.Since.After(early.Captured)
		if unchanged || (!later && c.supports(e)) {
			return false
		}
		superseded = superseded || (later && (c.supports(e) || !e.Captured.Before(deadline)))
	}
	return superseded
}

// bases gives the odds from each kind of source that voted.
func (c Case) bases(votes []core.Evidence) (bases []Basis) {
	byKind := map[Kind][]core.Evidence{}
	for _, e := range votes {
		byKind[kindOf(e)] = append(byKind[kindOf(e)], e)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		b := Basis{Kind: kind, For: voteCount(core.Filter(byKind[kind], c.supports))}
		against := core.Filter(byKind[kind], c.opposes)
		// Misreadings scatter and the truth repeats, so only contrary answers that agree with each other count against support.
		// With no support, all contrary answers add up, since a countdown shows another number each time.
		b.Against = voteCount(against)
		if b.For > 0 {
			b.Against = voteCount(commonest(against))
		}
		b.Odds = oddsOf(rateOf(byKind[kind]), b.For-b.Against)
		bases = append(bases, b)
	}
	return bases
}

func voteCount(votes []core.Evidence) (sum int) {
	for _, e := range votes {
		if e.Learned {
			sum += learnedVotes
		} else {
			sum++
		}
	}
	return sum
}

// commonest returns a group of votes with the same answer: the one with the most measurements, then the largest, then the latest.
func commonest(votes []core.Evidence) (best []core.Evidence) {
	measured := func(group []core.Evidence) int {
		return len(core.Filter(group, func(e core.Evidence) bool { return e.Measured }))
	}
	for _, e := range votes {
		group := core.Filter(votes, func(o core.Evidence) bool { return slices.Equal(core.Words(o.Answer), core.Words(e.Answer)) })
		if cmp.Or(measured(group)-measured(best), len(group)-len(best)) >= 0 {
			best = group
		}
	}
	return best
}

// firstSupport is when the check was first seen to hold in some evidence.
func (c Case) firstSupport(evidence []core.Evidence) time.Time {
	if i := slices.IndexFunc(evidence, c.supports); i >= 0 {
		return evidence[i].Captured
	}
	return time.Time{}
}

func viewpointsOf(evidence []core.Evidence) int {
	seen := map[int]bool{}
	for _, e := range evidence {
		seen[e.Viewpoint] = true
	}
	return len(seen)
}
