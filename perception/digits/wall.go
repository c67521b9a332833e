package digits

import "slices"

// ragged is true of a blob beside the digits whose near side is not straight, as that of a window is.
func (r *reading) ragged(b blob) bool {
	var side []point
	before := float64(b.Min.X+b.Max.X)/2 < r.glyphs[0].right
	nearest := map[int]int{}
	for _, p := range b.pixels {
		if x, seen := nearest[p.Y]; !seen || p.X > x == before {
			nearest[p.Y] = p.X
		}
	}
	for y := top + 4; y <= bottom-4; y++ {
		if x, seen := nearest[y]; seen {
			side = append(side, point{float64(y), float64(x)})
		}
	}
	// A frame that goes round the digits is on both sides of them.
	if len(side) < height/3 || float64(b.Min.X) < r.glyphs[0].right && float64(b.Max.X) > r.glyphs[len(r.glyphs)-1].right {
		return false
	}
	straight := fitLine(side, 1)
	return abs(straight.slope) > 0.4 || slices.ContainsFunc(side, func(p point) bool { return abs(p.y-straight.y(p.x)) > 2.2 })
}

// glows is true of a blob that has a coloured LED's light in it, as where a wire crosses a digit.
func (r *reading) glows(b blob) bool {
	lit, _ := r.colours()
	if r.channel == dark || lit.low() > 0.6*lit.high() {
		return false
	}
	n := 0.0
	for _, p := range b.pixels {
		if p.Y > top && p.Y < bottom && r.colour(point{float64(p.X), float64(p.Y)}).from(lit) < 45 {
			n++
		}
	}
	return n > 0.5*r.thickness*r.thickness
}
