package verify

import (
	"slices"
	"time"

	"tci/core"
)

// comparison is what pixels say of the subject now, against itself before the actions.
type comparison struct {
	// same is true if it looks as it did before the first action, and at each baseline since.
	same, differs bool
	// sameSince is the earliest frame from which on it has looked the same at each baseline, or nil.
	sameSince *time.Time
	// moving is true if it differs because it keeps changing.
	moving bool
}

func (c Case) comparison() (result comparison) {
	// Two frames of a lamp that blinks say nothing of a change.
	if slices.ContainsFunc(slices.Concat(c.Baseline, c.Evidence), func(e core.Evidence) bool { return e.Answer == core.Blinking }) {
		return result
	}
	withBaseline := where(c.Evidence, func(e core.Evidence) bool {
		return isComparison(e) && !e.Since.After(c.Acted) && !c.outOfSight(e) && !c.tooCoarse(e)
	})
	latest := where(withBaseline, func(e core.Evidence) bool { return e.Captured.Equal(withBaseline[len(withBaseline)-1].Captured) })
	slices.SortStableFunc(latest, func(a, b core.Evidence) int { return b.Since.Compare(a.Since) })
	for _, e := range latest {
		result.differs = result.differs || e.Compared != core.Same
		result.moving = result.moving || e.Compared == core.Moving
		if !result.differs {
			result.sameSince = &e.Since
		}
	}
	result.same = !result.differs && result.sameSince != nil && !result.sameSince.After(c.started())
	return result
}

// tooCoarse is true of a distant comparison that found no change in a text, unless the text has also been read as before.
func (c Case) tooCoarse(e core.Evidence) bool {
	then, _ := newest(c.Baseline, func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint && c.definite(o) })
	now, read := newest(c.Evidence, func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint && c.definite(o) })
	return e.Coarse && e.Compared == core.Same && (!read || now.Answer != then.Answer)
}

// outOfSight is true of a comparison that found no change from a viewpoint where a model could not see the subject.
func (c Case) outOfSight(e core.Evidence) bool {
	there := where(slices.Concat(c.Baseline, c.Evidence), func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint })
	return e.Compared == core.Same && slices.ContainsFunc(there, isReading) && !slices.ContainsFunc(there, c.definite)
}

// unchangedReadings are the contrary readings from before the last action that pixels show to hold still.
func (c Case) unchangedReadings(change comparison) []core.Evidence {
	if change.sameSince == nil || leans(slices.Concat(c.Baseline, c.Evidence)) {
		return nil
	}
	return where(latestVotes(c.baselineSince(*change.sameSince)), func(e core.Evidence) bool { return c.opposes(e) && isReading(e) && !failedToFlip(e) })
}

// baselineSince leaves out what an action divides from a time.
func (c Case) baselineSince(t time.Time) []core.Evidence {
	part := c.Baseline
	for _, acted := range c.Earlier {
		if acted.Before(t) {
			part = where(part, func(e core.Evidence) bool { return e.Captured.After(acted) })
		}
	}
	return part
}

// lean is the odds of some evidence as it stands, with none of the rules that guard a verdict.
func (c Case) lean(evidence []core.Evidence) float64 {
	if blink, seen := newest(evidence, func(e core.Evidence) bool { return e.Answer == core.Blinking && c.definite(e) }); seen {
		evidence = []core.Evidence{blink}
	}
	return product(c.bases(latestVotes(where(evidence, c.definite))))
}

// before is the latest part of the baseline that has an answer. An action divides one part from the next.
func (c Case) before() []core.Evidence {
	last, _ := newest(c.Baseline, c.definite)
	return c.baselineSince(last.Captured)
}

func (c Case) heldBefore() bool { return c.lean(c.before()) > 1 }

// cameLate is true if the check was seen not to hold after the last action, before it came to.
func (c Case) cameLate() bool {
	stretches := c.stretches()
	return slices.ContainsFunc(stretches[:len(stretches)-1], func(stretch []core.Evidence) bool { return c.lean(stretch) < 1 })
}

// changed reports whether a check that holds now was seen not to hold before.
func (c Case) changed(w weight) bool {
	change := c.comparison()
	measured := slices.ContainsFunc(w.votes, func(e core.Evidence) bool { return e.Measured && c.supports(e) })
	lampSwitched := slices.ContainsFunc(w.votes, func(e core.Evidence) bool { return e.Compared != "" && e.Measured && c.supports(e) })
	switch {
	// Their answers are about a change already.
	case c.Check.Cue == core.Brightness, c.Check.Cue == core.Sound, lampSwitched:
		return true
	// What went and came back, as a kettle's lamp does, has changed too.
	case c.cameLate() && slices.ContainsFunc(c.Evidence, c.changedMeanwhile):
		return true
	// A measurement can tell apart what a comparison cannot, such as one digit.
	case !measured && (change.same || len(c.unchangedReadings(change)) > 0):
		return false
	// A blank display has no reading, so the comparison alone shows its change.
	case change.differs:
		return !c.heldBefore() || c.lean(c.firstBaseline()) < 1 || (c.Check.Cue == core.Motion && measured && !change.moving)
	// Even a disputed box that did not change casts doubt on readings that did.
	case !measured && slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool {
		return e.Place == core.Outlier && e.Compared == core.Same && !c.outOfSight(e)
	}):
		return false
	}
	// Words that were missing from a whole frame may only have been out of its view.
	inView := func(e core.Evidence) bool {
		shownThere := func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint && c.supports(o) }
		wholeFrame := c.Check.Cue == core.Text && e.Crop == core.Box{} && c.Standard != Stills
		return !wholeFrame || c.supports(e) || slices.ContainsFunc(slices.Concat(c.Baseline, c.Evidence), shownThere)
	}
	// An earlier action may have made the change, if one source measured both states.
	measuredAtFirst := where(c.firstBaseline(), func(e core.Evidence) bool { return measured && e.Measured && inView(e) })
	return c.lean(where(c.before(), inView)) < 1 || c.lean(measuredAtFirst) < 1
}
