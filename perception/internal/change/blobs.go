package change

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/core/pix"
	"tci/perception/internal/plane"
)

// Blobs returns a box round each group of pixels that are in the mask and differ beyond the tolerance. Near pixels,
// such as the letters of a word, make one group. Groups of fewer than least pixels, and hairlines, are left out.
func (p Pair) Blobs(t Tolerance, mask *gocv.Mat, least int) (boxes []image.Rectangle) {
	const gap, halo = 7, 2
	changed, joined := p.Excess(t), p.Scope.New()
	gocv.BitwiseAnd(*changed, *mask, changed)
	if gocv.CountNonZero(*changed) < least {
		return nil
	}
	gocv.MorphologyEx(*changed, joined, gocv.MorphClose, *p.Scope.Square(gap))
	_, blobs := Components(p.Scope, joined)
	for _, blob := range blobs {
		if min(blob.Dx(), blob.Dy()) > 1 && gocv.CountNonZero(*p.Scope.Own(changed.Region(blob))) >= least {
			boxes = append(boxes, blob.Inset(-halo).Intersect(pix.Bounds(changed)))
		}
	}
	return boxes
}

// Shifted reports whether a difference is only parallax: what each picture has in the box, the other has within reach
// pixels of it.
func (p Pair) Shifted(box image.Rectangle, reach int) bool {
	const largest, unexplained = 128 * 128, 0.2
	if plane.Area(box) > largest {
		return false
	}
	var s pix.Scope
	defer s.Close()
	finds := func(what, where *gocv.Mat) bool {
		own, misses := s.Own(what.Region(box)), s.New()
		gocv.MatchTemplate(*s.Own(where.Region(box.Inset(-reach).Intersect(pix.Bounds(where)))), *own, misses, gocv.TmSqdiff, *s.New())
		least, _, _, _ := gocv.MinMaxLoc(*misses)
		return float64(least) < unexplained*math.Pow(gocv.NormWithMats(*own, *s.Own(where.Region(box)), gocv.NormL2), 2)
	}
	return finds(p.Before, p.After) && finds(p.After, p.Before)
}

// Components labels a mask's connected components from 1, and returns their boxes in that order.
func Components(s *pix.Scope, mask *gocv.Mat) (labels *gocv.Mat, boxes []image.Rectangle) {
	const statsEach = 5
	labels, stats := s.New(), s.New()
	gocv.ConnectedComponentsWithStats(*mask, labels, stats, s.New())
	for box := range slices.Chunk(pix.Data[int32](stats)[statsEach:], statsEach) {
		boxes = append(boxes, image.Rect(0, 0, int(box[2]), int(box[3])).Add(image.Pt(int(box[0]), int(box[1]))))
	}
	return labels, boxes
}
