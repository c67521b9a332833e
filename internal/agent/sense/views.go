package sense

import (
	"context"
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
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

// Suggest takes a planner's box round a subject as the model's answer from that viewpoint.
func (c *Collector) Suggest(name string, seen aim.Sighting) error {
	place := c.place(name)
	if seen.Box == (core.Box{}) || (place.current != nil && place.current.PointedFrom(seen.Viewpoint)) {
		return nil
	}
	track, err := place.Add(seen)
	if err == nil && (place.current == nil || track.Standing() == core.Confirmed) {
		place.current = track
	}
	return err
}

// SurveyHere takes the baselines that the present view offers, and leaves the rest until a control is about to be operated.
// mayReturn is true if this pose is marked as the start.
func (c *Collector) SurveyHere(ctx context.Context, w *Watch, mayReturn bool) error {
	ahead := core.Filter(w.subjects, func(s *subject) bool {
		pointed := c.place(s.name).current != nil
		return s.visible() && !s.sector && (pointed || s.view == core.View{BackUp: s.view.BackUp})
	})
	if err := (&reading{c, w, true}).baselines(ctx, slices.Clone(ahead), func(*subject) core.View { return core.View{} }); err != nil {
		return err
	}
	for _, s := range ahead {
		start := c.Viewer.Viewpoint()
		c.place(s.name).atStart = mayReturn && s.seen[start].Box != core.Box{} && w.session.Case(s.index).Answered()
	}
	return nil
}

// ChooseViews gives the subjects the views that cost least from where a control is operated: this very one if it
// shows a subject whole, and else the start, where a baseline is at hand.
func (c *Collector) ChooseViews(w *Watch, work nav.Shot) error {
	if w.chosenAt != nil && *w.chosenAt == work.Viewpoint {
		return nil
	}
	w.chosenAt = &work.Viewpoint
	placed := core.Filter(w.subjects, func(s *subject) bool { return !s.sector && c.place(s.name).current != nil })
	boxes, toStart := map[*subject]core.Box{}, false
	for _, s := range placed {
		place := c.place(s.name)
		now, err := place.current.Latest.Follow(work.Frame)
		if err != nil {
			return err
		}
		if margin := work.Image.Rect.Dy() / 50; now.Found && now.Box.Rect().In(work.Image.Rect.Inset(margin)) {
			boxes[s] = now.Box
		} else {
			toStart = toStart || place.atStart
		}
	}
	for _, s := range placed {
		place := c.place(s.name)
		box, whole := boxes[s]
		switch {
		case toStart && place.atStart: // One trip serves them all.
			s.view = core.View{Start: true}
		case !whole:
			s.view = c.plannedView(s)
		// Pixels count only in a box that two viewpoints agree on, so these are pointed at again.
		case s.check.Cue == core.Lamp || s.check.Cue == core.Motion:
			s.view = core.View{}
		default:
			s.view, place.current.Latest = core.View{}, aim.Sighting{Shot: work, Box: box}
		}
	}
	return nil
}

// visible is false of a check on the room's light or sound, which has no place in the picture.
func (s *subject) visible() bool { return s.check.Cue != core.Brightness && s.check.Cue != core.Sound }
