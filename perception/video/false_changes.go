package video

import (
	"cmp"
	"slices"
	"time"

	"tci/core"
)

// dropFalseChanges removes the changes that are not a part's own: reflections on steel, parallax, and a neighbour's glow.
func (s *Surface) dropFalseChanges() {
	const together, many = 700 * time.Millisecond, 3
	parts := core.Filter(s.Parts, func(p *Part) bool { return p.Kind != core.KindDisplay })
	// A reflection crosses several keys at once.
	isSheen := func(state *State) bool {
		alike := func(other *State) bool {
			return other.Became != "" && other.change.white() && (other.From-state.From).Abs() < together
		}
		strong := func(other *State) bool { return alike(other) && 3*other.change.strength() > state.change.strength() }
		crossed := func(p *Part) bool { return !p.proposed && slices.ContainsFunc(p.States, strong) }
		return state.change.white() && len(core.Filter(parts, crossed)) >= many
	}
	sheens := map[*State]bool{}
	for _, p := range parts {
		for _, state := range p.States {
			sheens[state] = isSheen(state)
		}
	}
	for _, p := range parts {
		p.dropFalseChanges(func(state *State) bool { return sheens[state] })
	}
	for _, p := range parts {
		if p.Kind.Control() && slices.ContainsFunc(parts, p.isOutshoneBy) {
			p.merge(func(_, _ *State) bool { return true })
			p.States[0].Value = ""
		}
	}
	s.Parts = core.Filter(s.Parts, func(p *Part) bool { return !p.proposed || p.isDistinct() })
	for _, p := range s.Parts {
		if p.Kind == "" && slices.ContainsFunc(p.States, func(state *State) bool { return state.switched() || state.Value == core.Blinking }) {
			p.Kind = core.KindLamp
		}
		if p.proposed && p.Kind != "" {
			s.Labels = append(s.Labels, core.Label{Kind: p.Kind, Box: p.Box, Outline: p.Box})
		}
	}
}

// dropFalseChanges compares each state with the last one that was kept, since a finger or a fade may have come between them.
func (p *Part) dropFalseChanges(isSheen func(*State) bool) {
	p.merge(func(before, next *State) bool {
		switch {
		case next.Value == core.Moving:
			offPanel := p.proposed && !p.Box.Rect().In(p.Surface.panel)
			return offPanel || p.Kind.Control() || next.To-next.From < time.Second || p.Surface.HandIn(next.To, next.To)
		case before.Value == core.Moving:
			return false
		}
		next.change = compare(before.last, next.first)
		next.Became = next.change.kind()
		return next.change.none() || isSheen(next) || !p.isOwnChange(next)
	})
	p.nameLampStates()
}

// isOutshoneBy reports whether a part only ever changes as the one beside it does, and much less.
func (p *Part) isOutshoneBy(other *Part) bool {
	strongest := func(of *Part) (most float32) {
		for _, state := range of.States {
			most = max(most, state.change.strength())
		}
		return most
	}
	separate := other.Box.Inside(p.Box) < 0.5 && p.Box.Inside(other.Box) < 0.7
	beside := separate && p.Box.Gap(other.Box) < p.Box.ShortSide()/2
	return beside && len(p.States) > 1 && len(other.States) > 1 && other.changesWith(p) && strongest(other) > 1.5*strongest(p)
}

// isOwnChange reports whether the change that began a state is strong enough, and confined enough, to be the part's own.
func (p *Part) isOwnChange(state *State) bool {
	d, onPanel := state.change, p.Box.Rect().In(p.Surface.panel)
	switch {
	case state.Became != Changed && !p.proposed:
		return !d.intrudes || d.brightest > 220
	case state.Became != Changed:
		return (d.ring < 0.12 || d.brightest > 220 && d.ring < 0.4) && (onPanel && d.levels > 30 || d.levels > 50 && !d.white())
	case p.proposed:
		return onPanel && !d.skin && d.ring < 0.04 && d.levels > 40 && d.pixels > 25
	case p.Kind == "", p.Kind.Control() && p.Kind != core.KindKey:
		return d.ring < 0.1 && d.levels > 25
	}
	return d.share > 0.2 && !d.skin && d.ring < 0.05 && d.levels > 30
}

// isDistinct is true of a proposed part that was seen well before and after some change, if no adjoining part accounts
// for that change.
func (p *Part) isDistinct() bool {
	const fewest = 3
	if len(core.Filter(p.States, func(state *State) bool { return state.Frames() >= fewest })) < 2 {
		return false
	}
	return p.Kind == core.KindDisplay || !slices.ContainsFunc(p.Surface.Parts, func(other *Part) bool {
		leads := !other.proposed || cmp.Or(other.Box.Area()-p.Box.Area(), other.Box[0]-p.Box[0]) > 0
		return other != p && leads && len(other.States) > 1 && other.Box.Gap(p.Box) <= 2*cell && other.changesWith(p)
	})
}

// changesWith reports whether a part changes each time that another does.
func (p *Part) changesWith(other *Part) bool {
	for n, state := range other.States[1:] {
		from, to := other.States[n].To, state.From
		met := false
		for k, own := range p.States[1:] {
			met = met || p.States[k].To <= to+period && from <= own.From+period
		}
		if !met {
			return false
		}
	}
	return true
}
