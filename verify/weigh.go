package verify

import (
	"slices"
	"strings"

	"tci/core"
)

// weight sums up the evidence since the action.
type weight struct {
	// measured is the stance of the latest measurement.
	measured     stance
	measuredLate bool
	// compared is true if it is of a change, and not of a state.
	compared bool
	// same and differs are what pixels say of the subject against its earlier self.
	// What keeps moving always differs.
	same, differs, moving bool
	// lead is the viewpoints that read as expected, less those of the commonest other
	// answer, but no more than those that count. Against is the reverse, from the deadline on.
	lead, against int
	split         bool
	// late is true once there is evidence from past the deadline, and hopeful
	// while readings as expected are not outnumbered.
	late, hopeful bool
	// Of the latest reading: it could count once turned round; it was turned round and did not flip.
	unturned, leaning bool
}

// vote is the latest reading from one viewpoint.
type vote struct {
	stance       stance
	answer       string
	counts, late bool
}

func (c Case) weigh() weight {
	var w weight
	since := slices.DeleteFunc(slices.Clone(c.Evidence), func(e core.Evidence) bool { return !e.Captured.After(c.Acted) })
	for _, e := range since {
		if e.Compared != "" && e.Place != core.Astray {
			w.same, w.differs, w.moving = e.Compared == core.Same, e.Compared != core.Same, e.Compared == core.Moving
		}
	}
	votes, disputed := map[int]vote{}, map[int]bool{}
	// What has not changed is in the state that it was read in before.
	if w.same {
		for _, e := range c.Baseline {
			if stance := stanceOf(c.Check, e); stance != silent && !e.Measured {
				votes[e.Viewpoint] = vote{stance, e.Answer, c.counts(e, true), true}
			}
		}
	}
	for _, e := range since {
		stance, counts := stanceOf(c.Check, e), c.counts(e, w.same)
		w.late = w.late || !e.Captured.Before(c.Deadline())
		late := !e.Captured.Before(c.Deadline())
		if !e.Measured {
			w.unturned = stance != silent && !counts && e.Turned == ""
			w.leaning = stance != silent && !counts && e.Turned != ""
		}
		if stance != silent {
			delete(disputed, e.Viewpoint)
		} else if e.Glow && e.Answer == core.CannotTell {
			disputed[e.Viewpoint] = true
			delete(votes, e.Viewpoint)
		}
		switch {
		case stance == silent:
		case e.Measured:
			w.measured, w.measuredLate, w.compared = stance, late, e.Compared != ""
		// Before the deadline, a contrary reading may only mean "not yet".
		case stance == opposes && !late && !w.same && balance(votes) <= 0:
			clear(votes)
		default:
			votes[e.Viewpoint] = vote{stance, e.Answer, counts, late || w.same}
		}
	}
	w.tally(votes)
	// Or a reader that pixels contradict from close by would win from where they cannot see.
	if n := len(disputed); n > 0 {
		w.lead, w.against, w.split = min(w.lead, max(0, w.lead-n)), min(w.against, max(0, w.against-n)), true
	}
	return w
}

// balance is the votes for, less those against, whether they count or not.
func balance(votes map[int]vote) (sum int) {
	for _, v := range votes {
		sum += map[stance]int{supports: 1, opposes: -1}[v.stance]
	}
	return sum
}

// tally lets even a reading that does not count cancel one that it contradicts.
// Misreadings scatter, and the truth repeats, so only contrary answers that agree add up.
func (w *weight) tally(votes map[int]vote) {
	var supporting, contrary, commonest, against int
	all, sound := map[string]int{}, map[string]int{}
	for _, v := range votes {
		words := strings.Join(core.Words(v.answer), " ")
		if v.stance == supports {
			if supporting++; v.counts {
				w.lead++
			}
			continue
		}
		if all[words]++; v.counts && v.late {
			contrary, sound[words] = contrary+1, sound[words]+1
		}
		commonest, against = max(commonest, all[words]), max(against, sound[words])
	}
	if supporting == 0 {
		against = contrary // A countdown is another number each time.
	}
	w.lead, w.against = min(w.lead, supporting-commonest), against-supporting
	w.split, w.hopeful = supporting > 0 && commonest > 0, supporting > 0 && supporting >= commonest
}

// counts reports whether an answer could have come out otherwise. Models lean
// to one answer of a closed question, so theirs must flip when the question is
// turned round, or differ from the same model's baseline where the subject did change.
func (c Case) counts(e core.Evidence, same bool) bool {
	if e.Measured || e.Glow || c.Check.Cue == core.Text || (same && c.Check.Change && !c.supporting(e)) {
		return true
	}
	if e.Turned != "" || same {
		return Flips(e)
	}
	for _, before := range slices.Backward(c.Baseline) {
		if before.Source == e.Source && stanceOf(c.Check, before) != silent {
			return before.Answer != e.Answer
		}
	}
	return false
}

// Flips reports whether the reader named another answer when the question was turned round.
func Flips(e core.Evidence) bool {
	return e.Turned != "" && e.Turned != e.Answer && e.Turned != core.CannotTell
}

// changed reports whether the expected answer did not hold before.
func (c Case) changed(w weight) bool {
	switch {
	// Their answers are about a change already.
	case c.Check.Cue == core.Brightness, c.Check.Cue == core.Sound, c.Check.Cue == core.Lamp && w.measured == supports && w.compared:
		return true
	case w.measured == supports && c.Check.Cue == core.Motion && w.differs && !w.moving:
		return true
	// The label reader can tell apart words that pixels cannot.
	case w.same && w.measured != supports:
		return false
	}
	// A blank display has no reading. What went and came back, as a kettle's lamp does, has changed too.
	if w.differs {
		return !slices.ContainsFunc(c.Baseline, c.supporting) ||
			slices.ContainsFunc(slices.Concat(c.Baseline, c.Evidence), c.opposing)
	}
	// Even a disputed box that did not change casts doubt on readings that did.
	if w.measured != supports && slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool { return e.Compared == core.Same }) {
		return false
	}
	definite := slices.DeleteFunc(slices.Clone(c.Baseline), func(e core.Evidence) bool { return stanceOf(c.Check, e) == silent })
	if len(definite) == 0 {
		return false
	}
	last := definite[len(definite)-1]
	if slices.ContainsFunc(definite, func(e core.Evidence) bool { return c.supporting(e) && e.Captured.Equal(last.Captured) }) {
		return false
	}
	// Words that were there earlier may only have left the view, so their
	// absence must be seen from a place that shows them.
	return !slices.ContainsFunc(definite, c.supporting) || slices.ContainsFunc(slices.Concat(definite, c.Evidence), func(e core.Evidence) bool {
		return c.supporting(e) && e.Viewpoint == last.Viewpoint
	})
}

// Ready reports whether, if the robot acted now, the baseline could show a change.
func (c Case) Ready() bool {
	c.Baseline = slices.Clone(c.Baseline)
	c.Act(c.Acted)
	return c.changed(weight{})
}
