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

// The needs, most urgent first. The three readings need no new frame, so they are served before the robot moves on.
const (
	Nothing     Need = iota
	ReadNegated      // The last reading's question, asked as "which answer is wrong?".
	Read             // A model's reading of the last frame.
	ReadBlank        // A model's reading of a blank picture.
	Watch            // A few seconds of frames, to see whether a lamp blinks.
	Recall           // Evidence from the stored frame from just before the last action.
	Measure          // On-board evidence from a new frame, taken from the check's view.
	Move             // A Measure from another viewpoint.
	Wait             // A later frame.
	// exhausted is a Move that is no longer worth making.
	exhausted
)

// AsksModel is true of the needs that a model serves, with no new frame.
func (n Need) AsksModel() bool { return n != Nothing && n <= ReadBlank }

// Request is what a session wants next. Its Need is Nothing once no more could help.
type Request struct {
	// Need is the evidence that could settle a check.
	Need Need
	// Indexes are the cases that the request is for. They share a view, and the first is the one that prompted it.
	Indexes []int
	// Until is the latest end of a Wait.
	Until time.Time
}

// indexedFinding is a finding with its case's index in the session.
type indexedFinding struct {
	index int
	Finding
}

// Next returns what would best serve a verdict. canRead says whether there is a model to read.
func (s *Session) Next(now time.Time, canRead bool) Request {
	var pending []indexedFinding
	findings := s.Findings()
	for n, i := range s.ActiveCases() {
		findings[n].need = s.feasible(i, findings[n], canRead)
		pending = append(pending, indexedFinding{i, findings[n]})
	}
	slices.SortStableFunc(pending, func(a, b indexedFinding) int { return readingOrder(a.Check, b.Check) })
	refuted := slices.ContainsFunc(pending, func(p indexedFinding) bool { return p.Status == Unmet })
	for i, p := range pending {
		switch {
		// Once one check has failed, the reader's answers about the others need no testing.
		case refuted && p.Status == Open && (p.need == ReadNegated || p.need == ReadBlank):
			pending[i].need = Nothing
		case p.need.AsksModel():
			return Request{Need: p.need, Indexes: []int{p.index}}
		}
	}
	failed := false
	for n, lead := range pending {
		// Once one check has failed, each later check is only measured once, so that the planner knows its state.
		if lead.need == Nothing || (failed && lead.need != Measure) {
			failed = failed || lead.Status == Unmet
			continue
		}
		return s.batch(lead, pending[n+1:], now)
	}
	return Request{}
}

// feasible returns a finding's need, or a substitute if that need cannot be served.
func (s *Session) feasible(index int, f Finding, canRead bool) Need {
	need := f.need
	if need == Read && !canRead {
		need = f.needWithoutModel
	}
	// A check that already held before the last action must be watched for a revert. If nothing was read then, a stored frame may tell.
	unread := len(f.Earlier) > 0 && len(f.lastBaseline()) == 0 && f.Check.Visible() && !f.Check.Surroundings && f.Standard == Full
	if unread && !f.metAfterDelay() && (f.Status == Met || (need == Wait && f.Odds > 1)) && !s.marked(index, Ended) {
		return Recall
	}
	switch {
	case need > ReadBlank && s.marked(index, Ended):
		return Nothing
	case need == exhausted, need == Move && s.marked(index, Exhausted):
		// More viewpoints will not settle the check, but waiting until its deadline may.
		if f.Evidence[len(f.Evidence)-1].Captured.Before(f.until) {
			return Wait
		}
		return Nothing
	}
	return need
}

// batch makes the lead's request, and adds the other cases in the same view that have the same need. If the
// lead wants to move, whatever the others need from the present viewpoint comes first.
func (s *Session) batch(lead indexedFinding, others []indexedFinding, now time.Time) Request {
	others = core.Filter(others, func(other indexedFinding) bool { return s.views[other.index] == s.views[lead.index] })
	index := func(p indexedFinding) int { return p.index }
	for _, need := range []Need{Measure, Watch} {
		if first := core.Filter(others, func(other indexedFinding) bool { return other.need == need }); lead.need == Move && len(first) > 0 {
			return Request{Need: need, Indexes: core.Map(first, index)}
		}
	}
	request := Request{Need: lead.need, Indexes: []int{lead.index}, Until: lead.until}
	for _, other := range others {
		// A quicker check is not batched with a slower one that is still pending, since it would have to be read again afterwards.
		inTime := readingOrder(lead.Check, other.Check) == 0 || !now.Before(lead.until) || lead.Check.Within <= other.Check.Within
		if other.need == lead.need && (inTime || lead.need == Move) {
			request.Indexes = append(request.Indexes, other.index)
		}
	}
	return request
}

// readingOrder sorts checks as they should be read. A change may be brief, so changes come first, the
// soonest due first. A state must hold at the end, so states come last, the slowest first.
func readingOrder(a, b core.Check) int {
	rank := func(c core.Check) float64 {
		if c.Change {
			return -1 / c.Within
		}
		return 1 / c.Within
	}
	return cmp.Compare(rank(a), rank(b))
}

// MoveAhead returns the Move that will be needed even if every pending reading supports its check, so
// that the robot can set off while the model thinks. It returns false if a pending reading may well
// oppose its check, since the robot might then have to wait at this viewpoint.
func (s *Session) MoveAhead(now time.Time, reader core.ErrorRate) (Request, bool) {
	trial := *s
	trial.log = slices.Clone(s.log)
	for range s.Len() * (1 + blanksAlike) {
		request := trial.Next(now, true)
		if request.Need == Nothing || request.Need > ReadBlank {
			return request, request.Need == Move
		}
		c := trial.Case(request.Indexes[0])
		if request.Need != ReadBlank && !c.likelySupported(now) {
			return Request{}, false
		}
		trial.Append(Entry{Index: request.Indexes[0], Evidence: c.bestCaseAnswer(request.Need, reader)})
	}
	return Request{}, false
}

// likelySupported is true of a check that the next reading will probably support.
func (c Case) likelySupported(now time.Time) bool {
	mayBePending := now.Before(c.Deadline()) && core.Seconds(c.Check.Within) > quickEffect && !slices.ContainsFunc(c.Current(), c.supports)
	return (c.stateChanged() || c.Holds()) && !mayBePending && !slices.ContainsFunc(c.Current(), c.opposes)
}

// bestCaseAnswer is the answer to a pending question that would best support the check.
func (c Case) bestCaseAnswer(need Need, reader core.ErrorRate) *core.Evidence {
	if need == ReadBlank {
		return &core.Evidence{Blank: true, Answer: core.CannotTell}
	}
	frame := lastFrame(c.Evidence)[0]
	return &core.Evidence{
		Answer: strings.Join(c.Check.Expect, " | "), Turned: "another answer", Errors: reader,
		Viewpoint: frame.Viewpoint, Captured: frame.Captured, Track: frame.Track, Place: frame.Place, Crop: frame.Crop,
	}
}
