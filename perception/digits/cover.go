package digits

import "errors"

// checkCover looks for a finger or glare where a segment could be lit unseen.
func (r *reading) checkCover() error {
	lit, ground := r.colours()
	foreign := func(c colour) bool {
		if r.channel == dark {
			// Light and shade change an LCD's ground a good deal, but not its hue.
			return c.tint(ground) > 22 || c.grey() < lit.grey()+0.2*(ground.grey()-lit.grey())
		}
		return c.low()-ground.low() > 45 && c.high()-ground.high() > 0.3*(lit.high()-ground.high())
	}
	pitch := r.pitch()
	first, last := r.glyphs[0], r.glyphs[len(r.glyphs)-1]
	for i, g := range r.glyphs {
		if g.pattern != one && g.pattern != minus || i > 0 {
			if r.hidden(g, foreign) > 0 {
				return errors.New("part of a digit is covered")
			}
		}
		if i > 0 && g.right-r.glyphs[i-1].right > 1.7*pitch && r.hidden(shifted(g, -pitch), foreign) > 1 {
			return errors.New("a digit is covered")
		}
	}
	for _, end := range []struct{ cell, far glyph }{{shifted(first, -pitch), last}, {shifted(last, pitch), first}} {
		g := end.cell
		if !r.boxed(g.left+2, middle) || !r.boxed(g.right-2, middle) || r.hidden(g, foreign) < 2 {
			continue
		}
		if !r.framed(g, end.far, foreign) {
			return errors.New("a digit at the end may be covered")
		}
	}
	return nil
}

func shifted(g glyph, by float64) glyph { return glyph{left: g.left + by, right: g.right + by} }

// hidden counts the unlit segments that are foreign, along with the ground beside them. A ghost has clear ground.
func (r *reading) hidden(g glyph, foreign func(colour) bool) (n int) {
	for seg := range segments {
		p, aside := g.along(seg, 0.5), point{0, r.thickness/2 + 2.5}
		if seg.upright() {
			aside = point{aside.y, 0}
		}
		before, after := point{p.x - aside.x, p.y - aside.y}, point{p.x + aside.x, p.y + aside.y}
		outer := before
		if seg == segB || seg == segC || seg == segD {
			outer, after = after, before
		}
		if !g.has(seg) && foreign(r.colour(p)) && foreign(r.colour(outer)) && (foreign(r.colour(after)) || seg == segA || seg == segD) {
			n++
		}
	}
	return n
}

// framed reports whether what covers a cell is a bezel: it also passes over or under the far end of the row.
func (r *reading) framed(cell, far glyph, foreign func(colour) bool) bool {
	var seen []colour
	for seg := range segments {
		if c := r.colour(cell.along(seg, 0.5)); foreign(c) {
			seen = append(seen, c)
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
