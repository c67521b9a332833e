package looks

import (
	"image"
	"math"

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
	back := f.from.Then(at.to)
	gains, ok := f.gains(v, at.broad)
	p := pair{face: f, shown: shownOf(f.patch.Rect, back, v.colour.Rect)}
	if !ok || f.inner.Empty() || !f.inner.Inset(2).In(p.shown) {
		if Debug != nil {
			Debug("  cut off")
		}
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
	d := p.worst(l)
	if Debug != nil {
		Debug("  distance %.2f gains %.2f spread %.2f %.2f", d, gains, spread, l.values[:firstNode])
	}
	return d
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

// contrasts is the range of levels within two pixels of each.
func contrasts(patch *image.RGBA) []byte {
	var s pix.Scope
	defer s.Close()
	out := image.NewRGBA(patch.Rect)
	gocv.MorphologyEx(*s.View(patch), s.View(out), gocv.MorphGradient, *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(5, 5))))
	return out.Pix
}

// worst is the greatest difference in the box that the lighting leaves, in tolerances.
func (p *pair) worst(l *lighting) (worst float64) {
	const noise, ofContrast, ofLevel = 7, 0.12, 0.04
	old, now := contrasts(p.old), contrasts(p.now)
	part := p.inner.Intersect(p.shown.Inset(1))
	var where image.Point
	var terms []term
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			for c := range 3 {
				i := p.old.PixOffset(x, y) + c
				terms = l.terms(terms[:0], p, x, y, c)
				miss := math.Abs(float64(p.now.Pix[i]) - float64(p.old.Pix[i]) - l.of(terms))
				if miss /= noise + ofContrast*float64(min(old[i], now[i])) + ofLevel*float64(p.old.Pix[i]); miss > worst {
					worst, where = miss, image.Pt(x, y)
				}
			}
		}
	}
	if Debug != nil {
		Debug("  at %v of %v: %v %v", where, p.inner, p.old.At(where.X, where.Y), p.now.At(where.X, where.Y))
	}
	return worst
}
