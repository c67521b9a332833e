package digits

import "fmt"

// look is what was measured of a glyph.
type look struct {
	glyph
	// ghosts are the levels of its unlit segments.
	ghosts []float64
	// joints is how far its sides narrow where two segments meet.
	joints float64
}

// stations are the places along a segment that its neighbours leave clear.
func (s *strip) stations(g glyph, seg segment) [3]float64 {
	length := g.right - g.left
	if seg.upright() {
		length = height / 2
	}
	clear := clamp((0.6*s.thickness+2)/length, 0.27, 0.45)
	return [3]float64{clear, 0.5, 1 - clear}
}

// judge accepts a glyph whose lit segments are straight, even and of one
// thickness, and whose others are plainly unlit.
func (s *strip) judge(g glyph) (look, error) {
	l, weakest := look{glyph: g}, 255.0
	var levels []float64
	for seg := range segments {
		if !g.has(seg) {
			continue
		}
		level, err := s.stroke(g, seg)
		if err != nil {
			return l, fmt.Errorf("segment %c of %c %w", 'a'+seg, characters[g.pattern], err)
		}
		levels, weakest = append(levels, level), min(weakest, level)
	}
	l.level = median(levels)
	if weakest < 0.45*l.level {
		return l, fmt.Errorf("a segment of %c is half lit", characters[g.pattern])
	}
	for seg := range segments {
		// A one may have no cell of its own, so what lies to its left is judged with the rest of the strip.
		if g.has(seg) || g.pattern == one {
			continue
		}
		ghost := s.unlit(g, seg)
		if l.ghosts = append(l.ghosts, ghost); ghost > 0.5*weakest || ghost > 0.42*l.level {
			return l, fmt.Errorf("segment %c of %c is half unlit", 'a'+seg, characters[g.pattern])
		}
	}
	if s.runsOn(g.right, l.level) && g.pattern != minus || g.pattern != one && s.runsOn(g.left, l.level) {
		return l, fmt.Errorf("%c runs on beyond the row", characters[g.pattern])
	}
	l.joints, _ = s.waist(g)
	return l, nil
}

// stroke returns the level of a lit segment.
func (s *strip) stroke(g glyph, seg segment) (float64, error) {
	var cuts [3]section
	for i, t := range s.stations(g, seg) {
		cuts[i] = s.across(g.along(seg, t), seg.upright())
	}
	a, b, c := cuts[0], cuts[1], cuts[2]
	boldest, faintest := max(a.peak, b.peak, c.peak), 0.35
	if g.pattern == one {
		faintest = 0.48 // A colon has ink in the same places.
	}
	width := min(b.width, max(a.width, c.width))
	thickest, slack := 1.45*s.thickness+0.7, 1+0.16*s.thickness
	if !seg.upright() {
		thickest, slack = 1.7*s.thickness+0.7, 1.4+0.16*s.thickness
	}
	switch {
	case b.peak < 0.65*min(a.peak, c.peak) || b.peak < 0.5*boldest || min(a.peak, c.peak) < faintest*boldest || a.peak+c.peak < 1.1*boldest:
		return 0, fmt.Errorf("is broken: %.0f, %.0f, %.0f", a.peak, b.peak, c.peak)
	case width < 0.55*s.thickness-0.3 || width > thickest:
		return 0, fmt.Errorf("is %.1f thick, not %.1f", width, s.thickness)
	case abs(b.offset) > slack:
		return 0, fmt.Errorf("is %.1f out of place", b.offset)
	case max(a.width, c.width) < thickest && (abs(a.offset-c.offset) > 1.4 || abs(a.offset+c.offset-2*b.offset) > 1.3):
		return 0, fmt.Errorf("is crooked")
	}
	return (a.peak + b.peak + c.peak) / 3, nil
}

// unlit returns the level of an unlit segment.
func (s *strip) unlit(g glyph, seg segment) (level float64) {
	p := g.along(seg, 0.5)
	for _, aside := range []float64{-1, 0, 1} {
		sum := 0.0
		for _, t := range s.stations(g, seg) {
			if q := g.along(seg, (t+0.5)/2); seg.upright() {
				sum += s.ink.at(q.x+aside, q.y) / 3
			} else {
				sum += s.ink.at(q.x, q.y+aside) / 3
			}
		}
		level = max(level, sum)
	}
	if !seg.upright() {
		return level
	}
	// An upright that runs into a shadow is too broad to be ink, but still differs from the cell's middle.
	return max(level, 0.8*(s.raw.at(p.x, p.y)-s.raw.at((g.left+g.right)/2, p.y)))
}

// runsOn reports whether a stroke goes on above or below the row, as the side of a window does.
func (s *strip) runsOn(x, level float64) bool {
	for _, end := range [][2]float64{{top, -1}, {bottom, 1}} {
		weakest := level
		for d := 0.0; d < s.thickness/2+5; d++ {
			y := end[0] + end[1]*d
			weakest = min(weakest, max(s.ink.at(x-1, y), s.ink.at(x, y), s.ink.at(x+1, y)))
		}
		if weakest > 0.55*level {
			return true
		}
	}
	return false
}

// waist is how far a glyph's whole sides narrow at the least, or -1 if it has none, and at which row.
func (s *strip) waist(g glyph) (depth, row float64) {
	depth = -1
	for _, side := range []struct {
		upper, lower segment
		x, out       float64
	}{{segF, segE, g.left, -1}, {segB, segC, g.right, 1}} {
		if !g.has(side.upper) || !g.has(side.lower) {
			continue
		}
		// A middle bar fills the inner half.
		outer := func(y float64) (sum float64) {
			for d := -0.5; d < s.thickness/2+2; d++ {
				sum += s.ink.at(side.x+side.out*d, y)
			}
			return sum
		}
		var sums [19]float64
		for i := range sums {
			sums[i] = outer(float64(middle - 9 + i))
		}
		deepest := 0.0
		for i := 6; i <= 12; i++ {
			if d := 1 - 2*sums[i]/max(sums[i-6]+sums[i+6], 1); d > deepest {
				// The least of a parabola lies between rows.
				deepest, row = d, float64(middle-9+i)+clamp((sums[i-2]-sums[i+2])/(sums[i-2]+sums[i+2]-2*sums[i]+1), -1.5, 1.5)
			}
		}
		if depth < 0 || deepest < depth {
			depth = deepest
		}
	}
	return depth, row
}
