package looks

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// swatch is a plain spot of the surroundings.
type swatch struct {
	at     plane.Point
	colour [3]float64
	// weight favours near ones. Ground is the area that it stands for, since glare covers little of the whole.
weight, ground float64
}

// leastPlain is the share of the swatches that must keep their colour at a thing's place.
const leastPlain = 0.25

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

// lightOf returns how much brighter each channel of the swatches has become, and the share of
// them that bears this out. What is bright counts most, since glare changes it least.
func lightOf(swatches []swatch, v *view, to plane.Homography) (gains [3]float64, plain float64) {
	const clipped, dark, rough, mostCast = 250, 8, 30, 2
	Tone = 0
	var before, after []swatch
	total := 0.0
	for _, s := range swatches {
		if colour, spread, seen := v.colourAt(to.Of(s.at), 2); seen {
			if total += s.weight; spread < rough {
				before, after = append(before, s), append(after, swatch{colour: colour})
			}
		}
	}
	for c := range gains {
		var ratios []weighted
		for i, s := range before {
			if old, now := s.colour, after[i].colour; min(old[c], now[c]) > dark {
				ratio := weighted{now[c] / old[c], s.ground * old[1] * now[1]}
				if max(old[c], now[c]) > clipped {
					ratio.weight /= 100
				}
				ratios = append(ratios, ratio)
			}
		}
		gains[c] = medianOf(ratios, 1)
	}
	switch {
	case total < 5:
		return gains, 1 // A thing may fill the picture.
	case slices.Max(gains[:]) > mostCast*slices.Min(gains[:]):
		return gains, 0
	}
	for i, s := range before {
		if s.explains(after[i].colour, gains) {
			plain += s.weight / total
			if math.Abs(after[i].colour[1]-min(255, s.colour[1]*gains[1])) < 6+0.08*after[i].colour[1] {
				Tone += s.weight / total
			}
		}
	}
	return gains, plain
}

// explains allows for glare or a lamp's halo, which add about as much to each channel.
func (s swatch) explains(colour, gains [3]float64) bool {
	var changes [3]float64
	for c := range changes {
		changes[c] = colour[c] - min(s.colour[c]*gains[c], 255)
	}
	least, most := slices.Min(changes[:]), slices.Max(changes[:])
	veil := math.Abs(least+most) / 2
	return veil < 70 && most-least < 14+0.3*veil
}

var Tone float64

type weighted struct{ value, weight float64 }

func medianOf(values []weighted, otherwise float64) float64 {
	slices.SortFunc(values, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	above := 0.0
	for _, v := range values {
		above += v.weight / 2
	}
	for _, v := range values {
		if above -= v.weight; above <= 0 {
			return v.value
		}
	}
	return otherwise
}
