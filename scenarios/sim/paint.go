package sim

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	raster "golang.org/x/image/vector"

	"tci/internal/pix"
	"tci/scenarios"
)

// paint draws a surface's elements under the room's light.
func (s *surface) paint(elements []scenarios.Element, light float64) *image.RGBA {
	canvas := image.NewRGBA(image.Rectangle{Max: s.canvas})
	for _, e := range elements {
		lit := func(text string) color.RGBA {
			c, _ := scenarios.Colour(text)
			if e.Glow {
				return c
			}
			return dim(c, light*s.shade)
		}
		box := boxOf(e)
		switch {
		case e.Photo != "":
			draw.Draw(canvas, box, pix.Resize(s.photos[e.Photo], box.Size()), image.Point{}, draw.Src)
		case e.Shape == "erase":
			erase(canvas, box)
		case e.Shape == "halo":
			halo(canvas, box, lit(e.Fill))
		case e.Border != "":
			const width = 3
			fill(canvas, e.Shape, box, lit(e.Border))
			fill(canvas, e.Shape, box.Inset(width), lit(e.Fill))
		case e.Fill != "":
			fill(canvas, e.Shape, box, lit(e.Fill))
		}
		if e.Text != "" {
			write(canvas, e, lit(cmp.Or(e.Ink, "#000000")))
		}
	}
	if s.grain {
		roughen(canvas)
	}
	return canvas
}

func dim(c color.RGBA, level float64) color.RGBA {
	scale := func(channel uint8) uint8 { return uint8(min(255, float64(channel)*level)) }
	return color.RGBA{R: scale(c.R), G: scale(c.G), B: scale(c.B), A: c.A}
}

func fill(canvas *image.RGBA, shape string, box image.Rectangle, c color.RGBA) {
	if shape == "" || shape == "rect" || box.Empty() {
		draw.Draw(canvas, box, image.NewUniform(c), image.Point{}, draw.Src)
		return
	}
	w, h := float32(box.Dx()), float32(box.Dy())
	path := raster.NewRasterizer(box.Dx(), box.Dy())
	if shape == "shade" {
		path.MoveTo(w/4, 0)
		path.LineTo(w*3/4, 0)
		path.LineTo(w, h)
		path.LineTo(0, h)
	} else {
		rx, ry := w/2, h/2
		if shape == "round" {
			rx = min(12, rx, ry)
			ry = rx
		}
		const bend = 0.4477 // From a corner, of a quarter circle's control points.
		path.MoveTo(w-rx, 0)
		path.CubeTo(w-rx*bend, 0, w, ry*bend, w, ry)
		path.LineTo(w, h-ry)
		path.CubeTo(w, h-ry*bend, w-rx*bend, h, w-rx, h)
		path.LineTo(rx, h)
		path.CubeTo(rx*bend, h, 0, h-ry*bend, 0, h-ry)
		path.LineTo(0, ry)
		path.CubeTo(0, ry*bend, rx*bend, 0, rx, 0)
	}
	path.ClosePath()
	path.Draw(canvas, box, image.NewUniform(c), image.Point{})
}

// halo is light that fades from the box's centre.
func halo(canvas *image.RGBA, box image.Rectangle, c color.RGBA) {
	mask := image.NewAlpha(box)
	for y := range box.Dy() {
		for x := range box.Dx() {
			away := math.Hypot(2*float64(x)/float64(box.Dx())-1, 2*float64(y)/float64(box.Dy())-1)
			mask.Pix[y*mask.Stride+x] = uint8(255 * min(1, 1.8*math.Pow(max(0, 1-away), 1.5)))
		}
	}
	draw.DrawMask(canvas, box, image.NewUniform(c), image.Point{}, mask, box.Min, draw.Over)
}

// erase blends each column of the box from its top row to its bottom row,
// which takes a line of text off a photo.
func erase(canvas *image.RGBA, box image.Rectangle) {
	for x := box.Min.X; x < box.Max.X; x++ {
		top, bottom := canvas.RGBAAt(x, box.Min.Y), canvas.RGBAAt(x, box.Max.Y-1)
		for y := range box.Dy() {
			share := float64(y) / float64(box.Dy())
			a, b := dim(top, 1-share), dim(bottom, share)
			canvas.SetRGBA(x, box.Min.Y+y, color.RGBA{R: a.R + b.R, G: a.G + b.G, B: a.B + b.B, A: 255})
		}
	}
}

func roughen(canvas *image.RGBA) {
	random := rand.New(rand.NewPCG(1, 2))
	for y := range canvas.Rect.Dy() {
		for x := range canvas.Rect.Dx() {
			canvas.SetRGBA(x, y, dim(canvas.RGBAAt(x, y), 0.985+0.03*random.Float64()))
		}
	}
}

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		panic("sim: the built-in font: " + err.Error())
	}
	return parsed
})

func write(canvas *image.RGBA, e scenarios.Element, ink color.RGBA) {
	box := boxOf(e)
	face, err := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(cmp.Or(e.TextSize, max(1, box.Dy()/2))), DPI: 72})
	if err != nil {
		return
	}
	pen := font.Drawer{Dst: canvas, Src: image.NewUniform(ink), Face: face}
	pen.Dot = fixed.Point26_6{X: fixed.I(box.Min.X), Y: (fixed.I(box.Min.Y+box.Max.Y) + face.Metrics().CapHeight) / 2}
	if !e.Left {
		pen.Dot.X += (fixed.I(box.Dx()) - pen.MeasureString(e.Text)) / 2
	}
	pen.DrawString(e.Text)
}
