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

// weight sums up one stretch of evidence.
type weight struct {
	odds  float64
	basis []Basis
	// votes has the answer that counts from each kind and viewpoint.
	votes []core.Evidence
	// discounted names the rules by which answers were left out.
	discounted []string
	// late is true if the stretch reaches the deadline.
	late bool
	// unproven is true if the odds are enough only if the reader is found to look at its pictures.
	unproven bool
}

// The rules that discount an answer.
const (
	ruleOutlier  = "other viewpoints put the subject elsewhere"
	ruleEarly    = "a contrary answer before the deadline may mean not yet"
	ruleBlinking = "one picture cannot read a lamp that blinks"
	ruleLeaning  = "the reader did not change its answer when the question was turned round"
	ruleBlind    = "the reader answers a blank picture as it does any other"
	ruleObscured = "the model could not see the lamp that the lamp reader was given"
	ruleDisputed = "a fresh reading contradicts the learned look"
	ruleGarbled  = "the model garbles words that the label reader has read"
	ruleOutdated = "the learned look is of the start, and the subject has changed"
)

func (c Case) weigh(stretch []core.Evidence) weight {
	w := weight{odds: 1}
	w.late = len(stretch) > 0 && !stretch[len(stretch)-1].Captured.Before(c.Deadline())
	change := c.comparison()
	// What has not changed is in the state that it was read in before.
	unchanged := c.unchangedReadings(change)
	w.votes = latestVotes(unchanged)
	for _, e := range latestVotes(stretch) {
		switch rule := c.discount(e, stretch, change); {
		case rule != "" && !slices.Contains(w.discounted, rule):
			w.discounted = append(w.discounted, rule)
		case rule == "" && c.definite(e) && c.counts(e, change):
			w.votes = latestVotes(append(w.votes, e))
		}
	}
	w.basis = c.bases(w.votes)
	w.odds = product(w.basis)
	agreesOnChange := w.odds > 1 && change.differs && !change.moving && !c.heldBefore() && len(unchanged) == 0
	// Where sources disagree both before and after, that nothing changed takes no side.
	disputed := slices.ContainsFunc(w.votes, c.supports) && slices.ContainsFunc(c.before(), c.supports)
	agreesOnNone := w.odds < 1 && (change.same || len(unchanged) > 0) && !c.heldBefore() && c.Actions > 0 && !disputed
	if agreesOnChange {
		w.basis = append(w.basis, Basis{Kind: Comparison, For: 1, Odds: comparisonOdds})
	} else if agreesOnNone {
		w.basis = append(w.basis, Basis{Kind: Comparison, Against: 1, Odds: 1.0 / comparisonOdds})
	}
	unread := product(c.bases(where(w.votes, func(e core.Evidence) bool { return !isReading(e) })))
	w.odds, w.unproven = product(w.basis), unread < standards[c.Standard].met && c.readerTest() == untested
	return w
}

func product(bases []Basis) float64 {
	odds := 1.0
	for _, b := range bases {
		odds *= b.Odds
	}
	return odds
}

// latestVotes keeps each source's last answer from each viewpoint, since asking again from there tells nothing new.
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
func (c Case) discount(e core.Evidence, stretch []core.Evidence, change comparison) string {
	has := func(fits func(core.Evidence) bool) bool { return slices.ContainsFunc(stretch, fits) }
	switch {
	case e.Place == core.Outlier:
		return ruleOutlier
	case c.supports(e) && e.Watched == 0 && has(func(o core.Evidence) bool { return o.Answer == core.Blinking && c.definite(o) }):
		return ruleBlinking
	case isReading(e) && failedToFlip(e):
		return ruleLeaning
	case isReading(e) && c.readerTest() == failed:
		return ruleBlind
	case isReading(e) && c.opposes(e) && !c.findsMore(e) && has(func(o core.Evidence) bool { return o.Source == core.SourceLabels && c.supports(o) }):
		return ruleGarbled
	case e.Glow && has(func(o core.Evidence) bool {
		return isReading(o) && o.Answer == core.CannotTell && (o.Viewpoint == e.Viewpoint || (o.Track == e.Track && e.Track != 0))
	}):
		return ruleObscured
	case e.Learned && has(func(o core.Evidence) bool { return isReading(o) && polarityOf(c.Check, o)*polarityOf(c.Check, e) < 0 }):
		return ruleDisputed
	case e.Learned && c.opposes(e) && change.differs && c.recalledBefore(e):
		return ruleOutdated
	case c.opposes(e) && c.overtaken(e, stretch):
		return ruleEarly
	}
	return ""
}

// findsMore is true of a transcription that has the expected text and something that spoils it. The label
// reader's errors are of that kind: it drops a sign, a point or a faint "not", and is sure of the rest.
func (c Case) findsMore(e core.Evidence) bool {
	digits := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
	}
	return !slices.ContainsFunc(c.Check.Expect, func(phrase string) bool {
		marked := digits(phrase) != "" && digits(phrase) == digits(e.Answer) && len(core.Spelling(e.Answer)) > len(core.Spelling(phrase))
		return !marked && !core.Mentions(e.Answer, phrase)
	})
}

// recalledBefore is true if the baseline had this very answer from the memory.
func (c Case) recalledBefore(e core.Evidence) bool {
	return slices.ContainsFunc(c.Baseline, func(old core.Evidence) bool { return old.Learned && old.Answer == e.Answer })
}

// overtaken is true of a contrary answer from before the deadline, once there is a later one that is supporting
// or overdue. It stands if it follows support, which it then contradicts, or if pixels have seen no change since.
func (c Case) overtaken(early core.Evidence, stretch []core.Evidence) bool {
	deadline := c.Deadline()
	if !early.Captured.Before(deadline) {
		return false
	}
	overtaken := false
	for _, e := range stretch {
		later := e.Captured.After(early.Captured)
		unchanged := later && isComparison(e) && e.Compared == core.Same && !e.Since.After(early.Captured)
		if unchanged || (!later && c.supports(e)) {
			return false
		}
		overtaken = overtaken || (later && (c.supports(e) || !e.Captured.Before(deadline)))
	}
	return overtaken
}

func (c Case) bases(votes []core.Evidence) (bases []Basis) {
	byKind := map[Kind][]core.Evidence{}
	for _, e := range votes {
		byKind[kindOf(e)] = append(byKind[kindOf(e)], e)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		b := Basis{Kind: kind, For: strength(where(byKind[kind], c.supports))}
		against := where(byKind[kind], c.opposes)
		// Misreadings scatter and the truth repeats, so only contrary answers that agree outweigh support.
		// With no support they all add up, since a countdown is another number each time.
		if b.Against = strength(against); b.For > 0 {
			b.Against = strength(commonest(against))
		}
		b.Odds = oddsOf(rateOf(byKind[kind]), b.For-b.Against)
		bases = append(bases, b)
	}
	return bases
}

func strength(votes []core.Evidence) (sum int) {
	for _, e := range votes {
		if e.Learned {
			sum += learnedVotes
		} else {
			sum++
		}
	}
	return sum
}

// commonest returns the largest group of votes with one answer. Of equal groups, it is a measured or the latest one.
func commonest(votes []core.Evidence) (best []core.Evidence) {
	measured := func(group []core.Evidence) int {
		return len(where(group, func(e core.Evidence) bool { return e.Measured }))
	}
	for _, e := range votes {
		group := where(votes, func(o core.Evidence) bool { return slices.Equal(core.Words(o.Answer), core.Words(e.Answer)) })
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
