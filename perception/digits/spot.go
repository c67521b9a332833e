package digits

// spot is the boldest dot in part of a strip. Its level is a share of the nearest glyph's.
type spot struct {
	point
	level float64
}

// findSpot looks for ink with less ink above and below it, so that the flank of an upright is none.
func (r *reading) findSpot(from, to, high, low, level float64, fits func(point) bool) (best spot) {
	for x := from; x <= to; x++ {
		for y := high; y <= low; y++ {
			if r.ink.at(x, y) <= best.level*level {
				continue
			}
			if v := r.bump(x, y) / level; v > best.level && fits(point{x, y}) {
				best = spot{point{x, y}, v}
			}
		}
	}
	return best
}

// bump is how far the ink at a place exceeds that above and below.
func (r *reading) bump(x, y float64) float64 {
	at, reach := r.ink.at, 0.5*r.thickness+3.5
	ink := (at(x, y) + at(x-0.7, y) + at(x+0.7, y) + at(x, y-0.7) + at(x, y+0.7)) / 5
	// The edge of the window may be close below.
	return ink - max(min(at(x, y-reach), at(x, y-reach-2)), min(at(x, y+reach-2.5), at(x, y+reach), at(x, y+reach+2)))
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
