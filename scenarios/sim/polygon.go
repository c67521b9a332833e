package sim

import (
	"image"
	"math"
	"slices"
)

type point struct{ x, y float64 }

// polar returns the point at a distance and an angle, in degrees clockwise from the top.
func (p point) polar(distance, degrees float64) point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return point{p.x + distance*sin, p.y - distance*cos}
}

type polygon []point

// roundRect is a rectangle whose corners are quarter ellipses.
func roundRect(a, b point, rx, ry float64) (p polygon) {
	a, b = point{min(a.x, b.x), min(a.y, b.y)}, point{max(a.x, b.x), max(a.y, b.y)}
	rx, ry = min(rx, (b.x-a.x)/2), min(ry, (b.y-a.y)/2)
	steps := 1 + int(2*math.Sqrt(max(rx, ry, 0)))
	for quarter, centre := range []point{{b.x - rx, a.y + ry}, {b.x - rx, b.y - ry}, {a.x + rx, b.y - ry}, {a.x + rx, a.y + ry}} {
		for i := range steps + 1 {
			way := point{}.polar(1, 90*(float64(quarter)+float64(i)/float64(steps)))
			p = append(p, point{centre.x + rx*way.x, centre.y + ry*way.y})
		}
	}
	return p
}

func disc(centre point, r float64) polygon {
	return roundRect(point{centre.x - r, centre.y - r}, point{centre.x + r, centre.y + r}, r, r)
}

// withHole cuts a hole.
func (p polygon) withHole(hole polygon) polygon {
	hole = slices.Clone(hole)
	slices.Reverse(hole)
	return slices.Concat(p, p[:1], hole, hole[:1])
}

// polyline is a line of a width through two or more points.
func polyline(width float64, through ...point) polygon {
	p := make(polygon, 2*len(through))
	for i, at := range through {
		a, b := through[max(i-1, 0)], through[min(i+1, len(through)-1)]
		k := width / 2 / max(math.Hypot(b.x-a.x, b.y-a.y), 1e-9)
		p[i], p[len(p)-1-i] = point{at.x + (b.y-a.y)*k, at.y - (b.x-a.x)*k}, point{at.x - (b.y-a.y)*k, at.y + (b.x-a.x)*k}
	}
	return p
}

// curve samples a function from 0 to 1.
func curve(at func(t float64) point) (points []point) {
	const steps = 24
	for i := range steps + 1 {
		points = append(points, at(float64(i)/steps))
	}
	return points
}

func (p polygon) bounds() (box image.Rectangle) {
	for _, at := range p {
		x, y := int(math.Floor(at.x)), int(math.Floor(at.y))
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	return box
}
