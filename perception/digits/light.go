package digits

import (
	"errors"
	"image"
	"slices"
)

// standsOut is false of the gaps between strokes, which look like strokes in
// the opposite channel but are no different from the ground round the row.
func (r *reading) standsOut() bool {
	var lit []float64
	for _, g := range r.glyphs {
		for seg := range segments {
			if p := g.along(seg, 0.5); g.has(seg) && p.x > r.left-2 && p.x < r.right+2 {
				lit = append(lit, r.raw.at(p.x, p.y))
			}
		}
	}
	beyond := func(y int) float64 {
		return r.raw.quantile(image.Rect(int(r.left), y-1, int(r.right)+1, y+2), 0.5)
	}
	clear := int(r.thickness/2 + 4)
	return median(lit)-min(beyond(top-clear), beyond(bottom+clear)) > 0.5*r.peak
}

// colours returns those of the lit segments and of the ground in the cells.
func (r *reading) colours() (lit, ground colour) {
	var lits, grounds []colour
	for _, g := range r.glyphs {
		for seg := range segments {
			if p := g.along(seg, 0.5); g.has(seg) {
				lits = append(lits, r.colour(p))
			}
		}
		x := (g.left + g.right) / 2
		grounds = append(grounds, r.colour(point{x, top + height/4}), r.colour(point{x, bottom - height/4}))
	}
	return typical(lits), typical(grounds)
}

func (r *reading) colour(p point) colour { return r.patch.colour(r.place(p.x, p.y)) }

func (r *reading) allEights() bool {
	return !slices.ContainsFunc(r.glyphs, func(g glyph) bool { return g.pattern != eight && g.pattern != one })
}

// checkLit tells eights that are lit from the ghosts of a blank cell, or of a display that is off.
func (r *reading) checkLit() error {
	boldest := 0.0
	for _, g := range r.glyphs {
		boldest = max(boldest, g.level)
	}
	eights := 0
	for i, g := range r.glyphs {
		if g.pattern == eight {
			eights++
			if g.level < min(0.7, 0.35+2*r.ghost)*boldest {
				return errors.New("an eight may be a ghost")
			}
		} else if g.pattern == one && i > 0 {
			eights = -len(r.glyphs)
		}
	}
	// A first cell may have only the segments of a one.
	if eights <= 0 || !r.allEights() {
		return nil
	}
	lit, ground := r.colours()
	for _, g := range r.glyphs {
		for seg := range segments {
			if c := r.colour(g.along(seg, 0.5)); g.has(seg) && r.channel != dark && (c.high() < 0.6*lit.high() || c.tint(lit) > 38) {
				return errors.New("some of the eights' segments are ghosts")
			}
		}
	}
	if r.channel == dark && lit.grey() < 0.55*ground.grey() ||
		r.channel != dark && lit.high() > 1.8*ground.low() && (lit.high() > 232 || lit.high() > 150 && lit.low() < 0.55*lit.high()) {
		return nil
	}
	return errors.New("the display may be off")
}
