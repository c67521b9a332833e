package aim

import (
	"context"

	"tci/internal/agent/nav"
	"tci/planner"
)

// suggestion is a box that a planner gave with its step, in the shot that it planned on.
type suggestion struct {
	nav.Shot
	planner.Hint
}

// Suggest keeps a planner's box for a control, which saves a pointing question. A zero box drops an earlier suggestion.
func (a *Aimer) Suggest(name string, shot nav.Shot, hint planner.Hint) {
	c := a.control(name, shot.Epoch)
	c.suggested = suggestion{}
	if !hint.Box.Rect().Empty() {
		c.suggested = suggestion{shot, hint}
	}
}

// point asks the model where a control is, unless the planner's box will do. From another viewpoint than the planner's,
// that box needs the on-board networks to agree. Without them it is only one vote.
func (a *Aimer) point(ctx context.Context, name string, shot nav.Shot) (planner.Grounding, error) {
	c := a.control(name, shot.Epoch)
	given, hint := Sighting{c.suggested.Shot, c.suggested.Box}, c.suggested.Hint
	if given.Image == nil {
		return a.Planner.Ground(ctx, shot.Frame, name)
	}
	now, err := given.Follow(shot.Frame)
	hint.Box = now.Box
	switch {
	case err != nil:
		return planner.Grounding{}, err
	case !now.Found, !now.Box.Rect().In(shot.Image.Rect), now.Changed && given.Epoch != shot.Epoch:
		return a.Planner.Ground(ctx, shot.Frame, name)
	case given.Viewpoint == shot.Viewpoint:
		return a.Planner.GroundAt(ctx, shot.Frame, name, hint)
	}
	if found, err := a.Planner.Confirm(ctx, shot.Frame, name, hint); found.Found || err != nil {
		return found, err
	}
	track, err := c.Add(given)
	if err != nil {
		return planner.Grounding{}, err
	}
	track.Latest = Sighting{shot, now.Box} // So that it is not searched for again.
	return a.Planner.Ground(ctx, shot.Frame, name)
}
