// Package plane follows a flat surface, such as a panel, through a video.
//
// A tracker keeps the picture in which its target was named. For each new view
// it warps that picture by its best guess, and corrects the guess by optical
// flow, so errors never add up. When that fails it searches by keypoints. After
// any jump it tries the target's look-alikes too, and is lost unless the whole
// plane fits best where it is.
package plane

import (
	"image"
	"time"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

const (
	// The fine layer is halved until its longer side is at most this.
	fineSide = 720
	// OpenCV needs room for its windows, so a tiny picture is enlarged to this.
	leastSide = 64
)

// layer is a picture at one size. Its matrix is continuous.
type layer struct {
	grey *gocv.Mat
	// from takes the upright, full-size picture to it.
	from Homography
}

func (l layer) scale() float64 { return l.from.Scale(Point{}) }

func (l layer) halved(s *pix.Scope) layer {
	// An even size takes OpenCV's fast path.
	size, half := pix.Bounds(l.grey).Max.Div(2), s.New()
	gocv.Resize(*s.Own(l.grey.Region(image.Rectangle{Max: size.Mul(2)})), half, size, 0, 0, gocv.InterpolationArea)
	return layer{half, l.from.Then(Zoom(0.5, 0.5))}
}

// View is one frame's brightness, made small.
type View struct {
	// Size is the upright frame's.
	Size         image.Point
	scope        pix.Scope
	fine, coarse layer
	keys         *keypoints
}

// NewView takes a frame's brightness, and the quarter turns clockwise that make it upright.
func NewView(grey *gocv.Mat, quarters int) *View {
	v := &View{}
	var s pix.Scope
	defer s.Close()
	small := layer{grey, Identity()}
	for max(small.grey.Cols(), small.grey.Rows()) > fineSide && min(small.grey.Cols(), small.grey.Rows()) >= 2*leastSide {
		small = small.halved(&s)
	}
	v.fine, v.Size = upright(&v.scope, small, pix.Bounds(grey).Max, quarters)
	v.coarse = v.fine.halved(&v.scope)
	return v
}

// upright copies a layer of a frame of the size.
func upright(s *pix.Scope, l layer, size image.Point, quarters int) (layer, image.Point) {
	own, out := pix.Bounds(l.grey).Max, s.New()
	turn := Turn(size, quarters)
	from := turn.Inverse().Then(l.from).Then(Turn(own, quarters))
	if quarters == 0 {
		l.grey.CopyTo(out)
	} else {
		gocv.Rotate(*l.grey, out, gocv.RotateFlag(quarters-1))
	}
	if own = pix.Bounds(out).Max; min(own.X, own.Y) < leastSide {
		larger := image.Pt(max(own.X, leastSide), max(own.Y, leastSide))
		gocv.Resize(*out, out, larger, 0, 0, gocv.InterpolationLinear)
		from = from.Then(Zoom(float64(larger.X)/float64(own.X), float64(larger.Y)/float64(own.Y)))
	}
	return layer{out, from}, turn.Bounds(image.Rectangle{Max: size}).Size()
}

// Small returns the view at about 320 pixels, and what takes the frame to it.
func (v *View) Small() (*gocv.Mat, Homography) { return v.coarse.grey, v.coarse.from }

// Sharpness is fine detail against coarse detail, which neither light nor
// contrast changes. It compares views of one scene.
func (v *View) Sharpness() float64 {
	detail := func(l layer) float64 {
		var s pix.Scope
		defer s.Close()
		inner := pix.Bounds(l.grey).Inset(1)
		energy := func(step image.Point) float64 {
			return gocv.NormWithMats(*s.Own(l.grey.Region(inner)), *s.Own(l.grey.Region(inner.Add(step))), gocv.NormL2)
		}
		// Motion blurs one direction only, which a product shows and a sum hides.
		return (energy(image.Pt(1, 0)) + 1) * (energy(image.Pt(0, 1)) + 1) / float64(inner.Dx()*inner.Dy())
	}
	return detail(v.fine) / detail(v.coarse)
}

// Motion is what is known of the camera since the view before.
type Motion struct {
	// Step is the identity if Seen is false.
	Step Homography
	Seen bool
	// Calm is true if the picture has hardly changed, although there was too little in it to follow.
	Calm    bool
	Elapsed time.Duration
}

// Between measures the camera's motion from one view to the next.
func Between(before, after *View, elapsed time.Duration) Motion {
	motion := Motion{Step: Identity(), Elapsed: elapsed}
	if before.Size != after.Size || pix.Bounds(before.coarse.grey) != pix.Bounds(after.coarse.grey) {
		return motion
	}
	var s pix.Scope
	defer s.Close()
	// Corners are cheaper to find at half the size, and need not be exact.
	points := features(before.coarse.halved(&s).grey, 50, 8)
	for i, p := range points {
		points[i] = Zoom(2, 2).Of(p)
	}
	lit := s.New()
	gain := (after.coarse.grey.Mean().Val1 + 1) / (before.coarse.grey.Mean().Val1 + 1)
	gocv.ConvertScaleAbs(*before.coarse.grey, lit, gain, 0)
	h, inliers := fit(flow(lit, after.coarse.grey, points, 3), 1, 30)
	if motion.Seen = len(inliers) >= max(4, len(points)/5); motion.Seen {
		motion.Step = before.coarse.from.Then(h).Then(after.coarse.from.Inverse())
		return motion
	}
	const levels, share = 16, 10
	gocv.AbsDiff(*lit, *after.coarse.grey, lit)
	gocv.Threshold(*lit, lit, levels, 255, gocv.ThresholdBinary)
	motion.Calm = gocv.CountNonZero(*lit) < lit.Total()/share
	return motion
}

// Close frees the view.
func (v *View) Close() { v.scope.Close() }
