package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/verify"
)

// glance reads the checks once, from where the robot is.
func (r *run) glance(ctx context.Context, watches []*watch) error {
	frame, err := r.look(ctx)
	if err == nil {
		err = r.pointAtAll(ctx, watches, frame)
	}
	for _, w := range watches {
		if err == nil {
			err = r.gather(ctx, w, frame, func(core.Evidence) bool { return true })
		}
	}
	return err
}

// baseline reads the checks before an action, each from its view.
func (r *run) baseline(ctx context.Context, watches []*watch) error {
	for _, w := range watches {
		r.Say("baseline", w.Check.Subject)
	}
	return r.fromTheirViews(ctx, watches, r.glance)
}

// unready returns the checks that need a baseline before a control is operated
// from here: those with no picture from their view to compare with, and changes
// whose readings could not show one. A reading that was not aimed at its subject
// may just have missed it, so it never lasts.
func (r *run) unready(watches []*watch) []*watch {
	return slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool {
		if !r.points(w) || !w.hasSubject() {
			return !w.Check.Change || w.Check.Cue == core.Sound || (w.Check.Cue == core.Brightness && w.pictured(r.viewpointOf(w)))
		}
		if w.Check.Change && !w.Ready() {
			last, _ := w.latest()
			return w.pictured(r.viewpointOf(w)) && !slices.ContainsFunc(append(w.Baseline, last), func(e core.Evidence) bool { return verify.Supports(w.Check, e) })
		}
		return w.Actions > 0 || w.pictured(r.viewpointOf(w))
	})
}

func (r *run) viewpointOf(w *watch) int {
	return r.poses.after(r.poses.now, verify.Moves(w.Check.View, r.Robot.Abilities())...)
}

// survey reads the success checks before anything is done, and looks round for
// a subject that is not where the plan put it. It saves the trip to a view that
// only backs up, where something can confirm that the subject is in sight from here.
func (r *run) survey(ctx context.Context, watches []*watch) error {
	near := slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool {
		view := w.Check.View
		return !r.points(w) || !w.hasSubject() || w.sector || view.BackUp == 0 || view.Turn != 0 || view.Tilt != 0
	})
	if len(near) > 0 {
		if err := r.glance(ctx, near); err != nil {
			return err
		}
	}
	if err := r.baseline(ctx, slices.DeleteFunc(slices.Clone(watches), (*watch).visible)); err != nil {
		return err
	}
	for _, w := range watches {
		if err := r.search(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

// mayHold reports whether every check is of a state, and was read as expected.
func mayHold(watches []*watch) bool {
	return !slices.ContainsFunc(watches, func(w *watch) bool {
		last, _ := w.latest()
		return w.Check.Change || !verify.Supports(w.Check, last)
	})
}

// search goes no further for something on the panel, which may only come into view at the controls.
func (r *run) search(ctx context.Context, w *watch) error {
	if w.sector || (r.Planner.Pointing == nil && r.Planner.Reading == nil && r.Memory != nil) || (!w.Check.Surroundings && w.Actions == 0) {
		return nil
	}
	for _, view := range verify.Search(w.Check)[1:] {
		if w.located() || !r.Armed {
			return nil
		}
		if err := r.visit(ctx, view, func() error { return r.glance(ctx, []*watch{w}) }); err != nil {
			return err
		}
		if w.located() {
			w.Check.View = view
		}
	}
	return nil
}
