package perception

import (
	"image"
	"slices"

	"tci/core"
	"tci/perception/internal/plane"
)

func deepestOf(grasps []grasp) grasp {
	return slices.MaxFunc(grasps, func(a, b grasp) int { return a.area() - b.area() })
}

// findTouches takes each rest of a hand that is well in view, or else its deepest moment.
func (s *Story) findTouches(grasps []grasp) {
	side, deepest := float64(max(s.size.X, s.size.Y)), deepestOf(grasps)
	if deepest.area() == 0 {
		return
	}
	forwards, tips := s.heading(grasps, deepest), make([]plane.Point, len(grasps))
	for n, g := range grasps {
		tips[n] = tipOf(g.pixels, forwards, side)
	}
	add := func(from, to grasp, tip plane.Point) {
		tip = s.small.Inverse().Of(tip)
		s.Touches = append(s.Touches, Touch{from.at, to.at, core.Point{int(tip.X), int(tip.Y)}})
	}
	before := len(s.Touches)
	for from := 0; from < len(grasps); from++ {
		to := from
		for to+1 < len(grasps) && tips[to+1].To(tips[from]) < 0.012*side {
			to++
		}
		if to > from && grasps[from].area() > deepest.area()/4 {
			add(grasps[from], grasps[to], tips[(from+to)/2])
			from = to
		}
	}
	if len(s.Touches) == before {
		add(deepest, deepest, tipOf(deepest.pixels, forwards, side))
	}
}

// findJumps needs most of a hand to come or go in one frame, with no motion
// that leads up to it or follows. A quick hand speeds up and slows down.
func (s *Story) findJumps(grasps []grasp) {
	const sudden, leastShare = 6, 100
	area := func(n int) int { return grasps[min(max(n, 0), len(grasps)-1)].area() }
	for n := 1; n < len(grasps); n++ {
		in, out := n-1, n
		if area(n) > area(n-1) {
			in, out = n, n-1
		}
		calm := sudden*max(area(in)-area(2*in-out), area(2*in-out)-area(in)) < area(in)
		// It may also be there for one frame only, before it blinks out.
		blinks := out > in && slices.ContainsFunc(grasps[out:min(out+4, len(grasps))], func(g grasp) bool { return 2*g.area() > area(in) })
		if (calm || blinks) && 2*sudden*area(out) < area(in) && 2*area(in) > deepestOf(grasps).area() && area(in) > s.size.X*s.size.Y/leastShare {
			s.Jumps = append(s.Jumps, Jump{grasps[n-1].at, grasps[n].at, s.large(grasps[in].box.Intersect(image.Rectangle{Max: s.size}.Inset(8)))})
		}
	}
}
