package looks

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/core/pix"
	"tci/perception/internal/change"
	"tci/perception/internal/plane"
)

// distance is how much the frame differs from the look, at a location. Under 1 means the same state.
func (l prepared) distance(frame *image.RGBA, pyramid *plane.Pyramid, at location) float64 {
	const mostPixels, glare, leastNoise, mostNoise, mostDoubt = 60_000, 30, 6, 11, 1.8
	var s pix.Scope
	defer s.Close()
	part := l.box.Inset(-min(max(int(0.2*math.Sqrt(plane.Area(l.box))), 20), 40)).Intersect(l.picture.Rect)
	scale := min(1, math.Sqrt(mostPixels/plane.Area(part)))
	to, size := plane.Onto(part, scale)
	shown := pyramid.Shown(&s, at.h.Inverse().Then(to), size)
	inner := to.Bounds(l.box).Intersect(pix.Bounds(shown))
	if inner.Empty() || !at.box.Inset(2).In(frame.Rect) {
		return math.Inf(1)
	}
	margin, gains := s.Own(shown.Clone()), l.gains(frame, pyramid, at.h)
	plane.Fill(margin, 0, inner)
	smooth := max(glare*scale, float64(min(inner.Dx(), inner.Dy()))/3)
	pair, spread := change.Between(&s, l.picture, frame, at.h, to, size).Relit(gains, margin, smooth).Focused(shown)
	doubt := l.doubt(at, spread, gains[1])
	if doubt > mostDoubt {
		return math.Inf(1)
	}
	excess := pair.Excess(change.Tolerance{Shift: 0.5 / doubt, Contrast: 0.14 / doubt, Gain: 1})
	gocv.BitwiseAnd(*excess, *shown, excess)
	worst := gocv.Norm(*s.Own(excess.Region(inner)), gocv.NormInf)
	// The limit follows the object's contrast, since a faint object changes only faintly.
	middle := inner.Inset(min(inner.Dx(), inner.Dy()) / 8)
	noise := min(max(gocv.Norm(*s.Own(pair.Contrast().Region(middle)), gocv.NormInf)/5, leastNoise), mostNoise)
	return (worst + 1) / (noise + 1) * doubt
}

// gains measures the change of exposure on the wide surroundings, of which glare covers little.
func (l prepared) gains(frame *image.RGBA, pyramid *plane.Pyramid, h plane.Homography) [3]float64 {
	const reach, samples = 350, 2500
	var s pix.Scope
	defer s.Close()
	part := l.box.Inset(-reach).Intersect(l.picture.Rect)
	to, size := plane.Onto(part, min(1, math.Sqrt(samples/plane.Area(part))))
	around := pyramid.Shown(&s, h.Inverse().Then(to), size)
	plane.Fill(around, 0, to.Bounds(l.box))
	return change.Between(&s, l.picture, frame, h, to, size).Gains(around)
}

// doubt is the factor by which the tolerance shrinks for an object that is small, blurred or dark in either picture.
func (l prepared) doubt(at location, spread, gain float64) float64 {
	const usualSpread, usualGain = 2.4, 2
	size := l.box.Size()
	if plane.Area(at.box) < plane.Area(l.box) {
		size = at.box.Size()
	}
	// A square box may be all one lamp. A long box holds print, which needs more pixels.
	ample := min(max(12+8*float64(size.X)/float64(size.Y), 20), 28)
	return max(1, ample/float64(min(size.X, size.Y))) * max(1, 1+(spread-usualSpread)/8) * max(1, max(gain, 1/gain)/usualGain)
}
