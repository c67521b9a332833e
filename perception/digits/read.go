package digits

import (
	"image"

	"tci/core"
)

// Read returns what a seven-segment display shows. It reports false where it is off or cannot be read for sure.
func Read(picture *image.RGBA, box core.Box) (string, bool) {
	if picture == nil {
		return "", false
	}
	p, ok := cutOut(picture, box.Rect())
	if !ok {
		return "", false
	}
	return agree(p.attempts())
}

// attempt is a reading's text, or why it has none.
type attempt struct {
	reading
	text string
	err  error
}

// style is a way of telling ink from ground.
type style struct {
	// Strokes are sought, and digits are taken for lit, down to these shares of the boldest.
	stroke, digit float64
	// What is wider than broad, in rows of a strip, is ground.
	broad int
}

// The first style keeps dim digits and drops bloom. The second drops ghosts, and keeps a stroke beside a shadow.
var styles = []style{{0.22, 0.45, 13}, {0.5, 0.8, 21}}

func (p patch) attempts() (all []attempt) {
	var reliefs [channels]relief
	fields, boldest := p.split(), 0.0
	for c, f := range fields {
		reliefs[c] = newRelief(f, p.box)
		boldest = max(boldest, reliefs[c].contrast())
	}
	for c, relief := range reliefs {
		// Such a channel holds only ghosts and noise. The dark one has a scale of its own.
		if relief.contrast() < minContrast || channel(c) != dark && relief.contrast() < 0.2*boldest {
			continue
		}
		for _, style := range styles {
			a := attempt{reading: reading{patch: p, channel: channel(c)}}
			strokes, thickness := relief.strokes(style.stroke)
			a.text, a.err = a.read(fields[c], strokes, thickness, style)
			all = append(all, a)
		}
	}
	return all
}

func (r *reading) read(f field, strokes []blob, thickness float64, style style) (string, error) {
	if len(strokes) == 0 {
		return "", errNoRow
	}
	s := findSkew(strokes, false)
	parts, bar := extents(strokes, s), 0.0
	q, ok := findRow(parts, s, thickness)
	if !ok {
		s, bar = findSkew(strokes, true), thickness
		if q, ok = findDashes(extents(strokes, s), s, thickness); !ok {
			return "", errNoRow
		}
	}
	if err := r.fit(f, q, style, bar); err != nil {
		return "", err
	}
	if err := r.check(); err != nil {
		return "", err
	}
	return r.spell()
}
