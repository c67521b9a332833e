package labels

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

const (
	minKeySide  = 18 // Pixels; a label in less cannot be read.
	maxKeyRatio = 6  // Of the sides.
	// A circle fills 0.785 of its box.
	minKeyFill  = 0.72
	maxOutlines = 80
)

// outlines returns the boxes of closed, convex shapes of a button's size,
// smallest first.
func outlines(picture *image.RGBA) []image.Rectangle {
	full := picture.Rect.Size()
	scale := min(1, float64(maxSide)/float64(max(full.X, full.Y)))
	small := pix.Resize(picture, pix.Scaled(full, scale))

	var s pix.Scope
	defer s.Close()
	edges := s.New()
	gocv.Canny(*s.Grey(small), edges, 40, 110)
	gocv.Dilate(*edges, edges, *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(3, 3))))
	contours := gocv.FindContours(*edges, gocv.RetrievalList, gocv.ChainApproxSimple)
	defer contours.Close()

	var boxes []image.Rectangle
	for i := range contours.Size() {
		box := gocv.BoundingRect(contours.At(i))
		short, long := min(box.Dx(), box.Dy()), max(box.Dx(), box.Dy())
		if short >= minKeySide && long <= maxKeyRatio*short && area(box) <= area(small.Rect)/6 &&
			gocv.ContourArea(contours.At(i)) >= minKeyFill*float64(area(box)) {
			box = image.Rectangle{Min: pix.Scaled(box.Min, 1/scale), Max: pix.Scaled(box.Max, 1/scale)}
			boxes = append(boxes, box.Intersect(picture.Rect))
		}
	}
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return area(a) - area(b) })
	return withoutTwins(boxes)
}

// withoutTwins drops the outer edge of a border whose inner edge is listed.
func withoutTwins(boxes []image.Rectangle) []image.Rectangle {
	var kept []image.Rectangle
	for _, box := range boxes {
		twin := slices.ContainsFunc(kept, func(other image.Rectangle) bool {
			return area(box.Intersect(other))*10 > area(box.Union(other))*6
		})
		if !twin && len(kept) < maxOutlines {
			kept = append(kept, box)
		}
	}
	return kept
}

// inGlare reports whether a patch of the key is saturated. White lettering is
// too thin to count, and a white key is too large.
func inGlare(picture *image.RGBA, key image.Rectangle) bool {
	const saturated, least, most = 240, 0.05, 0.6
	var s pix.Scope
	defer s.Close()
	white := s.Grey(pix.Crop(picture, key))
	gocv.Threshold(*white, white, saturated, 255, gocv.ThresholdBinary)
	stroke := max(3, key.Dy()/6)
	gocv.MorphologyEx(*white, white, gocv.MorphOpen, *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(stroke, stroke))))
	share := float64(gocv.CountNonZero(*white)) / float64(white.Total())
	return share >= least && share <= most
}
