package perception

import (
	"image"
	"time"

	"tci/perception/internal/plane"
)

// Reach is a hand or a gripper coming into view and leaving again.
type Reach struct {
	Start, End time.Duration
	// Cut is true if the video ends before it leaves.
	Cut bool
}

// reachFinder looks for something that comes in from the picture's edge, in
// front of a view that is otherwise still, and goes again. It knows nothing of skin.
type reachFinder struct {
	// clear is a recent view with nothing in front of it.
	clear   *sight
	clearAt time.Duration

	// root is where the present reach crosses the edge of clear. It is empty while there is none.
	root       image.Rectangle
	current    Reach
	anchoredAt time.Duration
	// step is the last known motion since clear, and size the hand's latest.
	step plane.Homography
	size int
	// stirred counts the frames in which its size changed. A lamp or a caption comes and goes at once.
	stirred int
	reaches []Reach
}

// see reports whether there is a hand in the frame. One can come only while the camera rests.
func (f *reachFinder) see(now *sight, at time.Duration, rests bool) (bool, error) {
	const refresh, steady = 500 * time.Millisecond, 0.04
	if f.clear == nil || (!rests && f.root.Empty()) {
		return false, f.rebase(now, at)
	}
	motion := plane.Between(f.clear.view, now.view, at-f.clearAt)
	seen := intrusionInto(f.clear, now, motion.Step)
	if seen.anchored {
		f.step = motion.Step
	} else {
		seen = intrusionInto(f.clear, now, f.step) // The motion may have been the hand's.
	}
	if !f.root.Empty() {
		if f.follow(seen, at) {
			return true, nil
		}
		return false, f.rebase(now, at)
	}
	root, size := seen.largest()
	stirred := 0
	if resized(f.size, size) {
		stirred++
	}
	switch f.size = size; {
	case !seen.anchored || displacement(f.step, now.view.Size) > steady:
	case size > len(seen.differs)/80:
		f.root, f.current, f.anchoredAt, f.stirred = root, Reach{Start: at, End: at}, at, stirred
		return true, nil
	// A hand that comes slowly must not become part of the view.
	case size > 0 && at-f.clearAt < 4*refresh:
		return size > len(seen.differs)/800, nil
	case at-f.clearAt < refresh:
		return false, nil
	}
	return false, f.rebase(now, at)
}

// follow reports whether the reach goes on.
func (f *reachFinder) follow(seen intrusion, at time.Duration) bool {
	const shortest, adrift, longest = 250 * time.Millisecond, time.Second, 15 * time.Second
	// A screen that fills the view takes every anchor with it when it changes.
	if f.root, f.current.End = seen.rootNear(f.root), at; seen.anchored {
		f.anchoredAt = at
	}
	_, size := seen.largest()
	if !f.root.Empty() && resized(f.size, size) && seen.anchored {
		f.stirred++
	}
	// The camera may turn away before the hand has left.
	if f.size = size; !f.root.Empty() && at-f.anchoredAt < adrift && at-f.current.Start < longest {
		return true
	}
	if f.root = (image.Rectangle{}); f.stirred > 0 && f.current.End-f.current.Start >= shortest {
		f.reaches = append(f.reaches, f.current)
	}
	return false
}

func resized(a, b int) bool { return min(a, b) > 0 && max(a, b) > min(a, b)*23/20 }

func (f *reachFinder) rebase(now *sight, at time.Duration) (err error) {
	f.clear.close()
	f.clear, err = newSight(now.shot)
	f.clearAt, f.step, f.size = at, plane.Identity(), 0
	return err
}

// displacement is how far a motion takes the frame's corners, as a share of its width.
func displacement(step plane.Homography, size image.Point) (most float64) {
	for _, corner := range []plane.Point{{}, {X: float64(size.X)}, {Y: float64(size.Y)}, {X: float64(size.X), Y: float64(size.Y)}} {
		most = max(most, step.Of(corner).To(corner)/float64(size.X))
	}
	return most
}

func (f *reachFinder) finish(end time.Duration) []Reach {
	if f.clear.close(); !f.root.Empty() {
		return append(f.reaches, Reach{f.current.Start, end, true})
	}
	return f.reaches
}
