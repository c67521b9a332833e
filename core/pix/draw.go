package pix

import (
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Outline draws a rectangle's edge, outside it.
func Outline(img *image.RGBA, r image.Rectangle, width int, ink color.Color) {
	o := r.Inset(-width)
	for _, side := range []image.Rectangle{
		image.Rect(o.Min.X, o.Min.Y, o.Max.X, r.Min.Y), image.Rect(o.Min.X, r.Max.Y, o.Max.X, o.Max.Y),
		image.Rect(o.Min.X, o.Min.Y, r.Min.X, o.Max.Y), image.Rect(r.Max.X, o.Min.Y, o.Max.X, o.Max.Y),
	} {
		draw.Draw(img, side, image.NewUniform(ink), image.Point{}, draw.Src)
	}
}

// Write fills a strip with black, and writes a line in it. What does not fit is cut off.
func Write(img *image.RGBA, strip image.Rectangle, text string, ink color.Color) {
	draw.Draw(img, strip, image.Black, image.Point{}, draw.Src)
	// The font is built in, so neither call can fail.
	parsed, _ := opentype.Parse(goregular.TTF)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 0.7 * float64(strip.Dy()), DPI: 72})
	baseline := fixed.P(strip.Min.X+4, strip.Max.Y-strip.Dy()/4)
	drawer := font.Drawer{Dst: img.SubImage(strip).(*image.RGBA), Src: image.NewUniform(ink), Face: face, Dot: baseline}
	drawer.DrawString(text)
}
