package digits

import (
	"fmt"
	"slices"
)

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
			if slices.ContainsFunc(r.dots, func(p point) bool { return abs(p.x-x) < r.thickness }) {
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
	p, dx, dy := g.along(seg, 0.5), 0.0, 1.0
	if seg.upright() {
		dx, dy = 1, 0
	}
	// The strokes of a unit's letters have others close by.
	ink := r.ink.at(p.x, p.y)
	for _, d := range []float64{-r.thickness - 2, -r.thickness, r.thickness, r.thickness + 2} {
		if r.ink.at(p.x+d*dx, p.y+d*dy) > 0.7*ink {
			return false
		}
	}
	// A segment ends. The edge of a window goes on.
	if seg.upright() {
		return !r.runsOn(p.x, ink)
	}
	before, after := g.along(seg, -0.3), g.along(seg, 1.3)
	return min(r.ink.at(before.x, p.y), r.ink.at(after.x, p.y)) < 0.5*ink
}
