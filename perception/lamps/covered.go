package lamps

import (
	"image"
	"math"
	"slices"

	"tci/internal/pix"
)

// ring has the colours of places round a lamp, in the taught photo and now, and the gain that takes one to the other.
type ring struct {
	was, is []colour
	gain    colour
}

var noGain = colour{1, 1, 1}

func surroundings(taught, now *image.RGBA, lamp image.Rectangle) ring {
	r, reach := ring{gain: noGain}, max(lamp.Dx(), lamp.Dy())
	for i := range 16 {
		y, x := math.Sincos(float64(i) * math.Pi / 8)
		at := centre(lamp).Add(image.Pt(int(float64(reach)*x), int(float64(reach)*y)))
		if now.RGBAAt(at.X, at.Y).A == 255 {
			r.was, r.is = append(r.was, meanAt(taught, at, reach/6)), append(r.is, meanAt(now, at, reach/6))
		}
	}
	if len(r.is) > 0 {
		r.gain = gainOf(r.was, r.is)
	}
	return r
}

// covers reports whether something lies over the lamp and reaches in from outside, as a finger or glare does: the lamp's
// new colour runs on to a place round it that had another.
func (r ring) covers(taught, now *image.RGBA, lamp image.Rectangle) bool {
	// In levels of 255.
	const changed, alike = 22, 30
	reach := min(lamp.Dx(), lamp.Dy()) / 3
	before, after := meanAt(taught, centre(lamp), reach).times(r.gain), meanAt(now, centre(lamp), reach)
	// A hand that covers all round the lamp passes for a change of light, but it hides the lamp's contrast too.
	vanished := len(r.is) > 0
	for i, is := range r.is {
		was := r.was[i].times(r.gain)
		if was.apart(is) > changed && is.apart(after) < alike && before.apart(after) > changed/2 {
			return true
		}
		vanished = vanished && is.apart(after) < alike && was.apart(before) > changed
	}
	return vanished
}

func centre(box image.Rectangle) image.Point { return box.Min.Add(box.Max).Div(2) }

type colour [3]float64

func meanAt(picture *image.RGBA, at image.Point, reach int) colour {
	pixel := pix.Resize(pix.Crop(picture, image.Rectangle{at, at}.Inset(-max(1, reach))), image.Pt(1, 1)).Pix
	return colour{float64(pixel[0]), float64(pixel[1]), float64(pixel[2])}
}

// gainOf is the median ratio of the levels, which allows for exposure and a colour cast.
func gainOf(was, is []colour) (gain colour) {
	for channel := range gain {
		var ratios []float64
		for i := range is {
			ratios = append(ratios, (is[i][channel]+1)/(was[i][channel]+1))
		}
		slices.Sort(ratios)
		gain[channel] = ratios[len(ratios)/2]
	}
	return gain
}

func (c colour) times(gain colour) colour {
	return colour{min(c[0]*gain[0], 255), min(c[1]*gain[1], 255), min(c[2]*gain[2], 255)}
}

// apart is the largest difference in any channel.
func (c colour) apart(d colour) float64 {
	return max(math.Abs(c[0]-d[0]), math.Abs(c[1]-d[1]), math.Abs(c[2]-d[2]))
}
