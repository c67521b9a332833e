package planner

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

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
		labels, err := p.labels(ctx, frame, core.Box{})
		p.Credit(core.SourceLabels)
		return transcript(labels), core.SourceLabels, err
	}
	return "", "", nil
}

// PointAt has the model find a check's subject, and reports whether it did. With no model that points,
// it gives a zero box, which stands for the whole frame, and true.
func (p *Planner) PointAt(ctx context.Context, frame core.Frame, check core.Check) (core.Box, bool, error) {
	if p.Pointing == nil {
		return core.Box{}, true, nil
	}
	answer, err := p.ask(ctx, p.Pointing, Question{Kind: Point, Frame: frame, Subject: check.Subject})
	return answer.Box, err == nil && answer.Box != core.Box{}, err
}

// CropOf adds a margin to a subject's box. Text needs little, and a lamp is judged against what is round it.
func CropOf(check core.Check, box core.Box, frame core.Frame) core.Box {
	margin := box.ShortSide() / 8
	if check.Cue != core.Text {
		margin *= 4
	}
	return core.BoxOf(box.Rect().Inset(-margin).Intersect(frame.Image.Rect))
}

// Worked is the plain strategy's whole verification: the goal, a picture, and yes or no.
func (p *Planner) Worked(ctx context.Context, frame core.Frame, goal string) (string, error) {
	if p.Reading == nil {
		return core.CannotTell, nil
	}
	answer, err := p.ask(ctx, p.Reading, Question{
		Kind: Choose, Frame: frame, Subject: "the result",
		Text: fmt.Sprintf("A robot was told: %s. Did it work?", goal), Options: []string{"no", "yes"},
	})
	return orCannotTell(answer.Text), err
}

// Read has the reading model answer a check. The model is told the subject,
// the neutral question and its answers, and never which one is expected.
func (p *Planner) Read(ctx context.Context, frame core.Frame, check core.Check, crop core.Box) (core.Evidence, error) {
	question := Question{
		Kind: Choose, Frame: frame, Crop: crop, Subject: check.Subject, Text: check.Question,
		Options: check.Answers, Lamp: aboutLight(check),
	}
	if check.Cue == core.Text {
		question.Kind = Transcribe
		if p.Labels != nil {
			labels, err := p.labels(ctx, frame, core.Box{})
			if err != nil {
				return core.Evidence{}, err
			}
			placed := crop != core.Box{}
			labels = core.Filter(labels, func(l core.Label) bool { return !placed || crop.Contains(l.Box.Centre()) })
			if lines := linesSaying(linesOf(check.Subject, labels, placed), check.Expect, frame.Image.Rect); lines != (core.Box{}) {
				question.Crop = lines
			}
		}
	}
	answer, err := p.ask(ctx, p.Reading, question)
	name := p.Reading.Name // A fallback may have answered.
	return core.Evidence{Source: name, Errors: p.Errors[name], Answer: orCannotTell(answer.Text), Crop: question.Crop}, err
}

// ReadBlank asks a check's question about a blank picture. A reader that answers as it does for real pictures is ignoring them.
func (p *Planner) ReadBlank(ctx context.Context, check core.Check) (core.Evidence, error) {
	const side = 256
	blank := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(blank, blank.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	e, err := p.Read(ctx, core.Frame{Image: blank}, check, core.BoxOf(blank.Rect))
	e.Blank, e.Crop = true, core.Box{}
	return e, err
}

// AskNegated asks a closed question again as "which is wrong?". It offers the answer given and one other, in their
// old order, so a reader with a bias towards one word or position names the same answer again.
func (p *Planner) AskNegated(ctx context.Context, frame core.Frame, check core.Check, given core.Evidence) (string, error) {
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

// MayBearName is false of a target that is known by its look, place or kind, and not by words that are printed on it.
func MayBearName(target string) bool {
	kind := KindNamed(target)
	return !nameIn(target).described && (kind == core.KindKey || kind == core.KindText)
}

// BearsName has the reader transcribe a box, and reports whether that is the target's name. The reader is not told the name.
func (p *Planner) BearsName(ctx context.Context, frame core.Frame, box core.Box, target string) (bool, error) {
	answer, err := p.ask(ctx, p.Reading, Question{Kind: Transcribe, Frame: frame, Crop: box, Subject: "this key"})
	wanted, read := nameIn(target), core.Spelling(answer.Text)
	return err == nil && read != "" && (read == wanted.whole || read == wanted.bare), err
}
