package perception

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/core/pix"
	"tci/perception/internal/change"
	"tci/perception/internal/plane"
)

// covering is a change that reaches into the target from outside, as a finger does.
const covering EventKind = "covering"

// difference is what became of a target between two patches.
type difference struct {
	// kind is "", covering, Changed, Lit or Unlit.
	kind EventKind
	// dim is true if the glow that came or went was no brighter or more vivid than skin, and so may have been a finger.
	dim bool
	// share of the target that differs.
	share float64
	// gain is how much brighter its margin got.
	gain float64
}

// comparison is two patches of a target, smoothed.
type comparison struct {
	change.Pair
	// inner masks the target's pixels that both patches show. excess is how far each pixel differs beyond the tolerance,
	// and changed is the excess within inner.
	inner, excess, changed *gocv.Mat
	gain                   float64
}

func newComparison(s *pix.Scope, before, after *patch, inner image.Rectangle) comparison {
	const fewest, noise = 140, 14 // Pixels, and levels.
	blur := before.blurFor(after)
	c := comparison{Pair: change.Pair{Scope: s, Before: before.mat(s), After: after.mat(s)}.Blurred(blur, blur)}
	shown, margin := plane.Mask(s, before.size, image.Rectangle{Max: before.size}), s.New()
	before.clear(shown)
	after.clear(shown)
	c.inner, c.changed = plane.Mask(s, before.size, inner), s.New()
	gocv.BitwiseAnd(*c.inner, *shown, c.inner)
	// Exposure and the room's light set the margin's gain.
	gocv.Subtract(*shown, *c.inner, margin)
	if gocv.CountNonZero(*margin) < fewest {
		margin = shown
	}
	gains := c.Gains(margin)
	c.gain = (gains[0] + gains[1] + gains[2]) / 3
	c.excess = c.Excess(change.Tolerance{Levels: noise, Shift: 1, Gain: c.gain})
	gocv.BitwiseAnd(*c.excess, *shown, c.excess)
	gocv.BitwiseAnd(*c.excess, *c.inner, c.changed)
	return c
}

func compare(before, after *patch, inner image.Rectangle) difference {
	var s pix.Scope
	defer s.Close()
	c := newComparison(&s, before, after, inner)
	count, area := gocv.CountNonZero(*c.changed), inner.Dx()*inner.Dy()
	d := difference{share: float64(count) / float64(area), gain: c.gain}
	switch {
	case count < min(max(5, area/400), 16):
	case 2*c.fromOutside(0.3*levelAbove(c.excess, c.changed, count/2)) > count:
		d.kind = covering
	default:
		d.kind, d.dim = c.classify(count)
	}
	if (d.kind == "" || d.kind == covering) && c.tinted() {
		d.kind = Changed
	}
	return d
}

// intrudes reports whether something has reached in over the edge of a patch, or of the frame. A change of the room's light has not.
func intrudes(before, after *patch) bool {
	const share, relit = 0.005, 0.2
	var s pix.Scope
	defer s.Close()
	whole := image.Rectangle{Max: before.size}
	c, unseen := newComparison(&s, before, after, whole), s.New()
	gocv.BitwiseNot(*c.inner, unseen)
	gocv.Max(*c.excess, *unseen, c.excess)
	return math.Abs(math.Log(c.gain)) < relit && float64(c.fromOutside(0)) > share*plane.Area(whole)
}

// levelAbove returns the highest level that more than so many of a mask's pixels reach.
func levelAbove(levels, mask *gocv.Mat, above int) float64 {
	var s pix.Scope
	defer s.Close()
	counts := s.New()
	gocv.CalcHist([]gocv.Mat{*levels}, []int{0}, *mask, counts, []int{256}, []float64{0, 256}, false)
	for level, count := range slices.Backward(pix.Data[float32](counts)) {
		if above -= int(count); above < 0 {
			return float64(level)
		}
	}
	return 0
}

// tinted reports the same pattern in another colour. A camera makes a bright
// lamp white, so that its colour shows only in its glow.
func (c comparison) tinted() bool {
	const levels, alike, zero = 12, 0.9, 128
	count := gocv.CountNonZero(*c.inner)
	if count == 0 || math.Abs(c.gain-1) >= 0.12 {
		return false
	}
	// mix returns a weighted sum of the red and green channels.
	mix := func(rgb *gocv.Mat, red, green, offset float64) *gocv.Mat {
		reds, greens := c.Scope.New(), c.Scope.New()
		gocv.ExtractChannel(*rgb, reds, 0)
		gocv.ExtractChannel(*rgb, greens, 1)
		gocv.AddWeighted(*reds, red, *greens, green, offset, reds)
		return reds
	}
	shifts, score := c.Scope.New(), c.Scope.New()
	gocv.AddWeighted(*mix(c.After, 1, -1, zero), 1, *mix(c.Before, 1, -1, zero), -1, zero, shifts)
	if math.Abs(levelAbove(shifts, c.inner, count/2)-zero) <= levels {
		return false
	}
	gocv.MatchTemplate(*mix(c.Before, 0.5, 0.5, 0), *mix(c.After, 0.5, 0.5, 0), score, gocv.TmCcoeffNormed, *c.inner)
	return score.GetFloatAt(0, 0) > alike
}

// fromOutside counts the changed pixels that are connected to the patch's edge through pixels whose excess is above a
// level. The level excludes a lamp's glow, which also reaches the edge but is faint there.
func (c comparison) fromOutside(level float64) (joined int) {
	const contact = 4 // Pixels along the edge.
	strong, labelled, own := c.Scope.New(), c.Scope.New(), c.Scope.New()
	gocv.Threshold(*c.excess, strong, float32(level), 255, gocv.ThresholdBinary)
	gocv.Dilate(*strong, strong, *c.Scope.New())
	touching := make([]int, gocv.ConnectedComponents(*strong, labelled))
	labels, size := pix.Data[int32](labelled), pix.Bounds(strong).Max
	for x := range size.X {
		touching[labels[x]]++
		touching[labels[len(labels)-1-x]]++
	}
	for y := 1; y < size.Y-1; y++ {
		touching[labels[y*size.X]]++
		touching[labels[(y+1)*size.X-1]]++
	}
	for label, count := range touching {
		if number := (gocv.Scalar{Val1: float64(label)}); label > 0 && count >= contact {
			gocv.InRangeWithScalar(*labelled, number, number, own)
			gocv.BitwiseAnd(*own, *c.changed, own)
			joined += gocv.CountNonZero(*own)
		}
	}
	return joined
}

// classify tells Lit and Unlit from other changes. A lamp that lights is brighter than any part of the target was
// before, and the reverse holds for one that goes out. New digits or a new colour leave the peak level as it was.
func (c comparison) classify(changed int) (kind EventKind, dim bool) {
	const least, bright, skin, white = 25, 130, 310, 245
	type glow struct {
		mean, peak float64
		dim        bool
	}
	// Glow is brightness plus chroma, since a green lamp in a white panel is no brighter than the panel. The sum is halved
	// to fit a byte.
	measure := func(rgb *gocv.Mat) glow {
		weakest, half := c.Range(rgb)
		gocv.AddWeighted(*half, 0.85, *weakest, -0.35, 0, half)
		peak := 2 * levelAbove(half, c.inner, changed/8)
		return glow{2 * half.MeanWithMask(*c.changed).Val1, peak, peak < skin && levelAbove(weakest, c.inner, changed/8) < white}
	}
	before, after := measure(c.Before), measure(c.After)
	switch rise := after.mean - c.gain*before.mean; {
	case rise > least && after.peak > bright && after.peak-before.peak > max(least, 0.25*rise):
		return Lit, after.dim
	case -rise > least && before.peak > bright && before.peak-after.peak > max(least, -0.25*rise):
		return Unlit, before.dim
	}
	return Changed, false
}
