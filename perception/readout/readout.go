// Package readout gives the value of a lamp or a display in one picture, with no model and no stored panel.
package readout

import (
	"image"

	"tci/core"
	"tci/perception/lamps"
	"tci/perception/nets"
)

// The kinds of part that have a value.
const (
	Lamp    = "lamp"
	Display = "display"
)

// LineReader is the label reader.
type LineReader interface {
	ReadLine(picture *image.RGBA, box image.Rectangle) (core.Label, error)
}

// Value returns a lamp's "lit" or "unlit", or a display's text. It returns "" for a dark display, and where there is any doubt.
// labels may be nil. Otherwise it gives a second opinion on a display's digits.
func Value(picture *image.RGBA, kind string, box core.Box, labels LineReader) (string, error) {
	if kind == Lamp {
		return lamps.State(picture, box), nil
	}
	line := nets.Default().ReadDisplay(picture, box.Rect())
	if labels != nil && line.Text != "" {
		label, err := labels.ReadLine(picture, box.Rect())
		if err != nil {
			return "", err
		}
		line = line.WithSecondOpinion(label.Text, label.Confidence)
	}
	if !line.Sure {
		return "", nil
	}
	return line.Text, nil
}
