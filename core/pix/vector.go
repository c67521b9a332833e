package pix

// #cgo CFLAGS: -O3
// #include "vector.h"
import "C"

import (
	"image"
	"image/color"
	"slices"
	"unsafe"

	"gocv.io/x/gocv"
)

// These few loops are most of the work on a frame, and several times quicker
// than the general routines of OpenCV 4.6 and libswscale. The tests hold them
// to the results of those.

func rasterOf(pixels []byte, stride int, size image.Point) C.raster {
	return C.raster{pix: (*C.uint8_t)(&pixels[0]), stride: C.int(stride), width: C.int(size.X), height: C.int(size.Y)}
}

func imageRaster(img *image.RGBA) C.raster { return rasterOf(img.Pix, img.Stride, img.Rect.Size()) }

// greyRaster takes a matrix of bytes, which may be a region of another.
func greyRaster(m *gocv.Mat) C.raster {
	first := m.RowRange(0, 1)
	defer func() { _ = first.Close() }()
	return rasterOf(Data[byte](&first), m.Step(), Bounds(m).Max)
}

func (s *Scope) sized(size image.Point) *gocv.Mat {
	return s.Own(gocv.NewMatWithSize(size.Y, size.X, gocv.MatTypeCV8U))
}

// Warp returns the source under a homography, at the given size. back maps output pixels to source pixels. The source's
// edge pixels are repeated beyond its border.
func (s *Scope) Warp(source *gocv.Mat, back [9]float64, size image.Point) *gocv.Mat {
	if source.Type() == gocv.MatTypeCV8U && min(source.Cols(), source.Rows()) >= 2 && min(size.X, size.Y) >= 1 {
		warped := s.sized(size)
		C.pix_warp_grey(greyRaster(warped), greyRaster(source), (*C.double)(&back[0]))
		return warped
	}
	return s.warpAny(source, back, size)
}

func (s *Scope) warpAny(source *gocv.Mat, back [9]float64, size image.Point) *gocv.Mat {
	const inverseMap = 16 // gocv 0.31 does not name this flag.
	matrix, warped := s.Own(gocv.NewMatWithSize(3, 3, gocv.MatTypeCV64F)), s.New()
	copy(Data[float64](matrix), back[:])
	gocv.WarpPerspectiveWithParams(*source, warped, *matrix, size, gocv.InterpolationLinear|inverseMap, gocv.BorderReplicate, color.RGBA{})
	return warped
}

// Span is the pixels of row Y with From <= x < To.
type Span struct{ Y, From, To int32 }

// Rows returns the spans that cover a whole picture.
func Rows(size image.Point) []Span {
	rows := make([]Span, size.Y)
	for y := range rows {
		rows[y] = Span{Y: int32(y), To: int32(size.X)}
	}
	return rows
}

// WarpOnto is Warp for spans of a picture, whose corner must be at 0,0. Unless
// the texture is opaque, the picture shows through it.
func WarpOnto(picture, texture *image.RGBA, back [9]float64, spans []Span, opaque bool) {
	if len(spans) == 0 {
		return
	}
	for _, s := range spans {
		if s.Y < 0 || s.From < 0 || int(s.Y) >= picture.Rect.Dy() || int(s.To) > picture.Rect.Dx() {
			panic("pix: a span leaves the picture")
		}
	}
	// Bilinear sampling needs two pixels each way. Doubling a single row or column changes no colour.
	size := texture.Rect.Size()
	texture = Resize(texture, image.Pt(max(size.X, 2), max(size.Y, 2)))
	var replace C.int
	if opaque {
		replace = 1
	}
	first := (*C.span)(unsafe.Pointer(&spans[0]))
	C.pix_warp_spans(imageRaster(picture), imageRaster(texture), (*C.double)(&back[0]), first, C.int(len(spans)), replace)
}

// Mean is a box filter over reach pixels on each side. Unlike OpenCV's, it reads nothing outside a region.
func (s *Scope) Mean(grey *gocv.Mat, reach int) *gocv.Mat {
	const longest = 7 // Sums have 16 bits.
	size := Bounds(grey).Max
	mean := s.sized(size)
	if reach > longest || min(size.X, size.Y) <= reach {
		gocv.Blur(*s.Own(grey.Clone()), mean, image.Pt(2*reach+1, 2*reach+1))
		return mean
	}
	scratch := make([]C.uint16_t, size.X+2*reach)
	C.pix_box(greyRaster(mean), greyRaster(grey), C.int(reach), &scratch[0])
	return mean
}

// Contrast normalises local contrast. Each pixel becomes 128 + gain * (grey - m) / (floor + d), where m is the local
// Mean, and d is the local Mean of |grey - m|. The floor must be positive.
func (s *Scope) Contrast(grey *gocv.Mat, reach int, floor, gain float64) *gocv.Mat {
	var own Scope
	defer own.Close()
	mean, out := own.Mean(grey, reach), s.New()
	gocv.AbsDiff(*grey, *mean, out)
	spread := own.Mean(out, reach)
	C.pix_contrast(greyRaster(out).pix, greyRaster(grey), greyRaster(mean).pix, greyRaster(spread).pix, C.float(floor), C.float(gain))
	return out
}

// ToYUV fills 4:2:0 planes of BT.601's limited range, from an image whose sides are even.
func ToYUV(planes [3][]byte, strides [3]int, img *image.RGBA) {
	var to [3]C.raster
	for i, size := range []image.Point{img.Rect.Size(), img.Rect.Size().Div(2), img.Rect.Size().Div(2)} {
		to[i] = rasterOf(planes[i][:(size.Y-1)*strides[i]+size.X], strides[i], size)
	}
	C.pix_to_yuv(to[0], to[1], to[2], imageRaster(img))
}

// Paint lays a colour on a box of the canvas, through a mask.
func Paint(canvas *image.RGBA, box image.Rectangle, mask *image.Alpha, c color.NRGBA) {
	if box = box.Intersect(canvas.Rect).Intersect(mask.Rect); box.Empty() {
		return
	}
	to := rasterOf(canvas.Pix[canvas.PixOffset(box.Min.X, box.Min.Y):], canvas.Stride, box.Size())
	through := rasterOf(mask.Pix[mask.PixOffset(box.Min.X, box.Min.Y):], mask.Stride, box.Size())
	channels := [4]byte{c.R, c.G, c.B, c.A}
	C.pix_paint(to, through, (*C.uint8_t)(&channels[0]))
}

// Amplify returns an opaque image with each channel multiplied by its gain (under 16), lowered by less (but not below
// black), and raised by the matching byte of noise.
func Amplify(img *image.RGBA, gains [3]float64, less int, noise []byte) *image.RGBA {
	const unit = 4096
	out := image.NewRGBA(img.Rect)
	pixel := []C.uint16_t{C.uint16_t(unit * gains[0]), C.uint16_t(unit * gains[1]), C.uint16_t(unit * gains[2]), 2 * unit}
	row := slices.Repeat(pixel, img.Rect.Dx())
	C.pix_amplify(imageRaster(out), imageRaster(img), (*C.uint8_t)(&noise[:len(out.Pix)][0]), &row[0], C.int(less))
	return out
}

// Descriptor is a keypoint's binary descriptor of 256 bits.
type Descriptor [4]uint64

// Match is the index of a descriptor, with its Hamming distance from the query.
type Match struct{ Index, Distance int }

// Nearest returns the best match and the next best, among two or more.
func Nearest(to *Descriptor, among []Descriptor) [2]Match {
	best := C.pix_nearest((*C.uint64_t)(&to[0]), (*C.uint64_t)(&among[0][0]), C.int(len(among)))
	return [2]Match{{int(best.first.index), int(best.first.distance)}, {int(best.second.index), int(best.second.distance)}}
}
