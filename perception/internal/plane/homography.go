package plane

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Point is in pixels, with whole numbers at pixel centres.
type Point struct{ X, Y float64 }

// To is the distance to another point.
func (p Point) To(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// In reports whether the point lies in a rectangle. It is false for NaN.
func (p Point) In(r image.Rectangle) bool {
	return p.X >= float64(r.Min.X)-0.5 && p.X < float64(r.Max.X)-0.5 && p.Y >= float64(r.Min.Y)-0.5 && p.Y < float64(r.Max.Y)-0.5
}

func (p Point) round() image.Point { return image.Pt(int(math.Round(p.X)), int(math.Round(p.Y))) }

// Centre returns the middle of a rectangle.
func Centre(r image.Rectangle) Point {
	return Point{float64(r.Min.X+r.Max.X-1) / 2, float64(r.Min.Y+r.Max.Y-1) / 2}
}

func corners(r image.Rectangle) [4]Point {
	left, top, right, bottom := float64(r.Min.X)-0.5, float64(r.Min.Y)-0.5, float64(r.Max.X)-0.5, float64(r.Max.Y)-0.5
	return [4]Point{{left, top}, {right, top}, {right, bottom}, {left, bottom}}
}

// Homography takes a plane in one picture to another. It is row-major.
type Homography [9]float64

// Identity leaves every point where it is.
func Identity() Homography { return Shift(0, 0) }

// Shift moves every point.
func Shift(x, y float64) Homography { return Homography{1, 0, x, 0, 1, y, 0, 0, 1} }

// Zoom takes a picture to a resized one.
func Zoom(x, y float64) Homography { return Homography{x, 0, (x - 1) / 2, 0, y, (y - 1) / 2, 0, 0, 1} }

// Into takes a picture to a crop of it.
func Into(crop image.Rectangle) Homography { return Shift(-float64(crop.Min.X), -float64(crop.Min.Y)) }

// Turn takes a picture of the size to itself turned clockwise by quarters.
func Turn(size image.Point, quarters int) Homography {
	h := Identity()
	for range quarters {
		h, size = h.Then(Homography{0, -1, float64(size.Y - 1), 1, 0, 0, 0, 0, 1}), image.Pt(size.Y, size.X)
	}
	return h
}

// Of maps a point. One behind the camera becomes NaN.
func (h Homography) Of(p Point) Point {
	w := h[6]*p.X + h[7]*p.Y + h[8]
	if w <= 0 {
		return Point{math.NaN(), math.NaN()}
	}
	return Point{(h[0]*p.X + h[1]*p.Y + h[2]) / w, (h[3]*p.X + h[4]*p.Y + h[5]) / w}
}

// Then is h followed by next.
func (h Homography) Then(next Homography) (both Homography) {
	for i := range both {
		for k := range 3 {
			both[i] += next[i/3*3+k] * h[3*k+i%3]
		}
	}
	return both
}

// Inverse undoes h, which must not mirror. No camera's homography does.
func (h Homography) Inverse() Homography {
	adjugate := Homography{
		h[4]*h[8] - h[5]*h[7], h[2]*h[7] - h[1]*h[8], h[1]*h[5] - h[2]*h[4],
		h[5]*h[6] - h[3]*h[8], h[0]*h[8] - h[2]*h[6], h[2]*h[3] - h[0]*h[5],
		h[3]*h[7] - h[4]*h[6], h[1]*h[6] - h[0]*h[7], h[0]*h[4] - h[1]*h[3],
	}
	determinant := h[0]*adjugate[0] + h[1]*adjugate[3] + h[2]*adjugate[6]
	for i := range adjugate {
		adjugate[i] /= determinant
	}
	return adjugate
}

// stretch returns the least and the greatest factor by which h scales lengths at p. The least is negative if h mirrors.
func (h Homography) stretch(p Point) (least, most float64) {
	o, x, y := h.Of(p), h.Of(Point{p.X + 1, p.Y}), h.Of(Point{p.X, p.Y + 1})
	a, b, c, d := x.X-o.X, y.X-o.X, x.Y-o.Y, y.Y-o.Y
	similar, skew := math.Hypot(a+d, c-b)/2, math.Hypot(a-d, c+b)/2
	return similar - skew, similar + skew
}

// Scale is how much larger things at p become.
func (h Homography) Scale(p Point) float64 {
	least, most := h.stretch(p)
	return (least + most) / 2
}

// Bounds returns the smallest rectangle round a mapped one, or an empty one if there is none.
func (h Homography) Bounds(r image.Rectangle) image.Rectangle {
	const far = 1 << 20
	low, high := Point{far, far}, Point{-far, -far}
	for _, corner := range corners(r) {
		p := h.Of(corner)
		if !p.In(image.Rect(-far, -far, far, far)) {
			return image.Rectangle{}
		}
		low, high = Point{min(low.X, p.X+0.5), min(low.Y, p.Y+0.5)}, Point{max(high.X, p.X+0.5), max(high.Y, p.Y+0.5)}
	}
	return image.Rectangle{Min: low.round(), Max: high.round()}
}

// Area is a rectangle's, in pixels.
func Area(r image.Rectangle) float64 { return float64(r.Dx()) * float64(r.Dy()) }

// Onto returns the homography from a part of a picture to a patch at about the given scale, and the patch's size.
func Onto(part image.Rectangle, scale float64) (Homography, image.Point) {
	size := pix.Scaled(part.Size(), scale)
	size = image.Pt(max(size.X, 1), max(size.Y, 1))
	return Into(part).Then(Zoom(float64(size.X)/float64(part.Dx()), float64(size.Y)/float64(part.Dy()))), size
}

// Warp returns the source under h, as a picture of the given size.
func Warp(s *pix.Scope, source *gocv.Mat, h Homography, size image.Point) *gocv.Mat {
	return s.Warp(source, h.Inverse(), size)
}

// Sample is Warp for a small part of a large source, which it first shrinks against aliasing.
func Sample(s *pix.Scope, source *gocv.Mat, h Homography, size image.Point) *gocv.Mat {
	small := shrunk(s, source, h, size)
	return Warp(s, small.grey, small.from.Inverse().Then(h), size)
}

// SamplePicture is Sample for a packed RGBA picture. It is several times quicker than Sample on that picture's matrix.
func SamplePicture(s *pix.Scope, picture *image.RGBA, h Homography, size image.Point) *gocv.Mat {
	back := h.Inverse()
	if small := shrunk(s, s.View(picture), h, size); small.scale() < 1 {
		picture = &image.RGBA{Pix: pix.Data[byte](small.grey), Stride: small.grey.Step(), Rect: pix.Bounds(small.grey)}
		back = back.Then(small.from)
	}

	out := s.Own(gocv.NewMatWithSize(size.Y, size.X, gocv.MatTypeCV8UC4))
	canvas := &image.RGBA{Pix: pix.Data[byte](out), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
	pix.WarpOnto(canvas, picture, back, pix.Rows(size), true)
	return out
}

// shrunk returns the part of the source that h maps into the output, halved until its resolution is about the output's.
func shrunk(s *pix.Scope, source *gocv.Mat, h Homography, size image.Point) layer {
	const margin = 4
	part := h.Inverse().Bounds(image.Rectangle{Max: size}).Inset(-margin).Intersect(pix.Bounds(source))
	if part.Empty() {
		return layer{source, Identity()}
	}
	small := layer{s.Own(source.Region(part)), Into(part)}
	for scale := h.Scale(Centre(part)); scale < 0.6 && min(small.grey.Cols(), small.grey.Rows()) >= 2; scale *= 2 {
		small = small.halved(s)
	}
	return small
}
