package looks

import (
	"image"
	"math"

	"tci/perception/internal/plane"
)

// swatch is a plain spot of the surroundings.
type swatch struct {
	at     plane.Point
	colour [3]float64
	// weight favours near ones. Ground is the area that it stands for, since glare covers little of the whole.
	weight, ground float64
}

// swatchesOf goes round the box in a spiral, so that those within a reach of it are the densest.
func swatchesOf(v *view, box image.Rectangle, reach float64) (swatches []swatch) {
	const count, flat = 400, 20
	centre := plane.Centre(box)
	for i := range count {
		share := float64(i) / count
		sin, cos := math.Sincos(2 * math.Pi * math.Phi * float64(i))
		out := 4 + reach*share*(1+3*share*share)
		side := 0.5 / max(math.Abs(sin), math.Abs(cos))
		at := plane.Point{X: centre.X + cos*(side*float64(box.Dx())+out), Y: centre.Y + sin*(side*float64(box.Dy())+out)}
		if colour, spread, seen := v.colourAt(at, 4); seen && spread < flat {
			swatches = append(swatches, swatch{at, colour, 1 - share/2, 0.1 + share*share})
		}
	}
	return swatches
}

// colourAt is the mean and the range of a few pixels within a reach, if they are in view.
func (v *view) colourAt(at plane.Point, reach int) (colour [3]float64, spread float64, seen bool) {
	if !at.In(v.colour.Rect.Inset(reach + 1)) {
		return colour, 0, false
	}
	least, most := byte(255), byte(0)
	for k := range 9 {
		x, y := int(at.X)+(k%3-1)*reach, int(at.Y)+(k/3-1)*reach
		level, p := v.greys[0].pix[y*v.greys[0].width+x], v.colour.Pix[v.colour.PixOffset(x, y):]
		least, most = min(least, level), max(most, level)
		for c := range colour {
			colour[c] += float64(p[c]) / 9
		}
	}
	return colour, float64(most - least), true
}
