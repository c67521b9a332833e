package plane

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Register aligns each guess, and returns the distinct poses that the caller accepts.
func (r *Reference) Register(v *Pyramid, guesses []Guess, accept func(Homography) bool) (poses []Homography) {
	const sure = 40
	known := func(h Homography) bool {
		return slices.ContainsFunc(poses, func(other Homography) bool { return !r.apart(h, other) })
	}
	for i, guess := range guesses {
		if known(guess.To) {
			continue
		}
		start := guess.homography()
		h, ok := r.converge(v, start, roughFit)
		if ok && known(h) {
			continue
		}
		// Objects at other depths can mislead the rough fit, so a well-supported guess gets a second try without it.
		if ok = ok && accept(h); !ok && i == 0 && guess.Support > sure {
			h, ok = r.converge(v, start, exactFit)
			ok = ok && !known(h) && accept(h)
		}
		if ok {
			poses = append(poses, h)
		}
	}
	return poses
}

// converge aligns a rough guess from coarse to fine. It ends on the finest level at which the target fits in a window,
// unless the reference lacks the detail for that.
func (r *Reference) converge(v *Pyramid, h Homography, first fitMethod) (_ Homography, ok bool) {
	const mostZoom, overhang = 2, 1.4
	if !r.plausible(h) {
		return h, false
	}
	shown, scale := h.Bounds(r.target).Intersect(v.bounds()), h.Scale(r.focus(h, v.bounds()))
	if shown.Empty() {
		shown = v.bounds() // A pose that is out of view still counts as a rival.
	}
	most := min(mostZoom/scale, overhang*float64(window.X)/float64(shown.Dx()), overhang*float64(window.Y)/float64(shown.Dy()))
	last := 0
	for last < len(v.levels)-2 && v.levels[last].scale() > most {
		last++
	}
	levels := []layer{v.levels[last+1], v.levels[last]}
	if first == exactFit {
		levels = levels[1:]
	}
	for _, level := range levels {
		a := r.align(level, h, first)
		if a.inliers > 0 {
			h, ok = a.h, true
		}
	}
	if !ok {
		return h, false
	}
	return r.align(v.levels[last], h, exactFit).h, true
}

// refineGuess aligns a guess that is already close, and succeeds only if the alignment is firm. A large target, or a
// blurred picture, does better on the coarse layer.
func (r *Reference) refineGuess(v *Pyramid, guess Homography) (Homography, bool) {
	// A target that is far out of view cannot be aligned. The guess from the camera's motion stands.
	if !guess.Of(r.focus(guess, v.bounds())).In(v.bounds().Inset(-v.Size.X / 4)) {
		return guess, false
	}
	layers := []layer{v.fine, v.coarse}
	if r.side()*guess.Then(v.coarse.from).Scale(r.centre) >= 14 {
		slices.Reverse(layers)
	}
	for _, l := range layers {
		a := r.align(l, guess, trackingFit)
		// A result that is far from the guess, or has few inliers, must be confirmed by aligning again.
		if a.firm && (a.inliers < 12 || a.h.Of(r.centre).To(guess.Of(r.centre))*l.scale() > 3) {
			a = r.align(l, a.h, trackingFit)
		}
		if a.firm {
			return a.h, true
		}
	}
	return guess, false
}

// Agreement says where a reference and another picture have the same detail. Light and glare hardly change it.
type Agreement struct {
	// to takes the reference to the masks.
	to Homography
	// detail masks the visible pixels at which either picture has detail, and alike those at which it is the same in both.
	detail, alike *gocv.Mat
}

// Agreement compares a part of the reference with v under h, at the lower of their two resolutions. The masks belong to
// the scope.
func (r *Reference) Agreement(s *pix.Scope, v *Pyramid, h Homography, part image.Rectangle) Agreement {
	const mostPixels, noise, gain, span, faint, unlike = 120_000, 5, 40, 7, 9, 0.42
	seen := h.Scale(r.focus(h, v.bounds()))
	scale := min(1, seen, math.Sqrt(mostPixels/Area(part)))
	to, size := Onto(part, scale)
	back := h.Inverse().Then(to)
	ours := s.Contrast(smoothed(s, r.render(s, to, scale, size)), reach, noise, gain)
	theirs := s.Contrast(smoothed(s, v.render(s, back, scale/seen, size)), reach, noise, gain)
	mean := func(m *gocv.Mat) *gocv.Mat {
		out := s.New()
		gocv.Blur(*m, out, image.Pt(span, span))
		return out
	}
	energy := func(flat *gocv.Mat) *gocv.Mat {
		rectified := s.New()
		gocv.ConvertScaleAbs(*flat, rectified, 1, -128)
		return mean(rectified)
	}
	a, b, miss := energy(ours), energy(theirs), s.New()
	detail, alike := s.New(), s.New()
	gocv.Max(*a, *b, detail)
	gocv.Threshold(*detail, detail, faint, 255, gocv.ThresholdBinary)
	gocv.BitwiseAnd(*detail, *v.Shown(s, back, size), detail)
	gocv.AbsDiff(*ours, *theirs, miss)
	gocv.AddWeighted(*a, unlike, *b, unlike, 0, alike)
	gocv.Compare(*mean(miss), *alike, alike, gocv.CompareLT)
	gocv.BitwiseAnd(*alike, *detail, alike)
	return Agreement{to, detail, alike}
}

// Ignore leaves boxes of the reference out of later tallies, with a margin for blur.
func (a Agreement) Ignore(boxes ...image.Rectangle) {
	const spill = 3
	for _, box := range boxes {
		Fill(a.detail, 0, a.to.Bounds(box).Inset(-spill))
		Fill(a.alike, 0, a.to.Bounds(box).Inset(-spill))
	}
}

// Tally counts pixels with detail, and those of them that are alike.
type Tally struct{ Detail, Alike float64 }

// Share is the part of the detail that is alike.
func (t Tally) Share() float64 { return t.Alike / max(t.Detail, 1) }

// In tallies a box of the reference.
func (a Agreement) In(box image.Rectangle) Tally {
	box = a.to.Bounds(box).Intersect(pix.Bounds(a.detail))
	if box.Empty() {
		return Tally{}
	}
	var s pix.Scope
	defer s.Close()
	return Tally{float64(gocv.CountNonZero(*s.Own(a.detail.Region(box)))), float64(gocv.CountNonZero(*s.Own(a.alike.Region(box))))}
}
