package pix

import (
	"bytes"
	"image"

	"gocv.io/x/gocv"
)

// Preview is a small JPEG file, for a person to watch over Wi-Fi.
func Preview(img *image.RGBA, side int) ([]byte, error) {
	var s Scope
	defer s.Close()
	bgr := s.New()
	gocv.CvtColor(*s.View(Within(img, side)), bgr, gocv.ColorRGBAToBGR)
	buffer, err := gocv.IMEncodeWithParams(gocv.JPEGFileExt, *bgr, []int{gocv.IMWriteJpegQuality, 70})
	if err != nil {
		return nil, err
	}
	defer buffer.Close()
	return bytes.Clone(buffer.GetBytes()), nil
}
