package sim

import "math"

// icons are polygons from -1 to 1 either way.
var icons = func() map[string][]polygon {
	bar := func(x1, y1, x2, y2 float64) polygon { return polygon{{x1, y1}, {x2, y1}, {x2, y2}, {x1, y2}} }
	arc := func(centre point, r, from, to float64) []point {
		return curve(func(t float64) point { return centre.polar(r, from+(to-from)*t) })
	}
	// around repeats a polygon at each of the angles, in degrees clockwise.
	around := func(p polygon, angles ...float64) (all []polygon) {
		for _, angle := range angles {
			turned := make(polygon, len(p))
			for i, at := range p {
				turned[i] = point{}.polar(math.Hypot(at.x, at.y), math.Atan2(at.x, -at.y)*180/math.Pi+angle)
			}
			all = append(all, turned)
		}
		return all
	}
	arrow, minus := polygon{{0, -0.8}, {0.9, 0.65}, {-0.9, 0.65}}, bar(-0.85, -0.16, 0.85, 0.16)
	sixths := []float64{0, 60, 120, 180, 240, 300}
	chevron := polyline(0.14, point{-0.28, -0.82}, point{0, -0.55}, point{0.28, -0.82})
	return map[string][]polygon{
		"power": {polyline(0.24, arc(point{0, 0.1}, 0.78, 38, 322)...), bar(-0.12, -1, 0.12, 0.05)},
		"up":    around(arrow, 0), "right": around(arrow, 90), "down": around(arrow, 180), "left": around(arrow, 270),
		"bell": {
			append(arc(point{0, -0.25}, 0.58, -90, 90), point{0.62, 0.3}, point{0.92, 0.62}, point{-0.92, 0.62}, point{-0.62, 0.3}),
			arc(point{0, 0.72}, 0.24, 90, 270), bar(-0.1, -1, 0.1, -0.75),
		},
		"play":       {{{-0.6, -0.85}, {0.85, 0}, {-0.6, 0.85}}},
		"pause":      {bar(-0.65, -0.8, -0.2, 0.8), bar(0.2, -0.8, 0.65, 0.8)},
		"play_pause": {{{-1, -0.7}, {0.05, 0}, {-1, 0.7}}, bar(0.2, -0.7, 0.48, 0.7), bar(0.72, -0.7, 1, 0.7)},
		"stop":       {bar(-0.7, -0.7, 0.7, 0.7)},
		"plus":       around(minus, 0, 90), "minus": {minus},
		"fan": append(around(append(arc(point{0.14, -0.62}, 0.37, -110, 130), point{0, -0.2}), 0, 90, 180, 270), arc(point{}, 0.15, 0, 360)),
		"lock": {
			bar(-0.72, -0.12, 0.72, 0.95).withHole(arc(point{0, 0.4}, 0.18, 0, 360)),
			polyline(0.22, arc(point{0, -0.35}, 0.46, -125, 125)...),
		},
		"drop": {append(arc(point{0, 0.33}, 0.65, 60, 300), point{0, -1})},
		"bulb": {
			append(arc(point{0, -0.35}, 0.64, -135, 135), point{0.3, 0.5}, point{-0.3, 0.5}),
			bar(-0.3, 0.6, 0.3, 0.76), bar(-0.2, 0.85, 0.2, 1),
		},
		"snow": append(around(bar(-0.07, -1, 0.07, 0), sixths...), around(chevron, sixths...)...),
		"flame": {polygon(append(arc(point{0, 0.3}, 0.68, 65, 285), point{-0.42, -0.45}, point{-0.22, -0.2}, point{0.1, -1})).
			withHole(append(arc(point{0, 0.52}, 0.26, 60, 300), point{0, 0}))},
		"open":  append(around(polygon{{0, -1.1}, {0.6, -0.3}, {-0.6, -0.3}}, 90, 270), bar(-0.07, -0.8, 0.07, 0.8)),
		"close": append(around(polygon{{0, -0.2}, {0.6, -1}, {-0.6, -1}}, 90, 270), bar(-0.07, -0.8, 0.07, 0.8)),
	}
}()

func (b brush) icon(name string, centre point, r float64, ink colour) {
	for _, unit := range icons[name] {
		placed := make(polygon, len(unit))
		for i, at := range unit {
			placed[i] = point{centre.x + r*at.x, centre.y + r*at.y}
		}
		b.fill(placed, ink)
	}
}
