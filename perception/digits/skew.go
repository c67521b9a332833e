package digits

import "math"

// skew is the slope of a row, and the lean of its uprights in x for each y.
type skew struct{ tilt, lean float64 }

func (s skew) level(p point) point { return point{p.x - s.lean*p.y, p.y - s.tilt*p.x} }

func (s skew) back(p point) point {
	k := 1 / (1 - s.lean*s.tilt)
	return point{(p.x + s.lean*p.y) * k, (p.y + s.tilt*p.x) * k}
}

// findSkew looks for the directions along which the strokes line up best.
func findSkew(strokes []blob, dashes bool) skew {
	total := 0
	for _, b := range strokes {
		total += len(b.pixels)
	}
	var along, across []point
	for _, b := range strokes {
		for i := 0; i < len(b.pixels); i += 1 + total/650 {
			// The pixel grid would favour a slope of 0, unless points are scattered within their pixels.
			n := float64(len(along))
			_, dx := math.Modf(n * 0.7548777)
			_, dy := math.Modf(n * 0.5698403)
			p := point{float64(b.pixels[i].X) + dx, float64(b.pixels[i].Y) + dy}
			along, across = append(along, p), append(across, point{p.y, p.x})
		}
	}
	if dashes {
		tilt := sharpest(along, 0, 0.32)
		return skew{tilt, -tilt}
	}
	// Digits lean forwards by up to 12°, and perspective adds to that either way.
	lean := sharpest(across, -0.12, 0.56)
	return skew{sharpest(along, -lean-0.1, 0.24), lean}
}

// sharpest returns the slope, within a reach of the middle one, along which the points pile up most.
func sharpest(points []point, middle, reach float64) float64 {
	for _, step := range []float64{0.04, 0.01} {
		best, around := 0, middle
		for slope := around - reach; slope <= around+reach; slope += step {
			if score := piling(points, slope); score > best {
				best, middle = score, slope
			}
		}
		reach = 0.03
	}
	return middle
}

func piling(points []point, slope float64) (score int) {
	const size = 1024
	var counts [size]int16
	start := size*4.5 - points[0].y + slope*points[0].x
	low, high := size, 0
	for _, p := range points {
		i := int(p.y-slope*p.x+start) & (size - 1)
		counts[i]++
		low, high = min(low, i), max(high, i)
	}
	for i := max(low-3, 0); i <= min(high, size-4); i++ {
		// Steps count for more than heights, which favour whichever way the whole row is shortest.
		pair, next := int(counts[i]+counts[i+1]), int(counts[i+2]+counts[i+3])
		score += next*next + 2*(next-pair)*(next-pair)
	}
	return score
}
