package pix

import (
	"bytes"
	"errors"
	"image"
	"image/color"

	"gocv.io/x/gocv"
)

// JPEG qualities.
const legible, rough = 90, 70

// JPEG encodes the image well enough to keep small print legible.
func JPEG(img *image.RGBA) ([]byte, error) { return encodeImage(img, legible) }

// Preview is a small JPEG file, for a person to watch over Wi-Fi.
func Preview(img *image.RGBA, side int) ([]byte, error) { return encodeImage(Within(img, side), rough) }

func encodeImage(img *image.RGBA, quality int) ([]byte, error) {
	var s Scope
	defer s.Close()
	bgr := s.New()
	gocv.CvtColor(*s.View(img), bgr, gocv.ColorRGBAToBGR)
	return encode(bgr, quality)
}

func encode(bgr *gocv.Mat, quality int) ([]byte, error) {
	buffer, err := gocv.IMEncodeWithParams(gocv.JPEGFileExt, *bgr, []int{gocv.IMWriteJpegQuality, quality})
	if err != nil {
		return nil, err
	}
	defer buffer.Close()
	return bytes.Clone(buffer.GetBytes()), nil
}

// Captioned adds a strip above a JPEG file, with a line of ASCII in it.
func Captioned(jpeg []byte, caption string) ([]byte, error) {
	decoded, err := gocv.IMDecode(jpeg, gocv.IMReadColor)
	if err != nil {
		return nil, err
	}
	var s Scope
	defer s.Close()
	if s.Own(decoded).Empty() {
		return nil, errors.New("a stored picture cannot be decoded")
	}
	const font, unit = gocv.FontHersheySimplex, 30
	fitting := float64(decoded.Cols()-8) / float64(gocv.GetTextSize(caption, font, 1, 2).X)
	scale := min(float64(max(decoded.Cols(), decoded.Rows()))/800, fitting)
	height := max(int(1.3*unit*scale), 1)
	gocv.CopyMakeBorder(decoded, &decoded, height, 0, 0, 0, gocv.BorderConstant, color.RGBA{})
	white, thickness := color.RGBA{R: 255, G: 255, B: 255}, max(1, int(2*scale+0.5))
	gocv.PutTextWithParams(&decoded, caption, image.Pt(4, height*3/4), font, max(scale, 0.1), white, thickness, gocv.LineAA, false)
	return encode(&decoded, legible)
}
