package verify

import (
	"slices"

	"tci/core"
)

// A change that a model reads as there already gets this many viewpoints, since no action could then be verified.
const baselineViewpoints = 3

// NextForBaseline returns what some cases need before an action, once each has been measured.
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

func (c Case) baselineNeed(canRead bool) Need {
	if len(c.Evidence) == 0 || !hasSubject(c.Check) {
		return Nothing
	}
	frame := lastFrame(c.Evidence)
	answered := slices.ContainsFunc(frame, func(e core.Evidence) bool { return (e.Measured || e.Learned) && c.definite(e) })
	// One reading of a state serves all later actions. A change is read again for as long as it seems to hold.
	known := slices.ContainsFunc(slices.Concat(c.Baseline, c.Evidence), func(e core.Evidence) bool { return isReading(e) && c.definite(e) })
	settled := known && (!c.Check.Change || c.lean(c.Evidence) < 1)
	holds := c.lean(c.Evidence) > 1
	watched := slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool { return e.Watched > 0 })
	lost := frame[0].Absent || (frame[0].Crop == core.Box{} && slices.ContainsFunc(frame, isReading))
	switch {
	case lost && c.Check.Surroundings && !c.Sector && !c.Answered() && viewpointsOf(c.Evidence) < standards[Full].viewpoints:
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
		return c.lean(c.Stretch()) > 1
	}
	return c.heldBefore()
}

// MayHold reports whether every check is of a state, and seems to hold.
func MayHold(findings []Finding) bool {
	return len(findings) > 0 && !slices.ContainsFunc(findings, func(f Finding) bool { return f.Check.Change || !f.Holds() })
}

// Unchanged reports whether pixels find the subject as it was before the first action.
func (c Case) Unchanged() bool { return c.comparison().same }

// SeemsUnmet reports whether the lamp reader has spoken against the check, even in a box that is not confirmed yet.
func (c Case) SeemsUnmet() bool {
	return slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool { return e.Glow && !meets(c.Check, e.Answer) })
}
