package sense

import (
	"context"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/verify"
)

// shift searches for a subject that its view has never shown, and otherwise goes to a further viewpoint.
func (r *responder) shift(ctx context.Context, group []*subject) error {
	first := group[0]
	home := r.Viewer.ViewpointOf(first.view)
	if !first.foundFrom[home] && !first.sector {
		for _, view := range nav.Search(first.check) {
			if there := r.Viewer.ViewpointOf(view); there != home && !first.searched[there] {
				first.searched[there] = true
				return r.search(ctx, first, view)
			}
		}
	}
	hint := r.hintFor(first)
	hint.Illegible = hint.Seen.Box != core.Box{} && r.judge.Case(first.index).Latest().Answer == core.CannotTell
	shot, ok, err := r.Viewer.Shift(ctx, first.view, hint)
	if err == nil && !ok {
		return r.markAll(group[:1], verify.Exhausted)
	}
	if err != nil {
		return err
	}
	return r.measureAll(ctx, group, shot)
}

func (r *responder) hintFor(s *subject) Hint {
	hint := Hint{Check: s.check, Seen: s.seen[r.Viewer.ViewpointOf(s.view)], Used: map[int]bool{}}
	for _, e := range r.judge.Case(s.index).Current() {
		hint.Used[e.Viewpoint] = true
	}
	return hint
}

func (r *responder) search(ctx context.Context, s *subject, view core.View) error {
	r.Log.Say("recover", s.name+" is not in view, so it is looked for")
	shot, ok, err := r.Viewer.Look(ctx, view, true)
	if err != nil || !ok {
		return err
	}
	if err = r.measure(ctx, s, shot); err == nil && s.latest.Box == (core.Box{}) && !s.foundFrom[shot.Viewpoint] && r.Planner.Pointing == nil {
		err = r.readIfAble(ctx, s)
	}
	if s.foundFrom[shot.Viewpoint] {
		r.locationOf(s.name).views[s.check.View], s.view = view, view
	}
	return err
}
