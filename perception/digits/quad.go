package digits

import (
	"image"
	"math"
)

type point struct{ x, y float64 }

func abs(v float64) float64 { return math.Abs(v) }

func (p point) from(q point) float64 { return math.Hypot(p.x-q.x, p.y-q.y) }

func (p point) in(r image.Rectangle, inset float64) bool {
	inset -= 0.5 // A pixel's centre is half a pixel from its edge.
	return p.x >= float64(r.Min.X)+inset && p.y >= float64(r.Min.Y)+inset && p.x <= float64(r.Max.X-1)-inset && p.y <= float64(r.Max.Y-1)-inset
}

// quad is where a row of digits lies in the patch, clockwise from the top
// left. Its top and bottom run along the middle of the top and bottom segments.
type quad [4]point

func (q quad) height() float64 { return (q[0].from(q[3]) + q[1].from(q[2])) / 2 }
func (q quad) width() float64  { return (q[0].from(q[1]) + q[3].from(q[2])) / 2 }

// projection takes the unit square to a quad, in perspective.
type projection struct{ a, b, c, d, e, f, g, h float64 }

func (q quad) projection() projection {
	x1, y1, x2, y2 := q[1].x-q[2].x, q[1].y-q[2].y, q[3].x-q[2].x, q[3].y-q[2].y
	sx, sy, det := q[0].x-q[1].x+q[2].x-q[3].x, q[0].y-q[1].y+q[2].y-q[3].y, x1*y2-x2*y1
	g, h := (sx*y2-x2*sy)/det, (x1*sy-sx*y1)/det
	return projection{
		q[1].x - q[0].x + g*q[1].x, q[3].x - q[0].x + h*q[3].x, q[0].x,
		q[1].y - q[0].y + g*q[1].y, q[3].y - q[0].y + h*q[3].y, q[0].y, g, h,
	}
}

func (p projection) at(u, v float64) point {
	k := 1 / (p.g*u + p.h*v + 1)
	return point{(p.a*u + p.b*v + p.c) * k, (p.d*u + p.e*v + p.f) * k}
}

// line is y = at + slope·x.
type line struct{ at, slope float64 }

func (l line) y(x float64) float64 { return l.at + l.slope*x }

// fitLine is by least squares. Stiffness, in squares of x, pulls the slope towards 0.
func fitLine(points []point, stiffness float64) line {
	var mean point
	for _, p := range points {
		mean = point{mean.x + p.x/float64(len(points)), mean.y + p.y/float64(len(points))}
	}
	xx, xy := stiffness, 0.0
	for _, p := range points {
		xx, xy = xx+(p.x-mean.x)*(p.x-mean.x), xy+(p.x-mean.x)*(p.y-mean.y)
	}
	return line{mean.y - xy/xx*mean.x, xy / xx}
}
