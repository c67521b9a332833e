// Package pix is the bridge between Go images and OpenCV.
//
// A C++ exception in OpenCV kills the process, so sizes and rectangles are
// made valid here, before OpenCV sees them.
package pix

import (
	"image"
	"image/draw"
	"slices"
	"unsafe"

	"gocv.io/x/gocv"
)

// Scope owns matrices, so that a function can free all of its own with one
// deferred Close.
type Scope struct{ mats []*gocv.Mat }

// Own adds a matrix to the scope.
func (s *Scope) Own(m gocv.Mat) *gocv.Mat {
	s.mats = append(s.mats, &m)
	return &m
}

// New returns an empty matrix, for OpenCV to write to.
func (s *Scope) New() *gocv.Mat { return s.Own(gocv.NewMat()) }

// View returns a four-channel matrix that shares the image's pixels. The
// image must not be empty, and its corner must be at 0,0.
func (s *Scope) View(img *image.RGBA) *gocv.Mat {
	m, err := gocv.NewMatFromBytes(img.Rect.Dy(), img.Rect.Dx(), gocv.MatTypeCV8UC4, img.Pix)
	if err != nil {
		panic("pix: " + err.Error())
	}
	return s.Own(m)
}

// Grey returns the image's brightness, smoothed against sensor and codec noise.
func (s *Scope) Grey(img *image.RGBA) *gocv.Mat {
	grey := s.New()
	gocv.CvtColor(*s.View(img), grey, gocv.ColorRGBAToGray)
	gocv.GaussianBlur(*grey, grey, image.Pt(3, 3), 0, 0, gocv.BorderReplicate)
	return grey
}

// Close frees the scope's matrices.
func (s *Scope) Close() {
	for _, m := range s.mats {
		_ = m.Close()
	}
	s.mats = nil
}

// Bytes returns a one-channel matrix that shares data, whose rows are stride bytes apart.
func (s *Scope) Bytes(data []byte, stride int, size image.Point) *gocv.Mat {
	m, err := gocv.NewMatFromBytes(size.Y, stride, gocv.MatTypeCV8U, data)
	if err != nil {
		panic("pix: " + err.Error())
	}
	return s.Own(s.Own(m).Region(image.Rectangle{Max: size}))
}

// Square returns a structuring element for morphology.
func (s *Scope) Square(side int) *gocv.Mat {
	return s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(side, side)))
}

// Bounds is a matrix's rectangle.
func Bounds(m *gocv.Mat) image.Rectangle { return image.Rect(0, 0, m.Cols(), m.Rows()) }

// Data returns a matrix's values without copying them, so the slice lasts only as long as the matrix. The matrix must
// be continuous, which a region of another is not.
func Data[T byte | int32 | float32 | float64 | Descriptor](m *gocv.Mat) []T {
	if m.Empty() {
		return nil
	}
	data, err := m.DataPtrUint8()
	if err != nil {
		panic("pix: " + err.Error())
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(*new(T))))
}

// Image copies a four-channel matrix.
func Image(m *gocv.Mat) *image.RGBA {
	return &image.RGBA{Pix: m.ToBytes(), Stride: m.Cols() * 4, Rect: image.Rect(0, 0, m.Cols(), m.Rows())}
}

// Clone copies an image, so that it can be drawn on.
func Clone(img *image.RGBA) *image.RGBA {
	return &image.RGBA{Pix: slices.Clone(img.Pix), Stride: img.Stride, Rect: img.Rect}
}

// Crop copies the part of r that lies in the image. If that part is empty or is the whole image, it returns the image itself.
func Crop(img *image.RGBA, r image.Rectangle) *image.RGBA {
	r = r.Intersect(img.Rect)
	if r.Empty() || r == img.Rect {
		return img
	}
	out := image.NewRGBA(image.Rectangle{Max: r.Size()})
	draw.Draw(out, out.Rect, img, r.Min, draw.Src)
	return out
}

// Resize scales the image to the size, but at least to one pixel.
func Resize(img *image.RGBA, size image.Point) *image.RGBA {
	size = image.Pt(max(size.X, 1), max(size.Y, 1))
	if size == img.Rect.Size() {
		return img
	}
	method := gocv.InterpolationCubic
	if size.X < img.Rect.Dx() {
		method = gocv.InterpolationArea
	}
	var s Scope
	defer s.Close()
	out := s.New()
	gocv.Resize(*s.View(img), out, size, 0, 0, method)
	return Image(out)
}

// Within shrinks the image, if need be, until its longer side is at most side.
func Within(img *image.RGBA, side int) *image.RGBA {
	return Resize(img, Scaled(img.Rect.Size(), min(1, float64(side)/float64(max(img.Rect.Dx(), img.Rect.Dy())))))
}

// Scaled returns a size times a factor.
func Scaled(size image.Point, factor float64) image.Point {
	return image.Pt(int(float64(size.X)*factor+0.5), int(float64(size.Y)*factor+0.5))
}

// Turn rotates the image clockwise by 0 to 3 quarter turns.
func Turn(img *image.RGBA, quarters int) *image.RGBA {
	if quarters == 0 {
		return img
	}
	var s Scope
	defer s.Close()
	out := s.New()
	gocv.Rotate(*s.View(img), out, gocv.RotateFlag(quarters-1))
	return Image(out)
}
