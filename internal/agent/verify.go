package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/verify"
)

// verify reads the checks in their order, each from its view. What was seen in
// an earlier verification may no longer hold, so it is set aside.
func (r *run) verify(ctx context.Context, watches []*watch, here bool) error {
	watches = slices.Clone(watches)
	for _, w := range watches {
		// A change that was seen stays seen, though it may have passed.
		if w.judged && !here && (!w.Check.Change || w.Judge().Status != verify.Met) {
			w.Evidence, w.compared = nil, nil
		}
		w.judged = true
	}
	watches = slices.DeleteFunc(watches, func(w *watch) bool { return w.Judge().Status == verify.Met })
	slices.SortStableFunc(watches, func(a, b *watch) int { return verify.InOrder(a.Check, b.Check) })
	for failed := false; len(watches) > 0; {
		view := watches[0].Check.View
		n := leading(watches, func(w *watch) bool { return here || w.Check.View == view })
		if here {
			view = core.View{}
		}
		err := r.visit(ctx, view, func() (err error) {
			for rest := watches[:n]; len(rest) > 0 && err == nil; {
				together := leading(rest, func(w *watch) bool { return verify.InOrder(w.Check, rest[0].Check) == 0 || w.due(r) && rest[0].due(r) })
				// Once one check has failed, the others are read only for the planner's sake.
				if failed {
					err = r.glance(ctx, rest[:together])
				} else {
					err = r.settle(ctx, rest[:together])
				}
				failed = failed || slices.ContainsFunc(rest[:together], func(w *watch) bool { return w.Judge().Status == verify.Unmet })
				rest = rest[together:]
			}
			return err
		})
		for _, w := range watches[:n] {
			if err == nil && !here && !failed {
				err = r.lookElsewhere(ctx, w)
			}
		}
		if err != nil {
			return err
		}
		watches = watches[n:]
	}
	return nil
}

// lookElsewhere searches for a subject that no viewpoint showed, and reads it from where it is found.
func (r *run) lookElsewhere(ctx context.Context, w *watch) error {
	if w.located() || w.sector || w.Actions == 0 || !r.points(w) || slices.ContainsFunc(w.Evidence, func(e core.Evidence) bool { return e.Crop != core.Box{} }) {
		return nil
	}
	r.Say("recover", w.Check.Subject+" is not in view, so it is looked for")
	if err := r.search(ctx, w); err != nil || !w.located() {
		return err
	}
	return r.visit(ctx, w.Check.View, func() error { return r.settle(ctx, []*watch{w}) })
}

func (w *watch) due(r *run) bool { return !r.Clock.Now().Before(w.Deadline()) }

// leading counts the watches at the front that are alike.
func leading(watches []*watch, alike func(*watch) bool) int {
	if n := slices.IndexFunc(watches, func(w *watch) bool { return !alike(w) }); n >= 0 {
		return n
	}
	return len(watches)
}
