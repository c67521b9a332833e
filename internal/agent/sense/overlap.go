package sense

import (
	"context"
	"time"

	"tci/internal/agent/nav"
	"tci/verify"
)

// The model is asked at most this many questions about one subject during a move.
const questionsAMove = 4

// readDuring serves the requests that need only frames at hand, while the robot makes a move.
func (r *responder) readDuring(ctx context.Context, next func() verify.Request, move func(context.Context) error) error {
	most := questionsAMove * len(r.subjects)
	timeout := 2 * time.Duration(most) * r.Planner.Timeout()
	return r.Clock.Together(ctx, func(ctx context.Context) error {
		// The move feeds the watchdog as it goes, and the model may take longer than the move's last phase.
		defer r.Viewer.FeedWatchdog(timeout)
		return move(ctx)
	}, func(ctx context.Context) error {
		for range most {
			request := next()
			if !request.Need.AsksModel() {
				break
			}
			if err := r.serve(ctx, request); err != nil {
				return err
			}
		}
		return nil
	})
}

// readWhileShifting sets off for a further viewpoint at once, if no answer about this frame could make that needless.
func (r *responder) readWhileShifting(ctx context.Context) (bool, error) {
	ahead, needed := r.judge.MoveAhead(r.Viewer.Now(), r.Planner.Errors[r.Planner.Reading.Name])
	if !needed {
		return false, nil
	}
	group := r.subjectsOf(ahead)
	hint, view := r.hintFor(group[0]), group[0].view
	if hint.Seen.Box.Rect().Empty() {
		return false, nil // It may have to be searched for.
	}
	var shot nav.Shot
	var shifted bool
	err := r.readDuring(ctx, r.next, func(ctx context.Context) (err error) {
		shot, shifted, err = r.Viewer.Shift(ctx, view, hint)
		return err
	})
	if err == nil && shifted && r.next().Need == verify.Move {
		err = r.measureAll(ctx, group, shot)
	}
	return true, err
}
