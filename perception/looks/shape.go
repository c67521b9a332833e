package looks

import (
	"image"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// shape is the edges of a thing and its surroundings, in one look.
type shape struct {
	box    image.Rectangle
	centre plane.Point
	// wide has the surroundings at each level, and near has what is probably on the thing's own surface.
	wide, near [levels]outline
}

type outline struct {
	edges []edge
	// radius is the edges' mean distance from the thing's centre.
	radius float64
}

func shapeOf(v *view, box image.Rectangle) *shape {
	s := &shape{box: box, centre: plane.Centre(box)}
	long, side := float64(max(box.Dx(), box.Dy())), math.Sqrt(area(box))
	const wideCount, nearCount = 70, 50
	wide := reachFor(edgesOf(v, 2, box, 400), clamp(2*long, 100, 240), wideCount)
	near := reachFor(edgesOf(v, 1, box, min(wide, 160)), clamp(0.4*side, 20, 60), nearCount)
	for level := range levels {
		if level > 0 {
			s.wide[level] = s.outlineOf(edgesOf(v, level, box, wide), wide)
		}
		if level < 3 {
			s.near[level] = s.outlineOf(edgesOf(v, level, box, near), near)
		}
	}
	return s
}

// reachFor widens a reach until it has a count of edges beyond the thing's own,
// with enough of them both upright and level to fix a place.
func reachFor(edges []edge, least float64, count int) float64 {
	var gaps [2][]float64
	for _, e := range edges {
		if !e.own() {
			upright := (e.way + ways/4) % ways / (ways / 2)
			gaps[upright] = append(gaps[upright], e.gap)
		}
	}
	widen := func(gaps []float64, count int) {
		if slices.Sort(gaps); len(gaps) > 0 {
			least = max(least, gaps[min(count, len(gaps))-1]+2)
		}
	}
	widen(slices.Concat(gaps[0], gaps[1]), count)
	widen(gaps[0], count/4)
	widen(gaps[1], count/4)
	return least
}

// outlineOf keeps some of the edges, with weights that add up to 1. Near ones
// count for more, and so do rare directions: a long line says little of a place.
func (s *shape) outlineOf(edges []edge, reach float64) (o outline) {
	const most, ownShare, firm = 180, 0.35, 12
	var byWay [ways]float64
	for i := range edges {
		e := &edges[i]
		fade := 1 + 1.5*e.gap/reach
		e.weight = float64(e.rise/(e.rise+firm)) / (fade * fade)
		byWay[e.way] += e.weight
	}
	var own, others float64
	for i := range edges {
		e := &edges[i]
		if e.weight /= math.Sqrt(byWay[e.way] + 2); e.own() {
			own += e.weight
		} else {
			others += e.weight
		}
	}
	kept := own
	if others > 0 {
		kept = min(own, others*ownShare/(1-ownShare))
	}
	total := 0.0
	for i, e := range edges {
		if e.own() {
			e.weight *= kept / own
		}
		// The golden ratio spreads the choice evenly.
		_, lot := math.Modf(float64(i) * math.Phi)
		if e.weight *= most / (kept + others); e.weight > lot {
			e.weight = max(e.weight, 1)
			o.edges, total = append(o.edges, e), total+e.weight
		}
	}
	for i := range o.edges {
		o.edges[i].weight /= total
		o.radius += o.edges[i].weight * o.edges[i].at.To(s.centre)
	}
	return o
}
