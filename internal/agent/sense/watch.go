// Package sense serves a verify.Session's requests. It reads frames with the memory, the on-board
// readers and the model, and has a Viewer supply them.
package sense

import (
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/verify"
)

// Watch is a session with the frames behind its evidence. All that it adds to the session goes into the record too.
type Watch struct {
	// Checks are as they were given.
	Checks []core.Check

	number   int
	session  *verify.Session
	log      record.Log
	subjects []*subject
	// before has frames from before the last action, to compare with: for each viewpoint, the first and the latest.
	before []nav.Shot
	// later has frames from since then that no check was read in. They join those at the next action.
	later []nav.Shot
	// aimed is the frame that the last action was aimed from.
	aimed nav.Shot
	acted time.Time
	// start is the viewpoint in which the checks were fixed, if the robot can go back there.
	start *int
	// chosenAt is the viewpoint of the control that the views were last chosen for.
	chosenAt *int
	// operated is true once a control has been.
	operated bool
}

// subject is what is kept of one case, besides its evidence.
type subject struct {
	index  int
	check  core.Check
	name   string
	sector bool
	// view is the check's own, unless the subject was found from another.
	view core.View
	// latest is the last frame that it was looked for in. Its box is zero if nothing placed it.
	latest aim.Sighting
	// track is what a model's box is on. It is nil where on-board sight placed the subject, or nothing did.
	track *aim.Track
	// loose is true once the latest frame has been read round the box, and not in it.
	loose bool
	// noDisplay has the epoch and the box in which the detector last found no display there.
	noDisplay aim.Sighting
	// seen has the latest sighting from each viewpoint, since the last action.
	seen map[int]aim.Sighting
	// boxes has the last box that on-board sight gave it from each viewpoint.
	boxes map[int]core.Box
	// standings are those that the session has been told.
	standings map[int]core.Place
	// foundFrom and searched have the viewpoints that showed it, and those that it was searched for from.
	foundFrom, searched map[int]bool
	// recalled is true once the memory has found it.
	recalled bool
	// like has the stored pictures and readings that it was like in latest's epoch.
	like []string
	// stillBefore is true if it was seen not to move before any control was operated, and moving if it was last seen to.
	stillBefore, moving bool
	// restless is true once events have ended a wait for it.
	restless bool
	// examples are frames for the memory to learn from.
	examples []example
}

// Operated notes the end of an action on a control, with the frame that it was aimed from.
func (w *Watch) Operated(ended time.Time, aimed nav.Shot) error {
	err := w.begin(verify.Operated, ended)
	if w.operated, w.aimed = true, aimed; aimed.Image != nil {
		w.keep(aimed)
	}
	return err
}

// Began starts the deadlines anew, with no control operated.
func (w *Watch) Began(now time.Time) error {
	if w.operated {
		return w.mark(verify.Entry{Mark: verify.Began, At: now})
	}
	return w.begin(verify.Began, now)
}

func (w *Watch) begin(mark verify.Mark, at time.Time) error {
	shots := w.later
	w.later = nil
	for _, s := range w.subjects {
		for _, seen := range s.seen {
			shots = append(shots, seen.Shot)
		}
		clear(s.seen)
		s.restless = false
	}
	slices.SortFunc(shots, func(a, b nav.Shot) int { return a.Captured.Compare(b.Captured) })
	for _, shot := range shots {
		w.keep(shot)
	}
	w.acted = at
	return w.mark(verify.Entry{Mark: mark, At: at})
}

// keep adds a frame to compare with.
func (w *Watch) keep(shot nav.Shot) {
	const most = 24 // About 90 MB at 720p.
	there := w.baselineFrom(shot.Viewpoint)
	if n := len(there); n > 0 && !shot.Captured.After(there[n-1].Captured) {
		return
	}
	if len(there) > 1 {
		w.before = slices.DeleteFunc(w.before, func(old nav.Shot) bool { return old == there[1] })
	}
	w.before = append(w.before[max(0, len(w.before)+1-most):], shot)
}

func (w *Watch) baselineFrom(viewpoint int) []nav.Shot {
	return slices.DeleteFunc(slices.Clone(w.before), func(shot nav.Shot) bool { return shot.Viewpoint != viewpoint })
}

// Extend gives the last action's effect at least some time.
func (w *Watch) Extend(patience time.Duration) error {
	return w.mark(verify.Entry{Mark: verify.Extended, Seconds: patience.Seconds()})
}

func (w *Watch) mark(entry verify.Entry) error {
	w.session.Append(entry)
	return w.log.Add(record.Mark{Session: w.number, Entry: entry})
}

// add saves the frame behind some evidence, and gives the evidence its place and time.
func (w *Watch) add(s *subject, shot nav.Shot, e core.Evidence) (err error) {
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
		if e.Frame, err = w.log.Store.Frame(shot.Frame, panel); err != nil {
			return err
		}
	}
	w.session.Append(verify.Entry{Index: s.index, Evidence: &e})
	if text := narrate(e); text != "" {
		w.log.Say("read", e.Source+": "+text)
	}
	return w.log.Add(record.Evidence{Session: w.number, Index: s.index, Check: s.check.String(), Evidence: e})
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
func (w *Watch) Findings() []verify.Finding {
	findings := w.session.Findings()
	for i := range findings {
		findings[i].Session = w.number
	}
	return findings
}

// Recalled reports whether the memory has found a subject, by its name in a finding.
func (w *Watch) Recalled(name string) bool {
	return slices.ContainsFunc(w.subjects, func(s *subject) bool { return s.name == name && s.recalled })
}

// Like reports whether a subject was last seen, in an epoch, to be like a stored picture or to give a reading.
func (w *Watch) Like(name, likeness string, epoch int) bool {
	return slices.ContainsFunc(w.subjects, func(s *subject) bool {
		return core.SameName(s.name, name) && s.latest.Epoch == epoch && slices.Contains(s.like, likeness)
	})
}
