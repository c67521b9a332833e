package agent

import (
	"context"
	"slices"
	"time"

	"tci/core"
	"tci/verify"
)

// tour goes to one viewpoint after another, while any check is in doubt.
func (r *run) tour(ctx context.Context, doubtful func() []*watch) error {
	read := func() error { _, err := r.examineAll(ctx, doubtful()); return err }
	// A wait watches each subject where it was in the frame from before the tour.
	for _, w := range doubtful() {
		defer func(crop core.Box) { w.crop, w.cropSince = crop, time.Time{} }(w.crop)
	}
	first := doubtful()[0]
	if !r.canReturn() {
		return r.shift(ctx, first.Check, doubtful, read)
	}
	var seen *sighting
	if first.place != nil {
		seen = new(first.place.latest)
	}
	distance, err := r.rangeTo(ctx, seen, map[bool]float64{true: 2, false: 0.3 + first.Check.View.BackUp}[first.Check.Surroundings])
	ways := verify.Around(distance, r.bearingOf(seen), r.Robot.Abilities())
	if err == nil && seen != nil && !first.visible() {
		err = r.comeCloser(ctx, first, seen, read)
		seen = nil
	}
	walled := false
	for _, way := range ways {
		if err != nil || len(doubtful()) == 0 {
			return err
		}
		if backwards := way[0].Verb == core.BackUp; !backwards || !walled {
			var reached bool
			reached, err = r.detour(ctx, way, read)
			walled = walled || (backwards && len(way) == 1 && !reached)
		}
	}
	if walled && err == nil {
		err = r.goTowards(ctx, doubtful, read)
	}
	if err == nil && seen != nil && slices.Contains(doubtful(), first) {
		err = r.comeCloser(ctx, first, seen, read)
	}
	return err
}

// goTowards takes steps towards each subject that is still in doubt, facing it.
func (r *run) goTowards(ctx context.Context, doubtful func() []*watch, read func() error) error {
	for _, w := range doubtful() {
		frame, err := r.look(ctx)
		if err == nil {
			_, err = r.locate(ctx, w, frame)
		}
		if err != nil {
			return err
		}
		if w.place == nil {
			continue
		}
		seen := new(w.place.latest)
		distance, err := r.rangeTo(ctx, seen, 0)
		for _, way := range verify.Towards(distance, r.bearingOf(seen), r.Robot.Abilities()) {
			if err == nil && slices.Contains(doubtful(), w) {
				_, err = r.detour(ctx, way, read)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// comeCloser reads from close to the subject, and from a step back.
func (r *run) comeCloser(ctx context.Context, w *watch, seen *sighting, read func() error) error {
	home := r.poses.now
	if err := r.mark(ctx, viewMark); err != nil || !r.offers(core.Approach) {
		return err
	}
	outcome, err := r.send(ctx, core.Action{Verb: core.Approach, Target: w.Check.Subject}, seen)
	if err = passOver(err); err == nil && outcome.Status == core.Finished {
		if err = read(); err == nil && w.Judge().Need == verify.Elsewhere {
			if _, err = r.move(ctx, core.Action{Verb: core.BackUp, Metres: 0.35}); err == nil {
				err = read()
			}
		}
	}
	if err != nil {
		return err
	}
	return r.returnTo(ctx, viewMark, home)
}

// shift is the tour of a robot that cannot come back.
func (r *run) shift(ctx context.Context, check core.Check, doubtful func() []*watch, read func() error) error {
	const most = 2
	shifts := 0
	for _, move := range verify.SecondViews(check, r.Robot.Abilities()) {
		if shifts == most || len(doubtful()) == 0 {
			break
		}
		moved, err := r.move(ctx, move)
		if err == nil && moved {
			shifts, err = shifts+1, read()
		}
		if err != nil || !r.Armed {
			return err
		}
	}
	return nil
}
