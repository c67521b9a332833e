package recognise

import (
	"image"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// Windows are two cells each way, and one cell apart.
const cell = 4

// comparison is a sheet and the frame, window by window.
type comparison struct {
	*sheet
	// stored and seen are the two, with one sharpness.
	stored, seen raster
	// grid counts the windows across and down.
	grid    image.Point
	windows []window
}

// window holds the mean products of the detail in the sheet, a, and in the frame, b, brought to one contrast.
type window struct {
	aa, bb, ab float32
	// blown is the share that is overexposed in either.
	blown                      float32
	inView, varies, recoloured bool
}

func (w window) correlation() float32 { return w.ab / float32(math.Sqrt(float64(w.aa*w.bb)+0.01)) }

func windowAt(x, y int) image.Rectangle { return image.Rect(x*cell, y*cell, (x+2)*cell, (y+2)*cell) }

func (c *comparison) centre(i int) image.Point { return image.Pt(i%c.grid.X+1, i/c.grid.X+1).Mul(cell) }

func (v *view) compare(s *sheet, g guess) *comparison {
	seen, back := v.levels.seen(s, g)
	c := &comparison{sheet: s, grid: image.Pt(max(s.w/cell-1, 0), max(s.h/cell-1, 0))}
	c.windows = make([]window, c.grid.X*c.grid.Y)
	c.mask(back, v.picture.Rect, g)
	c.measure(s.raster, seen)
	return c
}

func (c *comparison) measure(stored, seen raster) {
	c.stored, c.seen = c.focus(stored, seen)
	c.multiply()
	c.balance()
}

// mask marks the windows that are in view, and those that blur or a glow could carry a variation into.
func (c *comparison) mask(back plane.Homography, frame image.Rectangle, g guess) {
	const spill = 5
	frame = frame.Inset(int((cell + spill) * g.h.Scale(g.middle) / c.scale()))
	// At the picture's rim, the frame is blurred with whatever lies beyond.
	inner := c.bounds().Inset(cell)
	for y := range c.grid.Y {
		for x := range c.grid.X {
			c.windows[y*c.grid.X+x].inView = windowAt(x, y).In(inner) && back.Of(point((x+1)*cell, (y+1)*cell)).In(frame)
		}
	}
	for _, r := range c.varies {
		r = r.Inset(-3)
		for y := max(r.Min.Y/cell-1, 0); y < min((r.Max.Y+cell-1)/cell, c.grid.Y); y++ {
			for x := max(r.Min.X/cell-1, 0); x < min((r.Max.X+cell-1)/cell, c.grid.X); x++ {
				c.windows[y*c.grid.X+x].varies = true
			}
		}
	}
}

// focus smooths both against noise, and the sharper until it is as blurred as the other.
func (c *comparison) focus(a, b raster) (raster, raster) {
	const least, most = 0.9, 2.5
	a0, b0 := a.blurred(least), b.blurred(least)
	excess := c.width(b0) - c.width(a0)
	sigma := min(most, math.Sqrt(least*least+math.Abs(excess)))
	switch {
	case sigma < least+0.1:
	case excess > 0:
		a0 = a.blurred(sigma)
	default:
		b0 = b.blurred(sigma)
	}
	return a0, b0
}

// width is the variance of the blur that would give the edges in view their shape, in square pixels.
func (c *comparison) width(r raster) float64 {
	var slopes, bends int
	inner := r.bounds().Inset(4)
	for _, e := range c.edges() {
		x, y := int(e.x), int(e.y)
		if !image.Pt(x, y).In(inner) || x/cell >= c.grid.X || y/cell >= c.grid.Y || !c.windows[y/cell*c.grid.X+x/cell].inView {
			continue
		}
		across := 1
		if e.gy*e.gy > e.gx*e.gx {
			across = r.w
		}
		for k, i := 0, y*r.w+x-3*across; k < 7; k, i = k+1, i+across {
			before, after := int(r.pix[i])-int(r.pix[i-across]), int(r.pix[i+across])-int(r.pix[i])
			slopes, bends = slopes+after*after, bends+(after-before)*(after-before)
		}
	}
	return 0.7 * float64(slopes) / float64(bends+1)
}

// multiply fills the windows. Detail is what is left when the local mean, and with it shading and glare, is taken away.
//
//go:norace
func (c *comparison) multiply() {
	const reach = 7
	meanA, meanB := c.stored.mean(reach), c.seen.mean(reach)
	above, row := make([][5]int32, c.grid.X+1), make([][5]int32, c.grid.X+1)
	for y := 0; y <= c.grid.Y && len(c.windows) > 0; y++ {
		above, row = row, above
		clear(row)
		for i := y * cell * c.w; i < (y+1)*cell*c.w; i += c.w {
			accumulate(row, c.stored.pix[i:], meanA.pix[i:], c.seen.pix[i:], meanB.pix[i:])
		}
		for x := 0; y > 0 && x < c.grid.X; x++ {
			var mean [5]float32
			for k := range mean {
				mean[k] = float32(above[x][k]+above[x+1][k]+row[x][k]+row[x+1][k]) / (4 * cell * cell)
			}
			// A window's own mean is mostly the halo of what lies beside it.
			w := &c.windows[(y-1)*c.grid.X+x]
			w.aa, w.bb, w.ab = max(0, mean[0]-mean[3]*mean[3]), max(0, mean[1]-mean[4]*mean[4]), mean[2]-mean[3]*mean[4]
		}
	}
}

//go:norace
func accumulate(cells [][5]int32, a, meanA, b, meanB []byte) {
	for x := range cells {
		p, mp, q, mq := (*[cell]byte)(a[x*cell:]), (*[cell]byte)(meanA[x*cell:]), (*[cell]byte)(b[x*cell:]), (*[cell]byte)(meanB[x*cell:])
		var aa, bb, ab, sumA, sumB int32
		for k := range cell {
			u, v := int32(p[k])-int32(mp[k]), int32(q[k])-int32(mq[k])
			aa, bb, ab, sumA, sumB = aa+u*u, bb+v*v, ab+u*v, sumA+u, sumB+v
		}
		s := &cells[x]
		s[0], s[1], s[2], s[3], s[4] = s[0]+aa, s[1]+bb, s[2]+ab, s[3]+sumA, s[4]+sumB
	}
}

// balance lowers the contrast of the stronger to that of the weaker, going by the windows that are alike.
func (c *comparison) balance() {
	var ratios []float32
	for _, w := range c.windows {
		if w.inView && min(w.aa, w.bb) > 4 && w.correlation() > 0.8 {
			ratios = append(ratios, w.bb/w.aa)
		}
	}
	if ratios = thinned(ratios, 301); len(ratios) == 0 {
		return
	}
	slices.Sort(ratios)
	ratio := min(max(ratios[len(ratios)/2], 1.0/16), 16)
	a, b := min(1, ratio), min(1, 1/ratio)
	both := float32(math.Sqrt(float64(a * b)))
	for i := range c.windows {
		w := &c.windows[i]
		w.aa, w.bb, w.ab = w.aa*a, w.bb*b, w.ab*both
	}
}
