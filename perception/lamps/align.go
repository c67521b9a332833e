package lamps

import (
	"image"
	"slices"

	"tci/core"
)

// Two pictures are compared on this many cells across the box, which is coarse enough to hide resampling.
const compareCells = 16

// aligned cuts a lamp out of both pictures, blurs both alike, and corrects a small shift between them.
func aligned(taught, now *image.RGBA, box image.Rectangle) (was, is *patch) {
	g := gridOver(box, compareCells)
	was, is = g.cut(taught).softened(), g.cut(now).softened()
	// A warp is off by up to two pixels.
	reach := image.Pt((2+g.step.X/2)/g.step.X, (2+g.step.Y/2)/g.step.Y)
	before, after := was.edges(), is.edges()
	shift, best := image.Point{}, 1.05*was.edgeMatch(before, after, 0)
	for y := -reach.Y; y <= reach.Y; y++ {
		for x := -reach.X; x <= reach.X; x++ {
			if fit := was.edgeMatch(before, after, y*g.size.X+x); fit > best {
				shift, best = image.Pt(x, y), fit
			}
		}
	}
	if shift != (image.Point{}) {
		g.corner = g.corner.Add(image.Pt(shift.X*g.step.X, shift.Y*g.step.Y))
		is = g.cut(now).softened()
	}
	return was, is
}

// softened blurs by about 0.7 cells.
func (p *patch) softened() *patch {
	soft := *p
	for _, stride := range []int{1, p.size.X} {
		from := soft.cells
		soft.cells = slices.Clone(from)
		for y := 1; y < p.size.Y-1; y++ {
			for i := y*p.size.X + 1; i < (y+1)*p.size.X-1; i++ {
				if p.seen[i-stride] && p.seen[i+stride] {
					a, b, c, to := &from[i-stride], &from[i], &from[i+stride], &soft.cells[i]
					to.r, to.g, to.b = (a.r+c.r)/4+b.r/2, (a.g+c.g)/4+b.g/2, (a.b+c.b)/4+b.b/2
				}
			}
		}
	}
	return &soft
}

// vector has x to the right and y downwards.
type vector struct{ x, y float32 }

func (s vector) dot(t vector) float32 { return s.x*t.x + s.y*t.y }

// edges returns the gradient of brightness at each cell.
func (p *patch) edges() []vector {
	slopes, w := make([]vector, len(p.cells)), p.size.X
	for _, i := range p.within(image.Rectangle{Max: p.size}.Inset(1)) {
		if p.seen[i-1] && p.seen[i+1] && p.seen[i-w] && p.seen[i+w] {
			slopes[i] = vector{p.cells[i+1].mean() - p.cells[i-1].mean(), p.cells[i+w].mean() - p.cells[i-w].mean()}
		}
	}
	return slopes
}

// edgeMatch is how well two fields of gradients coincide at an offset. Signs are ignored, since lighting a lamp may
// reverse its edges.
func (p *patch) edgeMatch(a, b []vector, offset int) (sum float32) {
	for i := max(0, -offset); i < min(len(a), len(a)-offset); i++ {
		sum += core.Abs(a[i].dot(b[i+offset]))
	}
	return sum
}
