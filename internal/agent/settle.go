package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/verify"
)

// Moves to further viewpoints, in one verification.
const maxShifts = 2

// settle reads, waits and shifts its viewpoint until each check is decided or
// nothing more could decide it.
func (r *run) settle(ctx context.Context, watches []*watch) error {
	for shifts := 0; len(watches) > 0; {
		frame, err := r.look(ctx)
		if err != nil {
			return err
		}
		var waiting, moving []*watch
		for _, w := range watches {
			need, err := r.examine(ctx, w, frame)
			switch {
			case err != nil:
				return err
			case need == verify.Time && (w.visible() || shifts > 0 || w.Check.Cue == core.Brightness):
				waiting = append(waiting, w)
			case need != verify.Nothing:
				moving = append(moving, w) // There is no use in waiting where the subject cannot be seen.
			}
		}
		if len(moving) > 0 && shifts < maxShifts {
			shifts++
			moved, err := r.shift(ctx, moving[0].Check)
			if err != nil {
				return err
			}
			if moved {
				watches = append(moving, waiting...)
				continue
			}
		}
		watches = slices.DeleteFunc(watches, func(w *watch) bool { return w.Judge().Need != verify.Time })
		if err := r.await(ctx, watches, frame); err != nil {
			return err
		}
	}
	return nil
}

// examine gathers all that one frame can say of a check.
func (r *run) examine(ctx context.Context, w *watch, frame core.Frame) (verify.Need, error) {
	tooEarly := func(measured core.Evidence) bool {
		return !verify.Supports(w.Check, measured) && frame.Captured.Before(w.Deadline())
	}
	err := r.gather(ctx, w, frame, tooEarly)
	if err == nil && w.Judge().Need == verify.TurnRound {
		err = r.turnRound(ctx, w, frame)
	}
	return w.Judge().Need, err
}

func (r *run) shift(ctx context.Context, check core.Check) (bool, error) {
	for _, move := range verify.SecondViews(check, r.Robot.Abilities()) {
		if moved, err := r.move(ctx, move); moved || err != nil || !r.Armed {
			return moved, err
		}
	}
	return false, nil
}
