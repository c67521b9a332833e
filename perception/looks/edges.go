package looks

import (
	"image"
	"math"

	"tci/perception/internal/plane"
)

// edge is a point on one.
type edge struct {
	at plane.Point
	// across is a unit step towards the brighter side, which is rise levels up over two pixels of its grey.
	across plane.Point
	rise   float32
	// way is its direction, whichever side is brighter, from 0 and short of ways.
	way int
	// gap is its distance from the thing's box.
	gap    float64
	weight float64
}

const ways = 8

// own edges are the thing's, and may go or turn from dark to bright with its state.
func (e *edge) own() bool { return e.gap < 3 }

// lie is 0 for an edge that is more upright than level, or else 1.
func (e *edge) lie() int { return (e.way + ways/4) % ways / (ways / 2) }

// edgesOf returns the strongest edge in each cell of a grid, within a reach of the box.
func edgesOf(v *view, level int, box image.Rectangle, reach float64) (edges []edge) {
	const rim, mostCells = 4, 4000
	g, unit := &v.greys[level], 1<<level
	part := box.Inset(-int(reach))
	part = image.Rectangle{part.Min.Div(unit), part.Max.Div(unit)}.Intersect(image.Rectangle{image.Pt(rim, rim), image.Pt(g.width-rim, g.height-rim)})
	cell := max(2, int(math.Sqrt(area(part)/mostCells)))
	for y := part.Min.Y; y < part.Max.Y; y += cell {
		for x := part.Min.X; x < part.Max.X; x += cell {
			if e, ok := g.strongest(image.Rect(x, y, x+cell, y+cell).Intersect(part)); ok {
				e.at = plane.Point{X: e.at.X * float64(unit), Y: e.at.Y * float64(unit)}
				if e.gap = gap(e.at, box); e.gap <= reach {
					edges = append(edges, e)
				}
			}
		}
	}
	return edges
}

// strongest leaves out noise, and slopes such as a lamp's halo.
func (g *grey) strongest(cell image.Rectangle) (edge, bool) {
	const leastRise, sharp = 7, 0.75
	var at image.Point
	dx, dy, most := 0, 0, leastRise*leastRise-1
	for y := cell.Min.Y; y < cell.Max.Y; y++ {
		for i := y*g.width + cell.Min.X; i < y*g.width+cell.Max.X; i++ {
			if u, v := int(g.pix[i+1])-int(g.pix[i-1]), int(g.pix[i+g.width])-int(g.pix[i-g.width]); u*u+v*v > most {
				at, dx, dy, most = image.Pt(i-y*g.width, y), u, v, u*u+v*v
			}
		}
	}
	if dx == 0 && dy == 0 {
		return edge{}, false
	}
	length := float32(math.Sqrt(float64(most)))
	u, v := float32(dx)/length, float32(dy)/length
	var profile [7]float32
	for i := range profile {
		profile[i] = g.at(float32(at.X)+float32(i-3)*u, float32(at.Y)+float32(i-3)*v)
	}
	before, rise, after := profile[3]-profile[1], profile[4]-profile[2], profile[5]-profile[3]
	if rise < before || rise <= after || profile[2]-profile[0]+profile[6]-profile[4] > 2*sharp*rise {
		return edge{}, false
	}
	shift := summit(before, rise, after)
	return edge{
		at: plane.Point{X: float64(float32(at.X) + shift*u), Y: float64(float32(at.Y) + shift*v)}, across: plane.Point{X: float64(u), Y: float64(v)},
		rise: rise, way: int(math.Round(math.Atan2(float64(v), float64(u))/math.Pi*ways)+ways) % ways,
	}, true
}

// summit is where a parabola through three values peaks, from the middle one, which must be the highest.
func summit(before, middle, after float32) float32 {
	return (after - before) / (2 * (2*middle - before - after))
}
