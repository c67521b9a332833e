package verify

import (
	"slices"

	"tci/core"
)

// If a model reads an expected change as present before the action, no action could be verified. So
// the subject is read from up to this many viewpoints first.
const baselineViewpoints = 3

// NextForBaseline returns the most urgent evidence that the given cases lack before an action. Each must have been measured once.
func (s *Session) NextForBaseline(indexes []int, canRead bool) Request {
	var best Request
	for _, i := range indexes {
		need := s.Case(i).baselineNeed(canRead)
		if need > ReadBlank && (s.marked(i, Ended) || (need == Move && s.marked(i, Exhausted))) {
			continue
		}
		if need != Nothing && (best.Need == Nothing || need < best.Need) {
			best = Request{Need: need, Indexes: []int{i}}
		}
	}
	return best
}

// baselineNeed is what the case lacks before an action. Its Evidence becomes the baseline once that action has ended.
func (c Case) baselineNeed(canRead bool) Need {
	if len(c.Evidence) == 0 || !c.Check.Visible() {
		return Nothing
	}
	frame := lastFrame(c.Evidence)
	answered := slices.ContainsFunc(frame, func(e core.Evidence) bool { return (e.Measured || e.Learned) && c.definite(e) })
	// A state check needs one definite reading, which serves all later actions. A change check is read again
	// until it seems not to hold, since only then can an action be seen to bring it about.
	known := slices.ContainsFunc(c.allEvidence(), func(e core.Evidence) bool { return isReading(e) && c.definite(e) })
	settled := known && (!c.Check.Change || c.rawOdds(c.Evidence) < 1)
	holds := c.rawOdds(c.Evidence) > 1
	watched := slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool { return e.Watched > 0 })
	lost := frame[0].Absent || (frame[0].Crop == core.Box{} && slices.ContainsFunc(frame, isReading))
	neverFound := lost && c.Check.Surroundings && !c.Sector && !c.Answered()
	switch {
	case neverFound && viewpointsOf(c.Evidence) < standards[Full].viewpoints:
		return Move
	case frame[0].Absent:
		return Nothing
	case c.Check.Cue == core.Lamp && !watched && (wantsBlinking(c.Check) || holds):
		return Watch
	case canRead && !answered && !settled && !wantsBlinking(c.Check) && !slices.ContainsFunc(frame, isReading):
		return Read
	case canRead && c.Check.Change && holds && !answered && viewpointsOf(c.Evidence) < baselineViewpoints:
		return Move
	}
	return Nothing
}

// Holds reports whether the latest answers, however few, say that the check holds.
func (c Case) Holds() bool {
	if slices.ContainsFunc(c.Evidence, c.definite) {
		return c.rawOdds(c.Current()) > 1
	}
	return c.heldBefore()
}

// MayHold reports whether every check asks for a state rather than a change, and seems to hold.
func MayHold(findings []Finding) bool {
	return len(findings) > 0 && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Check.Change || !f.Holds() })
}

// Unchanged reports whether the subject's pixels are as they were before the first action.
func (c Case) Unchanged() bool { return c.comparison().same }

// SeemsUnmet reports whether the lamp reader has contradicted the check, even in a box that is not confirmed yet.
func (c Case) SeemsUnmet() bool {
	return slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool { return e.Glow && !meets(c.Check, e.Answer) })
}
