package looks

import (
	"slices"

	"tci/perception/internal/plane"
)

// One place beats another by these odds, and by this much weight of edges.
const odds, leastLead = 2, 0.03

// alone reports whether the surroundings tell a place from each rival.
func (p *place) alone(v *view, rivals []*place) bool {
	ours := p.probe(v, p.broad, p.level).outcomes(&p.wide[p.level])
	return !slices.ContainsFunc(rivals, func(rival *place) bool {
		if rival.agrees(p) || !rival.contends(p) {
			return false
		}
		ahead, behind, hidden := p.against(v, ours, rival.broad)
		if p.around.met > max(0.9, rival.around.met) {
			ahead += hidden / 4
		}
		return ahead < odds*behind+leastLead
	}) && !p.betterOutOfView(v, ours)
}

// contends is true of a place that is nearly as good as another, or better in what the view has of it.
func (p *place) contends(best *place) bool {
	return p.around.met > best.around.met || (p.worth() > best.worth()-0.25 && p.evidence() > min(1.8, best.evidence()-0.4))
}

// against weighs the surrounding edges that only this place has, those that only
// another has, and those of ours that the other leaves out of view. Twins share the rest.
func (p *place) against(v *view, ours []outcome, other plane.Homography) (ahead, behind, hidden float64) {
	o := &p.wide[p.level]
	for i, theirs := range p.probe(v, other, p.level).outcomes(o) {
		switch e := &o.edges[i]; {
		case e.own():
		case ours[i] == met && theirs == missed:
			ahead += e.weight
		case ours[i] == met && theirs == unseen:
			hidden += e.weight
		case ours[i] == missed && theirs == met:
			behind += e.weight
		}
	}
	return ahead, behind, hidden
}

// betterOutOfView slides the place past the picture's nearest side, where a search has too few votes.
func (p *place) betterOutOfView(v *view, ours []outcome) bool {
	const whole = 0.97
	if max(p.around.seen, p.around.met) > whole {
		return false
	}
	at, size := p.broad.Of(p.centre), v.colour.Rect.Size()
	gaps := []float64{at.X, at.Y, float64(size.X) - at.X, float64(size.Y) - at.Y}
	way := []plane.Point{{X: -1}, {Y: -1}, {X: 1}, {Y: 1}}[slices.Index(gaps, slices.Min(gaps))]
	first := float64(min(p.shape.box.Dx(), p.shape.box.Dy())) / 2
	for by := first; by < first+2*p.wide[p.level].radius; by += float64(int(2) << p.level) {
		if ahead, behind, _ := p.against(v, ours, plane.Shift(by*way.X, by*way.Y).Then(p.broad)); behind > odds*ahead+leastLead {
			return true
		}
	}
	return false
}
