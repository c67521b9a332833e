package looks

import (
	"cmp"
	"image"
	"image/draw"
	"math"
	"slices"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// face is a thing's pixels in one look, with a margin.
type face struct {
	patch *image.RGBA
	// inner is the box in the patch, which from takes to the look. Zoom is its pixels to one of the look's.
	inner image.Rectangle
	from  plane.Homography
	zoom  float64
	// swatches are of the surroundings, and tell how the light has changed.
	swatches []swatch
}

type swatch struct {
	at     plane.Point
	colour [3]float64
	weight float64
}

func faceOf(v *view, box image.Rectangle) *face {
	const mostPixels = 60000
	part := box.Inset(-int(clamp(0.2*math.Sqrt(area(box)), 14, 30))).Intersect(v.colour.Rect)
	crop := image.NewRGBA(image.Rectangle{Max: part.Size()})
	draw.Draw(crop, crop.Rect, v.colour, part.Min, draw.Src)
	f := &face{zoom: min(1, math.Sqrt(mostPixels/area(part))), swatches: swatchesOf(v, box)}
	f.patch = pix.Resize(crop, pix.Scaled(part.Size(), f.zoom))
	to := plane.Into(part).Then(plane.Zoom(float64(f.patch.Rect.Dx())/float64(part.Dx()), float64(f.patch.Rect.Dy())/float64(part.Dy())))
	f.inner, f.from = to.Bounds(box).Intersect(f.patch.Rect), to.Inverse()
	return f
}

func swatchesOf(v *view, box image.Rectangle) (swatches []swatch) {
	const pitch, fading = 36, 150
	for y := pitch / 2; y < v.colour.Rect.Dy(); y += pitch {
		for x := pitch / 2; x < v.colour.Rect.Dx(); x += pitch {
			at := plane.Point{X: float64(x), Y: float64(y)}
			if colour, ok := v.colourAt(at); ok {
				weight := 1 / (1 + gap(at, box)/fading)
				if at.In(box) {
					weight = 0.01
				}
				swatches = append(swatches, swatch{at, colour, weight})
			}
		}
	}
	return swatches
}

// colourAt is the mean of a few pixels, if they are in view and on no edge.
func (v *view) colourAt(at plane.Point) (colour [3]float64, ok bool) {
	const reach, flat = 3, 24
	if !at.In(v.colour.Rect.Inset(reach + 1)) {
		return colour, false
	}
	least, most := byte(255), byte(0)
	for k := range 9 {
		p := v.colour.Pix[v.colour.PixOffset(int(at.X)+(k%3-1)*reach, int(at.Y)+(k/3-1)*reach):]
		least, most = min(least, p[1]), max(most, p[1])
		for c := range colour {
			colour[c] += float64(p[c]) / 9
		}
	}
	return colour, most-least < flat
}

// gains is how much brighter each channel of the surroundings has become. What
// is bright counts most, since glare changes it least.
func (f *face) gains(v *view, to plane.Homography) (gains [3]float64, ok bool) {
	const clipped, dark = 250, 8
	type vote struct{ gain, weight float64 }
	var votes [3][]vote
	var totals [3]float64
	for _, s := range f.swatches {
		now, seen := v.colourAt(to.Of(s.at))
		for c := range votes {
			if seen && min(now[c], s.colour[c]) > dark && max(now[c], s.colour[c]) < clipped {
				weight := s.weight * now[1] * s.colour[1]
				votes[c], totals[c] = append(votes[c], vote{now[c] / s.colour[c], weight}), totals[c]+weight
			}
		}
	}
	for c := range votes {
		slices.SortFunc(votes[c], func(a, b vote) int { return cmp.Compare(a.gain, b.gain) })
		below := 0.0
		for _, v := range votes[c] {
			if gains[c], below = v.gain, below+v.weight; 2*below >= totals[c] {
				break
			}
		}
	}
	return gains, min(gains[0], gains[1], gains[2]) > 0
}
