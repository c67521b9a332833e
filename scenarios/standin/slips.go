package standin

import (
	"cmp"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/scenarios/sim"
)

// slip sometimes returns a plausible but wrong action in place of the right one.
func (a answerer) slip(scene sim.Scene, right core.Action) (core.Action, bool) {
	about := []any{"step", a.planState.steps, right.String()}
	if !a.noise.strikes(slipShare, about...) {
		return right, false
	}
	wrong := []core.Action{{Verb: core.Wait, Seconds: 3 + 2*float64(oneIf(right.Seconds == 3))}}
	if right.Verb != core.Done {
		wrong = append(wrong, core.Action{Verb: core.Done})
	}
	if other := miscounted(right, a.noise.uniform("way", about) < 0.5); other != right {
		wrong = append(wrong, other)
	}
	if right.Verb.UI() {
		sightings := slices.DeleteFunc(inView(scene, core.Box{}), func(s sighting) bool { return s.On == nil })
		if target, found := find(scene, sightings, right.Target, func(sighting) bool { return true }); found {
			if beside, ok := neighbour(sightings, target); ok {
				other := right
				other.Target = nameOf(scene.AllObjects(), beside.Object)
				wrong = append(wrong, other)
			}
		}
	}
	return pick(a.noise, wrong, about...), true
}

var reversed = map[string]string{"up": "down", "down": "up", "left": "right", "right": "left"}

// miscounted has the wrong count or direction, if the action has either.
func miscounted(a core.Action, heads bool) core.Action {
	switch {
	case a.Verb == core.Press && a.Count > 1 && (heads || a.Count == mostPresses):
		a.Count--
	case a.Verb == core.Press:
		a.Count++
	case a.Verb == core.Rotate && heads:
		a.Detents += cmp.Compare(a.Detents, 0)
	case a.Verb == core.Rotate:
		a.Detents = -a.Detents
	case a.Verb == core.Hold:
		a.Seconds /= 2
	case a.Verb == core.Strafe:
		a.Metres = -a.Metres
	default:
		a.Direction, a.Degrees, a.Tilt = reversed[a.Direction], -a.Degrees, -a.Tilt
	}
	return a
}

// slipCheck returns a check that is plausible but wrong, for some goals. It is the same however often it is asked for.
func (a answerer) slipCheck(f forecast, goal string, right core.Check) (core.Check, bool) {
	about := []any{"check", goal, right.String()}
	if !a.noise.strikes(slipShare, about...) {
		return right, false
	}
	if given := a.solver.scenario.WrongChecks; len(given) > 0 {
		return pick(a.noise, given, about...), true
	}
	elsewhere := right
	if elsewhere.View = (core.View{}); right.View.Turn == 0 {
		elsewhere.View = core.View{BackUp: right.View.BackUp, Turn: pick(a.noise, []float64{90, -90, 180}, "turn", about)}
	}
	elsewhere.Surroundings = elsewhere.View.Turn != 0
	wrong := []core.Check{elsewhere}
	if f.delay > grace*time.Second {
		hasty := right
		hasty.Within = math.Ceil(f.delay.Seconds() / 4)
		wrong = append(wrong, hasty)
	}
	if check, ok := a.checkOnControl(f); ok && a.Meant(check.Subject) != a.Meant(right.Subject) {
		wrong = append(wrong, check)
	}
	return pick(a.noise, wrong, about...), true
}

// checkOnControl looks at the last control that shows a state of its own, and not at its effect.
func (s *StandIn) checkOnControl(f forecast) (core.Check, bool) {
	for _, next := range slices.Backward(f.plan) {
		for _, thing := range f.end.Objects() {
			if next.operator != nil && identity(thing) == identity(next.control) && len(s.solver.OtherStates(f.end, thing, stateOf)) > 0 {
				return s.checkOn(f, thing)
			}
		}
	}
	return core.Check{}, false
}
