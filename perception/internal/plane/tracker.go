package plane

import (
	"image"
	"math"
	"slices"
	"time"

	"gocv.io/x/gocv"
)

// Tracker follows one target.
type Tracker struct {
	*reference
	twins []Point
	// pitch is how far the nearest look-alike is, in the reference.
	pitch float64
	// h takes the reference to the latest view: measured, or else a guess.
	h    Homography
	size image.Point
	// measured is true if h was. Otherwise, since it last was: how many views
	// have passed, and whether the camera's own motion was seen in all of them.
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

// NewTracker takes a frame as NewView does, and a target that lies in it when upright.
func NewTracker(grey *gocv.Mat, quarters int, target image.Rectangle) *Tracker {
	t := &Tracker{reference: newReference(grey, quarters, target), h: Identity(), measured: true}
	t.size, t.anchor, t.bare = t.bounds.Max, t.centre, t.isBare()
	t.twins, t.pitch = t.findTwins(), math.Inf(1)
	for _, twin := range t.twins {
		t.pitch = min(t.pitch, twin.To(Point{}))
	}
	return t
}

// Follow finds the target in the next view.
func (t *Tracker) Follow(v *View, motion Motion) Fix {
	const shortGap, bridge = 150 * time.Millisecond, 4
	if v.Size != t.size {
		t.h, t.size = t.h.Then(Zoom(float64(v.Size.X)/float64(t.size.X), float64(v.Size.Y)/float64(t.size.Y))), v.Size
	}
	was, guess := t.h.Of(t.centre), t.h.Then(motion.Step)
	if t.measured {
		t.misses, t.reckoned, t.anchor = 0, true, was
	}
	t.reckoned = t.reckoned && (motion.Seen || motion.Calm && t.bare)
	h, ok := t.settle(v, guess)
	if !ok && guess.Of(t.centre).To(was) > 2 {
		h, ok = t.settle(v, t.h) // The motion may have been a hand's.
	}
	// A small step cannot have reached a neighbour.
	if ok && (!t.measured || motion.Elapsed > shortGap || h.Of(t.centre).To(was) > 0.4*t.pitch*h.Scale(t.centre)) {
		h, ok = t.outdo(v, h)
	}
	// A search is dear, so a target that stays lost gets one now and then.
	if !ok && (t.misses < 3 || t.misses%4 == 0 || motion.Elapsed > shortGap) {
		if h, ok = t.search(v); ok {
			h, ok = t.settle(v, h)
		}
		if ok {
			h, ok = t.outdo(v, h)
		}
	}
	if t.h, t.measured = h, ok; !ok {
		t.h = guess
		t.misses++
	}
	now := t.h.Of(t.centre)
	// While the camera stands still, the target stays put whatever becomes of its looks.
	bridged := t.reckoned && t.plausible(t.h) && now.To(t.anchor) < t.side()*t.h.Scale(t.centre)*map[bool]float64{true: 1, false: 0.15}[t.misses <= bridge]
	return Fix{To: t.h, Found: (ok || bridged) && now.In(image.Rectangle{Max: v.Size})}
}

// settle aligns a guess. A large target, or a blurred view, does better on the coarse layer.
func (t *Tracker) settle(v *View, guess Homography) (Homography, bool) {
	layers := []layer{v.fine, v.coarse}
	if t.side()*guess.Then(v.coarse.from).Scale(t.centre) >= 14 {
		slices.Reverse(layers)
	}
	for _, l := range layers {
		h, agreeing := t.align(l, guess)
		// A long way from the guess, or with little to go on, the answer must bear repeating.
		if agreeing > 0 && (agreeing < 12 || h.Of(t.centre).To(guess.Of(t.centre))*l.scale() > 3) {
			h, agreeing = t.align(l, h)
		}
		if agreeing > 0 {
			return h, true
		}
	}
	return guess, false
}

// outdo holds a placing against those that put a look-alike where it has the
// target. It moves to one that is clearly better, and fails on a tie.
func (t *Tracker) outdo(v *View, h Homography) (Homography, bool) {
	const hops, clearly, least = 4, 1.7, 20
hop:
	for range hops {
		tied := false
		for _, twin := range t.twins {
			rival, ok := t.settle(v, Shift(twin.X, twin.Y).Then(h))
			if !ok || rival.Of(t.centre).To(h.Of(t.centre)) < t.side()*h.Scale(t.centre)/3 {
				continue
			}
			wins := t.contest(v, h, rival)
			if float64(wins[1]) > clearly*float64(wins[0])+least {
				h = rival
				continue hop
			}
			tied = tied || float64(wins[0]) <= clearly*float64(wins[1])+least
		}
		return h, !tied
	}
	return h, false
}

// Close frees the tracker.
func (t *Tracker) Close() { t.scope.Close() }
