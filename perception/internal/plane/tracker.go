package plane

import (
	"image"
	"slices"
	"sync"
	"time"

	"gocv.io/x/gocv"
)

// Tracker follows one target.
type Tracker struct {
	*Reference
	keypoints func() []Keypoint
	// h maps the reference to the latest frame. It is a guess if measured is false.
	h    Homography
	size image.Point
	// The other three describe the time since h was last measured: misses counts the frames, reckoned is true if the
	// camera's motion was known in all of them, and anchor is where the target then was.
	measured bool
	misses   int
	reckoned bool
	anchor   Point
	// bare is true for a reference with nothing in it to follow, such as a dark room.
	bare bool
}

// Fix says where the target is.
type Fix struct {
	// To takes the reference to the view.
	To Homography
	// Found is false for a target that is lost or out of view.
	Found bool
}

// NewTracker takes a frame as NewPyramid does, and a target in the upright frame's pixels.
func NewTracker(grey *gocv.Mat, quarters int, target image.Rectangle) *Tracker {
	t := &Tracker{Reference: NewReference(NewPyramid(grey, quarters), target), h: Identity(), measured: true}
	t.size, t.anchor, t.bare, t.keypoints = t.Size, t.centre, t.isBare(), sync.OnceValue(t.Describe)
	return t
}

// Follow finds the target in the next view.
func (t *Tracker) Follow(v *Pyramid, motion Motion) Fix {
	const shortGap, bridge = 150 * time.Millisecond, 4
	if v.Size != t.size {
		t.h, t.size = t.h.Then(Zoom(float64(v.Size.X)/float64(t.size.X), float64(v.Size.Y)/float64(t.size.Y))), v.Size
	}
	was, guess := t.h.Of(t.centre), t.h.Then(motion.Step)
	if t.measured {
		t.misses, t.reckoned, t.anchor = 0, true, was
	}
	t.reckoned = t.reckoned && (motion.Seen || motion.Calm && t.bare)
	h, ok := t.refineGuess(v, guess)
	if !ok && guess.Of(t.centre).To(was) > 2 {
		h, ok = t.refineGuess(v, t.h) // The motion may have been a hand's.
	}
	watched := t.measured && (motion.Elapsed <= shortGap || motion.Exact)
	if ok && (!watched || t.couldReachTwin(h.Of(t.centre).To(was)/h.Scale(t.centre))) {
		h, ok = t.Disambiguate(v, h)
	}
	// A search is costly, so a target that stays lost gets one only now and then.
	if !ok && (t.misses < 3 || t.misses%4 == 0 || motion.Elapsed > shortGap) {
		h, ok = t.search(v, guess)
	}
	t.h, t.measured = h, ok
	if !ok {
		t.h = guess
		t.misses++
	}
	now := t.h.Of(t.centre)
	// A target that cannot be aligned still counts as found while the camera has hardly moved, since it may only have
	// changed its appearance. The first few misses are allowed more drift.
	drift := 0.15 // Of the target's side.
	if t.misses <= bridge {
		drift = 1
	}
	bridged := t.reckoned && t.plausible(t.h) && now.To(t.anchor) < t.side()*t.h.Scale(t.centre)*drift
	return Fix{To: t.h, Found: (ok || bridged) && now.In(image.Rectangle{Max: v.Size})}
}

// couldReachTwin reports whether a step, in pixels of the reference, could have gone to a look-alike.
func (t *Tracker) couldReachTwin(step float64) bool {
	const share = 0.4
	return step > share*t.side()/2 && slices.ContainsFunc(t.twins(), func(twin Point) bool { return step > share*twin.To(Point{}) })
}

// search finds the target by keypoints. It accepts only a pose that can also be tracked on. The guess competes as a
// rival even if it is far out of view, so that a look-alike is not taken in its place.
func (t *Tracker) search(v *Pyramid, guess Homography) (Homography, bool) {
	poses := t.Register(v, v.Guesses(t.keypoints()), func(Homography) bool { return true })
	for _, pose := range poses {
		if h, ok := t.refineGuess(v, pose); ok {
			if h, ok = t.Disambiguate(v, h, append(poses, t.align(v.coarse, guess, roughFit).h)...); !ok {
				return h, false
			}
			return t.refineGuess(v, h)
		}
	}
	return guess, false
}
