package sense

import (
	"context"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
)

// read asks the model about the subject's latest frame. Where a model's box is disputed, or shows nothing to read,
// it gets the box's surroundings and finds the subject there by itself. Text is never read so, since a legend nearby could pass for it.
func (r *reading) read(ctx context.Context, s *subject) error {
	var inBox core.Evidence
	boxOnly := s.track == nil || s.check.Cue == core.Text
	if boxOnly || s.track.Standing() != core.Outlier {
		var err error
		if inBox, err = r.Planner.Read(ctx, s.latest.Frame, s.check, s.crop()); err == nil {
			err = r.addAnswer(s, inBox)
		}
		if err != nil || boxOnly || inBox.Answer != core.CannotTell {
			return err
		}
	}
	wide := s.latest.Box.Rect().Inset(-3 * s.latest.Box.LongSide() / 2).Intersect(s.latest.Image.Rect)
	e, err := r.Planner.Read(ctx, s.latest.Frame, s.check, core.BoxOf(wide))
	if err == nil && e.Answer != core.CannotTell && inBox.Answer == core.CannotTell {
		s.track.Refute()
		err = r.tellStandings(s)
	}
	if err != nil {
		return err
	}
	s.track, s.loose = nil, true
	return r.addAnswer(s, e)
}

func (r *reading) readIfAble(ctx context.Context, s *subject) error {
	if r.Planner.Reading == nil || !r.aided {
		return nil
	}
	return r.read(ctx, s)
}

// readNegated asks the last reading's question the other way round, about the same frame.
func (r *reading) readNegated(ctx context.Context, s *subject) (err error) {
	e := r.session.Case(s.index).LastReading()
	if e.Turned, err = r.Planner.AskNegated(ctx, s.latest.Frame, s.check, e); err != nil {
		return err
	}
	return r.add(s, s.latest.Shot, e)
}

// readBlank asks about a blank picture. A reader that has declined such pictures for another check is not asked again.
func (r *reading) readBlank(ctx context.Context, s *subject) error {
	declined := slices.DeleteFunc(slices.Clone(r.declined), func(e core.Evidence) bool { return e.Source != r.Planner.Reading.Name })
	if asked := len(r.session.Case(s.index).Blanks); asked < len(declined) {
		return r.add(s, nav.Shot{}, declined[asked])
	}
	e, err := r.Planner.ReadBlank(ctx, s.check)
	if err != nil {
		return err
	}
	if e.Answer == core.CannotTell && s.check.Cue != core.Text {
		r.declined = append(r.declined, e)
	}
	return r.add(s, nav.Shot{}, e)
}

// recall reads the frame that the last action was aimed from, and leaves the subject's latest frame as it is.
func (r *reading) recall(ctx context.Context, s *subject) error {
	then := *s
	if r.aimed.Image == nil {
		return r.add(&then, nav.Shot{Frame: core.Frame{Captured: r.acted}}, core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.CannotTell})
	}
	return r.measureAndRead(ctx, &then, r.aimed)
}

// measureAndRead asks the model too, where the subject may be in the frame and nothing else has an answer.
func (r *reading) measureAndRead(ctx context.Context, s *subject, shot nav.Shot) error {
	if err := r.measure(ctx, s, shot); err != nil {
		return err
	}
	given := r.session.Case(s.index)
	settled := slices.ContainsFunc(slices.Concat(given.Baseline, given.Evidence), func(e core.Evidence) bool {
		return e.Captured.Equal(shot.Captured) && (e.Absent || e.Answer != core.CannotTell)
	})
	if settled || s.check.Cue == core.Brightness || s.check.Cue == core.Sound {
		return nil
	}
	return r.readIfAble(ctx, s)
}
