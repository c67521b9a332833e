package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tci/core"
	"tci/verify"
)

var errDisputed = errors.New("the target was pointed at in different places from different viewpoints; describe it better, or come at it from elsewhere")

// The most viewpoints that are gone to for one target.
const maxOpinions = 5

// glimpse is a frame, with the viewpoint that it is from.
type glimpse struct {
	core.Frame
	viewpoint int
}

func (r *run) spotOf(words string) *spot {
	name := spotName(words)
	if r.spots == nil {
		r.spots = map[string]*spot{}
	}
	if r.spots[name] == nil {
		r.spots[name] = &spot{}
	}
	// Each place holds a frame, so those of a control that is long done with are let go.
	const keptEpochs = 8
	r.spots[name].used = r.epoch
	maps.DeleteFunc(r.spots, func(name string, s *spot) bool {
		return r.epoch-s.used > keptEpochs && !slices.ContainsFunc(r.watches, func(w *watch) bool { return spotName(w.name()) == name })
	})
	return r.spots[name]
}

func spotName(words string) string { return strings.TrimPrefix(strings.ToLower(words), "the ") }

// secondOpinion has a model's box confirmed from another viewpoint before a
// control is operated, and returns the sighting to act on. The view from before
// the approach costs no move. Where nothing can be told, the box stands.
func (r *run) secondOpinion(ctx context.Context, target string, seen *sighting) (*sighting, error) {
	if seen.place == nil || !r.Armed {
		return seen, nil
	}
	s := r.spotOf(target)
	settled := func() bool {
		best, needed := s.agreed(), map[bool]int{false: 2, true: 3}[s.suspect]
		return best != nil && best.lead() >= needed && (best == seen.place || seen.place.standing() == core.Astray)
	}
	point := func(frame core.Frame, viewpoint, epoch int) error {
		_, _, err := r.ground(ctx, frame, target, viewpoint, epoch)
		return err
	}
	if far := r.afar; !settled() && far.Image != nil && !s.seenFrom(far.viewpoint) {
		if err := point(far.Frame, far.viewpoint, -1); err != nil {
			return nil, err
		}
	}
	ways := verify.Around(0.3, r.bearingOf(seen), r.Robot.Abilities())
	for i := 0; i < min(maxOpinions, len(ways)) && !settled() && r.canReturn() && (i < 2 || s.suspect || len(seen.place.rivals) > 0); i++ {
		if s.seenFrom(r.poses.after(r.poses.now, ways[i]...)) && s.agreed() != nil {
			continue
		}
		_, err := r.detour(ctx, ways[i], func() error {
			frame, err := r.look(ctx)
			if err != nil {
				return err
			}
			return point(frame, r.poses.now, r.epoch)
		})
		if err != nil {
			return nil, err
		}
	}
	if seen.place.lead() > 0 {
		return seen, nil
	}
	best := s.agreed()
	if best == nil {
		return nil, errDisputed
	}
	here, err := follow(best.latest, seen.frame)
	if err != nil || !here.Found {
		return nil, errors.Join(err, errDisputed)
	}
	r.Say("recover", "other viewpoints agree on another place for it")
	return &sighting{frame: seen.frame, box: here.Box, place: best}, nil
}

// ground returns a target's box in a frame, or why there is none. A rough one comes with the reason too.
func (r *run) ground(ctx context.Context, frame core.Frame, target string, viewpoint, epoch int) (*sighting, string, error) {
	found, err := r.think().Ground(ctx, frame, target)
	if err == nil {
		err = r.note("ground", frame, found.Box, map[string]any{"target": target, "grounding": found})
	}
	why := "the target was not found (" + found.Source + ": " + found.Note + ")"
	if err == nil && found.Closer != (core.Box{}) {
		r.Say("point", found.Source+": "+found.Note)
		return &sighting{frame: frame, box: found.Closer, rough: true}, why, nil
	}
	if err != nil || !found.Found {
		return nil, why, err
	}
	r.Say("point", fmt.Sprintf("%s: %v %s", found.Source, found.Box.Centre(), found.Note))
	seen := &sighting{frame: frame, box: found.Box}
	if !found.Named && !r.Plain {
		seen.place, err = r.spotOf(target).add(*seen, viewpoint, r.poses.headings[viewpoint], epoch)
	}
	return seen, "", err
}
