package agent

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"tci/core"
	"tci/verify"
)

// move reports whether the robot made a move of the loop's own choosing.
func (r *run) move(ctx context.Context, action core.Action) (bool, error) {
	if !r.Armed {
		r.Say("would send", action.String())
		return false, nil
	}
	outcome, err := r.send(ctx, action, nil)
	if refusal, ok := errors.AsType[core.RefusedError](err); ok {
		r.Say("not done", refusal.Reason)
		return false, nil
	}
	return outcome.Status == core.Finished, err
}

// mark stores the present pose, if the robot can come back to it.
func (r *run) mark(ctx context.Context, name string) error {
	if marked, ok := r.poses.marks[name]; (ok && marked == r.poses.now && !r.poses.adrift) || !r.Armed || !r.Robot.Abilities().Can(core.Mark, core.ReturnTo) {
		return nil
	}
	_, err := r.move(ctx, core.Action{Verb: core.Mark, Pose: name})
	return err
}

// returnTo goes back to a pose, if that is what the mark holds.
func (r *run) returnTo(ctx context.Context, name string, pose int) error {
	if marked, ok := r.poses.marks[name]; !ok || marked != pose || (r.poses.now == pose && !r.poses.adrift) {
		return nil
	}
	_, err := r.move(ctx, core.Action{Verb: core.ReturnTo, Pose: name})
	return err
}

// markWork is called before the planner leaves the place of work.
func (r *run) markWork(ctx context.Context) error {
	if r.poses.now != r.poses.work {
		return nil
	}
	return r.mark(ctx, workMark)
}

func (r *run) returnToWork(ctx context.Context) error {
	return r.returnTo(ctx, workMark, r.poses.work)
}

// visit goes to a view, does something there, and comes back. Without --arm,
// a view that needs a move is only announced.
func (r *run) visit(ctx context.Context, view core.View, there func() error) error {
	home, moves := r.poses.now, verify.Moves(view, r.Robot.Abilities())
	if err := r.mark(ctx, backMark); err != nil {
		return err
	}
	var undo []core.Action
	for _, move := range moves {
		made, err := r.move(ctx, move)
		if err != nil {
			return err
		}
		if made && move.Verb != core.BackUp {
			undo = append(undo, core.Action{Verb: move.Verb, Degrees: -move.Degrees})
		}
	}
	if r.Armed || len(moves) == 0 {
		if err := there(); err != nil {
			return err
		}
	}
	if r.Robot.Abilities().Can(core.Mark, core.ReturnTo) {
		return r.returnTo(ctx, backMark, home)
	}
	// Without marks, the robot can at least face the panel again.
	for _, move := range slices.Backward(undo) {
		if _, err := r.move(ctx, move); err != nil {
			return err
		}
	}
	return nil
}

// detour makes some moves, does something there if they all were made, and
// comes back. It reports whether it got there.
func (r *run) detour(ctx context.Context, moves []core.Action, there func() error) (reached bool, err error) {
	home := r.poses.now
	if err := r.mark(ctx, viewMark); err != nil {
		return false, err
	}
	for _, move := range moves {
		if reached, err = r.move(ctx, move); !reached {
			break
		}
	}
	if reached && err == nil {
		err = there()
	}
	if err != nil {
		return false, err
	}
	return reached, r.returnTo(ctx, viewMark, home)
}

func (r *run) canReturn() bool { return r.Armed && r.Robot.Abilities().Can(core.Mark, core.ReturnTo) }

// bearingOf is roughly how many degrees to the left a sighting is. It is rounded, so that the same view gives the same moves.
func (r *run) bearingOf(seen *sighting) float64 {
	const usualFOV, step = 70, 10
	if seen == nil {
		return 0
	}
	size := seen.frame.Image.Rect.Size()
	left := float64(size.X/2-seen.box.Centre()[0]) / float64(max(size.X, size.Y))
	return step * math.Round(left*cmp.Or(r.Lens.FOV, usualFOV)/step)
}

// rangeTo asks the robot how far a sighting is, or else guesses.
func (r *run) rangeTo(ctx context.Context, seen *sighting, guess float64) (float64, error) {
	if seen == nil || !r.Armed || !r.offers(core.Locate) {
		return guess, nil
	}
	located, err := r.send(ctx, core.Action{Verb: core.Locate}, seen)
	if _, declined := declineOf(err); declined || located.Range <= 0 {
		return guess, passOver(err)
	}
	// Rounded, so that the same view gives the same moves.
	return max(0.1, math.Round(located.Range*10)/10), err
}

// fromTheirViews visits each view once, with all the checks that share it.
func (r *run) fromTheirViews(ctx context.Context, watches []*watch, there func(context.Context, []*watch) error) error {
	for len(watches) > 0 {
		view := watches[0].Check.View
		var group, rest []*watch
		for _, w := range watches {
			if w.Check.View == view {
				group = append(group, w)
			} else {
				rest = append(rest, w)
			}
		}
		if err := r.visit(ctx, view, func() error { return there(ctx, group) }); err != nil {
			return err
		}
		watches = rest
	}
	return nil
}
