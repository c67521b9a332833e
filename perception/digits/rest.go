package digits

import (
	"errors"
	"fmt"
	"image"
	"slices"
)

// rest returns the ink that the glyphs and dots do not explain.
func (r *reading) rest() []blob {
	mask := newField(r.ink.w, rows)
	for x, level := range r.level {
		for y := 2; y < rows-2; y++ {
			if float64(r.ink.v[y*mask.w+x]) > max(0.55*level, 0.42*r.peak) {
				mask.v[y*mask.w+x] = 1
			}
		}
	}
	erase := func(a, b point, reach float64) {
		area := image.Rect(int(a.x-reach+0.5), int(a.y-reach+0.5), int(b.x+reach+1.5), int(b.y+reach+1.5)).Intersect(image.Rect(0, 0, mask.w, rows))
		for y := area.Min.Y; y < area.Max.Y; y++ {
			clear(mask.v[y*mask.w+area.Min.X : y*mask.w+area.Max.X])
		}
	}
	for _, g := range r.glyphs {
		for seg := range segments {
			if g.has(seg) {
				erase(g.along(seg, 0), g.along(seg, 1), 0.55*r.thickness+1)
			}
		}
	}
	for _, dot := range r.dots {
		erase(dot, dot, 0.7*r.thickness+2)
	}
	return mask.blobs()
}

// checkRest allows icons and units beside the digits, but nothing among them, and nothing as tall.
func (r *reading) checkRest() error {
	t, first, last := r.thickness, r.glyphs[0], r.glyphs[len(r.glyphs)-1]
	start := first.start()
	if first.pattern == minus && len(r.glyphs) > 1 {
		// Words may stand above and below a sign.
		start = r.glyphs[1].start()
	}
	among := image.Rect(int(start-t/2-2), top-1, int(last.right+t/2+3), bottom+2)
	for _, b := range r.rest() {
		inside := 0
		for _, p := range b.pixels {
			if p.In(among) {
				inside++
			}
		}
		wall := (b.Min.Y <= 4 || b.Max.Y >= rows-4) && (b.Dy() > height || b.Dx() > height || b.Max.Y < top+4 || b.Min.Y > bottom-4)
		gap := max(first.left-float64(b.Max.X), float64(b.Min.X)-last.right)
		inRow := float64(min(b.Max.Y, bottom) - max(b.Min.Y, top))
		switch {
		case float64(inside) > 0.3*t*t+3 && !(wall && (b.Min.X >= among.Max.X-3 || b.Max.X <= among.Min.X+3)):
			return fmt.Errorf("something else is among the digits, at %v", b.Rectangle)
		case wall || gap > 2*height || !r.boxed(float64(b.Min.X+b.Max.X)/2, middle):
		case len(r.glyphs) == 1 && (first.pattern == one || gap < t) && float64(len(b.pixels)) > t*t:
			return errors.New("a lone character may be part of something else")
		case inRow > 0.75*height && b.thickness() > 0.5*t:
			return errors.New("something as tall is beside the digits")
		case inRow > max(1.6*t, 0.2*height) && b.thickness() > 0.65*t && (float64(b.Dx()) < 1.4*t+1.5 || b.Dy() > height*6/10):
			return errors.New("part of a digit may be beside the others")
		case gap < r.pitch() && b.thickness() > 0.7*t && (inRow > 0.48*height || b.Dx() > 2*b.Dy() && float64(b.Dx()) < 1.5*r.width() && inRow > 0):
			return errors.New("part of a digit may be in the next cell")
		case b.Max.Y > bottom && b.Min.Y > bottom-int(t)-3 && b.Min.Y < bottom && float64(b.Max.X) < first.start() && gap < 0.25*height &&
			float64(b.Dx()) < 2*t && float64(len(b.pixels)) > 0.4*t*t:
			return errors.New("a point may come before the digits")
		}
	}
	if last.mark == "." && r.followed(last) {
		return errors.New("a small or dim digit may follow the point")
	}
	return r.checkStrays()
}

// followed reports whether the place after a glyph has any upright in it.
func (r *reading) followed(g glyph) bool {
	end := min(g.right+1.2*r.pitch(), r.edge(g.right, 1, g.level)-2)
	for x := g.right + r.thickness + 3; x < end; x++ {
		for _, y := range []float64{top + 8, bottom - 8} {
			if min(r.ink.at(x, y-2), r.ink.at(x, y), r.ink.at(x, y+2)) > (0.2+1.5*r.ghost)*g.level {
				return true
			}
		}
	}
	return false
}

// checkStrays looks for single segments, however faint, that are in no glyph:
// they are what is left of a digit that is dim or partly hidden.
func (r *reading) checkStrays() error {
	width := r.width()
	for i := 0; i <= len(r.glyphs); i++ {
		from, to, level := 0.0, 0.0, r.glyphs[min(i, len(r.glyphs)-1)].level
		if i > 0 {
			from = r.glyphs[i-1].right + r.thickness + 1
		} else {
			from = r.edge(r.glyphs[0].start(), -1, level)
		}
		if i < len(r.glyphs) {
			to = r.glyphs[i].start() - r.thickness - 1
		} else {
			to = r.edge(r.glyphs[i-1].right, 1, level)
		}
		faint := max(0.17, 1.5*r.ghost+0.08) * level
		for x := from; x <= to; x++ {
			if i > 0 && r.glyphs[i-1].mark == ":" && slices.ContainsFunc(r.dots, func(p point) bool { return abs(p.x-x) < r.thickness }) {
				continue
			}
			for _, seg := range []segment{segB, segC, segA, segG, segD} {
				g := glyph{left: x - width, right: x}
				if !seg.upright() {
					g = glyph{left: x - width/2, right: x + width/2}
				}
				if (seg.upright() || g.left > from-r.thickness-2 && g.right < to+r.thickness+2) && r.stray(g, seg, faint) {
					return fmt.Errorf("a stray segment %c is at %.0f", 'a'+seg, x)
				}
			}
		}
	}
	return nil
}

// edge is where the window ends, going from a column in a direction.
func (r *reading) edge(from, direction, level float64) float64 {
	x := from + direction*(r.thickness+1)
	for ; abs(x-from) < 2*height && x > 1 && x < float64(r.ink.w-2); x += direction {
		if ink := min(r.ink.at(x, top+8), r.ink.at(x, middle), r.ink.at(x, bottom-8)); ink > 0.15*level && r.runsOn(x, ink) {
			return x - 2*direction
		}
	}
	return x
}

func (r *reading) stray(g glyph, seg segment, faint float64) bool {
	for _, t := range []float64{0.5, 0.3, 0.7} {
		if p := g.along(seg, t); r.ink.at(p.x, p.y) < faint {
			return false
		}
	}
	for _, t := range []float64{0.5, 0.35, 0.65} {
		cut := r.across(g.along(seg, t), seg.upright())
		if abs(cut.offset) > 1.2 || cut.width < 0.65*r.thickness || cut.width > 1.4*r.thickness+0.5 {
			return false
		}
	}
	// A segment ends. The edge of a window goes on.
	p := g.along(seg, 0.5)
	ink := r.ink.at(p.x, p.y)
	if seg.upright() {
		return !r.runsOn(p.x, ink)
	}
	before, after := g.along(seg, -0.3), g.along(seg, 1.3)
	return min(r.ink.at(before.x, p.y), r.ink.at(after.x, p.y)) < 0.5*ink
}
