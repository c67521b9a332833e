package digits

import "errors"

// spot is the boldest dot in part of a strip. Its level is a share of the nearest glyph's.
type spot struct {
	point
	level float64
}

// findSpot looks for ink with less ink above and below it, so that the flank of an upright is none.
func (r *reading) findSpot(from, to, high, low, level float64) (best spot) {
	reach := 0.5*r.thickness + 3.5
	for x := from; x <= to; x++ {
		for y := high; y <= low; y++ {
			ink := r.ink.at(x, y)
			if ink <= best.level*level {
				continue
			}
			ink = (ink + r.ink.at(x-0.7, y) + r.ink.at(x+0.7, y) + r.ink.at(x, y-0.7) + r.ink.at(x, y+0.7)) / 5
			around := max(min(r.ink.at(x, y-reach), r.ink.at(x, y-reach-2)), min(r.ink.at(x, y+reach), r.ink.at(x, y+reach+2)))
			if v := (ink - around) / level; v > best.level {
				best = spot{point{x, y}, v}
			}
		}
	}
	return best
}

// dot reports whether a spot is lit, and fails where it is hard to say.
func (r *reading) dot(s spot) (bool, error) {
	if s.level > max(0.4, r.ghost+0.2) {
		return true, nil
	}
	if s.level > max(0.24, r.ghost+0.12) {
		return false, errors.New("a dot is half lit")
	}
	return false, nil
}

// findMarks reads the point or colon after each glyph, and before the first.
func (r *reading) findMarks() error {
	clear := 0.5*r.thickness + 1.2
	for i := range r.glyphs {
		g := &r.glyphs[i]
		from, to, level := g.right+clear, g.right+r.thickness+0.28*height, g.level
		last, foot := i == len(r.glyphs)-1, to
		if !last {
			next := r.glyphs[i+1]
			to, level = min(max(next.left-clear+1, g.right+r.thickness+4), next.start()-clear), min(level, next.level)
			if next.pattern == one {
				to = max(to, min(next.right-0.3*height, g.right+0.7*height))
			}
			foot = to
		} else if len(r.glyphs) > 1 {
			// A point lies between two cells, so what is further off is an icon.
			foot = min(foot, g.right+r.pitch()-r.width())
		}
		point := r.findSpot(from, foot, bottom-2, bottom+4, level)
		upper := r.findSpot(from, to, top+5, middle-4, level)
		lower := r.findSpot(from, to, middle+4, bottom-5, level)
		if err := r.mark(g, point, upper, lower, last); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) mark(g *glyph, point, upper, lower spot, last bool) error {
	colon, err := r.dot(spot{level: (upper.level + lower.level) / 2})
	paired := abs(upper.x-lower.x) < 3.5 && min(upper.level, lower.level) > 0.4*max(upper.level, lower.level)
	if paired && !last {
		if err != nil {
			return err
		}
		if colon {
			g.mark, r.dots = ":", append(r.dots, upper.point, lower.point)
		}
	}
	if last && !r.round(point) {
		return nil
	}
	lit, err := r.dot(point)
	if lit && g.mark != "" && point.y-lower.y > 0.7*r.thickness+3 {
		return errors.New("a point and a colon are in one place")
	}
	if g.mark != "" {
		return nil
	}
	if lit {
		g.mark, r.dots = ".", append(r.dots, point.point)
	}
	return err
}

// round tells a last point from the foot of a unit or the edge of a window.
func (r *reading) round(s spot) bool {
	reach, ink := r.thickness+2, r.ink.at(s.x, s.y)
	return max(r.ink.at(s.x+reach, s.y), r.ink.at(s.x+reach*0.7, s.y-reach), r.ink.at(s.x+reach*0.7, s.y+reach*0.7)) < 0.5*ink
}
