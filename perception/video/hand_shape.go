package video

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// handOf finds a blob's fingertip, and marks the cells that the blob hides. root is where the blob enters the frame.
// The score says how likely the blob is to be the hand that acts.
func handOf(b blob, root, arm []int, now []colour, rim, hidden mask) (h hand, score int) {
	side := float64(max(hidden.size.X, hidden.size.Y))
	at := func(k int) plane.Point {
		return plane.Point{X: float64(k % hidden.size.X), Y: float64(k / hidden.size.X)}
	}
	mean := func(cells []int) (sum plane.Point) {
		for _, k := range cells {
			sum = plane.Point{X: sum.X + at(k).X/float64(len(cells)), Y: sum.Y + at(k).Y/float64(len(cells))}
		}
		return sum
	}
	// A bare hand's outline is that of its skin, without the shadow or the lamp that it touches.
	skin, own := newMask(hidden.size), b.pixels
	for _, k := range b.pixels {
		if now[k].isSkin() {
			skin.marks[k] = 1
		}
	}
	pieces := skin.blobs(3, len(b.pixels)/4)
	bare := len(pieces) > 0
	score = len(own)
	if bare {
		own, score = pieces[0].pixels, 4*len(pieces[0].pixels)
		if wrist := core.Filter(root, func(k int) bool { return skin.marks[k] == 1 }); len(wrist) >= 3 {
			root = wrist
		}
	}
	// A robot's arm is as grey as the room, so it hides far more cells than clearly differ. The faint outline is used.
	if !bare && len(b.pixels) > len(now)/25 && arm != nil {
		own, b.pixels, root = arm, arm, core.Filter(arm, func(k int) bool { return rim.marks[k] == 1 })
	}
	points, reach := tipCandidates(own, root, hidden.size)
	tipAt := func(k int) plane.Point {
		return mean(core.Filter(own, func(near int) bool { return at(near).To(at(k)) < side/50 }))
	}
	tip := tipAt(points[0])
	for _, k := range points[1:] {
		if !bare {
			h.rivals = append(h.rivals, plane.Zoom(cell, cell).Of(tipAt(k)))
		}
	}
	for _, k := range b.pixels {
		glows := now[k].top() > 150 && (now[k].top() > 235 || now[k].chroma() > 70)
		if lamp := bare && glows && skin.marks[k] == 0 && at(k).To(tip) < side/6; !lamp {
			hidden.marks[k] = 1
		}
	}
	return hand{
		area: len(b.pixels), box: image.Rectangle{Min: b.box.Min.Mul(cell), Max: b.box.Max.Mul(cell)},
		tip: plane.Zoom(cell, cell).Of(tip), reach: cell * reach, rivals: h.rivals,
	}, score
}

// tipCandidates returns the ends of what sticks out of a hand's bulk, the likeliest fingertip first. reach is that
// fingertip's distance from the root.
func tipCandidates(own, root []int, size image.Point) (points []int, reach float64) {
	const most = 4
	var s pix.Scope
	defer s.Close()
	matrix := func(cells []int) *gocv.Mat {
		m := newMask(size)
		for _, k := range cells {
			m.marks[k] = 1
		}
		return s.Own(s.Bytes(m.marks, size.X, size).Clone())
	}
	distances := func(to *gocv.Mat) []float32 {
		outside, out := s.New(), s.New()
		gocv.Threshold(*to, outside, 0, 1, gocv.ThresholdBinaryInv)
		gocv.DistanceTransform(*outside, out, s.New(), gocv.DistL2, gocv.DistanceMask3, gocv.DistanceLabelCComp)
		return pix.Data[float32](out)
	}
	bulk, side := matrix(own), max(size.X, size.Y)/10|1
	gocv.MorphologyEx(*bulk, bulk, gocv.MorphClose, *s.Square(3))
	gocv.MorphologyEx(*bulk, bulk, gocv.MorphOpen, *s.Own(gocv.GetStructuringElement(gocv.MorphEllipse, image.Pt(side, side))))
	depth, out := distances(matrix(root)), distances(bulk)
	sticksOut, extra := newMask(size), map[int]float32{}
	for _, k := range own {
		if out[k] > 1 {
			sticksOut.marks[k] = 1
		}
	}
	byWorth := func(a, b int) int { return cmp.Compare(depth[b]+extra[b], depth[a]+extra[a]) }
	for _, finger := range sticksOut.blobs(1, 1) {
		for _, k := range finger.pixels {
			extra[k] = 3*float32(math.Sqrt(float64(min(len(finger.pixels), side*side/2)))) + min(out[k], float32(3*side))
		}
		points = append(points, slices.MinFunc(finger.pixels, byWorth))
	}
	points = append(points, slices.MinFunc(own, byWorth))
	slices.SortStableFunc(points, byWorth)
	points = slices.Compact(points)
	tip := points[0]
	return core.Filter(points[:min(len(points), most)], func(k int) bool { return k == tip || depth[k] > 0.7*depth[tip] }), float64(depth[tip])
}
