package looks

import (
	"cmp"
	"slices"
)

var Debug func(string, ...any)

// locate returns the thing's place, or nil, and where each shape lies on that, if it does.
func locate(shapes []*shape, v *view) (best *place, places []*place) {
	const clearly = 0.1
	all := make([][]*place, len(shapes))
	var firsts []*place
	for i, s := range shapes {
		if all[i] = s.places(v); len(all[i]) > 0 && all[i][0].convincing() {
			firsts = append(firsts, all[i][0])
			if all[i][0].alone(v, all[i][1:]) && (best == nil || all[i][0].worth() > best.worth()) {
				best = all[i][0]
			}
		}
	}
	if best == nil || area(best.box().Intersect(v.colour.Rect)) < 0.4*area(best.box()) ||
		slices.ContainsFunc(firsts, func(p *place) bool { return !p.agrees(best) && p.worth() > best.worth()-clearly }) {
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

// places returns where the shape may be, best first.
func (s *shape) places(v *view) (places []*place) {
	const least, behind = 0.35, 0.3
	top := 0.0
	for _, g := range s.guesses(v) {
		p := s.placeOf(v, g)
		if Debug != nil && p != nil {
			Debug("  guess %.2f: %v %.2f", g, p.box(), p.around)
		}
		if p != nil && p.around.met > least {
			places, top = append(places, p), max(top, p.around.worth())
		}
	}
	places = slices.DeleteFunc(places, func(p *place) bool { return p.around.worth() < top-behind })
	for _, p := range places {
		p.settle(v)
		if Debug != nil {
			Debug("  place %v %.2f %.2f L%d", p.box(), p.around, p.close, p.level)
		}
	}
	places = slices.DeleteFunc(places, func(p *place) bool { return !p.plausible() })
	slices.SortStableFunc(places, func(a, b *place) int { return cmp.Compare(b.worth(), a.worth()) })
	return places
}

func (p *place) convincing() bool {
	const fewest = 20
	return len(p.wide[p.level].edges) >= fewest && p.around.seen > 0.35 && p.close.seen > 0.3 &&
		p.around.met > 0.5 && p.close.met > 0.55 && p.around.met+p.close.met > 1.35
}

// alone reports whether the surroundings tell a place from each rival. Only the
// edges that one has and the other lacks count: twins share the rest.
func (p *place) alone(v *view, rivals []*place) bool {
	const odds, least = 2, 0.03
	o := &p.wide[p.level]
	ours := p.outcomes(v, p.broad, o, p.level)
	for _, rival := range rivals {
		if rival.agrees(p) || rival.worth() < p.worth()-0.25 {
			continue
		}
		var ahead, behind float64
		for i, theirs := range p.outcomes(v, rival.broad, o, p.level) {
			switch e := &o.edges[i]; {
			case e.own():
			case ours[i] == met && theirs == missed:
				ahead += e.weight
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
