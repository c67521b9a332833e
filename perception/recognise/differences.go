package recognise

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// differs is true if one has clear detail in a window that the other lacks, or has in another shape.
func (c *comparison) differs(i int) bool {
	// Energies are in square levels. Glare or a shadow may take two thirds of the contrast.
	const clear, bold, unlike, outshone, fringe = 24, 100, 0.5, 12, 0.05
	w := c.windows[i]
	most, least := max(w.aa, w.bb), min(w.aa, w.bb)
	if !w.inView || w.varies || most < clear*(1+8*w.blown) || (w.correlation() > unlike && (most < bold*(1+2*w.blown) || most < outshone*least)) {
		return false
	}
	// The fringe of a strong edge that both have depends on the blur.
	for _, step := range []int{-1, 1, -c.grid.X, c.grid.X} {
		if k := i + step; k >= 0 && k < len(c.windows) && most < fringe*c.windows[k].ab {
			return false
		}
	}
	return true
}

// differences returns boxes in pixels of the picture.
func (c *comparison) differences() (boxes []image.Rectangle) {
	shapes := c.blobs(c.differs)
	found := c.blobs(func(i int) bool {
		w := c.windows[i]
		return w.recoloured && w.inView && !w.varies && c.centre(i).In(c.core)
	})
	for _, box := range shapes {
		if c.counts(box) {
			found = append(found, c.trimmed(box))
		}
	}
	for _, box := range found {
		boxes = append(boxes, c.from.Inverse().Bounds(box.Inset(cell/2)))
	}
	return boxes
}

// trimmed leaves out the halo that a bold difference has.
func (c *comparison) trimmed(box image.Rectangle) (tight image.Rectangle) {
	const halo = 0.06
	var boldest float32
	for pass := range 2 {
		for y := box.Min.Y / cell; y < box.Max.Y/cell-1; y++ {
			for x := box.Min.X / cell; x < box.Max.X/cell-1; x++ {
				w := c.windows[y*c.grid.X+x]
				miss := w.aa + w.bb - 2*w.ab
				if boldest = max(boldest, miss); pass == 1 && miss >= halo*boldest {
					tight = tight.Union(windowAt(x, y))
				}
			}
		}
	}
	return tight
}

// blobs returns the bounds of each group of windows that pass a test. One alone is chance.
// So is a single row: windows overlap, so a true line marks two, and a hairline that blur hides marks one.
func (c *comparison) blobs(test func(window int) bool) (boxes []image.Rectangle) {
	marked := make([]bool, len(c.windows))
	for i := range marked {
		marked[i] = test(i)
	}
	for i := range marked {
		if !marked[i] {
			continue
		}
		blob := flood(marked, c.grid, image.Pt(i%c.grid.X, i/c.grid.X))
		if hairline := min(blob.Dx(), blob.Dy()) == 1 && area(blob) > 2; area(blob) > 1 && !hairline {
			boxes = append(boxes, windowAt(blob.Min.X, blob.Min.Y).Union(windowAt(blob.Max.X-1, blob.Max.Y-1)))
		}
	}
	return boxes
}

// counts is false for what merely stands off the plane. Beyond the core, where
// that is most things, only print counts.
func (c *comparison) counts(box image.Rectangle) bool {
	const relief, depth = 2, 32 // Pixels.
	if 2*area(box.Intersect(c.core)) > area(box) && !c.background(box) {
		return !c.shifted(box, relief)
	}
	// A speck where two lines cross has strokes every way too.
	return min(box.Dx(), box.Dy()) >= 4*cell && (printed(c.stored, box) || printed(c.seen, box)) && !c.shifted(box, depth)
}

// background is true of a large difference that keeps clear of the parts and runs out of view, as a wall behind the panel does.
func (c *comparison) background(box image.Rectangle) bool {
	if len(c.parts) == 0 || slices.ContainsFunc(c.parts, box.Overlaps) || longer(box) < 8*cell {
		return false
	}
	for y := box.Min.Y/cell - 1; y < box.Max.Y/cell; y++ {
		for x := box.Min.X/cell - 1; x < box.Max.X/cell; x++ {
			if !image.Pt(x, y).In(image.Rectangle{Max: c.grid}) || !c.windows[y*c.grid.X+x].inView {
				return true
			}
		}
	}
	return false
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
