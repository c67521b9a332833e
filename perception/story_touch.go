package perception

import (
	"cmp"
	"image"
	"slices"

	"tci/core"
)

// findTouches takes each rest of a hand that is well in view, or else its deepest moment.
func (s *Story) findTouches(grasps []grasp) {
	resting := 0.012 * float64(max(s.size.X, s.size.Y))
	deepest := slices.MaxFunc(grasps, func(a, b grasp) int { return cmp.Compare(a.area, b.area) })
	add := func(from, at, to grasp) {
		tip := s.small.Inverse().Of(at.tip)
		s.Touches = append(s.Touches, Touch{from.at, to.at, core.Point{int(tip.X), int(tip.Y)}})
	}
	before := len(s.Touches)
	for from := 0; from < len(grasps); from++ {
		to := from
		for to+1 < len(grasps) && grasps[to+1].tip.To(grasps[from].tip) < resting {
			to++
		}
		if to > from && grasps[from].area > deepest.area/4 {
			add(grasps[from], grasps[(from+to)/2], grasps[to])
			from = to
		}
	}
	if len(s.Touches) == before && deepest.area > 0 {
		add(deepest, deepest, deepest)
	}
}

// findJumps needs a long step, with none like it on one side at least. A quick hand speeds up and slows down.
func (s *Story) findJumps(grasps []grasp) {
	// In widths a second, and in shares of the width.
	const fastest, shortest, sudden = 1.5, 0.15, 5
	side := float64(max(s.size.X, s.size.Y))
	step := func(n int) float64 {
		if n < 1 || n >= len(grasps) {
			return 0
		}
		return grasps[n].tip.To(grasps[n-1].tip) / side
	}
	for n := 1; n < len(grasps); n++ {
		a, b := grasps[n-1], grasps[n]
		// Only a side on which the hand is in view says how fast it was going.
		calm := (a.area > 0 && sudden*step(n-1) < step(n)) || (b.area > 0 && sudden*step(n+1) < step(n))
		// A finger that is lost against its own colour moves the tip, and leaves the hand as large as it was.
		whole := 4*min(a.area, b.area) < max(a.area, b.area)
		if calm && whole && step(n) > max(shortest, fastest*(b.at-a.at).Seconds()) {
			box := image.Rect(int(a.tip.X), int(a.tip.Y), int(b.tip.X), int(b.tip.Y)).Inset(-int(side) / 20)
			s.Jumps = append(s.Jumps, Jump{a.at, b.at, s.large(box.Intersect(image.Rectangle{Max: s.size}))})
		}
	}
}
