package sense

import (
	"context"
	"slices"

	"tci/core"
	"tci/perception"
	"tci/verify"
)

// Survey reads the checks that have no answer yet, before anything is done. It asks a model only if aided is set.
func (c *Collector) Survey(ctx context.Context, session *Session, aided bool) error {
	// With no model, a second survey could add nothing to the memory's.
	futile := aided && c.Planner.Pointing == nil && c.Planner.Reading == nil
	surveyed := slices.ContainsFunc(session.subjects, func(s *subject) bool { return s.latest.Image != nil })
	if futile && surveyed {
		return nil
	}
	unanswered := func() []*subject {
		return core.Filter(session.subjects, func(s *subject) bool {
			answered := s.latest.Image != nil && (s.check.Cue == core.Brightness || session.judge.Case(s.index).Answered())
			return s.check.Cue != core.Sound && !answered
		})
	}
	// A view that only backs up is not worth the trip if its subject can be read from here.
	near := slices.DeleteFunc(unanswered(), func(s *subject) bool {
		return s.sector || s.check.Cue == core.Brightness || s.view != core.View{BackUp: s.view.BackUp} || s.view.BackUp == 0
	})
	r := &responder{c, session, aided}
	if err := r.baseline(ctx, near, core.View{}, false); err != nil {
		return err
	}
	return r.baselines(ctx, unanswered(), ownView)
}

// Baseline says which checks are read again just before an action on a control.
type Baseline struct {
	// Final is true of an action that is known to be the last, and Interim of an action that is known not to be.
	Final, Interim bool
	// Witness asks for a frame from every view, in which to look for the action's effect.
	Witness bool
	// Unaided asks no model.
	Unaided bool
}

// Prepare takes the baselines that an action from the present pose would lack. epoch is the present one.
func (c *Collector) Prepare(ctx context.Context, session *Session, epoch int, b Baseline) error {
	var lacking []*subject
	for _, i := range session.judge.ActiveCases() {
		s, given := session.subjects[i], session.judge.Case(i)
		viewpoint := c.Viewer.ViewpointOf(s.view)
		unseen := !session.hasEvidence(s, func(e core.Evidence) bool { return e.Viewpoint == viewpoint })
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
	return (&responder{c, session, !b.Unaided}).baselines(ctx, lacking, ownView)
}

func ownView(s *subject) core.View { return s.view }

// baselines visits each view once, with all the subjects that share it.
func (r *responder) baselines(ctx context.Context, subjects []*subject, viewOf func(*subject) core.View) error {
	for len(subjects) > 0 {
		view := viewOf(subjects[0])
		shares := func(s *subject) bool { return viewOf(s) == view }
		group := core.Filter(subjects, shares)
		subjects = slices.DeleteFunc(subjects, shares)
		if err := r.baseline(ctx, group, view, len(subjects) == 0); err != nil {
			return err
		}
	}
	return r.Viewer.Leave(ctx)
}

// baseline reads some subjects from a view. From the last view of a round, the robot comes back while the model reads.
func (r *responder) baseline(ctx context.Context, group []*subject, view core.View, last bool) error {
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
	next := func() verify.Request { return r.judge.NextForBaseline(indexes, r.aided && r.Planner.Reading != nil) }
	// For these subjects, no answer could call for another frame, so the robot may leave while the model reads.
	plain := !slices.ContainsFunc(group, func(s *subject) bool {
		return s.check.Change || s.latest.Box == core.Box{} || (s.check.Cue == core.Lamp && !r.judge.Case(s.index).SeemsUnmet())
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
func (c *Collector) LookWider(ctx context.Context, session *Session) (changed, known bool, err error) {
	known = true
	visited := map[core.View]bool{{}: true}
	for _, s := range session.subjects {
		earlier := session.baselineFrom(c.Viewer.ViewpointOf(s.view))
		if visited[s.view] || changed {
			continue
		}
		visited[s.view] = true
		if len(earlier) == 0 {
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
			session.later = append(session.later, shot)
		}
		known = known && ok
	}
	return changed, known, c.Viewer.Leave(ctx)
}

// SurveyHere takes the baselines that the present view offers, and leaves the rest until a control is about to be operated.
func (c *Collector) SurveyHere(ctx context.Context, session *Session) error {
	ahead := core.Filter(session.subjects, func(s *subject) bool {
		return s.check.Visible() && !s.sector && s.view == core.View{BackUp: s.view.BackUp}
	})
	return (&responder{c, session, true}).baselines(ctx, ahead, func(*subject) core.View { return core.View{} })
}

// Doubt notes that the planner has seen these subjects and still means to act, so it does not take their checks to be met.
func (c *Collector) Doubt(session *Session) error {
	return (&responder{Collector: c, Session: session}).markAll(core.Filter(session.subjects, c.placed), verify.Doubted)
}

// Dispute notes the checks that only the reader finds unmet, after a planner that saw their subjects took the goal to hold.
func (c *Collector) Dispute(session *Session) error {
	disputed := core.Filter(session.subjects, func(s *subject) bool {
		f := session.judge.Case(s.index).Judge()
		return s.suggested && f.Status == verify.Unmet && f.ByUnmeasuredModel()
	})
	return (&responder{Collector: c, Session: session}).markAll(disputed, verify.Disputed)
}
