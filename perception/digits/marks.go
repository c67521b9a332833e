package digits

import (
	"errors"
	"fmt"
)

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
		doubt := 0.25
		if r.channel == vivid {
			doubt = 0.16 // Codecs smear the colour of small things.
		}
		if err := r.mark(g, ":", (upper.level+lower.level)/2, doubt, 0.36, upper.point, lower.point); err != nil {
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

// markLast looks only where a point would be between two cells, since what is further off is an icon or a unit.
func (r *reading) markLast(g *glyph) error {
	from, to := g.right+0.5*r.thickness+1.2, g.right+max(0.6*(r.pitch()-r.width()), r.thickness+2)
	dot := r.findSpot(from, to, bottom-2, bottom+5, g.level, func(p point) bool {
		// It may touch the window's shadow, so it need only end as a bump.
		bump := r.bump(p.x, p.y)
		return r.dips(p, -1, 0.9) && r.bump(p.x+1.5, p.y) < bump && r.bump(p.x+r.thickness, p.y) < 0.6*bump
	})
	round := func(p point) bool { return r.dips(p, 1, 0.5) && r.dips(p, -1, 0.9) }
	upper, lower := r.findSpot(from, to+3, top+5, middle-4, g.level, round), r.findSpot(from, to+3, middle+4, bottom-5, g.level, round)
	if min(upper.level, lower.level) > 0.45+r.ghost && abs(upper.x-lower.x) < 2 {
		return errors.New("nothing follows a colon")
	}
	if r.channel == dark && r.ghost < 0.06 {
		// A calculator's point is tiny, and with no ghosts nothing else is there.
		return r.mark(g, ".", dot.level, 0.12, 0.2, dot.point)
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
