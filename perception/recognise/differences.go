package recognise

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// differs is true if one has clear detail that the other lacks, or has in another shape.
func (w window) differs() bool {
	// Energies are in square levels. Glare or a shadow may take two thirds of the contrast.
	const clear, bold, unlike, outshone = 22, 100, 0.5, 12
	most, least := max(w.aa, w.bb), min(w.aa, w.bb)
	return w.inView && !w.varies && most > clear && (w.correlation() < unlike || (most > bold && most > outshone*least))
}

// differences returns boxes in pixels of the picture.
func (c *comparison) differences() (boxes []image.Rectangle) {
	marked := make([]bool, len(c.windows))
	for i, w := range c.windows {
		marked[i] = w.differs()
	}
	back := c.from.Inverse()
	for i := range marked {
		if !marked[i] {
			continue
		}
		blob := flood(marked, c.grid, image.Pt(i%c.grid.X, i/c.grid.X))
		box := windowAt(blob.Min.X, blob.Min.Y).Union(windowAt(blob.Max.X-1, blob.Max.Y-1))
		if area(blob) > 1 && c.counts(box) {
			boxes = append(boxes, back.Bounds(box.Inset(cell/2)))
		}
	}
	return boxes
}

// counts is false for what merely stands off the plane. Beyond the face, where
// that is most things, only print counts.
func (c *comparison) counts(box image.Rectangle) bool {
	const relief, depth = 2, 32 // Pixels.
	if c.clipped(box) {
		return false
	}
	if 2*area(box.Intersect(c.face)) > area(box) {
		return !c.shifted(box, relief)
	}
	return (printed(c.stored, box) || printed(c.seen, box)) && !c.shifted(box, depth)
}

// clipped is true if one is overexposed in the box, and the other bright throughout.
func (c *comparison) clipped(box image.Rectangle) bool {
	const white, mild = 240, 0.7
	lowA, highA := c.stored.span(box)
	lowB, highB := c.seen.span(box)
	return (lowA > white && float64(lowB) > mild*float64(highB)) || (lowB > white && float64(lowA) > mild*float64(highA))
}

func (r raster) span(box image.Rectangle) (low, high byte) {
	low = 255
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := r.pix[y*r.w:][box.Min.X:box.Max.X]
		low, high = min(low, slices.Min(row)), max(high, slices.Max(row))
	}
	return low, high
}

// shifted is true if what each has in the box, the other has within the reach of it.
func (c *comparison) shifted(box image.Rectangle, reach int) bool {
	const largest, alike = 128 * 128, 0.85
	if area(box) > largest {
		return false
	}
	var s pix.Scope
	defer s.Close()
	finds := func(what, where raster) bool {
		scores, around := s.New(), box.Inset(-reach).Intersect(c.bounds())
		gocv.MatchTemplate(*s.Own(where.mat(&s).Region(around)), *s.Own(what.mat(&s).Region(box)), scores, gocv.TmCcoeffNormed, *s.New())
		_, best, _, _ := gocv.MinMaxLoc(*scores)
		return best > alike
	}
	lowA, highA := c.stored.span(box)
	lowB, highB := c.seen.span(box)
	a, b := int(highA-lowA), int(highB-lowB)
	if reach <= cell && max(a, b) > 3*min(a, b) {
		return false
	}
	return (3*a < b || finds(c.stored, c.seen)) && (3*b < a || finds(c.seen, c.stored))
}

// printed is true if the box is crowded with strokes that run every way, as letters do and the edges of furniture do not.
func printed(r raster, box image.Rectangle) bool {
	const stroke = 8
	box = box.Intersect(r.bounds().Inset(1))
	var ways [8]float32
	var sum float32
	steep := 0
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if gx, gy := r.slope(y*r.w + x); gx*gx+gy*gy > stroke*stroke {
				axis, diagonal, straight, slant := directions(gx, gy)
				ways[axis] += straight
				ways[diagonal] += slant
				steep, sum = steep+1, sum+straight+slant
			}
		}
	}
	return 3*steep > area(box) && slices.Min(ways[:]) > sum/30
}

// merged joins the boxes that are within a gap of each other, such as the letters of a word.
func merged(boxes []image.Rectangle, gap int) (joined []image.Rectangle) {
	for _, box := range boxes {
		for {
			i := slices.IndexFunc(joined, box.Inset(-gap).Overlaps)
			if i < 0 {
				break
			}
			box, joined = box.Union(joined[i]), slices.Delete(joined, i, i+1)
		}
		joined = append(joined, box)
	}
	return joined
}
