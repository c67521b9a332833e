package looks

import (
	"cmp"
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
	swatches   []swatch
	// itself is the thing's own edges, at the finest levels.
	itself [2]outline
	// reach is the near outline's. Halved is the grey of level 1 that far round the box, and toHalved takes the look to it.
	reach    float64
	halved   grey
	toHalved plane.Homography
}

type outline struct {
	// voters are the few of the edges that a search uses.
	edges, voters []edge
	// radius is the edges' mean distance from the thing's centre.
	radius float64
}

func shapeOf(v *view, box image.Rectangle) *shape {
	s := &shape{box: box, centre: plane.Centre(box)}
	long, side := float64(max(box.Dx(), box.Dy())), math.Sqrt(area(box))
	const wideCount, nearCount = 55, 40
	wide := reachFor(edgesOf(v, 2, box, 400), clamp(2*long, 100, 240), wideCount)
	near := reachFor(edgesOf(v, 1, box, min(wide, 160)), clamp(0.4*side, 20, 60), nearCount)
	for level := range levels {
		edges := edgesOf(v, level, box, near)
		if s.near[level] = s.outlineOf(edges, near, 0.5); level < len(s.itself) {
			s.itself[level] = s.outlineOf(slices.DeleteFunc(edges, func(e edge) bool { return !e.own() }), near, 1)
		}
		if level > 0 {
			s.wide[level] = s.outlineOf(edgesOf(v, level, box, wide), wide, 0.35)
			for _, o := range []*outline{&s.near[level], &s.wide[level]} {
				o.voters = v.field(level).votersAmong(o.edges)
			}
		}
	}
	part := box.Inset(-int(near) - 12).Intersect(v.colour.Rect)
	part = image.Rectangle{part.Min.Div(2), part.Max.Div(2)}
	s.swatches, s.reach, s.halved, s.toHalved = swatchesOf(v, box, wide), near, v.greys[1].crop(part), plane.Homography{0: 0.5, 4: 0.5, 8: 1}.Then(plane.Into(part))
	return s
}

// reachFor widens a reach until it has a count of edges beyond the thing's own,
// with enough of them both upright and level to fix a place.
func reachFor(edges []edge, least, count float64) float64 {
	const firm = 15
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.gap, b.gap) })
	var counts [2]float64
	for _, e := range edges {
		if counts[0]+counts[1] >= count && min(counts[0], counts[1]) >= count/4 {
			break
		}
		if !e.own() {
			counts[e.lie()] += float64(e.rise * e.rise / (e.rise*e.rise + firm*firm))
			least = max(least, e.gap+2)
		}
	}
	return least
}

// outlineOf keeps some of the edges, with weights that add up to 1. Near ones
// count for more, and so do rare directions: a long line says little of a place.
// The thing's own get at most a share.
func (s *shape) outlineOf(edges []edge, reach, ownShare float64) (o outline) {
	const most, firm = 180, 30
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
