package verify

import (
	"slices"
	"time"

	"tci/core"
)

// comparison sums up how the subject's newest pixels compare with its baseline frames.
type comparison struct {
	// same is true if the subject matches every compared baseline frame, back to one from before the first
	// action. differs is true if it fails to match any one of them.
	same, differs bool
	// sameSince is the capture time of the oldest baseline frame in the latest unbroken run of matches, or nil.
	sameSince *time.Time
	// moving is true if the subject differs because it keeps changing.
	moving bool
}

// stateChanged is true if the subject's pixels went from one still state to another, whatever its baseline was read as.
func (c Case) stateChanged() bool {
	change := c.comparison()
	return change.differs && !change.moving
}

func (c Case) comparison() (result comparison) {
	// Two frames of a lamp that blinks say nothing of a change.
	if slices.ContainsFunc(c.allEvidence(), func(e core.Evidence) bool { return e.Answer == core.Blinking }) {
		return result
	}
	withBaseline := core.Filter(c.Evidence, func(e core.Evidence) bool {
		return isComparison(e) && !e.Since.After(c.Acted) && !c.outOfSight(e) && !c.tooCoarse(e)
	})
	latest := core.Filter(withBaseline, func(e core.Evidence) bool { return e.Captured.Equal(withBaseline[len(withBaseline)-1].Captured) })
	slices.SortStableFunc(latest, func(a, b core.Evidence) int { return b.Since.Compare(a.Since) })
	for _, e := range latest {
		result.differs = result.differs || e.Compared != core.Same
		result.moving = result.moving || e.Compared == core.Moving
		if !result.differs {
			result.sameSince = &e.Since
		}
	}
	result.same = !result.differs && result.sameSince != nil && !result.sameSince.After(c.firstActed())
	return result
}

// tooCoarse is true of a "same" comparison from too far off to show a few changed letters. Such a comparison
// counts only if the text was also read alike from that viewpoint, before and after.
func (c Case) tooCoarse(e core.Evidence) bool {
	then, _ := newest(c.Baseline, func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint && c.definite(o) })
	now, read := newest(c.Evidence, func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint && c.definite(o) })
	return e.Coarse && e.Compared == core.Same && (!read || now.Answer != then.Answer)
}

// outOfSight is true of a "same" comparison from a viewpoint where the model was asked, and no source could see the subject.
func (c Case) outOfSight(e core.Evidence) bool {
	there := core.Filter(c.allEvidence(), func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint })
	return e.Compared == core.Same && slices.ContainsFunc(there, isReading) && !slices.ContainsFunc(there, c.definite)
}

// unchangedReadings are the baseline's contrary readings that still apply, because the subject's pixels have not changed since.
func (c Case) unchangedReadings(change comparison) []core.Evidence {
	if change.sameSince == nil || isBiased(c.allEvidence()) {
		return nil
	}
	votes := latestVotes(c.baselineSince(*change.sameSince))
	return core.Filter(votes, func(e core.Evidence) bool { return c.opposes(e) && isReading(e) && !failedToFlip(e) })
}

// baselineSince drops the part of the baseline that an earlier action separates from time t.
func (c Case) baselineSince(t time.Time) []core.Evidence {
	part := c.Baseline
	for _, acted := range c.Earlier {
		if acted.Before(t) {
			part = core.Filter(part, func(e core.Evidence) bool { return e.Captured.After(acted) })
		}
	}
	return part
}

// rawOdds are the odds that some evidence gives the check, with no discounting rule applied. A lamp
// that was seen to blink is judged by that alone.
func (c Case) rawOdds(evidence []core.Evidence) float64 {
	if blink, seen := newest(evidence, func(e core.Evidence) bool { return e.Answer == core.Blinking && c.definite(e) }); seen {
		evidence = []core.Evidence{blink}
	}
	return product(c.bases(latestVotes(core.Filter(evidence, c.definite))))
}

// answeredBaseline is the baseline from the action before its last definite answer onwards: the last known state before now.
func (c Case) answeredBaseline() []core.Evidence {
	last, _ := newest(c.Baseline, c.definite)
	return c.baselineSince(last.Captured)
}

func (c Case) heldBefore() bool { return c.rawOdds(c.answeredBaseline()) > 1 }

// metAfterDelay is true if an earlier interval since the last action opposed the check.
func (c Case) metAfterDelay() bool {
	intervals := c.intervals()
	return slices.ContainsFunc(intervals[:len(intervals)-1], func(interval []core.Evidence) bool { return c.rawOdds(interval) < 1 })
}

// changed reports whether a check that holds now was seen not to hold before.
func (c Case) changed(t tally) bool {
	change := c.comparison()
	measured := slices.ContainsFunc(t.votes, func(e core.Evidence) bool { return e.Measured && c.supports(e) })
	lampSwitched := slices.ContainsFunc(t.votes, func(e core.Evidence) bool { return e.Compared != "" && e.Measured && c.supports(e) })
	switch {
	// These answers describe a change themselves.
	case c.Check.Cue == core.Brightness, c.Check.Cue == core.Sound, lampSwitched:
		return true
	// A state that went and came back, as a kettle's lamp does, has changed too.
	case c.metAfterDelay() && slices.ContainsFunc(c.Evidence, c.changedMeanwhile):
		return true
	// Unchanged pixels overrule readings. They do not overrule a measurement, which can see a change as small as one digit.
	case !measured && (change.same || len(c.unchangedReadings(change)) > 0):
		return false
	// A display that was blank has no baseline reading, so the comparison alone must show its change.
	case change.differs:
		return !c.heldBefore() || c.rawOdds(c.firstBaseline()) < 1 || (c.Check.Cue == core.Motion && measured && !change.moving)
	// Unchanged pixels cast doubt on changed readings, even in a box that other viewpoints dispute.
	case !measured && slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool {
		return e.Place == core.Outlier && e.Compared == core.Same && !c.outOfSight(e)
	}):
		return false
	}
	// Text that was missing from a whole frame may just have been out of view. So that absence counts only
	// from a viewpoint where the text was seen at some time.
	inView := func(e core.Evidence) bool {
		shownThere := func(o core.Evidence) bool { return o.Viewpoint == e.Viewpoint && c.supports(o) }
		wholeFrame := c.Check.Cue == core.Text && e.Crop == core.Box{} && c.Standard != Stills
		return !wholeFrame || c.supports(e) || slices.ContainsFunc(c.allEvidence(), shownThere)
	}
	// An earlier action may have made the change. That is accepted only if both the first and the present state were measured.
	measuredAtFirst := core.Filter(c.firstBaseline(), func(e core.Evidence) bool { return measured && e.Measured && inView(e) })
	return c.rawOdds(core.Filter(c.answeredBaseline(), inView)) < 1 || c.rawOdds(measuredAtFirst) < 1
}
