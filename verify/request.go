package verify

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tci/core"
)

// Need is what could settle a check.
type Need int

// The needs. The first three are about a frame that is at hand, so they are served before the robot moves on.
const (
	Nothing     Need = iota
	ReadNegated      // The last reading's question, turned round.
	Read             // A model's reading of the last frame.
	ReadBlank        // A model's reading of a blank picture.
	Watch            // Some seconds of a lamp.
	Recall           // All that the frame from just before the last action says.
	Measure          // All that on-board sources say of a new frame from the check's view.
	Move             // The same from a further viewpoint.
	Wait             // A later frame.
	// exhausted is a Move that is no longer worth making.
	exhausted
)

// AsksModel is true of the needs that are about a frame at hand.
func (n Need) AsksModel() bool { return n != Nothing && n <= ReadBlank }

// Request is what a session wants next. Its Need is Nothing once no more could help.
type Request struct {
	Need Need
	// Indexes are the cases that it is for. They share a view, and the first leads.
	Indexes []int
	// Until is the latest end of a Wait.
	Until time.Time
}

// wish is one case's need.
type wish struct {
	index int
	Finding
}

// Next returns what would best serve a verdict. canRead says whether there is a model to read.
func (s *Session) Next(now time.Time, canRead bool) Request {
	var wishes []wish
	findings := s.Findings()
	for n, i := range s.Occupied() {
		findings[n].need = s.feasible(i, findings[n], canRead)
		wishes = append(wishes, wish{i, findings[n]})
	}
	slices.SortStableFunc(wishes, func(a, b wish) int { return inOrder(a.Check, b.Check) })
	refuted := slices.ContainsFunc(wishes, func(w wish) bool { return w.Status == Unmet })
	for i, w := range wishes {
		switch {
		// Once one check has failed, the reader's answers about the others need no testing.
		case refuted && w.Status == Open && (w.need == ReadNegated || w.need == ReadBlank):
			wishes[i].need = Nothing
		case w.need.AsksModel():
			return Request{Need: w.need, Indexes: []int{w.index}}
		}
	}
	failed := false
	for n, lead := range wishes {
		// Once one check has failed, the others are looked at once, for the planner's sake.
		if lead.need == Nothing || (failed && lead.need != Measure) {
			failed = failed || lead.Status == Unmet
			continue
		}
		return s.batch(lead, wishes[n+1:], now)
	}
	return Request{}
}

// feasible replaces a need that cannot be served.
func (s *Session) feasible(index int, f Finding, canRead bool) Need {
	need := f.need
	if need == Read && !canRead {
		need = f.otherwise
	}
	// Whether a check held before the last action decides whether it must be watched, and a stored frame may tell.
	unread := len(f.Earlier) > 0 && len(f.lastBaseline()) == 0 && hasSubject(f.Check) && !f.Check.Surroundings && f.Standard == Full
	if unread && !f.cameLate() && (f.Status == Met || (need == Wait && f.Odds > 1)) && !s.marked(index, Ended) {
		return Recall
	}
	switch {
	case need > ReadBlank && s.marked(index, Ended):
		return Nothing
	case need == exhausted, need == Move && s.marked(index, Exhausted):
		// What the viewpoints could not settle, time may.
		if f.Evidence[len(f.Evidence)-1].Captured.Before(f.until) {
			return Wait
		}
		return Nothing
	}
	return need
}

// batch adds the other cases that the lead's request can serve too. All that a view shows is read before the robot leaves it.
func (s *Session) batch(lead wish, others []wish, now time.Time) Request {
	others = core.Filter(others, func(other wish) bool { return s.views[other.index] == s.views[lead.index] })
	index := func(w wish) int { return w.index }
	for _, need := range []Need{Measure, Watch} {
		if first := core.Filter(others, func(other wish) bool { return other.need == need }); lead.need == Move && len(first) > 0 {
			return Request{Need: need, Indexes: core.Map(first, index)}
		}
	}
	request := Request{Need: lead.need, Indexes: []int{lead.index}, Until: lead.until}
	for _, other := range others {
		// A check that is read before a slower one has come about must be read again.
		inTime := inOrder(lead.Check, other.Check) == 0 || !now.Before(lead.until) || lead.Check.Within <= other.Check.Within
		if other.need == lead.need && (inTime || lead.need == Move) {
			request.Indexes = append(request.Indexes, other.index)
		}
	}
	return request
}

// inOrder sorts checks as they should be read. A change may pass, so those come first, the soonest
// due first. A state must hold at the end, so it is read after everything that takes longer.
func inOrder(a, b core.Check) int {
	rank := func(c core.Check) float64 {
		if c.Change {
			return -1 / c.Within
		}
		return 1 / c.Within
	}
	return cmp.Compare(rank(a), rank(b))
}

// MoveAhead returns the Move that will be wanted even if the model now reads all that is hoped for, so that the robot can
// set off while the model thinks. There is none for a subject that may yet have to be waited for, or be found unchanged.
func (s *Session) MoveAhead(now time.Time, reader core.ErrorRate) (Request, bool) {
	trial := *s
	trial.log = slices.Clone(s.log)
	for range s.Len() * (1 + blanksAlike) {
		request := trial.Next(now, true)
		if request.Need == Nothing || request.Need > ReadBlank {
			return request, request.Need == Move
		}
		c := trial.Case(request.Indexes[0])
		if request.Need != ReadBlank && !c.promising(now) {
			return Request{}, false
		}
		trial.Append(Entry{Index: request.Indexes[0], Evidence: c.hopedFor(request.Need, reader)})
	}
	return Request{}, false
}

// promising is true of a check that the next reading will probably support.
func (c Case) promising(now time.Time) bool {
	mayBeOnItsWay := now.Before(c.Deadline()) && core.Seconds(c.Check.Within) > quickEffect && !slices.ContainsFunc(c.Stretch(), c.supports)
	return (c.stirred() || c.Holds()) && !mayBeOnItsWay && !slices.ContainsFunc(c.Stretch(), c.opposes)
}

// hopedFor is the answer to a question about the last frame that would best support the check.
func (c Case) hopedFor(need Need, reader core.ErrorRate) *core.Evidence {
	if need == ReadBlank {
		return &core.Evidence{Blank: true, Answer: core.CannotTell}
	}
	frame := lastFrame(c.Evidence)[0]
	return &core.Evidence{
		Answer: strings.Join(c.Check.Expect, " | "), Turned: "another answer", Errors: reader,
		Viewpoint: frame.Viewpoint, Captured: frame.Captured, Track: frame.Track, Place: frame.Place, Crop: frame.Crop,
	}
}
