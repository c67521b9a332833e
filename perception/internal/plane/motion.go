package plane

import (
	"time"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Motion is what is known of the camera's motion since the previous frame.
type Motion struct {
	// Step maps the previous frame to this one. Seen is false if it could not be measured, and Step is then the identity.
	Step Homography
	Seen bool
	// Calm is true if the picture has hardly changed, although there was too little in it to follow.
	Calm bool
	// Exact is true if Step explains nearly every pixel, so that it cannot have slid along a row of keys.
	Exact   bool
	Elapsed time.Duration
}

// Between measures the camera's motion from one view to the next.
func Between(before, after *Pyramid, elapsed time.Duration) Motion {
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
	gocv.ConvertScaleAbs(*before.coarse.grey, lit, gainBetween(before, after), 0)
	h, inliers := fit(flow(lit, after.coarse.grey, points, 3), 1, 30)
	if motion.Seen = len(inliers) >= max(4, len(points)/5); motion.Seen {
		motion.Step = before.coarse.from.Then(h).Then(after.coarse.from.Inverse())
		motion.Exact = unexplained(before, after, motion.Step) < exact
	} else {
		motion.Calm = unexplained(before, after, motion.Step) < calm
	}
	return motion
}

// Motion is Exact or Calm if less than these shares of the pixels are unexplained.
const exact, calm = 0.01, 0.1

// unexplained is the share of after's pixels that differ from before, once before is warped by h.
func unexplained(before, after *Pyramid, h Homography) float64 {
	const levels = 16
	var s pix.Scope
	defer s.Close()
	moved := Warp(&s, before.coarse.grey, before.coarse.from.Inverse().Then(h).Then(after.coarse.from), pix.Bounds(after.coarse.grey).Max)
	gocv.ConvertScaleAbs(*moved, moved, gainBetween(before, after), 0)
	gocv.AbsDiff(*moved, *after.coarse.grey, moved)
	gocv.Threshold(*moved, moved, levels, 255, gocv.ThresholdBinary)
	return float64(gocv.CountNonZero(*moved)) / float64(moved.Total())
}

func gainBetween(before, after *Pyramid) float64 {
	return (after.coarse.grey.Mean().Val1 + 1) / (before.coarse.grey.Mean().Val1 + 1)
}
