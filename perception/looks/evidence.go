package looks

import "math"

// tally is how an outline fares: the weight of its edges that are in view, the
// share of that which is met, and that share among the thing's own.
type tally struct{ seen, met, own float64 }

// No place is taken at which less of either outline is met.
const leastMet = 0.45

// tallyOf forgives most of the thing's own edges that are missed, since its state may be another.
func tallyOf(o *outline, outcomes []outcome) (t tally) {
	const forgiven, tiny = 0.7, 1e-9
	var hits, own, ownHits float64
	for i, result := range outcomes {
		if e := &o.edges[i]; result != unseen {
			hit := e.weight * float64(max(result, 0))
			if t.seen, hits = t.seen+e.weight, hits+hit; e.own() {
				own, ownHits = own+e.weight, ownHits+hit
			}
		}
	}
	t.met, t.own = hits/max(t.seen-forgiven*(own-ownHits), tiny), ownHits/max(own, tiny)
	return t
}

// worth counts what is out of view as half met.
func (t tally) worth() float64 { return t.seen*t.met + (1-t.seen)/2 }

// worth ranks places, from 0 to 1.
func (p *place) worth() float64 { return (p.around.worth() + p.close.worth()) / 2 }

// expected is the share of the view's edges near the thing that the look has too. Clutter has few.
func (p *place) expected(v *view) float64 {
	const most, firm = 150, 25
	scale, inverse := p.to.Scale(p.centre), p.to.Inverse()
	level := levelFor(1, scale, 0)
	back := probe{&p.halved, inverse.Then(p.toHalved), float64(int(1) << level), float32(0.25 / p.gains[1])}
	edges, hits, total := edgesOf(v, level, p.box(), p.reach*scale), 1.0, 1.0
	for i := 0; i < len(edges); i += 1 + len(edges)/most {
		if e := &edges[i]; !e.own() {
			if _, result := back.meet(e, 1); result != unseen {
				weight := float64(e.rise * e.rise / (e.rise*e.rise + firm*firm))
				hits, total = hits+weight*float64(max(result, 0)), total+weight
			}
		}
	}
	return hits / total
}

// evidence is about 3 for a perfect fit. It is less far from where the look had the thing, and at another size.
func (p *place) evidence() float64 {
	const far, sameRoom = 500, 0.93
	moved := p.to.Of(p.centre).To(p.centre) / far
	sum := p.around.met + p.close.met + (p.back+p.around.own)/2 - 0.25*min(moved*moved, 1.5) - 0.2*math.Abs(math.Log(p.to.Scale(p.centre)))
	// At the picture's edge, a twin shows only in the little that is missed.
	sum -= 8 * min(1-p.around.seen, 0.25) * min(1-p.around.met, 0.25)
	if p.exact > sameRoom {
		sum += 0.13
	}
	return sum
}

func (p *place) convincing() bool {
	const fewest, leastPlain = 20, 0.25
	return len(p.wide[p.level].edges) >= fewest && p.around.seen > 0.35 && p.close.seen > 0.3 &&
		min(p.around.met, p.close.met) > leastMet && p.plain > leastPlain && p.evidence() > 2
}
