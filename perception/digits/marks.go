package digits

import (
	"errors"
	"fmt"
)

// spot is the boldest dot in part of a strip. Its level is a share of the nearest glyph's.
type spot struct {
	point
	level float64
}

// findSpot looks for ink with less ink above and below it, so that the flank of an upright is none.
func (r *reading) findSpot(from, to, high, low, level float64, fits func(point) bool) (best spot) {
	reach := 0.5*r.thickness + 3.5
	for x := from; x <= to; x++ {
		for y := high; y <= low; y++ {
			ink := r.ink.at(x, y)
			if ink <= best.level*level {
				continue
			}
			ink = (ink + r.ink.at(x-0.7, y) + r.ink.at(x+0.7, y) + r.ink.at(x, y-0.7) + r.ink.at(x, y+0.7)) / 5
			// The edge of the window may be close below.
			below := min(r.ink.at(x, y+reach-2.5), r.ink.at(x, y+reach), r.ink.at(x, y+reach+2))
			around := max(min(r.ink.at(x, y-reach), r.ink.at(x, y-reach-2)), below)
			if v := (ink - around) / level; v > best.level && fits(point{x, y}) {
				best = spot{point{x, y}, v}
			}
		}
	}
	return best
}

// dips reports whether the ink falls to a share of a point's, close by in a direction.
func (r *reading) dips(p point, direction, share float64) bool {
	ink := r.ink.at(p.x, p.y)
	for d := 1.0; d < r.thickness+1; d++ {
		if v := r.ink.at(p.x+direction*d, p.y); v < share*ink || v > 1.12*ink {
			return v < ink
		}
	}
	return false
}

// findMarks reads the point or colon after each glyph.
func (r *reading) findMarks() error {
	for i := 1; i < len(r.glyphs); i++ {
		if err := r.markBetween(&r.glyphs[i-1], r.glyphs[i]); err != nil {
			return err
		}
	}
	return r.markLast(&r.glyphs[len(r.glyphs)-1])
}

func (r *reading) markBetween(g *glyph, next glyph) error {
	clear, level := 0.5*r.thickness+1.2, min(g.level, next.level)
	from, to := g.right+clear, next.left-clear+1
	if next.pattern == one {
		to = min(max(to, g.right+0.7*height), next.right-max(clear, 0.3*height))
	}
	apart := func(p point) bool { return r.dips(p, -1, 0.95) && r.dips(p, 1, 0.95) || p.x > from+0.5 && p.x < to-1.5 }
	upper, lower := r.findSpot(from, to, top+5, middle-4, level, apart), r.findSpot(from, to, middle+4, bottom-5, level, apart)
	dot := r.findSpot(g.right+1, max(to, next.left), bottom-2, bottom+4, level, func(p point) bool {
		return r.clearOf(p, p.x-g.right, -1, g.has(segC), g.has(segD)) && r.clearOf(p, next.left-p.x, 1, next.has(segE), next.has(segD)) && p.x < next.start()+0.5
	})
	if abs(upper.x-lower.x) < 3.5 && min(upper.level, lower.level) > 0.4*max(upper.level, lower.level) {
		if upper.level > 0.3 && upper.x-g.right > max(next.left-upper.x, 0)+0.4*height {
			return errors.New("a digit is missing before the colon")
		}
		if err := r.mark(g, ":", (upper.level+lower.level)/2, 0.16, 0.36, upper.point, lower.point); err != nil {
			return err
		}
	}
	if g.mark == "" {
		if upper.level > 0.35+r.ghost || r.bridged(g.right, next.left, top+9.5, level) && r.bridged(g.right, next.left, bottom-9.5, level) {
			return errors.New("a colon may have run into the digits")
		}
		err := r.mark(g, ".", dot.level, 0.22, 0.4, dot.point)
		if g.mark == "" && next.pattern != one && r.bridged(g.right, next.left, bottom+0.5, level) {
			return errors.New("a point may have run into the digits")
		}
		return err
	}
	if dot.level > 0.4+r.ghost && dot.y-lower.y > 0.7*r.thickness+3 {
		return errors.New("a point and a colon are in one place")
	}
	return nil
}

// bridged reports whether ink fills a row between two columns.
func (r *reading) bridged(from, to, y, level float64) bool {
	for x := from; x < to; x++ {
		if r.ink.at(x, y) < 0.55*level {
			return false
		}
	}
	return to > from+2
}

// clearOf reports whether a point is no part of the foot of a cell, which is at a distance in a direction.
func (r *reading) clearOf(p point, distance, direction float64, upright, bar bool) bool {
	switch {
	case !upright && !bar || distance > 0.5*r.thickness+3:
		return true
	case upright:
		return distance > 0.5*r.thickness+0.7 && r.dips(p, direction, 1) || distance > 0.5*r.thickness+2
	}
	return r.dips(p, direction, 0.7+0.07*max(distance, 0))
}

// markLast looks only where a point would be between two cells, since what is further off is an icon or a unit.
func (r *reading) markLast(g *glyph) error {
	from, to := g.right+0.5*r.thickness+1.2, g.right+max(0.6*(r.pitch()-r.width()), r.thickness+2)
	dot := r.findSpot(from, to, bottom-2, bottom+5, g.level, func(p point) bool { return r.dips(p, 1, 0.85) && r.dips(p, -1, 0.97) })
	if r.channel == dark && r.ghost < 0.06 {
		// A calculator's point is tiny, and with no ghosts nothing else is there.
		return r.mark(g, ".", dot.level, 0.13, 0.17, dot.point)
	}
	return r.mark(g, ".", dot.level, 0.24, 0.4, dot.point)
}

// mark gives a glyph a mark that is plainly lit, and fails between the level of doubt and that.
func (r *reading) mark(g *glyph, mark string, level, doubt, plain float64, dots ...point) error {
	if level > max(plain, 1.3*r.ghost+plain/2) {
		g.mark, r.dots = mark, append(r.dots, dots...)
	} else if level > max(doubt, 1.2*r.ghost+doubt/2) {
		return fmt.Errorf("a %q is half lit, at %.2f of %.0f", mark, level, dots[0])
	}
	return nil
}
