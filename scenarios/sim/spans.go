package sim

import (
	"bytes"
	"image"
	"image/color"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// spansOf returns the rows of a convex outline, within a region of the picture.
func spansOf(outline []image.Point, region image.Rectangle) []pix.Span {
	var scope pix.Scope
	defer scope.Close()
	// The mask is of the whole outline, since clipping would move its edges.
	whole := bounds(outline)
	mask := scope.Own(gocv.NewMatWithSizeFromScalar(gocv.Scalar{}, whole.Dy(), whole.Dx(), gocv.MatTypeCV8U))
	polygon := gocv.NewPointsVectorFromPoints([][]image.Point{outline})
	defer polygon.Close()
	gocv.FillPolyWithParams(mask, polygon, color.RGBA{R: 255, G: 255, B: 255}, gocv.Line8, 0, whole.Min.Mul(-1))
	box, filled := whole.Intersect(region), pix.Data[byte](mask)
	spans := make([]pix.Span, 0, box.Dy())
	for y := box.Min.Y; y < box.Max.Y; y++ {
		row := filled[(y-whole.Min.Y)*whole.Dx()+box.Min.X-whole.Min.X:][:box.Dx()]
		if first := bytes.IndexByte(row, 255); first >= 0 {
			spans = append(spans, pix.Span{Y: int32(y), From: int32(box.Min.X + first), To: int32(box.Min.X + bytes.LastIndexByte(row, 255) + 1)})
		}
	}
	return spans
}

// occlusion is what nearer surfaces hide, for each row of the picture.
type occlusion [Height][]pix.Span

func (c *occlusion) add(spans []pix.Span) {
	for _, s := range spans {
		c[s.Y] = append(c[s.Y], s)
	}
}

// leaves returns the parts of the spans that are not hidden.
func (c *occlusion) leaves(spans []pix.Span) []pix.Span {
	left := make([]pix.Span, 0, len(spans))
	for _, s := range spans {
		left = appendUnhidden(left, s, c[s.Y])
	}
	return left
}

func appendUnhidden(left []pix.Span, s pix.Span, hidden []pix.Span) []pix.Span {
	if s.From >= s.To {
		return left
	}
	if len(hidden) == 0 {
		return append(left, s)
	}
	before, after := s, s
	before.To, after.From = min(s.To, hidden[0].From), max(s.From, hidden[0].To)
	return appendUnhidden(appendUnhidden(left, before, hidden[1:]), after, hidden[1:])
}
