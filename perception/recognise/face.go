package recognise

import (
	"image"
	"slices"

	"tci/perception/internal/plane"
)

// outline finds the panel in its picture. The face is the surface that the
// parts are set in. The surround may hold more of the panel, or background.
// So may the face's rim, which the core leaves out.
func (e *entry) outline(rgb [3]pyramid) (core, face, surround image.Rectangle) {
	if len(e.parts) == 0 {
		return e.bounds, e.bounds, e.bounds
	}
	const pixels, partSide, rim = 250_000, 64, 9
	i := len(rgb[0]) - len(rgb[0].within(pixels))
	for i < len(rgb[0])-1 && rgb[0][i].scale()*float64(e.unit) > partSide {
		i++
	}
	l := rgb[0][i]
	open, back := smoothParts(coloursAt(rgb, i)), l.from.Inverse()
	face = e.around(e.hull, e.unit/8)
	for _, start := range e.rims(l) {
		region := flood(open, l.size(), start)
		switch own := back.Bounds(region.Inset(-5)).Intersect(e.reach); {
		case region.Empty():
		case touches(region, l.bounds().Inset(1)) >= 3:
			// A wall, or a panel that fills the picture.
			face, surround = face.Union(e.around(e.hull, e.unit*3/5)), surround.Union(own)
		default:
			face = face.Union(own)
		}
	}
	core, face = face.Inset(int(rim/l.scale())).Union(e.hull), e.widened(face)
	return core, face, surround.Union(e.around(face, max(3*e.unit, longer(face)/3))).Intersect(e.reach)
}

// widened grows a face until it has enough on it that does not vary.
func (e *entry) widened(face image.Rectangle) image.Rectangle {
	const enough = 24
	for {
		steady := 0
		for _, s := range e.spots {
			if at := s.at(); at.In(face) && !slices.ContainsFunc(e.varies, at.In) {
				steady++
			}
		}
		wider := face.Inset(-1 - longer(face)/8).Intersect(e.reach)
		if steady >= enough || wider == face {
			return face
		}
		face = wider
	}
}

// rims returns pixels of a level just outside the middle of each part's sides.
func (e *entry) rims(l level) (points []image.Point) {
	for _, part := range e.parts {
		r := l.from.Bounds(part).Inset(-5)
		c := r.Min.Add(r.Max).Div(2)
		points = append(points, image.Pt(r.Min.X, c.Y), image.Pt(r.Max.X, c.Y), image.Pt(c.X, r.Min.Y), image.Pt(c.X, r.Max.Y))
	}
	return points
}

// smoothParts marks the pixels that lie by no edge. Thickening the edges closes small gaps in them.
func smoothParts(c colours) []bool {
	const edge = 5 // Levels over two pixels.
	w, h := c[0].w, c[0].h
	open := make([]bool, w*h)
	for y := 1; y < h-1; y++ {
		for i := y*w + 1; i < (y+1)*w-1; i++ {
			open[i] = true
		}
	}
	for _, r := range c {
		r = r.blurred(1.2)
		for y := 1; y < h-1; y++ {
			for i := y*w + 1; i < (y+1)*w-1; i++ {
				if gx, gy := r.slope(i); gx*gx+gy*gy >= edge*edge {
					open[i], open[i+1], open[i+w] = false, false, false
				}
			}
		}
	}
	return open
}

// flood unmarks the marked pixels that are joined to one, and returns their bounds.
func flood(marked []bool, size, start image.Point) (bounds image.Rectangle) {
	for stack := []image.Point{start}; len(stack) > 0; {
		p := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !p.In(image.Rectangle{Max: size}) || !marked[p.Y*size.X+p.X] {
			continue
		}
		row, from, to := marked[p.Y*size.X:][:size.X], p.X, p.X
		for from > 0 && row[from-1] {
			from--
		}
		for to < size.X && row[to] {
			to++
		}
		clear(row[from:to])
		bounds = bounds.Union(image.Rect(from, p.Y, to, p.Y+1))
		for _, y := range []int{p.Y - 1, p.Y + 1} {
			for x := from; x < to && y >= 0 && y < size.Y; x++ {
				if i := y*size.X + x; marked[i] && (x == from || !marked[i-1]) {
					stack = append(stack, image.Pt(x, y))
				}
			}
		}
	}
	return bounds
}

// touches counts the sides of the bounds that a rectangle reaches.
func touches(r, bounds image.Rectangle) (sides int) {
	for _, gap := range []int{r.Min.X - bounds.Min.X, r.Min.Y - bounds.Min.Y, bounds.Max.X - r.Max.X, bounds.Max.Y - r.Max.Y} {
		if gap <= 0 {
			sides++
		}
	}
	return sides
}

func point(x, y int) plane.Point { return plane.Point{X: float64(x), Y: float64(y)} }
