package recognise

import (
	"image"
	"image/draw"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// raster is one channel of a picture, in Go's memory. It is never empty.
type raster struct {
	pix  []byte
	w, h int
}

func rasterOf(m *gocv.Mat) raster { return raster{m.ToBytes(), m.Cols(), m.Rows()} }

func (r raster) size() image.Point { return image.Pt(r.w, r.h) }

func (r raster) bounds() image.Rectangle { return image.Rect(0, 0, r.w, r.h) }

func (r raster) mat(s *pix.Scope) *gocv.Mat { return s.Bytes(r.pix, r.w, r.size()) }

// packed returns the image with its corner at 0,0 and no gaps between its rows, as OpenCV needs it.
func packed(img *image.RGBA) *image.RGBA {
	if img.Rect.Min == (image.Point{}) && img.Stride == 4*img.Rect.Dx() {
		return img
	}
	out := image.NewRGBA(image.Rectangle{Max: img.Rect.Size()})
	draw.Draw(out, out.Rect, img, img.Rect.Min, draw.Src)
	return out
}

// brightness takes a part that lies within a packed image.
func brightness(img *image.RGBA, part image.Rectangle) raster {
	var s pix.Scope
	defer s.Close()
	grey := s.New()
	gocv.CvtColor(*s.Own(s.View(img).Region(part)), grey, gocv.ColorRGBAToGray)
	return rasterOf(grey)
}

func (r raster) blurred(sigma float64) raster {
	var s pix.Scope
	defer s.Close()
	out, side := raster{make([]byte, len(r.pix)), r.w, r.h}, 2*int(2*sigma+0.5)+1
	gocv.GaussianBlur(*r.mat(&s), out.mat(&s), image.Pt(side, side), sigma, sigma, gocv.BorderReplicate)
	return out
}

func (r raster) mean(reach int) raster {
	var s pix.Scope
	defer s.Close()
	return rasterOf(s.Mean(r.mat(&s), reach))
}

// levelled keeps the detail at one contrast, whatever the light.
func (r raster) levelled() raster {
	const reach, noise, gain = 7, 4, 36
	var s pix.Scope
	defer s.Close()
	return rasterOf(s.Contrast(r.mat(&s), reach, noise, gain))
}

// warped draws a raster of the size, whose pixels back takes to this one's.
func (r raster) warped(back plane.Homography, size image.Point) raster {
	var s pix.Scope
	defer s.Close()
	return rasterOf(s.Warp(r.mat(&s), back, size))
}

// slope is the gradient at an inner pixel, in levels over two pixels.
func (r raster) slope(i int) (x, y int) {
	return int(r.pix[i+1]) - int(r.pix[i-1]), int(r.pix[i+r.w]) - int(r.pix[i-r.w])
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
