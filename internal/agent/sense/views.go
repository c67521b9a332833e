package sense

import (
	"context"
	"math"
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/verify"
)

// plannedView is the check's own view, or the one that a search found its subject from.
func (c *Collector) plannedView(s *subject) core.View {
	if found, ok := c.place(s.name).views[s.check.View]; ok {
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

// Suggest takes a planner's box round a check's subject as the model's answer from that viewpoint.
func (c *Collector) Suggest(check core.Check, seen aim.Sighting) error {
	place := c.place(check.Subject)
	if seen.Box == (core.Box{}) || !mayBeAhead(check) || (place.current != nil && place.current.PointedFrom(seen.Viewpoint)) {
		return nil
	}
	track, err := place.Add(seen)
	if err == nil && (place.current == nil || track.Standing() == core.Confirmed) {
		place.current = track
	}
	return err
}

// Begin has the subjects that the planner has boxed read from the present view, until a control is chosen.
// mayReturn is true if this pose is marked as the start.
func (c *Collector) Begin(w *Watch, mayReturn bool) {
	if mayReturn {
		w.start = new(c.Viewer.Viewpoint())
	}
	for _, s := range w.subjects {
		if c.placed(s) {
			s.view = core.View{}
		}
	}
}

func (c *Collector) placed(s *subject) bool {
	return mayBeAhead(s.check) && c.place(s.name).current != nil
}

// SurveyHere takes the baselines that the present view offers, and leaves the rest until a control is about to be operated.
func (c *Collector) SurveyHere(ctx context.Context, w *Watch) error {
	ahead := core.Filter(w.subjects, func(s *subject) bool { return s.visible() && !s.sector && s.view == core.View{BackUp: s.view.BackUp} })
	return (&reading{c, w, true}).baselines(ctx, ahead, func(*subject) core.View { return core.View{} })
}

// Doubt notes that the planner means to act, though it has seen these subjects.
func (c *Collector) Doubt(w *Watch) error {
	return (&reading{Collector: c, Watch: w}).markAll(core.Filter(w.subjects, c.placed), verify.Doubted)
}

// readFromStart reports whether a subject has an answer from the start, to which the robot can return.
func (w *Watch) readFromStart(s *subject) bool {
	given := w.session.Case(s.index)
	return w.start != nil && slices.ContainsFunc(slices.Concat(given.Baseline, given.Evidence), func(e core.Evidence) bool {
		return e.Viewpoint == *w.start && e.Answer != core.CannotTell && e.Crop != core.Box{}
	})
}

// ChooseViews gives the subjects the views that cost least from where a control is operated: this very one if it
// shows a subject whole, and else the start, where a baseline is at hand.
func (c *Collector) ChooseViews(w *Watch, work nav.Shot) error {
	if w.chosenAt != nil && *w.chosenAt == work.Viewpoint {
		return nil
	}
	w.chosenAt = &work.Viewpoint
	placed := core.Filter(w.subjects, c.placed)
	boxes, toStart := map[*subject]core.Box{}, false
	for _, s := range placed {
		place := c.place(s.name)
		now, err := place.current.Latest.Follow(work.Frame)
		if err != nil {
			return err
		}
		if margin := work.Image.Rect.Dy() / 50; now.Found && place.current.Standing() != core.Outlier && now.Box.Rect().In(work.Image.Rect.Inset(margin)) {
			boxes[s] = now.Box
		} else {
			toStart = toStart || w.readFromStart(s)
		}
	}
	for _, s := range placed {
		place := c.place(s.name)
		box, whole := boxes[s]
		switch {
		case toStart && w.readFromStart(s): // One trip serves them all.
			s.view = core.View{Start: true}
		case !whole:
			s.view = c.plannedView(s)
		// One viewpoint can decide these, but only in a box that two agree on. So they are pointed at again.
		case s.check.Cue == core.Lamp, s.check.Cue == core.Motion, s.check.Cue == core.Appearance && c.knowsReader():
			s.view = core.View{}
		default:
			s.view, place.current.Latest = core.View{}, aim.Sighting{Shot: work, Box: box}
		}
	}
	return nil
}

// visible is false of a check on the room's light or sound, which has no place in the picture.
func (s *subject) visible() bool { return s.check.Cue != core.Brightness && s.check.Cue != core.Sound }

func (c *Collector) knowsReader() bool {
	return c.Planner.Reading != nil && c.Planner.Errors[c.Planner.Reading.Name] != core.ErrorRate{}
}
