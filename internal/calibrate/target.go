package calibrate

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"tci/core"
)

// The target's side, and the half-widths of its plain middle and of its ring, in pixels.
const side, plain, ring = 800, 230, 55

// middle is the box round the ring.
var middle = core.Box{side/2 - ring, side/2 - ring, side/2 + ring, side/2 + ring}

// Target is the picture to print. Its border can be recognised from afar, and a fingertip shows against its middle.
func Target() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	fill := func(box image.Rectangle, level uint8) {
		draw.Draw(picture, box, image.NewUniform(color.Gray{Y: level}), image.Point{}, draw.Src)
	}
	fill(picture.Rect, 255)
	// Targets that are already printed depend on this seed.
	random := rand.New(rand.NewPCG(1, 1))
	for range 420 {
		at, size := image.Pt(random.IntN(side), random.IntN(side)), image.Pt(16+random.IntN(70), 16+random.IntN(70))
		fill(image.Rectangle{Min: at, Max: at.Add(size)}.Sub(size.Div(2)), uint8(random.IntN(3)*127))
	}
	fill(picture.Rect.Inset(side/2-plain), 255)
	for y := -ring; y <= ring; y++ {
		for x := -ring; x <= ring; x++ {
			const line = 3
			radius := math.Hypot(float64(x), float64(y))
			if radius <= ring && (radius > ring-2*line || min(x*x, y*y) < line*line) {
				picture.Set(side/2+x, side/2+y, color.Gray{Y: 110})
			}
		}
	}
	return picture
}
