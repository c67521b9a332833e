package digits

import (
	"errors"
	"fmt"
	"image"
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
		case float64(inside) > 0.3*t*t+3 && (!wall || (b.Min.X < among.Max.X-3 && b.Max.X > among.Min.X+3)):
			return fmt.Errorf("something else is among the digits, at %v", b.Rectangle)
		case wall && gap < r.pitch() && (r.ragged(b) || r.glows(b)):
			return errors.New("something crosses the next cell")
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
