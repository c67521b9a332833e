package digits

import (
	"cmp"
	"math"
	"slices"
)

// extent is a rectangle round some strokes, once the row is level and upright.
type extent struct {
	left, top, right, bottom float64
	area                     int
	parts                    [][]point
}

// axes are the middle lines of a digit's top and bottom bars. An upright ends a little short of a bar that is unlit.
func (e extent) axes(thickness float64) (top, bottom float64) {
	var near [2]float64
	for _, part := range e.parts {
		for _, p := range part {
			near[0] += clamp(e.top+thickness+0.5-p.y, 0, 1)
			near[1] += clamp(p.y-e.bottom+thickness+0.5, 0, 1)
		}
	}
	inset := func(ink float64) float64 { return thickness * clamp(0.9*ink/(thickness*thickness)-1.25, -0.3, 0.45) }
	return e.top + inset(near[0]), e.bottom - inset(near[1])
}

func (e extent) height() float64 { return e.bottom - e.top }
func (e extent) width() float64  { return e.right - e.left }

func (e extent) with(o extent) extent {
	return extent{min(e.left, o.left), min(e.top, o.top), max(e.right, o.right), max(e.bottom, o.bottom), e.area + o.area, slices.Concat(e.parts, o.parts)}
}

// extents are in order from the left.
func extents(strokes []blob, s skew) (all []extent) {
	for _, b := range strokes {
		e := extent{math.MaxFloat64, math.MaxFloat64, -math.MaxFloat64, -math.MaxFloat64, len(b.pixels), [][]point{make([]point, len(b.pixels))}}
		for i, pixel := range b.pixels {
			p := s.level(point{float64(pixel.X), float64(pixel.Y)})
			if e.parts[0][i] = p; p.x-0.5 < e.left || p.y-0.5 < e.top || p.x+0.5 > e.right || p.y+0.5 > e.bottom {
				e.left, e.top, e.right, e.bottom = min(e.left, p.x-0.5), min(e.top, p.y-0.5), max(e.right, p.x+0.5), max(e.bottom, p.y+0.5)
			}
		}
		all = append(all, e)
	}
	slices.SortFunc(all, func(a, b extent) int { return cmp.Compare(a.left, b.left) })
	return all
}

// stack joins the parts that touch or nearly do, as the segments of a digit do.
func stack(parts []extent, thickness float64) []extent {
	parts = slices.Clone(parts)
	for i := 0; i < len(parts); i++ {
		for j := i + 1; j < len(parts); j++ {
			a, b := parts[i], parts[j]
			dx, dy := max(a.left, b.left)-min(a.right, b.right), max(a.top, b.top)-min(a.bottom, b.bottom)
			if dx < 0.5*thickness && dy < 0.3*thickness || dx < -0.4*thickness && dy < 1.8*thickness+1.5 && waist(a, b, dy) {
				parts[i], parts = a.with(b), slices.Delete(parts, j, j+1)
				j = i
			}
		}
	}
	return parts
}

// waist allows a wider gap between the two halves of a digit than between a digit and a word above it.
func waist(a, b extent, gap float64) bool {
	return gap < 2 || max(a.height(), b.height()) < 1.8*min(a.height(), b.height())
}

// findRow returns the row that holds most ink in digits of one height.
func findRow(parts []extent, s skew, thickness float64) (quad, bool) {
	digits := stack(parts, thickness)
	for i := range digits {
		digits[i].top, digits[i].bottom = digits[i].axes(thickness)
	}
	var row []extent
	best := 0.0
	for _, d := range digits {
		if h := d.height(); h < 3*thickness || d.width() > 3*h {
			continue
		}
		mates, score := alike(digits, d)
		if score > best {
			row, best = mates, score
		}
	}
	if row == nil {
		return quad{}, false
	}
	all := row[0]
	var tops, bottoms []point
	for _, d := range row {
		x := (d.left + d.right) / 2
		all, tops, bottoms = all.with(d), append(tops, point{x, d.top}), append(bottoms, point{x, d.bottom})
	}
	h := all.height()
	top, bottom := fitLine(tops, h*h/3), fitLine(bottoms, h*h/3)
	left, right := min(all.left, all.right-h/2), all.right
	return quad{
		s.back(point{left, top.y(left)}), s.back(point{right, top.y(right)}),
		s.back(point{right, bottom.y(right)}), s.back(point{left, bottom.y(left)}),
	}, true
}

func alike(digits []extent, d extent) (mates []extent, score float64) {
	for _, o := range digits {
		slack := 0.14*d.height() + min(0.08*abs(o.left-d.left), 0.14*d.height())
		if off := max(abs(o.top-d.top), abs(o.bottom-d.bottom)); off < slack {
			mates, score = append(mates, o), score+float64(o.area)*o.height()*o.height()*(1-0.3*off/slack)
		}
	}
	return mates, score
}
