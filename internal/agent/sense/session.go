// Package sense serves a verify.Session's requests. It reads frames with the memory, the on-board
// readers and the model, and has a Viewer supply them.
package sense

import (
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/verify"
)

// Session is a verify.Session with the frames behind its evidence. Every entry that it gets goes into the record too.
type Session struct {
	// Checks are as they were given.
	Checks []core.Check

	number   int
	judge    *verify.Session
	log      record.Log
	subjects []*subject
	// before has frames from before the last action, to compare with: for each viewpoint, the first and the latest.
	before []nav.Shot
	// later has frames from after the last action, in which no check was read. They join before at the next action.
	later []nav.Shot
	// aimed is the frame that the last action was aimed from.
	aimed nav.Shot
	acted time.Time
	// start is the viewpoint in which the checks were fixed, if the robot can go back there.
	start *int
	// chosenAt is the viewpoint of the control that the views were last chosen for.
	chosenAt *int
	// operated is true once a control has been operated.
	operated bool
}

// Operated notes the end of an action on a control, with the frame that it was aimed from.
func (session *Session) Operated(ended time.Time, aimed nav.Shot) error {
	err := session.begin(verify.Operated, ended)
	session.operated, session.aimed = true, aimed
	if aimed.Image != nil {
		session.keep(aimed)
	}
	return err
}

// Began starts the deadlines anew, with no control operated.
func (session *Session) Began(now time.Time) error {
	if session.operated {
		return session.mark(verify.Entry{Mark: verify.Began, At: now})
	}
	return session.begin(verify.Began, now)
}

func (session *Session) begin(mark verify.Mark, at time.Time) error {
	shots := session.later
	session.later = nil
	for _, s := range session.subjects {
		for _, seen := range s.seen {
			shots = append(shots, seen.Shot)
		}
		clear(s.seen)
		s.restless = false
	}
	slices.SortFunc(shots, func(a, b nav.Shot) int { return a.Captured.Compare(b.Captured) })
	for _, shot := range shots {
		session.keep(shot)
	}
	session.acted = at
	return session.mark(verify.Entry{Mark: mark, At: at})
}

// keep adds a frame to compare with.
func (session *Session) keep(shot nav.Shot) {
	const most = 24 // About 90 MB at 720p.
	there := session.baselineFrom(shot.Viewpoint)
	if n := len(there); n > 0 && !shot.Captured.After(there[n-1].Captured) {
		return
	}
	if len(there) > 1 {
		session.before = slices.DeleteFunc(session.before, func(old nav.Shot) bool { return old == there[1] })
	}
	session.before = append(session.before[max(0, len(session.before)+1-most):], shot)
}

func (session *Session) baselineFrom(viewpoint int) []nav.Shot {
	return core.Filter(session.before, func(shot nav.Shot) bool { return shot.Viewpoint == viewpoint })
}

// hasEvidence reports whether any evidence about a subject, its baseline included, passes a test.
func (session *Session) hasEvidence(s *subject, test func(core.Evidence) bool) bool {
	given := session.judge.Case(s.index)
	return slices.ContainsFunc(given.Baseline, test) || slices.ContainsFunc(given.Evidence, test)
}

// Extend gives the last action's effect at least so long to show.
func (session *Session) Extend(timeout time.Duration) error {
	return session.mark(verify.Entry{Mark: verify.Extended, Seconds: timeout.Seconds()})
}

func (session *Session) mark(entry verify.Entry) error {
	session.judge.Append(entry)
	return session.log.Add(record.Mark{Session: session.number, Entry: entry})
}

// add saves the frame behind some evidence, and gives the evidence its place and time.
func (session *Session) add(s *subject, shot nav.Shot, e core.Evidence) (err error) {
	e.Viewpoint, e.Captured = shot.Viewpoint, shot.Captured
	if s.track != nil && !e.Blank {
		e.Track, e.Place = s.track.ID, s.track.Standing()
		s.standings[e.Track] = e.Place
	} else if s.latest.Box != (core.Box{}) && !e.Blank && !s.loose {
		e.Place = core.Confirmed
	}
	panel := e.Crop
	if s.check.Surroundings || s.check.Everywhere {
		panel = core.Box{}
	}
	if shot.Image != nil {
		if e.Frame, err = session.log.Store.Frame(shot.Frame, panel); err != nil {
			return err
		}
	}
	session.judge.Append(verify.Entry{Index: s.index, Evidence: &e})
	if text := narrate(e); text != "" {
		session.log.Say("read", e.Source+": "+text)
	}
	return session.log.Add(record.Evidence{Session: session.number, Index: s.index, Check: s.check.String(), Evidence: e})
}

func narrate(e core.Evidence) string {
	switch {
	case e.Blank:
		return fmt.Sprintf("of a blank picture, %q", e.Answer)
	case e.Absent:
		return "it is not in view"
	case e.Turned != "":
		return fmt.Sprintf("the wrong answer is %q", e.Turned)
	case e.Compared != "":
		return fmt.Sprintf("%q", e.Compared)
	case e.Source == core.SourcePixels && e.Answer == core.CannotTell:
		return ""
	case e.Place == core.Outlier:
		return fmt.Sprintf("%q, of a box that another viewpoint disputes", e.Answer)
	}
	return fmt.Sprintf("%q", e.Answer)
}

// Findings judges the evidence so far.
func (session *Session) Findings() []verify.Finding {
	findings := session.judge.Findings()
	for i := range findings {
		findings[i].Session = session.number
	}
	return findings
}

// Recalled reports whether the memory has found a subject, by its name in a finding.
func (session *Session) Recalled(name string) bool {
	return slices.ContainsFunc(session.subjects, func(s *subject) bool { return s.name == name && s.recalled })
}

// Like reports whether a subject was last seen, in an epoch, to be like a stored picture or to give a reading.
func (session *Session) Like(name, likeness string, epoch int) bool {
	return slices.ContainsFunc(session.subjects, func(s *subject) bool {
		return core.SameName(s.name, name) && s.latest.Epoch == epoch && slices.Contains(s.like, likeness)
	})
}
