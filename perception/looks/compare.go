package looks

import (
	"cmp"
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// pair is a face, and the same part of a view, in the light of the darker.
type pair struct {
	*face
	old, now *image.RGBA
	// shown is the part that the view has.
	shown image.Rectangle
}

// distance is how unlike the face a place looks. Under 1 is the same state.
func (f *face) distance(v *view, at *place) float64 {
	const smoothing = 0.8
	unsure := math.Inf(1)
	back := f.from.Then(at.snug(v))
	gains := at.gains
	p := pair{face: f, shown: shownOf(f.patch.Rect, back, v.colour.Rect)}
	if p.shown.Inset(1).Intersect(f.inner).Empty() || !f.inner.Inset(2).In(p.shown) {
		return unsure
	}
	var s pix.Scope
	defer s.Close()
	old, now := levelled(f.patch, pix.Image(plane.Sample(&s, s.View(v.colour), back.Inverse(), f.patch.Rect.Size())), gains)
	p.old, p.now = blurred(old, smoothing), blurred(now, smoothing)
	l := p.lighting(nil)
	// The variance that the view has more than the look.
	spread := 0.0
	for range 2 {
		if math.Abs(l.softer()) < 0.15 {
			break
		}
		spread = clamp(spread+l.softer(), -9, 9)
		p.old, p.now = blurred(old, math.Sqrt(smoothing*smoothing+max(spread, 0))), blurred(now, math.Sqrt(smoothing*smoothing+max(-spread, 0)))
		l = p.lighting(l)
	}
	// What is left of the blur is too little to hide a stroke.
	l.values[softness] = clamp(l.values[softness], -0.15, 0.15)
	// Parallax and glare leave a little more, which only a clear view can tell from a change of state.
	const leeway = 1.4
	d := doubt(at, spread)
	return p.worst(l) * d * min(1, d/leeway)
}

// doubt is how much smaller a difference must be, for a thing that is small, blurred or dark in either picture.
func doubt(at *place, spread float64) float64 {
	const usualSpread, usualGain = 1.5, 2.5
	size := slices.MinFunc([]image.Rectangle{at.shape.box, at.box()}, func(a, b image.Rectangle) int { return cmp.Compare(area(a), area(b)) }).Size()
	side := float64(min(size.X, size.Y))
	// A square box may be all one lamp, but a long one holds print.
	ample := clamp(8+10*float64(size.X)/float64(size.Y), 18, 28)
	return max(1, ample/side, 1+(math.Abs(spread)-usualSpread)/6) * max(1, max(at.gains[1], 1/at.gains[1])/usualGain)
}

// shownOf trims a patch until it lies in a picture.
func shownOf(patch image.Rectangle, to plane.Homography, picture image.Rectangle) image.Rectangle {
	for !patch.Empty() {
		switch there := to.Bounds(patch); {
		case there.Min.X < picture.Min.X:
			patch.Min.X++
		case there.Min.Y < picture.Min.Y:
			patch.Min.Y++
		case there.Max.X > picture.Max.X:
			patch.Max.X--
		case there.Max.Y > picture.Max.Y:
			patch.Max.Y--
		default:
			return patch
		}
	}
	return image.Rectangle{}
}

// levelled dims the brighter of two patches, and clips the other where that one was clipped.
func levelled(old, now *image.RGBA, gains [3]float64) (_, _ *image.RGBA) {
	dim := func(patch *image.RGBA, power float64) *image.RGBA {
		var tables [3][256]byte
		for c, gain := range gains {
			factor, ceiling := min(math.Pow(gain, power), 1), 255*min(gain, 1/gain)
			for level := range tables[c] {
				tables[c][level] = byte(min(float64(level)*factor, ceiling) + 0.5)
			}
		}
		out := image.NewRGBA(patch.Rect)
		for i := 0; i < len(out.Pix); i += 4 {
			from, to := patch.Pix[i:i+3], out.Pix[i:i+3]
			to[0], to[1], to[2] = tables[0][from[0]], tables[1][from[1]], tables[2][from[2]]
		}
		return out
	}
	return dim(old, 1), dim(now, -1)
}

func blurred(patch *image.RGBA, sigma float64) *image.RGBA {
	var s pix.Scope
	defer s.Close()
	out, side := image.NewRGBA(patch.Rect), 2*int(2.5*sigma+0.5)+1
	gocv.GaussianBlur(*s.View(patch), s.View(out), image.Pt(side, side), sigma, sigma, gocv.BorderReplicate)
	return out
}
