// Package change is the one comparison of before and after. It takes two pictures of a surface that lie over each
// other, and says where they differ by more than noise, misalignment, blur and the light explain.
package change

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// Pair is two RGB matrices of one size. They and all that is made from them belong to the scope.
type Pair struct {
	Scope         *pix.Scope
	Before, After *gocv.Mat
}

// Between warps two packed pictures into aligned patches of the given size. to maps before to the patch, and h maps
// before to after.
func Between(s *pix.Scope, before, after *image.RGBA, h, to plane.Homography, size image.Point) Pair {
	draw := func(picture *image.RGBA, to plane.Homography) *gocv.Mat {
		rgb := s.New()
		gocv.CvtColor(*plane.SamplePicture(s, picture, to, size), rgb, gocv.ColorBGRAToBGR)
		return rgb
	}
	return Pair{s, draw(before, to), draw(after, h.Inverse().Then(to))}
}

// Blurred smooths each picture by a Gaussian of the given width.
func (p Pair) Blurred(before, after float64) Pair {
	return Pair{p.Scope, p.blurred(p.Before, before), p.blurred(p.After, after)}
}

func (p Pair) blurred(m *gocv.Mat, sigma float64) *gocv.Mat {
	out, side := p.Scope.New(), 2*int(2.5*sigma+0.5)+1
	gocv.GaussianBlur(*m, out, image.Pt(side, side), sigma, sigma, gocv.BorderReplicate)
	return out
}

// Gains is how much brighter each channel has become: the median ratio over a sample of the mask's pixels. It is 1 if
// the mask has too few.
func (p Pair) Gains(mask *gocv.Mat) (gains [3]float64) {
	const samples, fewest, noise = 600, 12, 4
	marks, before, after := pix.Data[byte](mask), pix.Data[byte](p.Before), pix.Data[byte](p.After)
	step := gocv.CountNonZero(*mask)/samples | 1
	for c := range gains {
		var ratios []float64
		for i := 0; i < len(marks); i += step {
			if marks[i] != 0 {
				ratios = append(ratios, (float64(after[3*i+c])+noise)/(float64(before[3*i+c])+noise))
			}
		}
		gains[c] = 1
		if len(ratios) >= fewest {
			gains[c] = core.Median(ratios)
		}
	}
	return gains
}

// Tolerance is what may differ while nothing has changed.
type Tolerance struct {
	// Levels is for noise, and Shift for misalignment, in pixels up to 1.
	Levels, Shift float64
	// Contrast allows for what blur and a camera's tone curve do to edges. It is a share of the local contrast that both
	// pictures have.
	Contrast float64
	// Gain is a change of light that each pixel may have followed or not: what glows keeps its level in a darker room.
	Gain float64
}

// Excess is how many levels each pixel lies outside the tolerance, in the channel that differs most.
func (p Pair) Excess(t Tolerance) *gocv.Mat {
	const ofLevel, ofVividness = 0.05, 1.0 / 8
	s := p.Scope
	envelope := func(m *gocv.Mat) (low, high *gocv.Mat) {
		low, high = s.New(), s.New()
		gocv.Erode(*m, low, *s.New())
		gocv.Dilate(*m, high, *s.New())
		if t.Shift < 1 {
			gocv.AddWeighted(*low, t.Shift, *m, 1-t.Shift, 0, low)
			gocv.AddWeighted(*high, t.Shift, *m, 1-t.Shift, 0, high)
		}
		return low, high
	}
	floor, ceiling := min(t.Gain, 1)-ofLevel*max(t.Gain, 1), (1+ofLevel)*max(t.Gain, 1)
	oldLow, oldHigh := envelope(p.Before)
	nowLow, nowHigh := envelope(p.After)
	excess, next := s.New(), s.New()
	gocv.AddWeighted(*p.After, 1, *oldHigh, -ceiling, -t.Levels, excess)
	for _, test := range []struct {
		old, now    *gocv.Mat
		bound, sign float64
	}{{p.Before, nowLow, ceiling, 1}, {oldLow, p.After, floor, -1}, {p.Before, nowHigh, floor, -1}} {
		gocv.AddWeighted(*test.now, test.sign, *test.old, -test.sign*test.bound, -t.Levels, next)
		gocv.Max(*excess, *next, excess)
	}
	if t.Contrast > 0 {
		gocv.AddWeighted(*excess, 1, *p.Contrast(), -t.Contrast, 0, excess)
	}
	_, excess = p.Range(excess)
	if gocv.CountNonZero(*excess) == 0 {
		return excess
	}
	// The weak channel of a strong colour swings with the white balance.
	gocv.Min(*p.vividness(p.Before), *p.vividness(p.After), next)
	gocv.AddWeighted(*excess, 1, *next, -ofVividness, 0, excess)
	return excess
}

// Contrast is the range of levels within two pixels of each pixel, in whichever picture has the smaller range there.
func (p Pair) Contrast() *gocv.Mat {
	before, after, square := p.Scope.New(), p.Scope.New(), p.Scope.Square(5)
	gocv.MorphologyEx(*p.Before, before, gocv.MorphGradient, *square)
	gocv.MorphologyEx(*p.After, after, gocv.MorphGradient, *square)
	gocv.Min(*before, *after, before)
	return before
}

// Range returns each pixel's least and greatest channel.
func (p Pair) Range(rgb *gocv.Mat) (least, most *gocv.Mat) {
	channels := gocv.Split(*rgb)
	least, most = p.Scope.Own(channels[0]), p.Scope.Own(channels[0].Clone())
	for _, channel := range channels[1:] {
		gocv.Min(*least, *p.Scope.Own(channel), least)
		gocv.Max(*most, channel, most)
	}
	return least, most
}

// vividness is each pixel's greatest channel less its least.
func (p Pair) vividness(rgb *gocv.Mat) *gocv.Mat {
	least, most := p.Range(rgb)
	gocv.Subtract(*most, *least, most)
	return most
}

// Focused equalises sharpness. It smooths both pictures against noise, and blurs the sharper one further until it best
// matches the other within the mask. spread is the variance of that further blur.
func (p Pair) Focused(mask *gocv.Mat) (focused Pair, spread float64) {
	const least = 0.8
	s := p.Scope
	grey := Pair{s, s.New(), s.New()}
	gocv.CvtColor(*p.Before, grey.Before, gocv.ColorRGBToGray)
	gocv.CvtColor(*p.After, grey.After, gocv.ColorRGBToGray)
	widths := func(spread float64) (before, after float64) {
		return math.Sqrt(least*least + max(spread, 0)), math.Sqrt(least*least + max(-spread, 0))
	}
	miss := func(spread float64) float64 {
		blurred := grey.Blurred(widths(spread))
		gocv.AbsDiff(*blurred.Before, *blurred.After, blurred.After)
		gocv.Multiply(*blurred.After, *blurred.After, blurred.After)
		return blurred.After.MeanWithMask(*mask).Val1
	}
	// More blur also hides noise and true differences, so each step must gain more than that would.
	const worthwhile = 0.93
	best := miss(0)
	for _, sign := range []float64{1, -1} {
		for _, variance := range []float64{0.5, 1.2, 2.4, 4.5, 8} {
			next := miss(sign * variance)
			if next >= worthwhile*best {
				break
			}
			best, spread = next, sign*variance
		}
		if spread != 0 {
			break
		}
	}
	return p.Blurred(widths(spread)), math.Abs(spread)
}
