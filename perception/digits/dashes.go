package digits

import "slices"

// findDashes returns a row for a display that shows only middle bars, as many do while idle.
func findDashes(parts []extent, s skew, thickness float64) (quad, bool) {
	bars := slices.DeleteFunc(slices.Clone(parts), func(e extent) bool { return e.width() < 1.6*e.height() || e.height() > 2*thickness })
	if len(bars) < 2 {
		return quad{}, false
	}
	all, total := bars[0], 0
	all.area = 0
	for _, e := range bars {
		if e.width() > 1.3*bars[0].width() || e.width() < 0.75*bars[0].width() {
			return quad{}, false
		}
		all = all.with(e)
	}
	for _, e := range parts {
		total += e.area
	}
	// A bar is about half as long as a digit is high.
	y, half := (all.top+all.bottom)/2, bars[0].width()+thickness
	return quad{
		s.back(point{all.left, y - half}), s.back(point{all.right, y - half}), s.back(point{all.right, y + half}), s.back(point{all.left, y + half}),
	}, all.height() < 2.2*thickness && 2*all.area > total
}

func onlyDashes(glyphs []glyph) bool {
	return !slices.ContainsFunc(glyphs, func(g glyph) bool { return g.pattern != minus })
}
