package digits

import "errors"

// foreign is true of a colour that is neither the display's ground nor its bloom.
type foreign func(colour) bool

func (r *reading) foreign() foreign {
	lit, ground := r.colours()
	if r.channel != dark {
		return func(c colour) bool {
			skin := c[1] > 0.55*c[0] && c[1] < 0.85*c[0] && c[1]-c[2] > 0.06*c[0] && c[2] > 0.35*c[0] && c[0]-ground[0] > 30 && c.tint(ground) > 12
			return skin || c.low()-ground.low() > 45 && c.high()-ground.high() > 0.3*(lit.high()-ground.high())
		}
	}
	// Light and shade change an LCD's ground a good deal, but not its hue. Glare is brighter than any ground that still shows a segment.
	glare := max(r.brightestGround()+35, 235)
	return func(c colour) bool {
		return c.tint(ground) > 22 || c.grey() < min(lit.grey()+0.2*(ground.grey()-lit.grey()), 0.4*ground.grey()) || c.grey() > glare
	}
}

func (r *reading) brightestGround() (level float64) {
	for _, g := range r.glyphs {
		for seg := range segments {
			if g.has(seg) {
				inner, outer := r.flanks(g, seg)
				level = max(level, min(inner.grey(), outer.grey()))
			}
		}
	}
	return level
}

// flanks are the colours on the two sides of a segment.
func (r *reading) flanks(g glyph, seg segment) (inner, outer colour) {
	p, out := g.along(seg, 0.5), point{0, -r.thickness/2 - 2.5}
	if seg == segB || seg == segC || seg == segD {
		out.y = -out.y
	}
	if seg.upright() {
		out = point{out.y, 0}
	}
	return r.colour(point{p.x - out.x, p.y - out.y}), r.colour(point{p.x + out.x, p.y + out.y})
}

// checkCover looks for a finger or glare where a segment could be lit unseen.
func (r *reading) checkCover() error {
	foreign, pitch := r.foreign(), r.pitch()
	first, last := r.glyphs[0], r.glyphs[len(r.glyphs)-1]
	for i, g := range r.glyphs {
		// A first one or minus may have no cell of its own, but stand next to the bezel.
		narrow := i == 0 && (g.pattern == one || g.pattern == minus)
		if r.hidden(g, foreign) > 0 && (!narrow || !r.framed(g, last, foreign)) {
			return errors.New("part of a digit is covered")
		}
		if i > 0 && g.right-r.glyphs[i-1].right > 1.7*pitch && r.hidden(g.blank(-pitch), foreign) > 1 {
			return errors.New("a digit is covered")
		}
	}
	for _, end := range [][2]glyph{{first.blank(-pitch), last}, {last.blank(pitch), first}} {
		g := end[0]
		if r.boxed(g.left+3, middle) && r.boxed(g.right-3, middle) && r.hidden(g, foreign) > 1 && !r.framed(g, end[1], foreign) {
			return errors.New("a digit at the end may be covered")
		}
	}
	return nil
}

// blank is an unlit cell at a distance.
func (g glyph) blank(by float64) glyph { return glyph{left: g.left + by, right: g.right + by} }

// hidden counts the unlit segments that are foreign, along with the ground beside them. A ghost has clear ground.
func (r *reading) hidden(g glyph, foreign foreign) (n int) {
	for seg := range segments {
		p := g.along(seg, 0.5)
		if g.has(seg) || !foreign(r.colour(p)) {
			continue
		}
		inner, outer := r.flanks(g, seg)
		hole := foreign(r.colour(point{(g.left + g.right) / 2, middle + clamp(p.y-middle, -height/4, height/4)}))
		if foreign(outer) && (foreign(inner) || seg == segA || seg == segD) || foreign(inner) && hole && seg != segG {
			n++
		}
	}
	return n
}

// framed reports whether what covers a cell is a bezel: it crosses the whole
// row, and also passes over or under the row's far end.
func (r *reading) framed(cell, far glyph, foreign foreign) bool {
	var seen []colour
	for _, y := range []float64{top - 5, top + 3, middle, bottom - 3, bottom + 5} {
		before := len(seen)
		for x := cell.left - 3; x <= cell.right+6; x += 1.5 {
			if c := r.colour(point{x, y}); foreign(c) {
				seen = append(seen, c)
			}
		}
		if len(seen) == before {
			return false
		}
	}
	cover := typical(seen)
	for d := height/2 + r.thickness; d < 1.6*height; d += 1.5 {
		for _, y := range []float64{middle - d, middle + d} {
			if c := r.colour(point{(far.left + far.right) / 2, y}); foreign(c) && c.tint(cover) < 18 && c.from(cover) < 70 {
				return true
			}
		}
	}
	return false
}
