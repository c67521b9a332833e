package perception

import (
	"image"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/perception/internal/plane"
)

// Touch is a place at which a fingertip rests, or turns back. One camera cannot see contact itself.
type Touch struct {
	Start, End time.Duration
	Point      core.Point
}

// Jump is a hand that appears or vanishes in the middle of the view, from one frame to the next.
type Jump struct {
	Before, After time.Duration
	// Box is round the fingertip's two places.
	Box core.Box
}

// grasp is a hand in one take. While it is out of view, its tip is where it came in.
type grasp struct {
	at   time.Duration
	tip  plane.Point
	area int
}

// followHands finds the hand in each reach, as what differs from the views both before and after it.
func (s *Story) followHands() {
	// A reach is noticed late and ended early. A hand that blinks out makes two.
	const lead, trail = 400 * time.Millisecond, 250 * time.Millisecond
	for i := 0; i < len(s.Reaches); i++ {
		from := max(s.index(s.Reaches[i].Start-lead)-1, 0)
		for i+1 < len(s.Reaches) && s.Reaches[i+1].Start-s.Reaches[i].End < lead+trail+motionPeriod {
			i++
		}
		to := s.index(s.Reaches[i].End + trail)
		takes, clear := s.takes[from:to+1], []*take{s.takes[from], s.takes[to]}
		if s.Reaches[i].Cut {
			clear = clear[:1]
		}
		if !clear[0].away {
			grasps := s.grasps(takes, clear)
			s.findTouches(grasps)
			s.findJumps(grasps)
		}
	}
}

func (s *Story) grasps(takes, clear []*take) []grasp {
	const thin, gap, margin = 3, 15, 13
	grasps, entered := make([]grasp, len(takes)), false
	var entry plane.Point
	for n, t := range takes {
		if grasps[n].at = t.at; slices.Contains(clear, t) {
			continue
		}
		mask := t.against(clear[0])
		if len(clear) > 1 && !clear[1].away {
			for i, mark := range t.against(clear[1]) {
				mask[i] &= mark
			}
		}
		mask = s.morphed(mask, gocv.MorphOpen, thin)
		// The hand may hide every landmark, so a lost view within a reach is taken to stand still.
		t.hand, t.away = s.morphed(mask, gocv.MorphDilate, margin), !(displacement(t.to, s.Size) < farthest)
		var hand, root []image.Point
		for _, b := range s.blobs(mask, gap, len(mask)/2000) {
			if rim := s.rim(b, t, clear[0]); len(rim) > 0 && len(b.pixels) > len(hand) {
				hand, root = b.pixels, rim
			}
		}
		if hand == nil {
			continue
		}
		if !entered {
			entry, entered = meanOf(root, func(plane.Point) bool { return true }), true
		}
		grasps[n].tip, grasps[n].area = tipOf(hand, entry, float64(max(s.size.X, s.size.Y))), len(hand)
	}
	for n := range grasps {
		if grasps[n].area == 0 {
			grasps[n].tip = entry
		}
	}
	return grasps
}

// tipOf is the foremost point of a hand, less half a finger's pad. Forwards is from where it
// came in to the middle of its front, since a gripper's corners are as far away as its finger.
func tipOf(hand []image.Point, entry plane.Point, side float64) plane.Point {
	const front, pad = 0.8, 0.015
	most := func(measure func(plane.Point) float64) (most float64) {
		for _, p := range hand {
			most = max(most, measure(pointAt(p)))
		}
		return most
	}
	squared := func(p plane.Point) float64 { return (p.X-entry.X)*(p.X-entry.X) + (p.Y-entry.Y)*(p.Y-entry.Y) }
	far := most(squared)
	middle := meanOf(hand, func(p plane.Point) bool { return squared(p) >= front*front*far })
	length := max(middle.To(entry), 1)
	x, y := (middle.X-entry.X)/length, (middle.Y-entry.Y)/length
	ahead := func(p plane.Point) float64 { return (p.X-entry.X)*x + (p.Y-entry.Y)*y }
	foremost := most(ahead)
	tip := meanOf(hand, func(p plane.Point) bool { return ahead(p) >= foremost-pad*side })
	return plane.Point{X: tip.X - x*pad*side/2, Y: tip.Y - y*pad*side/2}
}

func pointAt(p image.Point) plane.Point { return plane.Point{X: float64(p.X), Y: float64(p.Y)} }

func meanOf(pixels []image.Point, wanted func(plane.Point) bool) plane.Point {
	var sum image.Point
	n := 0
	for _, p := range pixels {
		if wanted(pointAt(p)) {
			sum, n = sum.Add(p), n+1
		}
	}
	return plane.Point{X: float64(sum.X) / float64(max(n, 1)), Y: float64(sum.Y) / float64(max(n, 1))}
}
