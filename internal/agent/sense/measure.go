package sense

import (
	"context"
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/memory"
	"tci/perception"
	"tci/perception/lamps"
	"tci/verify"
)

// measureAll does all pointing in a frame before any crop of it is read, which keeps the frame in a server's cache.
func (r *responder) measureAll(ctx context.Context, group []*subject, shot nav.Shot) error {
	for _, s := range group {
		if err := r.measure(ctx, s, shot); err != nil {
			return err
		}
	}
	return nil
}

// measure adds what every source but the reading model says of a frame. It always adds some evidence.
func (r *responder) measure(ctx context.Context, s *subject, shot nav.Shot) error {
	r.Viewer.FeedWatchdog(2 * r.Planner.Timeout())
	if shot.Epoch != s.latest.Epoch {
		s.like = nil
	}
	s.latest, s.track, s.loose = aim.Sighting{Shot: shot}, nil, false
	found, err := r.sense(ctx, s)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		found = append(found, core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.CannotTell, Crop: s.crop()})
	}
	for _, e := range found {
		if err := r.addAnswer(s, e); err != nil {
			return err
		}
	}
	if shot.Captured.After(r.acted) {
		s.seen[shot.Viewpoint] = s.latest
	}
	if s.latest.Box != (core.Box{}) {
		s.foundFrom[shot.Viewpoint] = true
	}
	r.keepExample(s)
	return nil
}

// addAnswer adds evidence about the subject's latest frame.
func (r *responder) addAnswer(s *subject, e core.Evidence) error {
	if e.Answer != core.CannotTell {
		s.foundFrom[s.latest.Viewpoint] = s.foundFrom[s.latest.Viewpoint] || s.check.Cue != core.Text || verify.Supports(s.check, e)
		// A model's word may choose a route, but never a second press.
		if (e.Measured || !r.operated) && !outlier(s.track) {
			s.like = append(s.like, e.Answer)
		}
	}
	return r.add(s, s.latest.Shot, e)
}

// sense places the subject in its latest frame, and returns what the sources say.
func (r *responder) sense(ctx context.Context, s *subject) ([]core.Evidence, error) {
	switch s.check.Cue {
	case core.Brightness:
		return []core.Evidence{r.brightness(s)}, nil
	case core.Sound:
		e := core.Evidence{Source: core.SourceSound, Measured: true, Answer: core.CannotTell}
		if !r.acted.IsZero() && r.Viewer.BeepedSince(r.acted) {
			e.Answer = core.Heard
		}
		return []core.Evidence{e}, nil
	}
	recalled, err := r.Memory.Read(s.latest.Image, s.name, s.check)
	present := true
	if err == nil && recalled.Box == (core.Box{}) {
		present, err = r.locate(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	if !present {
		return []core.Evidence{{Source: r.Planner.Pointing.Name, Absent: true, Answer: core.CannotTell}}, nil
	}
	found := r.remembered(s, recalled)
	pixels, err := r.pixels(ctx, s)
	if err != nil {
		return nil, err
	}
	// A taught panel's answer comes from the on-board readers already.
	if taught := recalled.Answer != "" && !recalled.Learned; taught {
		return slices.Concat(pixels, found), nil
	}
	onBoard, err := r.readOnBoard(ctx, s)
	return slices.Concat(pixels, found, onBoard), err
}

// remembered takes the memory's box for the subject, and returns its answer if it has one.
func (r *responder) remembered(s *subject, recalled memory.Reading) []core.Evidence {
	if recalled.Box == (core.Box{}) {
		return nil
	}
	r.Planner.Credit(core.SourceMemory)
	s.latest.Box, s.recalled, s.like = recalled.Box, true, append(s.like, recalled.Like...)
	e := core.Evidence{Source: core.SourceMemory, Answer: recalled.Answer, Crop: s.crop()}
	e.Measured, e.Learned = !recalled.Learned, recalled.Learned
	switch {
	case recalled.Answer != "":
	// The memory would recognise the expected state. Since it does not, the model need not be asked before the deadline.
	case recalled.Awaited:
		e.Answer, e.Measured, e.Learned = core.CannotTell, true, false
	default:
		return nil
	}
	return []core.Evidence{e}
}

func (r *responder) readOnBoard(ctx context.Context, s *subject) ([]core.Evidence, error) {
	if s.check.Cue == core.Text {
		// If the detector found no display in this box, it will find none from a similar or greater distance.
		side := s.latest.Box.LongSide()
		if s.noDisplay.Epoch == s.latest.Epoch && side > 0 && 4*side < 5*s.noDisplay.Box.LongSide() {
			return nil, nil
		}
		e, able, err := r.Planner.Measure(ctx, s.latest.Frame, s.check.Subject, s.latest.Box, s.track == nil)
		if !able || err != nil {
			if s.track != nil && s.track.Standing() != core.Outlier {
				s.noDisplay.Epoch, s.noDisplay.Box = s.latest.Epoch, s.latest.Box
			}
			return nil, err
		}
		return []core.Evidence{e}, nil
	}
	if s.check.Cue != core.Lamp || s.latest.Box == (core.Box{}) {
		return nil, nil
	}
	answer := verify.LampAnswer(s.check, lamps.State(s.latest.Image, s.latest.Box))
	if answer == core.CannotTell {
		return nil, nil
	}
	r.Planner.Credit(core.SourcePixels)
	return []core.Evidence{{Source: core.SourcePixels, Glow: true, Answer: answer, Crop: s.crop()}}, nil
}

// brightness compares the picture's level with the latest baseline from the same viewpoint.
func (r *responder) brightness(s *subject) core.Evidence {
	// Automatic exposure hides much of a change, and noise makes a little.
	const share, levels = 0.15, 6
	e := core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.CannotTell, Level: perception.Brightness(s.latest.Frame)}
	earlier := r.baselineFrom(s.latest.Viewpoint)
	if len(earlier) == 0 || !s.latest.Captured.After(r.acted) {
		return e
	}
	before := perception.Brightness(earlier[len(earlier)-1].Frame)
	switch enough := max(levels, share*max(before, e.Level)); {
	case e.Level-before >= enough:
		e.Answer = core.Brighter
	case before-e.Level >= enough:
		e.Answer = core.Darker
	}
	return e
}
