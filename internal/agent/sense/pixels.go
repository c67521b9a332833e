package sense

import (
	"context"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/perception"
	"tci/verify"
)

// pixels says whether the subject moves, and what has become of it since earlier frames from its viewpoint.
func (r *responder) pixels(ctx context.Context, s *subject) (found []core.Evidence, err error) {
	// A stored frame has no next one.
	live := s.latest.Captured.After(r.acted) && s.latest.Viewpoint == r.Viewer.Viewpoint()
	if live && s.placed() && (s.check.Cue == core.Motion || s.check.Cue == core.Appearance) {
		motion, err := r.motionOf(ctx, s.latest)
		if err != nil {
			return nil, err
		}
		s.moving, s.stillBefore = motion == core.Moving, s.stillBefore || (motion == core.Still && !r.operated)
		if s.moving && s.track != nil {
			s.track.Moving = true
		}
		if s.check.Cue == core.Motion && motion != core.CannotTell {
			found = append(found, core.Evidence{Source: core.SourcePixels, Measured: true, Answer: motion, Crop: s.crop()})
		}
	}
	if !s.latest.Captured.After(r.acted) {
		return found, nil
	}
	compared, err := r.compare(s)
	return append(found, compared...), err
}

// compare starts with the last frame since the action. If the subject is the same as in that, the older comparisons still hold.
func (r *responder) compare(s *subject) (found []core.Evidence, err error) {
	earlier := r.baselineFrom(s.latest.Viewpoint)
	if last := s.seen[s.latest.Viewpoint]; last.Image != nil && last.Captured.Before(s.latest.Captured) {
		earlier = append(earlier, last.Shot)
	}
	if len(earlier) == 0 {
		return nil, nil
	}
	since, done, err := comparer(s)
	if err != nil {
		return nil, err
	}
	defer done()
	for _, then := range slices.Backward(earlier) {
		became, err := since(then.Frame)
		if err != nil {
			return nil, err
		}
		meanwhile := then.Captured.After(r.acted)
		if became == "" {
			continue
		}
		if became != perception.Same && s.moving && (meanwhile || !s.stillBefore) {
			became = perception.Moving
		}
		found = append(found, s.comparison(became, then))
		if meanwhile && became == perception.Same {
			break
		}
	}
	// The comparison with the newest frame comes last, since the judge takes a lamp's state from the last one.
	slices.Reverse(found)
	return found, nil
}

func (s *subject) comparison(became perception.EventKind, since nav.Shot) core.Evidence {
	e := core.Evidence{Source: core.SourcePixels, Measured: true, Compared: string(became), Since: since.Captured, Crop: s.latest.Box}
	e.Answer, e.Coarse = verify.LampAnswer(s.check, e.Compared), s.view.Start && s.check.Cue == core.Text
	return e
}

// comparer returns a function that says how the subject has changed from another frame to its latest one.
// If the subject has no box, that function can tell only that nothing has changed.
func comparer(s *subject) (since func(core.Frame) (perception.EventKind, error), done func(), err error) {
	now := s.latest
	if !s.placed() {
		return func(then core.Frame) (perception.EventKind, error) {
			if boxes, aligned := perception.Changes(then, now.Frame); aligned && len(boxes) == 0 {
				return perception.Same, nil
			}
			return "", nil
		}, func() {}, nil
	}
	target, err := perception.NewTarget(now.Frame, now.Box)
	if err != nil {
		return nil, nil, err
	}
	return func(then core.Frame) (perception.EventKind, error) {
		if then.Image == now.Image {
			return perception.Same, nil
		}
		return target.Since(then)
	}, target.Close, nil
}

// motionOf watches a sighting for about half a second. What changes only once in that is neither moving nor still.
func (r *responder) motionOf(ctx context.Context, seen aim.Sighting) (string, error) {
	// The gaps differ, or blades that turn in step with them would seem still.
	gaps := []time.Duration{40 * time.Millisecond, 170 * time.Millisecond, 90 * time.Millisecond}
	same, changed := 0, 0
	for _, gap := range gaps {
		next, ok, err := r.Viewer.Film(ctx, gap)
		if err != nil || !ok {
			return core.CannotTell, err
		}
		since, done, err := comparer(&subject{latest: aim.Sighting{Shot: next, Box: seen.Box}})
		if err != nil {
			return "", err
		}
		became, err := since(seen.Frame)
		if done(); err != nil {
			return "", err
		}
		if became == perception.Same {
			same++
		} else if became != "" {
			changed++
		}
		if seen.Shot = next; same == 2 && changed == 0 {
			return core.Still, nil
		}
	}
	if changed >= 2 {
		return core.Moving, nil
	}
	return core.CannotTell, nil
}
