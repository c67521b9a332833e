package sense

import (
	"context"

	"tci/core"
	"tci/internal/agent/nav"
)

// read asks the model about the subject's latest frame. If a model's box is disputed, or shows nothing to read, the reader gets the
// box's surroundings and finds the subject by itself. That is never done for text, since a legend nearby could pass for the subject.
func (r *responder) read(ctx context.Context, s *subject) error {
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

func (r *responder) readIfAble(ctx context.Context, s *subject) error {
	if r.Planner.Reading == nil || !r.aided {
		return nil
	}
	return r.read(ctx, s)
}

// readNegated asks the last reading's question the other way round, about the same frame.
func (r *responder) readNegated(ctx context.Context, s *subject) (err error) {
	e := r.judge.Case(s.index).LastReading()
	if e.Turned, err = r.Planner.AskNegated(ctx, s.latest.Frame, s.check, e); err != nil {
		return err
	}
	return r.add(s, s.latest.Shot, e)
}

// readBlank asks about a blank picture. A reader that has declined such pictures for another check is not asked again.
func (r *responder) readBlank(ctx context.Context, s *subject) error {
	declined := core.Filter(r.declined, func(e core.Evidence) bool { return e.Source == r.Planner.Reading.Name })
	if asked := len(r.judge.Case(s.index).Blanks); asked < len(declined) {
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
func (r *responder) recall(ctx context.Context, s *subject) error {
	then := *s
	if r.aimed.Image == nil {
		unread := core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.CannotTell}
		return r.add(&then, nav.Shot{Frame: core.Frame{Captured: r.acted}}, unread)
	}
	return r.measureAndRead(ctx, &then, r.aimed)
}

// measureAndRead asks the model too, where the subject may be in the frame and nothing else has an answer.
func (r *responder) measureAndRead(ctx context.Context, s *subject, shot nav.Shot) error {
	if err := r.measure(ctx, s, shot); err != nil {
		return err
	}
	settled := r.hasEvidence(s, func(e core.Evidence) bool {
		return e.Captured.Equal(shot.Captured) && (e.Absent || e.Answer != core.CannotTell)
	})
	if settled || !s.check.Visible() {
		return nil
	}
	return r.readIfAble(ctx, s)
}
