package perception

import (
	"image"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
)

// Touch is a place at which a fingertip rests, or turns back. One camera cannot see contact itself.
type Touch struct {
	Start, End time.Duration
	Point      core.Point
}

// Jump is a hand that appears or vanishes in the middle of the view, from one frame to the next.
type Jump struct {
	Before, After time.Duration
	// Box is round the hand.
	Box core.Box
}

// grasp is a hand in one take. It has no pixels while it is out of view.
type grasp struct {
	at time.Duration
	blob
	// root is where it crosses the edge of the view.
	root []image.Point
}

func (g grasp) area() int { return len(g.pixels) }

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
		takes, clear := s.takes[from:to+1], []*steadied{s.takes[from], s.takes[to]}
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

//go:norace
func (s *Story) grasps(takes, clear []*steadied) []grasp {
	const thin, gap, margin = 3, 15, 13
	grasps := make([]grasp, len(takes))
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
		for _, b := range s.blobs(mask, gap, len(mask)/2000) {
			if rim := s.rim(b, t, clear[0], clear[len(clear)-1]); len(rim) > 0 && len(b.pixels) > grasps[n].area() {
				grasps[n].blob, grasps[n].root = b, rim
			}
		}
		// With no view from after it, the mask has the hand's effects in it too.
		if len(clear) == 1 {
			mask = make([]byte, len(mask))
			for _, p := range grasps[n].pixels {
				mask[p.Y*s.size.X+p.X] = 1
			}
		}
		// The hand may hide every landmark, so a lost view within a reach is taken to stand still.
		t.hand, t.away = s.morphed(mask, gocv.MorphDilate, margin), !(displacement(t.to, s.Size) < farthest)
	}
	return grasps
}
