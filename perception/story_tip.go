package perception

import (
	"image"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// heading is the way in which a hand comes: the shift that best lays its outline from half way onto that of its
// deepest moment. Shape alone cannot tell, since a gripper's corners stand out as far as its finger.
//
//go:norace
func (s *Story) heading(grasps []grasp, deepest grasp) plane.Point {
	const cell = 8
	unit := func(x, y float64) plane.Point {
		length := max(math.Hypot(x, y), 1e-9)
		return plane.Point{X: x / length, Y: y / length}
	}
	off := func(g grasp) int { return max(g.area()-2*deepest.area()/5, 2*deepest.area()/5-g.area()) }
	partway := slices.MinFunc(grasps, func(a, b grasp) int { return off(a) - off(b) })
	if 3*off(partway) > deepest.area() {
		root, middle := meanOf(deepest.root), meanOf(deepest.pixels)
		return unit(middle.X-root.X, middle.Y-root.Y)
	}
	size := s.size.Div(cell).Add(image.Pt(1, 1))
	coarse := func(g grasp) []int {
		cells := make([]int, size.X*size.Y)
		for _, p := range g.pixels {
			cells[p.Y/cell*size.X+p.X/cell]++
		}
		return cells
	}
	from, to := coarse(partway), coarse(deepest)
	var best image.Point
	most, near := math.MinInt, partway.box.Inset(-3*cell)
	near = image.Rectangle{Min: near.Min.Div(cell), Max: near.Max.Div(cell)}.Intersect(image.Rectangle{Max: size.Sub(image.Pt(1, 1))})
	for dy := -near.Min.Y - 3; dy <= size.Y-near.Max.Y+3; dy++ {
		for dx := -size.X / 2; dx <= size.X/2; dx++ {
			// What both cover counts for a shift, and what only one does against it.
			score, shared := 0, near.Intersect(image.Rectangle{Max: size}.Sub(image.Pt(dx, dy)))
			for y := shared.Min.Y; y < shared.Max.Y; y++ {
				for i := y*size.X + shared.Min.X; i < y*size.X+shared.Max.X; i++ {
					a, b := from[i], to[i+dy*size.X+dx]
					score += 2*min(a, b) - max(a, b)
				}
			}
			if score > most && (dx != 0 || dy != 0) {
				most, best = score, image.Pt(dx, dy)
			}
		}
	}
	return unit(float64(best.X), float64(best.Y))
}

// tipOf is the foremost point of a hand, less half a finger's pad.
func tipOf(hand []image.Point, forwards plane.Point, side float64) plane.Point {
	pad, foremost := 0.012*side, math.Inf(-1)
	ahead := func(p image.Point) float64 { return float64(p.X)*forwards.X + float64(p.Y)*forwards.Y }
	for _, p := range hand {
		foremost = max(foremost, ahead(p))
	}
	tip := meanOf(slices.DeleteFunc(slices.Clone(hand), func(p image.Point) bool { return ahead(p) < foremost-pad }))
	return plane.Point{X: tip.X - forwards.X*pad/2, Y: tip.Y - forwards.Y*pad/2}
}

func meanOf(pixels []image.Point) plane.Point {
	var sum image.Point
	for _, p := range pixels {
		sum = sum.Add(p)
	}
	n := float64(max(len(pixels), 1))
	return plane.Point{X: float64(sum.X) / n, Y: float64(sum.Y) / n}
}
