package recognise

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/change"
	"tci/perception/internal/plane"
)

// mostCompared is the size of a comparison, in pixels.
const mostCompared = 160_000

// differences returns where the frame is unlike the picture, in pixels of the picture.
// A face that is small beside its surroundings is compared again by itself, in finer detail.
func (e *entry) differences(picture, frame *image.RGBA, pyramid *plane.Pyramid, h plane.Homography) []core.Box {
	const finer = 1.3
	reach, face := e.reach(), e.around(e.face, longer(e.face)/8)
	if shown := h.Inverse().Bounds(frame.Rect); shown.Overlaps(face) {
		reach, face = reach.Intersect(shown), face.Intersect(shown)
	}
	scale := func(part image.Rectangle) float64 {
		return min(1, h.Scale(plane.Centre(face)), math.Sqrt(mostCompared/plane.Area(part)))
	}
	boxes := e.differencesIn(reach, scale(reach), picture, frame, pyramid, h)
	if scale(face) > finer*scale(reach) {
		for _, box := range e.differencesIn(face, scale(face), picture, frame, pyramid, h) {
			if !slices.ContainsFunc(boxes, func(known core.Box) bool { return box.Rect().In(known.Rect()) }) {
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}

// differencesIn compares a part of the picture. On the panel's face, any difference counts unless it is parallax. Round
// the face, where most things lie at other depths, only differences in print count.
func (e *entry) differencesIn(
	part image.Rectangle, scale float64, picture, frame *image.RGBA, pyramid *plane.Pyramid, h plane.Homography,
) (boxes []core.Box) {
	// These are in pixels of the comparison.
	const glare, spill, rim, relief, depth, fewest = 18, 3, 5, 3, 40, 6
	var s pix.Scope
	defer s.Close()
	to, size := plane.Onto(part, scale)
	// At the rim of either picture, blur brings in whatever lies beyond.
	steady := pyramid.Shown(&s, h.Inverse().Then(to), size)
	gocv.BitwiseAnd(*steady, *plane.Mask(&s, size, image.Rectangle{Max: size}.Inset(1)), steady)
	gocv.Erode(*steady, steady, *s.Square(2*spill + 1))
	for _, box := range e.varies {
		plane.Fill(steady, 0, to.Bounds(box).Inset(-spill))
	}
	pair := change.Between(&s, picture, frame, h, to, size)
	face := to.Bounds(e.face).Inset(rim).Union(to.Bounds(e.hull))
	counted := plane.Mask(&s, size, face)
	gocv.BitwiseAnd(*counted, *steady, counted)
	pair, _ = pair.Relit(pair.Gains(steady), steady, glare).Focused(counted)
	gocv.BitwiseOr(*counted, *printMask(&s, pair.Before), counted)
	gocv.BitwiseOr(*counted, *printMask(&s, pair.After), counted)
	gocv.BitwiseAnd(*counted, *steady, counted)
	for _, blob := range pair.Blobs(change.Tolerance{Levels: 12, Shift: 0.7, Contrast: 0.12, Gain: 1}, counted, fewest) {
		box, counts := to.Inverse().Bounds(blob).Intersect(e.bounds), false
		if 2*plane.Area(blob.Intersect(face)) > plane.Area(blob) {
			counts = !pair.Shifted(blob, relief) && !e.isBackground(box, part)
		} else if isWord(blob) {
			counts = !pair.Shifted(blob, depth)
		}
		if counts {
			boxes = append(boxes, core.BoxOf(box))
		}
	}
	return boxes
}

// isBackground is true of a large difference that avoids the panel's parts and runs out of the compared area, as a wall
// behind the panel does.
func (e *entry) isBackground(box, compared image.Rectangle) bool {
	inner := compared.Inset(longer(compared) / 40)
	return len(e.parts) > 0 && !slices.ContainsFunc(e.parts, box.Overlaps) && longer(box) > longer(compared)/12 && !box.In(inner)
}

// printMask marks the areas that are dense with edges in every direction, as letters are and furniture is not.
func printMask(s *pix.Scope, rgb *gocv.Mat) *gocv.Mat {
	const stroke, reach, crowded = 10, 7, 0.3
	grey, steep, bounds := s.New(), s.New(), pix.Bounds(rgb)
	gocv.CvtColor(*rgb, grey, gocv.ColorRGBToGray)
	gocv.CopyMakeBorder(*grey, grey, 1, 1, 1, 1, gocv.BorderReplicate, color.RGBA{})
	least, inner := plane.Mask(s, bounds.Max, bounds), bounds.Add(image.Pt(1, 1))
	for _, step := range []image.Point{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		gocv.AbsDiff(*s.Own(grey.Region(inner.Add(step))), *s.Own(grey.Region(inner.Sub(step))), steep)
		gocv.Threshold(*steep, steep, stroke, 255, gocv.ThresholdBinary)
		gocv.Min(*least, *s.Mean(steep, reach), least)
	}
	gocv.Threshold(*least, least, 255*crowded, 255, gocv.ThresholdBinary)
	return least
}

// isWord is true of a box with the shape of a few letters in a line, or of a few longer lines.
func isWord(box image.Rectangle) bool {
	const leastHeight, long = 8, 48
	return box.Dy() >= leastHeight && (2*box.Dx() >= 5*box.Dy() || (box.Dx() >= long && 2*box.Dx() >= 3*box.Dy()))
}
