package sense

import (
	"math"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
)

// plannedView is the check's own view, or the one that a search found its subject from.
func (c *Collector) plannedView(s *subject) core.View {
	if found, ok := c.locationOf(s.name).views[s.check.View]; ok {
		return found
	}
	view := s.check.View
	view.Level = view.Level || (s.check.Surroundings && view.Turn == 0 && view.Tilt == 0)
	return view
}

// A subject whose check turns the robot by more than this many degrees is not taken to be ahead, whatever box it is given.
const widestAhead = 45

func mayBeAhead(check core.Check) bool {
	return !check.Everywhere && math.Abs(check.View.Turn) <= widestAhead
}

// Begin gives the present view to each subject that the planner has boxed, until a control is chosen.
// mayReturn is true if this pose is marked as the start.
func (c *Collector) Begin(session *Session, mayReturn bool) {
	if mayReturn {
		session.start = new(c.Viewer.Viewpoint())
	}
	for _, s := range session.subjects {
		if c.placed(s) {
			s.view, s.suggested = core.View{}, true
		}
	}
}

func (c *Collector) placed(s *subject) bool {
	return mayBeAhead(s.check) && c.locationOf(s.name).current != nil
}

// readFromStart reports whether a subject has an answer from the start, to which the robot can return.
func (session *Session) readFromStart(s *subject) bool {
	return session.start != nil && session.hasEvidence(s, func(e core.Evidence) bool {
		return e.Viewpoint == *session.start && e.Answer != core.CannotTell && e.Crop != core.Box{}
	})
}

// ChooseViews gives each subject its cheapest view from the pose at which a control is operated. That is the pose itself if it
// shows the subject whole, and else the start, where a baseline is at hand.
func (c *Collector) ChooseViews(session *Session, work nav.Shot) error {
	if session.chosenAt != nil && *session.chosenAt == work.Viewpoint {
		return nil
	}
	session.chosenAt = &work.Viewpoint
	placed := core.Filter(session.subjects, c.placed)
	boxes, toStart := map[*subject]core.Box{}, false
	for _, s := range placed {
		location := c.locationOf(s.name)
		now, err := location.current.Latest.Follow(work.Frame)
		if err != nil {
			return err
		}
		inner := work.Image.Rect.Inset(work.Image.Rect.Dy() / 50)
		if now.Found && !outlier(location.current) && now.Box.Rect().In(inner) {
			boxes[s] = now.Box
		} else {
			toStart = toStart || session.readFromStart(s)
		}
	}
	for _, s := range placed {
		location := c.locationOf(s.name)
		box, whole := boxes[s]
		switch {
		case toStart && session.readFromStart(s): // One trip serves them all.
			s.view = core.View{Start: true}
		case !whole:
			s.view = c.plannedView(s)
		// One viewpoint can decide these, but only in a box that two agree on. So they are pointed at again.
		case s.check.Cue == core.Lamp, s.check.Cue == core.Motion, s.check.Cue == core.Appearance && c.knowsReader():
			s.view = core.View{}
		default:
			s.view, location.current.Latest = core.View{}, aim.Sighting{Shot: work, Box: box}
		}
	}
	return nil
}

func (c *Collector) knowsReader() bool {
	return c.Planner.Reading != nil && c.Planner.Errors[c.Planner.Reading.Name] != core.ErrorRate{}
}
