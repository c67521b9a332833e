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
	for _, w := range watches {
		if err == nil {
			err = r.gather(ctx, w, frame, func(core.Evidence) bool { return true })
		}
	}
	return err
}

// baseline reads the checks before an action. It saves the trip to a view that
// only backs up, where something can confirm that the subject is in sight from here.
func (r *run) baseline(ctx context.Context, watches []*watch) error {
	var remaining []*watch
	for _, w := range watches {
		r.Say("baseline", w.Check.Subject)
		view := w.Check.View
		if r.Planner.Pointing != nil && w.Check.Cue != core.Brightness && view.BackUp > 0 && view.Turn == 0 && view.Tilt == 0 {
			if err := r.glance(ctx, []*watch{w}); err != nil {
				return err
			}
			if w.visible() {
				continue
			}
		}
		remaining = append(remaining, w)
	}
	return r.fromTheirViews(ctx, remaining, r.glance)
}

// survey reads the success checks before anything is done. It looks round for
// a subject that is not where the plan put it, and ends the run if the goal is
// seen to hold already.
func (r *run) survey(ctx context.Context) error {
	if err := r.baseline(ctx, r.watches); err != nil {
		return err
	}
	for _, w := range r.watches {
		if err := r.search(ctx, w); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(r.watches, func(w *watch) bool {
		last, _ := w.latest()
		return w.Check.Change || !verify.Supports(w.Check, last)
	}) {
		return nil
	}
	verdict, _, err := r.verifyAll(ctx, r.watches)
	if err == nil && verdict == core.Verified {
		return end(core.Verified, "the goal already holds")
	}
	r.result.Checks = r.result.Checks[:0]
	return err
}

func (r *run) search(ctx context.Context, w *watch) error {
	for _, view := range verify.Search(w.Check)[1:] {
		if w.visible() || !r.Armed || len(verify.Moves(view, r.Robot.Abilities())) == 0 {
			return nil
		}
		if err := r.visit(ctx, view, func() error { return r.glance(ctx, []*watch{w}) }); err != nil {
			return err
		}
		if w.visible() {
			w.Check.View = view
		}
	}
	return nil
}
