package looks

import (
	"math"

	"tci/perception/internal/plane"
)

// probe looks for a look's edges in a view.
type probe struct {
	grey *grey
	// to takes the look to the grey, where a step of the look is about a pixel.
	to   plane.Homography
	step float64
	// faintest is the least share of an edge's rise that is taken for it.
	faintest float32
}

// outcome is what became of an edge.
type outcome int8

const (
	missed outcome = iota - 1
	unseen
	met
)

const mostReach = 4

func (s *shape) probe(v *view, to plane.Homography, level int) probe {
	there := 0
	if scale := to.Scale(s.centre); scale > 0 {
		there = levelFor(level, scale, 0)
	}
	unit := 1 / float64(int(1)<<there)
	return probe{&v.greys[there], to.Then(plane.Homography{0: unit, 4: unit, 8: 1}), float64(int(1) << level), 0.12}
}

// meet returns how many steps across an edge there is one like it, within a reach.
func (p *probe) meet(e *edge, reach int) (offset float64, _ outcome) {
	const leastRise, mostTurn = 3.5, 0.55
	dx, dy := e.across.X*p.step, e.across.Y*p.step
	at, ahead, aside := p.to.Of(e.at), p.to.Of(plane.Point{X: e.at.X + dx, Y: e.at.Y + dy}), p.to.Of(plane.Point{X: e.at.X - dy, Y: e.at.Y + dx})
	x, y := float32(at.X), float32(at.Y)
	ux, uy, vx, vy := float32(ahead.X-at.X), float32(ahead.Y-at.Y), float32(aside.X-at.X), float32(aside.Y-at.Y)
	far := float32(reach + 2)
	if wide, high := far*abs(ux)+abs(vx), far*abs(uy)+abs(vy); !p.grey.holds(x-wide, y-high) || !p.grey.holds(x+wide, y+high) {
		return 0, unseen
	}
	var profile [2*mostReach + 5]float32
	for i := range 2*reach + 5 {
		profile[i] = p.grey.at(x+(float32(i)-far)*ux, y+(float32(i)-far)*uy)
	}
	best, result := float32(0), missed
	for i := 2; i <= 2*reach+2; i++ {
		before, rise, after, worth := profile[i]-profile[i-2], profile[i+1]-profile[i-1], profile[i+2]-profile[i], float32(1)
		if rise < 0 && e.own() {
			before, rise, after, worth = -before, -rise, -after, 0.4
		}
		if rise < max(leastRise, p.faintest*e.rise) || rise < before || rise <= after {
			continue
		}
		t := float32(i) - far
		if worth *= min(rise/e.rise, 1) / (1 + t*t/float32(reach*reach)); worth > best &&
			abs(p.grey.at(x+t*ux+vx, y+t*uy+vy)-p.grey.at(x+t*ux-vx, y+t*uy-vy)) < mostTurn*rise {
			best, offset, result = worth, float64(t+summit(before, rise, after)), met
		}
	}
	return offset, result
}

// fit moves a homography so that an outline of some level lies on the view's edges, once for each reach.
func (s *shape) fit(v *view, to plane.Homography, o *outline, level int, reaches ...int) plane.Homography {
	type pull struct {
		terms          [8]term
		offset, weight float64
	}
	radius, pulls := max(o.radius, 8), make([]pull, 0, len(o.edges))
	inward := plane.Shift(-s.centre.X, -s.centre.Y).Then(plane.Homography{0: 1, 4: 1, 8: radius})
	for _, reach := range reaches {
		p := s.probe(v, to, level)
		pulls = pulls[:0]
		for i := range o.edges {
			e := &o.edges[i]
			if offset, result := p.meet(e, reach); result == met {
				x, y, u, w := (e.at.X-s.centre.X)/radius, (e.at.Y-s.centre.Y)/radius, e.across.X, e.across.Y
				out := u*x + w*y
				pulls = append(pulls, pull{[8]term{{0, u}, {1, w}, {2, out}, {3, u*x - w*y}, {4, u * y}, {5, w * x}, {6, -out * x}, {7, -out * y}}, offset, e.weight})
			}
		}
		move := make([]float64, 8)
		for _, slack := range []float64{0.8, 0.3} {
			equations := newSystem(len(move))
			for i := range pulls {
				miss := pulls[i].offset
				for _, t := range pulls[i].terms {
					miss -= t.factor * move[t.unknown]
				}
				miss /= slack * float64(reach)
				equations.add(pulls[i].terms[:], pulls[i].offset, pulls[i].weight/((1+miss*miss)*(1+miss*miss)))
			}
			// A shift is likelier than a change of size, and that than a slant, above all of something small.
			slant := 0.01 + 0.5*math.Pow(p.step/radius, 0.5)/4
			for unknown, weight := range []float64{0.002, 0.002, 0.005, 0.02, 0.02, 0.02, slant, slant} {
				equations.hold(unknown, weight)
			}
			move = equations.solve()
		}
		k := p.step / radius
		change := plane.Homography{1 + k*(move[2]+move[3]), k * move[4], k * move[0], k * move[5], 1 + k*(move[2]-move[3]), k * move[1], k * move[6], k * move[7], 1}
		to = inward.Then(change).Then(inward.Inverse()).Then(to)
	}
	return to
}

// outcomes says what became of each edge of an outline.
func (p probe) outcomes(o *outline) []outcome {
	outcomes := make([]outcome, len(o.edges))
	for i := range o.edges {
		_, outcomes[i] = p.meet(&o.edges[i], 1)
	}
	return outcomes
}
