package agent

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/perception"
	"tci/verify"
)

const (
	// Moves to further viewpoints, in one verification.
	maxShifts = 2
	// How often the label reader looks while an effect is awaited.
	watchPeriod = time.Second
)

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

// await sleeps until a check is due to be read again. Meanwhile the label
// reader watches what it can, and ends the wait when it sees the expected words.
func (r *run) await(ctx context.Context, watches []*watch, last core.Frame) error {
	if len(watches) == 0 {
		return nil
	}
	var due []time.Time
	var watched []*watch
	for _, w := range watches {
		if latest, _ := w.latest(); r.measurable(w) && latest.Measured {
			due, watched = append(due, w.Deadline()), append(watched, w)
		} else {
			due = append(due, w.NextReading(r.Clock.Now()))
		}
	}
	until := slices.MinFunc(due, time.Time.Compare)
	if left := until.Sub(r.Clock.Now()); left > 0 {
		r.Say("wait", fmt.Sprintf("up to %s", left.Round(time.Second)))
	}
	for left := until.Sub(r.Clock.Now()); left > 0; left = until.Sub(r.Clock.Now()) {
		if len(watched) == 0 {
			return r.sleep(ctx, left)
		}
		if err := r.sleep(ctx, min(left, watchPeriod)); err != nil {
			return err
		}
		frame, err := r.look(ctx)
		if err != nil {
			return err
		}
		if !perception.Changed(last, frame) {
			continue
		}
		last = frame
		for _, w := range watched {
			if e, err := r.think().Measure(ctx, frame, w.crop); err != nil || verify.Supports(w.Check, e) {
				return err
			}
		}
	}
	return nil
}
