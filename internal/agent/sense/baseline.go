package sense

import (
	"context"
	"slices"

	"tci/core"
	"tci/perception"
	"tci/verify"
)

// Survey reads the checks that have no answer yet, before anything is done. Unless it is aided, it asks no model.
func (c *Collector) Survey(ctx context.Context, w *Watch, aided bool) error {
	// With no model, a second survey could add nothing to the memory's.
	futile := aided && c.Planner.Pointing == nil && c.Planner.Reading == nil
	surveyed := slices.ContainsFunc(w.subjects, func(s *subject) bool { return s.latest.Image != nil })
	if futile && surveyed {
		return nil
	}
	unanswered := func() []*subject {
		return slices.DeleteFunc(slices.Clone(w.subjects), func(s *subject) bool {
			return s.check.Cue == core.Sound || (s.latest.Image != nil && (s.check.Cue == core.Brightness || w.session.Case(s.index).Answered()))
		})
	}
	// A view that only backs up is not worth the trip if its subject can be read from here.
	near := slices.DeleteFunc(unanswered(), func(s *subject) bool {
		return s.sector || s.check.Cue == core.Brightness || s.view != core.View{BackUp: s.view.BackUp} || s.view.BackUp == 0
	})
	r := &reading{c, w, aided}
	if err := r.baseline(ctx, near, core.View{}, false); err != nil {
		return err
	}
	return r.baselines(ctx, unanswered(), ownView)
}

// Baseline says which checks are read again just before an action on a control.
type Baseline struct {
	// Final is true of an action that is known to be the last, and Interim of one that is known not to be.
	Final, Interim bool
	// Witness asks for a frame from every view, in which to look for the action's effect.
	Witness bool
	// Unaided asks no model.
	Unaided bool
}

// Prepare takes the baselines that an action from the present pose would lack. epoch is the present one.
func (c *Collector) Prepare(ctx context.Context, w *Watch, epoch int, b Baseline) error {
	var lacking []*subject
	for _, i := range w.session.Occupied() {
		s, given := w.subjects[i], w.session.Case(i)
		viewpoint := c.Viewer.ViewpointOf(s.view)
		unseen := !slices.ContainsFunc(slices.Concat(given.Baseline, given.Evidence), func(e core.Evidence) bool { return e.Viewpoint == viewpoint })
		justSeen := s.seen[viewpoint].Image != nil && s.seen[viewpoint].Epoch == epoch
		var wanted bool
		switch {
		case s.check.Cue == core.Sound, justSeen:
		case b.Witness && unseen:
			wanted = true
		case s.check.Change:
			wanted = b.Final || (!b.Interim && (unseen || given.Holds()))
		default:
			wanted = unseen && given.Actions == 0
		}
		if wanted {
			lacking = append(lacking, s)
		}
	}
	return (&reading{c, w, !b.Unaided}).baselines(ctx, lacking, ownView)
}

func ownView(s *subject) core.View { return s.view }

// baselines visits each view once, with all the subjects that share it.
func (r *reading) baselines(ctx context.Context, subjects []*subject, viewOf func(*subject) core.View) error {
	for len(subjects) > 0 {
		view := viewOf(subjects[0])
		shares := func(s *subject) bool { return viewOf(s) == view }
		group := slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return !shares(s) })
		subjects = slices.DeleteFunc(subjects, shares)
		if err := r.baseline(ctx, group, view, len(subjects) == 0); err != nil {
			return err
		}
	}
	return r.Viewer.Leave(ctx)
}

// baseline reads some subjects from a view. From the last view of a round, the robot comes back while the model reads.
func (r *reading) baseline(ctx context.Context, group []*subject, view core.View, last bool) error {
	if len(group) == 0 {
		return nil
	}
	var indexes []int
	for _, s := range group {
		r.Log.Say("baseline", s.name)
		indexes = append(indexes, s.index)
	}
	shot, ok, err := r.Viewer.Look(ctx, view, group[0].sector)
	if err == nil && ok {
		err = r.measureAll(ctx, group, shot)
	}
	if err != nil || !ok {
		return err
	}
	next := func() verify.Request { return r.session.NextForBaseline(indexes, r.aided && r.Planner.Reading != nil) }
	// Whatever is read of these, no further look follows.
	plain := !slices.ContainsFunc(group, func(s *subject) bool {
		return s.check.Change || s.latest.Box == core.Box{} || (s.check.Cue == core.Lamp && !r.session.Case(s.index).SeemsUnmet())
	})
	return r.serveAll(ctx, next, func(ctx context.Context) (bool, error) {
		if !last || !plain {
			return false, nil
		}
		return true, r.readDuring(ctx, next, r.Viewer.Leave)
	})
}

// LookWider goes to the checks' views, and reports whether anything has changed in them since before the last action.
// known is false if some pair of frames could not be compared.
func (c *Collector) LookWider(ctx context.Context, w *Watch) (changed, known bool, err error) {
	known = true
	visited := map[core.View]bool{{}: true}
	for _, s := range w.subjects {
		earlier := w.baselineFrom(c.Viewer.ViewpointOf(s.view))
		if visited[s.view] || changed {
			continue
		}
		if visited[s.view] = true; len(earlier) == 0 {
			known = false
			continue
		}
		shot, ok, err := c.Viewer.Look(ctx, s.view, true)
		if err != nil {
			return false, false, err
		}
		if ok {
			boxes, aligned := perception.Changes(earlier[len(earlier)-1].Frame, shot.Frame)
			changed, ok = len(boxes) > 0, aligned
			w.later = append(w.later, shot)
		}
		known = known && ok
	}
	return changed, known, c.Viewer.Leave(ctx)
}
