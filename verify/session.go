package verify

import (
	"slices"
	"time"

	"tci/core"
)

// headings cover the circle with a camera that sees 60° or more.
var headings = []float64{0, 60, 120, 180, -120, -60}

// Mark is something that happened, other than evidence.
type Mark string

// The marks.
const (
	// Operated is the end of an action on a control. All that was seen before it becomes the baseline.
	Operated Mark = "operated"
	// Began starts the deadlines without an action on a control: at the start, after a task's wait, or after a person's help.
	Began Mark = "began"
	// Resumed is the end of a wait, or the start of a verification. The subjects may be in another state.
	Resumed Mark = "resumed"
	// Extended gives the last action's effect at least Seconds.
	Extended Mark = "extended"
	// Exhausted says that a check has no further viewpoint, until the next Resumed.
	Exhausted Mark = "exhausted"
	// Ended says that no more can be seen of a check, as at the end of a video, until the next action.
	Ended Mark = "ended"
	// Doubted says that a planner saw the subject before it was read, and chose to act, so it did not take the goal to hold.
	Doubted Mark = "doubted"
	// Disputed says that a planner saw the subject and took the goal to hold, and that the reader alone then said otherwise.
	Disputed Mark = "disputed"
	// Placed says that other viewpoints have confirmed or disputed a Track's box. It applies to all of that track's evidence.
	Placed Mark = "placed"
)

// Entry is one line of a session's log: evidence or a mark.
type Entry struct {
	// Index is the case that the entry is about.
	Index    int            `json:"index"`
	Evidence *core.Evidence `json:"evidence,omitempty"`
	Mark     Mark           `json:"mark,omitempty"`
	At       time.Time      `json:"at,omitzero"`
	Seconds  float64        `json:"seconds,omitempty"`
	Track    int            `json:"track,omitempty"`
	Place    core.Place     `json:"place,omitempty"`
}

// Session judges a fixed list of checks from an append-only log.
type Session struct {
	// emptyCases has a case without evidence for each check, or for each heading of a check that must hold everywhere.
	emptyCases []Case
	// origins has, for each case, the index of the check that it was made from.
	origins []int
	// views has where each case is read from. Views decide only which requests are batched.
	views []core.View
	log   []Entry
}

// NewSession starts a session. Each check must have an expected answer.
func NewSession(checks []core.Check, standard Standard) *Session {
	s := &Session{}
	for origin, check := range checks {
		turns := []float64{check.View.Turn}
		if check.Everywhere {
			turns = headings
		}
		for _, check.View.Turn = range turns {
			s.emptyCases = append(s.emptyCases, Case{Check: check, Standard: standard, Sector: check.Everywhere})
			s.origins, s.views = append(s.origins, origin), append(s.views, check.View)
		}
	}
	return s
}

// Append adds to the log.
func (s *Session) Append(entry Entry) {
	if entry.Evidence != nil {
		entry.Evidence = new(*entry.Evidence)
	}
	s.log = append(s.log, entry)
}

// SetView says where a case is read from, if not from its check's own view.
func (s *Session) SetView(index int, view core.View) { s.views[index] = view }

// Len is the number of cases.
func (s *Session) Len() int { return len(s.emptyCases) }

// Case builds one case from the log. All evidence of a track gets that track's latest Place.
func (s *Session) Case(index int) Case {
	c := s.emptyCases[index]
	var evidence []core.Evidence
	var operated []time.Time
	places := map[int]core.Place{}
	for _, entry := range s.log {
		switch own := entry.Index == index; {
		case entry.Mark == Operated:
			c.Acted, c.Restarted, c.Breaks, c.MinTimeout, operated = entry.At, time.Time{}, nil, 0, append(operated, entry.At)
		case entry.Mark == Began && len(operated) == 0:
			c.Acted, c.Breaks = entry.At, nil
		case entry.Mark == Began:
			c.Restarted = entry.At
		case entry.Mark == Resumed:
			c.Breaks = append(c.Breaks, entry.At)
		case entry.Mark == Extended:
			c.MinTimeout = max(c.MinTimeout, entry.Seconds)
		case own && entry.Mark == Doubted:
			c.Doubted = true
		case own && entry.Mark == Disputed:
			c.Disputed = true
		case own && entry.Mark == Placed:
			places[entry.Track] = entry.Place
		case own && entry.Evidence != nil && entry.Evidence.Blank:
			c.Blanks = append(c.Blanks, *entry.Evidence)
		case own && entry.Evidence != nil:
			evidence, places[entry.Evidence.Track] = append(evidence, *entry.Evidence), entry.Evidence.Place
		}
	}
	c.Actions, c.Earlier = len(operated), slices.DeleteFunc(operated, c.Acted.Equal)
	slices.SortStableFunc(evidence, func(a, b core.Evidence) int { return a.Captured.Compare(b.Captured) })
	for _, e := range evidence {
		if e.Track != 0 {
			e.Place = places[e.Track]
		}
		if e.Captured.After(c.Acted) {
			c.Evidence = append(c.Evidence, e)
		} else {
			c.Baseline = append(c.Baseline, e)
		}
	}
	return c
}

// marked reports whether a check has had a mark since the last action or, for Exhausted, since the last break.
func (s *Session) marked(index int, mark Mark) bool {
	for _, entry := range slices.Backward(s.log) {
		switch {
		case entry.Mark == mark && entry.Index == index:
			return true
		case entry.Mark == Operated, entry.Mark == Began, entry.Mark == Resumed && mark == Exhausted:
			return false
		}
	}
	return false
}

// ActiveCases lists the indexes of the cases that count, which is all but the empty sectors. If every sector of a
// check is empty, the one straight ahead still counts, so that the check cannot pass unseen.
func (s *Session) ActiveCases() (indexes []int) {
	emptySector, found := make([]bool, s.Len()), map[int]bool{}
	for i, origin := range s.origins {
		emptySector[i] = s.Case(i).emptySector()
		found[origin] = found[origin] || !emptySector[i]
	}
	for i, origin := range s.origins {
		if !emptySector[i] || (!found[origin] && s.emptyCases[i].Check.View.Turn == 0) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Findings judges each case that counts, in the order of ActiveCases.
func (s *Session) Findings() (findings []Finding) {
	var cases []Case
	for _, i := range s.ActiveCases() {
		cases = append(cases, s.Case(i))
	}
	mayRevert := lastActionUnproven(cases)
	for _, c := range cases {
		// A change may be brief by nature, so it must outlast revertTime only if it is known to have come before the last action.
		if mayRevert && c.Check.Cue != core.Sound && (!c.Check.Change || c.heldBeforeLastAction()) {
			findings = append(findings, c.judge(revertTime))
		} else {
			findings = append(findings, c.Judge())
		}
	}
	return findings
}

// lastActionUnproven is true if there were several actions, and no check is known to have come about through the last one. The
// last action may then have been a press on "OK" that missed, after which the device reverts the setting.
func lastActionUnproven(cases []Case) bool {
	return !slices.ContainsFunc(cases, func(c Case) bool {
		return c.Standard != Full || c.Actions < 2 || c.metAfterDelay() || c.rawOdds(c.lastBaseline()) < 1
	})
}

// Decide gives the verdict on a goal's findings, and its reason.
func Decide(findings []Finding) (core.Verdict, string) {
	first := func(status Status) int {
		return slices.IndexFunc(findings, func(f Finding) bool { return f.Status == status })
	}
	all := func(fits func(Finding) bool) bool {
		return !slices.ContainsFunc(findings, func(f Finding) bool { return !fits(f) })
	}
	failed := slices.IndexFunc(findings, func(f Finding) bool { return f.Status == Unmet && (f.lapsed || !f.restsOnAssumptions()) })
	switch unmet, open := first(Unmet), first(Open); {
	case len(findings) == 0:
		return core.Unknown, "there was nothing to check"
	case failed >= 0:
		return core.Failed, findings[failed].Check.String() + ": " + findings[failed].Reason
	case unmet >= 0:
		return core.Unknown, findings[unmet].Check.String() + ": only the model says that " + findings[unmet].Reason
	case open >= 0:
		return core.Unknown, findings[open].Check.String() + ": " + findings[open].Reason
	case all(func(f Finding) bool { return f.Check.Cue == core.Sound }):
		return core.Unknown, "there was a beep, but any appliance can beep"
	// A reader that misreads one state may well misread the next, and would then verify the undoing of the goal.
	case !all(func(f Finding) bool { return !f.Disputed || !f.ByUnmeasuredModel() }):
		return core.Unknown, "the planner and the reader saw the start differently, and nothing else can tell which was right"
	case all(func(f Finding) bool { return f.Actions == 0 && !f.Changed }):
		if all(func(f Finding) bool { return !f.Doubted || !f.restsOnAssumptions() }) {
			return core.Verified, "the goal already holds"
		}
		return core.Unknown, "the reader says that the goal holds already, but the planner saw it otherwise, and nothing else can tell"
	case all(func(f Finding) bool { return f.Check.Cue == core.Sound || f.Static && !f.stateChanged() }):
		return core.Unknown, "the checks held before the action too, so they do not show that it worked"
	}
	return core.Verified, "every check was met"
}

// Refuted reports whether some check is unmet. That is enough to try again, though it may be too little for a verdict.
func Refuted(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Unmet })
}

// restsOnAssumptions is true of a finding that rests only on a model whose error rates were never
// measured. That is too little for a surprising verdict: most plans work, and few goals hold at the
// start, so a persistent misreading may well be the cause.
func (f Finding) restsOnAssumptions() bool {
	otherKind := slices.ContainsFunc(f.Basis, func(b Basis) bool { return b.Kind != Model && (b.Odds < 1) == (f.Odds < 1) && b.Odds != 1 })
	return f.Standard == Full && !otherKind && f.LastReading().Errors == core.ErrorRate{}
}

// ByUnmeasuredModel is true if only a model with assumed error rates has said which state the subject is in.
func (f Finding) ByUnmeasuredModel() bool {
	named := slices.ContainsFunc(f.Basis, func(b Basis) bool { return b.Kind != Model && b.Kind != Comparison })
	return !named && f.LastReading().Errors == core.ErrorRate{}
}
