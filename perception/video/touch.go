package video

import (
	"time"

	"tci/core"
	"tci/perception/internal/plane"
)

// Touch is a place at which a fingertip rests, or turns back. One camera cannot see contact itself.
type Touch struct {
	Start, End time.Duration
	Point      core.Point
	// Rivals are where the tip may be instead, of a gripper or a glove.
	Rivals []core.Point
}

func (s *Surface) findTouches() {
	side := float64(max(s.Canvas.X, s.Canvas.Y))
	rests, well, retreat := 0.013*side, 0.035*side, 0.015*side
	hand := func(i int) hand {
		if i < 0 || i >= len(s.poses) {
			return hand{}
		}
		return s.poses[i].hand
	}
	for from := 0; from < len(s.poses); from++ {
		if hand(from).reach < well {
			continue
		}
		to := from
		for hand(to+1).area > 0 && hand(to+1).tip.To(hand(to).tip) < rests && hand(to+1).tip.To(hand(from).tip) < 2*rests {
			to++
		}
		// A quick tap may fall between two frames.
		before, after := hand(from-1), hand(from+1)
		turnsBack := before.area > 0 && after.area > 0 && hand(from).reach > max(before.reach, after.reach) &&
			hand(from).reach > min(before.reach, after.reach)+retreat && hand(from).tip.To(before.tip)+hand(from).tip.To(after.tip) < side/4
		if (to > from || turnsBack) && s.travels(from, to) {
			s.Touches, from = append(s.Touches, s.touch(from, to)), to
		}
	}
}

func (s *Surface) touch(from, to int) Touch {
	resting := s.poses[(from+to+1)/2].hand
	touch := Touch{Start: s.at(from), End: s.at(to), Point: core.Point{int(resting.tip.X), int(resting.tip.Y)}}
	for _, rival := range resting.rivals {
		touch.Rivals = append(touch.Rivals, core.Point{int(rival.X), int(rival.Y)})
	}
	return touch
}

// travels reports whether a resting tip arrived or left as a hand does, or was there only briefly. An oven's window
// that goes dark may pass for a hand, but does neither.
func (s *Surface) travels(from, to int) bool {
	const near, least, leap = 6, 0.012, 0.25
	side, steps := float64(max(s.Canvas.X, s.Canvas.Y)), 0
	for i := max(from-near, 1); i <= min(to+near, len(s.poses)-1); i++ {
		a, b := s.poses[i-1].hand, s.poses[i].hand
		if step := a.tip.To(b.tip) / side; a.area > 0 && b.area > 0 && step > least && step < leap {
			steps++
		}
	}
	brief := to > from && to-from < near && s.poses[max(from-2, 0)].hand.area == 0 && s.poses[min(to+2, len(s.poses)-1)].hand.area == 0
	return steps >= 2 || brief
}

func pointOf(p core.Point) plane.Point { return plane.Point{X: float64(p[0]), Y: float64(p[1])} }
