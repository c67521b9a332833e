package digits

// section is a cut across a stroke.
type section struct {
	// offset is from where the stroke was expected to its middle.
	peak, offset, width float64
}

// across measures the stroke that passes near a point.
func (s *strip) across(p point, upright bool) section {
	const reach = 9
	var profile [2*reach + 1]float64
	near, best := int(s.thickness/2+1.5), reach
	for i := range profile {
		if d := float64(i - reach); upright {
			profile[i] = (s.ink.at(p.x+d, p.y-0.5) + s.ink.at(p.x+d, p.y+0.5)) / 2
		} else {
			profile[i] = (s.ink.at(p.x-0.5, p.y+d) + s.ink.at(p.x+0.5, p.y+d)) / 2
		}
	}
	for i := reach - near; i <= reach+near; i++ {
		if profile[i]*(1-0.04*abs(float64(i-reach))) > profile[best]*(1-0.04*abs(float64(best-reach))) {
			best = i
		}
	}
	edge := func(step int, cut float64, valleys bool) float64 {
		for i := best; i+step >= 0 && i+step < len(profile); i += step {
			if profile[i+step] < cut {
				return float64(i) + float64(step)*(profile[i]-cut)/(profile[i]-profile[i+step])
			}
			if valleys && profile[i] < 0.9*profile[best] && profile[i+step] > profile[i] {
				return float64(i) - 0.5*float64(step) // Something else begins.
			}
		}
		return float64(reach + step*reach)
	}
	from, to := edge(-1, 0.6*profile[best], false), edge(1, 0.6*profile[best], false)
	if to-from > 1.45*s.thickness {
		// A stroke may stand on a shadow.
		from, to = edge(-1, 0.72*profile[best], true), edge(1, 0.72*profile[best], true)
	}
	return section{profile[best], (from+to)/2 - reach, to - from}
}

// align returns the quad that puts the glyphs' segments where they are seen.
func (s *strip) align(glyphs []glyph) (quad, bool) {
	var bars [3][]point
	var leans []point
	left, right := float64(s.ink.w), 0.0
	for _, g := range glyphs {
		if g.right < s.left-2 || g.start() > s.right+2 {
			if _, err := s.judge(g); err != nil || g.pattern == minus {
				continue
			}
		}
		if depth, y := s.waist(g); depth > 0.25 && !g.has(segG) {
			bars[1] = append(bars[1], point{g.right, y - middle})
		}
		left, right = min(left, g.left), max(right, g.right)
		for i, seg := range []segment{segA, segG, segD} {
			if p := g.along(seg, 0.5); g.has(seg) {
				bars[i] = append(bars[i], point{p.x, s.across(p, false).offset})
			}
		}
		leans = append(leans, s.leans(g)...)
	}
	if len(leans) == 0 {
		return quad{}, false
	}
	upper, lower := outerLines(bars)
	lean := fitLine(leans, 3*height*height)
	corner := func(x, y float64, l line) point { return s.place(x+lean.y(x)*(y-middle), y+l.y(x)) }
	return quad{corner(left, top, upper), corner(right, top, upper), corner(right, bottom, lower), corner(left, bottom, lower)}, true
}

// leans are the slopes of a glyph's sides. A side of two segments counts for more.
func (s *strip) leans(g glyph) (leans []point) {
	between := func(a, b point) point {
		return point{a.x, clamp((s.across(b, true).offset-s.across(a, true).offset)/(b.y-a.y), -0.2, 0.2)}
	}
	for _, side := range [][2]segment{{segF, segE}, {segB, segC}} {
		if g.has(side[0]) && g.has(side[1]) {
			l := between(g.along(side[0], 0.5), g.along(side[1], 0.5))
			leans = append(leans, l, l, l, l)
			continue
		}
		for _, seg := range side {
			if g.has(seg) {
				leans = append(leans, between(g.along(seg, 0.33), g.along(seg, 0.67)))
			}
		}
	}
	return leans
}

// outerLines fits the top and the bottom. Where one has no bars, the middle says where it is.
func outerLines(bars [3][]point) (upper, lower line) {
	const stiffness = height * height / 3
	upper, lower = fitLine(bars[0], stiffness), fitLine(bars[2], stiffness)
	mirror := func(own []point, other line) line {
		for _, p := range bars[1] {
			if len(own) == 0 || p.x < own[0].x-height/2 || p.x > own[len(own)-1].x+height/2 {
				own = append(own[:len(own):len(own)], point{p.x, clamp(2*p.y-other.y(p.x), -3, 3)})
			}
		}
		return fitLine(own, stiffness)
	}
	if len(bars[0]) < len(bars[2]) {
		return mirror(bars[0], lower), lower
	}
	if len(bars[0]) == 0 {
		both := fitLine(bars[1], 4*stiffness)
		return both, both
	}
	return upper, mirror(bars[2], upper)
}
