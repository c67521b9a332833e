package looks

import (
	"cmp"
	"slices"
)

// locate returns the thing's place, or nil, and where each shape lies on that, if it does.
func locate(shapes []*shape, v *view) (best *place, places []*place) {
	const beyondDoubt = 0.88
	all := make([][]*place, len(shapes))
	for _, sweeps := range [][]sweep{usual, others} {
		for i, s := range shapes {
			all[i] = s.places(v, sweeps, all[i])
		}
		if best = choose(all, v); best != nil && best.worth() > beyondDoubt {
			break
		}
	}
	if best == nil || area(best.box().Intersect(v.colour.Rect)) < 0.4*area(best.box()) {
		return nil, nil
	}
	places = make([]*place, len(shapes))
	for i := range shapes {
		if k := slices.IndexFunc(all[i], best.agrees); k >= 0 && all[i][k].convincing() {
			places[i] = all[i][k]
		}
	}
	return best, places
}

// choose takes the best of each shape's best place, unless another shape is about as sure of somewhere else.
func choose(all [][]*place, v *view) (best *place) {
	const clearly = 0.1
	var firsts []*place
	for _, places := range all {
		if len(places) > 0 && places[0].convincing() {
			firsts = append(firsts, places[0])
			if (best == nil || places[0].worth() > best.worth()) && places[0].alone(v, places[1:]) {
				best = places[0]
			}
		}
	}
	if best == nil || slices.ContainsFunc(firsts, func(p *place) bool { return !p.agrees(best) && p.worth() > best.worth()-clearly }) {
		return nil
	}
	return best
}

// places adds where the shape may be to where it was thought to be, best first.
func (s *shape) places(v *view, sweeps []sweep, places []*place) []*place {
	const least, behind = 0.4, 0.3
	var fresh []*place
	for _, w := range sweeps {
		for _, g := range s.guesses(v, w) {
			if p := s.placeOf(v, g); p != nil && p.around.met > least {
				fresh = append(fresh, p)
			}
		}
	}
	slices.SortStableFunc(fresh, func(a, b *place) int { return cmp.Compare(b.around.worth(), a.around.worth()) })
	for _, p := range fresh {
		if slices.ContainsFunc(places, func(q *place) bool { return q.convincing() && q.around.worth() > p.around.worth()+behind }) {
			break
		}
		if p.settle(v); p.plausible() {
			places = append(places, p)
		}
	}
	slices.SortStableFunc(places, func(a, b *place) int { return cmp.Compare(b.worth(), a.worth()) })
	return places
}
