package planner

import (
	"context"
	"slices"
	"strings"

	"tci/core"
)

// Measure has the label reader read a subject's text. box is the subject's, or zero if it has not been located. trusted is
// false if a model gave the box, since the model may have pointed at a key. Without the label reader, the detector can read
// only a located segment display. Measure reports false if nothing can read the subject.
func (p *Planner) Measure(ctx context.Context, frame core.Frame, subject string, box core.Box, trusted bool) (core.Evidence, bool, error) {
	if p.Labels == nil && (p.Detector == nil || box == core.Box{}) {
		return core.Evidence{}, false, nil
	}
	// The whole frame is read, since the detector needs the surroundings to tell which text is on a key.
	all, err := p.labels(ctx, frame, core.Box{})
	if err != nil {
		return core.Evidence{}, true, err
	}
	crop := CropOf(core.Check{Cue: core.Text}, box, frame)
	lines := core.Filter(all, func(l core.Label) bool { return legible(l) && (box == core.Box{} || crop.Contains(l.Box.Centre())) })
	for i, line := range lines {
		// The detector may take a display that shows words for a key.
		if trusted && line.Kind == core.KindKey && line.Outline.IoU(box) > 0.5 {
			lines[i].Kind = core.KindDisplay
		}
	}
	if p.Labels == nil {
		if lines = core.Filter(lines, onDisplay); len(lines) == 0 {
			return core.Evidence{}, false, nil
		}
	}
	if len(lines) > 0 {
		lines = linesOf(subject, lines, box != core.Box{})
	} else if box != (core.Box{}) {
		// Small print can be read only once it is enlarged.
		lines, err = p.labels(ctx, frame, crop)
	}
	p.Credit(core.SourceLabels)
	e := core.Evidence{Source: core.SourceLabels, Measured: true, Segments: p.Labels == nil, Answer: transcript(lines), Crop: crop}
	return e, true, err
}

func onDisplay(label core.Label) bool { return label.Kind == core.KindDisplay }

func legible(label core.Label) bool { return label.Confidence >= confident && label.Symbol == "" }

func transcript(labels []core.Label) string {
	return orCannotTell(strings.Join(core.Map(core.Filter(labels, legible), textOf), " | "))
}

// linesOf keeps the lines that can be the subject's. A key's legend says nothing of a display, and neither does a poster beside it.
func linesOf(subject string, lines []core.Label, placed bool) []core.Label {
	mentions := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return core.Mentions(subject, word) })
	}
	display := mentions("display", "screen", "monitor", "readout", "lcd", "touchscreen")
	if !display && (placed || mentions("button", "key", "label")) {
		return lines
	}
	lines = slices.DeleteFunc(lines, core.Label.Legend)
	displayed := core.Filter(lines, onDisplay)
	if placed || len(displayed) == 0 {
		return lines
	}
	// A subject of more than two words names one display in particular. Without a box, there is no telling which.
	several := slices.ContainsFunc(displayed, func(l core.Label) bool { return l.Outline != displayed[0].Outline })
	if several && len(core.Words(subject)) > 2 {
		return nil
	}
	if display {
		return displayed
	}
	return lines
}
