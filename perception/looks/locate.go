package looks

import (
	"cmp"
	"slices"
)

var Debug func(string, ...any)
var Places []*place
var Dist []float64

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
	const least, behind = 0.35, 0.3
	var fresh []*place
	for _, w := range sweeps {
		for _, g := range s.guesses(v, w) {
			p := s.placeOf(v, g)
			if Debug != nil && p != nil {
				Debug("  guess %.0f %.2f %.2f %d %v: %v %.2f", g.at, g.scale, g.score, g.level, g.near, p.box(), p.around)
			}
			if p != nil && (g.near || p.around.met > least) {
				fresh = append(fresh, p)
			}
		}
	}
	slices.SortStableFunc(fresh, func(a, b *place) int { return cmp.Compare(b.around.worth(), a.around.worth()) })
	for _, p := range fresh {
		if slices.ContainsFunc(places, func(q *place) bool { return q.convincing() && q.around.worth() > p.around.worth()+behind }) {
			break
		}
		if p.settle(v); p.plain > leastPlain {
			places = append(places, p)
		}
		if Debug != nil {
			Debug("  place %v %.2f %.2f L%d plain %.2f back %.2f", p.box(), p.around, p.close, p.level, p.plain, p.back)
			Places = append(Places, p)
		}
	}
	slices.SortStableFunc(places, func(a, b *place) int { return cmp.Compare(b.worth(), a.worth()) })
	return places
}

func (p *place) convincing() bool {
	const fewest = 20
	return len(p.wide[p.level].edges) >= fewest && p.around.seen > 0.35 && p.close.seen > 0.3 &&
		p.around.met > 0.45 && p.close.met > 0.45 && p.evidence() > 2
}

// alone reports whether the surroundings tell a place from each rival. Only the
// edges that one has and the other lacks count: twins share the rest.
func (p *place) alone(v *view, rivals []*place) bool {
	const odds, least = 2, 0.03
	o := &p.wide[p.level]
	ours := p.probe(v, p.broad, p.level).outcomes(o)
	for _, rival := range rivals {
		if rival.agrees(p) || rival.worth() < p.worth()-0.25 || rival.evidence() < min(1.8, p.evidence()-0.4) {
			continue
		}
		var ahead, behind float64
		for i, theirs := range p.probe(v, rival.broad, p.level).outcomes(o) {
			switch e := &o.edges[i]; {
			case e.own():
			case ours[i] == met && theirs == missed:
				ahead += e.weight
			case ours[i] == met && theirs == unseen && p.around.met > max(0.9, rival.around.met):
				ahead += e.weight / 4
			case ours[i] == missed && theirs == met:
				behind += e.weight
			}
		}
		if Debug != nil {
			Debug("  rival %v %.2f %.2f", rival.box(), ahead, behind)
		}
		if ahead < odds*behind+least {
			return false
		}
	}
	return true
}
