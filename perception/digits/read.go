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
	for c, f := range p.split() {
		relief := newRelief(f, p.box)
		for _, style := range styles {
			a := attempt{reading: reading{patch: p, channel: channel(c)}}
			strokes, thickness := relief.strokes(style.stroke)
			a.text, a.err = a.read(f, strokes, thickness, style)
			all = append(all, a)
		}
	}
	return all
}

func (r *reading) read(f field, strokes []blob, thickness float64, style style) (string, error) {
	if len(strokes) == 0 {
		return "", errNoRow
	}
	s := findSkew(strokes)
	parts, bar := extents(strokes, s), 0.0
	q, ok := findRow(parts, s, thickness)
	if !ok {
		s.lean, bar = -s.tilt, thickness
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

// agree returns the text of the attempts that succeeded, unless they differ.
// One that failed still stands in the way if it saw more characters.
func agree(attempts []attempt) (text string, ok bool) {
	read, seen := 0, 0
	for _, a := range attempts {
		if a.err != nil {
			seen = max(seen, a.count())
			continue
		}
		if ok && a.text != text {
			return "", false
		}
		text, ok, read = a.text, true, len(a.glyphs)
	}
	if seen > read {
		return "", false
	}
	return text, ok
}

// count is how many sound glyphs there are, but for those that a ghost or a line could pass for.
func (r *reading) count() (n int) {
	for _, g := range r.glyphs {
		if r.sound && g.pattern != eight && g.pattern != minus && (g.pattern != one || g.right > r.left && g.right < r.right+2) {
			n++
		}
	}
	return n
}
