package agent

import (
	"context"
	"slices"
	"time"

	"tci/core"
	"tci/perception"
	"tci/planner"
	"tci/verify"
)

// picture is a frame that was taken for a check.
type picture struct {
	frame     core.Frame
	viewpoint int
	// untouched is true if no control had been operated.
	untouched bool
}

// A wait that is woken often would otherwise keep every frame.
const maxPictures = 12

// snap keeps a frame to compare later ones with.
func (r *run) snap(w *watch, frame core.Frame) {
	if n := len(w.pictures); n > 0 && w.pictures[n-1].frame.Image == frame.Image && w.pictures[n-1].frame.Captured.Equal(frame.Captured) {
		return
	}
	if len(w.pictures) == maxPictures {
		oldest := max(0, slices.IndexFunc(w.pictures, func(p picture) bool { return !p.untouched }))
		w.pictures = slices.Delete(w.pictures, oldest, oldest+1)
	}
	w.pictures = append(w.pictures, picture{frame, r.poses.now, w.Actions == 0})
	r.keepInAlbum(frame)
}

// keepInAlbum keeps one frame a viewpoint, until the first control is operated.
func (r *run) keepInAlbum(frame core.Frame) {
	const most = 6
	if r.last == nil && len(r.album) < most && !slices.ContainsFunc(r.album, func(g glimpse) bool { return g.viewpoint == r.poses.now }) {
		r.album = append(r.album, glimpse{frame, r.poses.now})
	}
}

func (w *watch) pictured(viewpoint int) bool {
	return slices.ContainsFunc(w.pictures, func(p picture) bool { return p.viewpoint == viewpoint })
}

// pair returns the newest picture since the action that has earlier ones from
// its viewpoint, and those, newest first.
func (w *watch) pair() (after picture, before []picture) {
	for i, p := range slices.Backward(w.pictures) {
		if !p.frame.Captured.After(w.Acted) {
			break
		}
		for _, earlier := range slices.Backward(w.pictures[:i]) {
			if earlier.viewpoint == p.viewpoint {
				before = append(before, earlier)
			}
		}
		if before != nil {
			return p, before
		}
	}
	return after, nil
}

// comparison is one that has been made.
type comparison struct {
	captured time.Time
	place    *place
}

// compare has the pixels say what became of the subject at a place. It looks
// back from the newest picture to the last one that differs.
func (r *run) compare(w *watch, at *place) error {
	after, before := w.pair()
	made := comparison{after.frame.Captured, at}
	if before == nil || w.Actions == 0 || at.standing() == core.Astray || slices.Contains(w.compared, made) {
		return nil
	}
	w.compared = append(w.compared, made)
	there, err := follow(at.latest, after.frame)
	if err != nil || !there.Found {
		return err
	}
	target, err := perception.NewTarget(after.frame, there.Box)
	if err != nil {
		return err
	}
	defer target.Close()
	var became perception.EventKind
	for _, earlier := range before {
		if became, err = target.Since(earlier.frame); err != nil {
			return err
		}
		if became == perception.Same && !earlier.untouched {
			became = "" // It may have changed before that picture.
		} else if became != "" {
			break
		}
	}
	if became == "" {
		return nil
	}
	if at.moving && !at.still && became != perception.Same {
		became = perception.Moving
	}
	e := core.Evidence{Source: planner.SourcePixels, Measured: true, Compared: string(became), Crop: there.Box, Viewpoint: after.viewpoint}
	e.Answer = verify.LampAnswer(w.Check, e.Compared)
	return r.keepAt(w, after.frame, e, at)
}

// measure adds what pixels say of the subject in the frame: whether it moves, and what became of it.
func (r *run) measure(ctx context.Context, w *watch, frame core.Frame) error {
	motion := core.CannotTell
	// Words are not read from what moves, and a video has no next frame on demand.
	if r.eye != nil && (w.Check.Cue == core.Motion || w.Check.Cue == core.Appearance) && (!w.place.moving || w.Check.Cue == core.Motion) {
		var err error
		if motion, err = r.motionOf(ctx, w.place.latest); err != nil {
			return err
		}
	}
	w.place.moving = w.place.moving || motion == core.Moving
	w.place.still = w.place.still || (motion == core.Still && w.Actions == 0)
	if w.Check.Cue == core.Motion {
		if err := r.keep(w, frame, core.Evidence{Source: planner.SourcePixels, Measured: true, Answer: motion, Crop: w.crop}); err != nil {
			return err
		}
	}
	return r.compare(w, w.place)
}

// motionOf watches a sighting for about half a second. What changes only once in that is neither moving nor still.
func (r *run) motionOf(ctx context.Context, seen sighting) (string, error) {
	// The gaps differ, or blades that turn in step with them would seem still.
	gaps := []time.Duration{40 * time.Millisecond, 170 * time.Millisecond, 90 * time.Millisecond}
	counts := map[perception.EventKind]int{}
	for _, gap := range gaps {
		next, err := r.eye.Next(ctx, r.atRest().Add(gap))
		if err != nil {
			return "", err
		}
		target, err := perception.NewTarget(next, seen.box)
		if err != nil {
			return "", err
		}
		became, err := target.Since(seen.frame)
		if target.Close(); err != nil {
			return "", err
		}
		if counts[became]++; counts[perception.Same] == 2 && len(counts) == 1 {
			return core.Still, nil
		}
		seen.frame = next
	}
	if counts[perception.Same]+counts[""] <= 1 {
		return core.Moving, nil
	}
	return core.CannotTell, nil
}
