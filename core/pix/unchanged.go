package pix

import (
	"image"

	"gocv.io/x/gocv"
)

// Unchanged reports whether two pictures differ by no more than sensor noise within a rectangle. An empty rectangle
// means the whole picture.
//
// It is strict, since a wrong yes hides something and a wrong no costs only time. Any 3 x 3 pixels that differ are a
// change, such as a far lamp or one segment of a digit. So are a shift of the camera and a new exposure.
func Unchanged(a, b *image.RGBA, within image.Rectangle) bool {
	// In levels of one colour, averaged over those pixels.
	const noise = 12
	// Most pictures that differ do so everywhere, so they are given up after a few rows.
	const band = 64
	if a == nil || b == nil || a.Rect != b.Rect || a.Rect.Empty() {
		return false
	}
	if a == b {
		return true
	}
	if within = within.Intersect(a.Rect); within.Empty() {
		within = a.Rect
	}
	var s Scope
	defer s.Close()
	views, means := [2]*gocv.Mat{s.View(a), s.View(b)}, [2]*gocv.Mat{s.New(), s.New()}
	for y := within.Min.Y; y < within.Max.Y; y += band {
		rows := image.Rect(within.Min.X, y, within.Max.X, min(y+band, within.Max.Y))
		for i, view := range views {
			gocv.Blur(*s.Own(view.Region(rows)), means[i], image.Pt(3, 3))
		}
		if gocv.NormWithMats(*means[0], *means[1], gocv.NormInf) > noise {
			return false
		}
	}
	return true
}
