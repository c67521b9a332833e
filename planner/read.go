package planner

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/core"
)

// Describe is the blind reading of a whole frame. It also names its source,
// which is "" when nothing can read.
func (p *Planner) Describe(ctx context.Context, frame core.Frame) (state, source string, err error) {
	switch {
	case p.Undescribed:
	case p.Reading != nil:
		answer, err := p.ask(ctx, p.Reading, Question{Kind: Describe, Frame: frame})
		return answer.Text, p.Reading.Name, err
	case p.Labels != nil:
		evidence, err := p.Measure(ctx, frame, core.Box{})
		return evidence.Answer, SourceLabels, err
	}
	return "", "", nil
}

// FindSubject returns the crop in which to read a check, and whether its
// subject is in view. With nothing that points, the crop is the whole frame.
func (p *Planner) FindSubject(ctx context.Context, frame core.Frame, check core.Check) (core.Box, bool, error) {
	box, found, err := p.PointAt(ctx, frame, check)
	return CropOf(check, box, frame), found, err
}

// PointAt is FindSubject, but gives the subject's own box. That is zero with nothing that points.
func (p *Planner) PointAt(ctx context.Context, frame core.Frame, check core.Check) (core.Box, bool, error) {
	if p.Pointing == nil {
		return core.Box{}, true, nil
	}
	answer, err := p.ask(ctx, p.Pointing, Question{Kind: Point, Frame: frame, Subject: check.Subject})
	return answer.Box, err == nil && answer.Box != core.Box{}, err
}

// CropOf adds a margin to a subject's box. Text needs little, and a lamp is judged against what is round it.
func CropOf(check core.Check, box core.Box, frame core.Frame) core.Box {
	subject := box.Rect()
	margin := min(subject.Dx(), subject.Dy()) / 8
	if check.Cue != core.Text {
		margin *= 4
	}
	return core.BoxOf(subject.Inset(-margin).Intersect(frame.Image.Rect))
}

// Worked is the plain strategy's whole verification: the goal, a picture, and yes or no.
func (p *Planner) Worked(ctx context.Context, frame core.Frame, goal string) (string, error) {
	if p.Reading == nil {
		return core.CannotTell, nil
	}
	answer, err := p.ask(ctx, p.Reading, Question{
		Kind: Choose, Frame: frame, Subject: "the result", Text: fmt.Sprintf("A robot was told: %s. Did it work?", goal), Options: []string{"no", "yes"},
	})
	return orCannotTell(answer.Text), err
}

// Measure has the label reader read all the text in a crop.
func (p *Planner) Measure(ctx context.Context, frame core.Frame, crop core.Box) (core.Evidence, error) {
	labels, err := p.labels(ctx, frame, crop)
	if err != nil {
		return core.Evidence{}, err
	}
	p.credit(SourceLabels)
	var lines []string
	for _, label := range labels {
		if label.Confidence >= confident && label.Symbol == "" {
			lines = append(lines, label.Text)
		}
	}
	return core.Evidence{Source: SourceLabels, Measured: true, Answer: orCannotTell(strings.Join(lines, " | ")), Crop: crop}, nil
}

// Read has the reading model answer a check. The model is told the subject,
// the neutral question and its answers, and never which one is expected.
func (p *Planner) Read(ctx context.Context, frame core.Frame, check core.Check, crop core.Box) (core.Evidence, error) {
	question := Question{Kind: Choose, Frame: frame, Crop: crop, Subject: check.Subject, Text: check.Question, Options: check.Answers, Lamp: aboutLight(check)}
	if check.Cue == core.Text {
		question.Kind = Transcribe
		if crop == (core.Box{}) && p.Labels != nil {
			labels, err := p.labels(ctx, frame, crop)
			if err != nil {
				return core.Evidence{}, err
			}
			question.Crop = linesSaying(labels, check.Expect, frame.Image.Rect)
		}
	}
	answer, err := p.ask(ctx, p.Reading, question)
	return core.Evidence{Source: p.Reading.Name, Answer: orCannotTell(answer.Text), Crop: question.Crop}, err
}

// TurnRound asks a closed question again as "which is wrong?", offering the
// answer given and one other, in their old order. A reader that leans to one
// word or one position names the same answer again.
func (p *Planner) TurnRound(ctx context.Context, frame core.Frame, check core.Check, given core.Evidence) (string, error) {
	i := slices.Index(check.Answers, given.Answer)
	i = min(max(i, 0), len(check.Answers)-2)
	answer, err := p.ask(ctx, p.Reading, Question{
		Kind: Exclude, Frame: frame, Crop: given.Crop, Subject: check.Subject, Text: check.Question, Options: check.Answers[i : i+2],
		Lamp: aboutLight(check),
	})
	return orCannotTell(answer.Text), err
}

// linesSaying returns a crop of the lines that hold the phrases, so that a
// model can read them enlarged. It is zero, the whole frame, if none does.
func linesSaying(labels []core.Label, phrases []string, bounds image.Rectangle) core.Box {
	var crop image.Rectangle
	for _, label := range labels {
		if slices.ContainsFunc(phrases, func(phrase string) bool { return core.Mentions(label.Text, phrase) }) {
			line := label.Box.Rect()
			crop = crop.Union(line.Inset(-line.Dy() / 2))
		}
	}
	return core.BoxOf(crop.Intersect(bounds))
}

func orCannotTell(answer string) string {
	if len(core.Words(answer)) == 0 {
		return core.CannotTell
	}
	return answer
}
