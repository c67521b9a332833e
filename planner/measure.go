package planner

import (
	"context"
	"slices"
	"strings"

	"tci/core"
)

// Measure has the label reader read a subject's text. box is the subject's, or zero if nothing has placed it.
// It is trusted unless a model gave it, which may have pointed at a key.
// The detector alone reads only a display of segments that has been placed. Measure reports false where nothing can read.
func (p *Planner) Measure(ctx context.Context, frame core.Frame, subject string, box core.Box, trusted bool) (core.Evidence, bool, error) {
	if p.Labels == nil && (p.Detector == nil || box == core.Box{}) {
		return core.Evidence{}, false, nil
	}
	// The whole frame shows the detector which print is a key's.
	all, err := p.labels(ctx, frame, core.Box{})
	if err != nil {
		return core.Evidence{}, true, err
	}
	crop := CropOf(core.Check{Cue: core.Text}, box, frame)
	lines := slices.DeleteFunc(slices.Clone(all), func(l core.Label) bool { return !legible(l) || (box != core.Box{} && !crop.Contains(l.Box.Centre())) })
	for i, line := range lines {
		// With other words on it, a display may be taken for a key.
		if trusted && line.Kind == core.KindKey && line.Outline.IoU(box) > 0.5 {
			lines[i].Kind = core.KindDisplay
		}
	}
	if p.Labels == nil {
		if lines = keep(lines, func(l core.Label) bool { return l.Kind == core.KindDisplay }); len(lines) == 0 {
			return core.Evidence{}, false, nil
		}
	}
	if len(lines) > 0 {
		lines = linesOf(subject, lines, box != core.Box{})
	} else if box != (core.Box{}) {
		// Small print can be read only once it is enlarged.
		lines, err = p.labels(ctx, frame, crop)
	}
	p.credit(SourceLabels)
	return core.Evidence{Source: SourceLabels, Measured: true, Segments: p.Labels == nil, Answer: transcript(lines), Crop: crop}, true, err
}

func legible(label core.Label) bool { return label.Confidence >= confident && label.Symbol == "" }

func transcript(labels []core.Label) string {
	var lines []string
	for _, label := range labels {
		if legible(label) {
			lines = append(lines, label.Text)
		}
	}
	return orCannotTell(strings.Join(lines, " | "))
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
	onDisplay := slices.DeleteFunc(slices.Clone(lines), func(l core.Label) bool { return l.Kind != core.KindDisplay })
	if placed || len(onDisplay) == 0 {
		return lines
	}
	// Which of several displays an unplaced subject is cannot be told.
	if slices.ContainsFunc(onDisplay, func(l core.Label) bool { return l.Outline != onDisplay[0].Outline }) && len(core.Words(subject)) > 2 {
		return nil
	}
	if display {
		return onDisplay
	}
	return lines
}
