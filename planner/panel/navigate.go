package panel

import (
	"cmp"
	"slices"

	"tci/core"
)

// Leg is one step of a way. Own is true for a step of the route, and false for one that only leads to another screen.
type Leg struct {
	Transition
	Own bool
}

// Way returns the shortest way from a screen that takes a route's steps in order, and ends on a screen that meets the
// checks. The screen may be "" if it is not known. Gaps between steps are filled only with transitions that make no
// choice and have no effect. Once a step is taken, the way never returns to an earlier screen.
func (p *Panel) Way(screen string, steps []Transition, checks []core.Check) ([]Leg, bool) {
	type state struct {
		screen string
		taken  int
	}
	type path struct {
		state
		legs []Leg
	}
	ends, queue, seen := p.ends(checks), []path{{state: state{screen, 0}}}, map[state]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if seen[at.state] {
			continue
		}
		seen[at.state] = true
		if at.taken == len(steps) && (ends == nil || at.screen == "" || slices.Contains(ends, at.screen)) {
			return at.legs, true
		}
		if at.taken < len(steps) {
			if leg, ok := p.take(at.screen, steps[at.taken]); ok {
				queue = append(queue, path{state{leg.To, at.taken + 1}, append(slices.Clone(at.legs), leg)})
			}
		}
		since := slices.IndexFunc(at.legs, func(leg Leg) bool { return leg.Own })
		for _, t := range p.Transitions {
			back := since >= 0 && slices.ContainsFunc(at.legs[since:], func(leg Leg) bool { return leg.On == t.To })
			early := at.taken < len(steps) && slices.Contains(ends, t.To)
			if t.On == at.screen && !back && !early && p.onlyLeads(t) {
				queue = append(queue, path{state{t.To, at.taken}, append(slices.Clone(at.legs), Leg{Transition: t})})
			}
		}
	}
	return nil, false
}

// take says where a step leads from a screen, if it can be taken there.
func (p *Panel) take(screen string, step Transition) (Leg, bool) {
	learned := step.On != ""
	switch on := p.ScreenNamed(screen); {
	case !step.Action.Verb.UI():
		return Leg{Transition: step, Own: true}, true // What is in view after a move or a wait is not known.
	case p.Forbids(step.Action.Target), learned && on != nil && step.On != screen:
		return Leg{}, false
	case !learned && on != nil && Part(on.Controls, step.Action.Target) == nil && p.ThingNamed(step.Action.Target) == nil:
		return Leg{}, false
	}
	step.On = cmp.Or(step.On, screen)
	if i := slices.IndexFunc(p.Transitions, step.Repeats); i >= 0 {
		step.To = cmp.Or(step.To, p.Transitions[i].To)
	}
	return Leg{Transition: step, Own: true}, true
}

// Repeats reports whether two transitions are the same action on the same screen.
func (t Transition) Repeats(other Transition) bool {
	a, b := t.Action, other.Action
	named := core.SameName(a.Target, b.Target)
	a.Target, b.Target = "", ""
	return t.On == other.On && named && a == b
}

// onlyLeads reports whether a transition does nothing but change the screen. If another
// control leads to the same screen, the transition makes a choice, such as a cup's size.
func (p *Panel) onlyLeads(t Transition) bool {
	navigates := t.On != "" && t.To != "" && t.To != t.On && t.Action.Verb.UI() && !p.Forbids(t.Action.Target)
	sideEffect := func(effect core.Check) bool { return !slices.Contains(p.ends([]core.Check{effect}), t.To) }
	alternative := func(other Transition) bool { return other.On == t.On && other.To == t.To && !other.Repeats(t) }
	return navigates && !slices.ContainsFunc(t.Checks, sideEffect) && !slices.ContainsFunc(p.Transitions, alternative)
}

// ends names the screens that say what one of the checks expects.
func (p *Panel) ends(checks []core.Check) (names []string) {
	for _, screen := range p.Screens {
		if slices.ContainsFunc(checks, screen.Meets) {
			names = append(names, screen.Name)
		}
	}
	return names
}
