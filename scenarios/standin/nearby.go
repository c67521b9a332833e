package standin

import (
	"iter"
	"maps"
	"slices"
	"strconv"

	"tci/scenarios"
	"tci/scenarios/sim"
)

// nearby yields the states that differ from values in just one of the named variables.
func (s *Solver) nearby(values map[string]string, names []string) iter.Seq[map[string]string] {
	return func(yield func(map[string]string) bool) {
		for _, name := range names {
			others := slices.Clone(s.known[name])
			if n, err := strconv.Atoi(values[name]); err == nil {
				limits, ranged := s.scenario.Ranges[name]
				for _, other := range []int{n - 1, n + 1} {
					if (ranged && limits.Keep(other) == other) || (!ranged && other >= 0) {
						others = append(others, strconv.Itoa(other))
					}
				}
			}
			for _, other := range others {
				changed := maps.Clone(values)
				if changed[name] = other; other != values[name] && !yield(changed) {
					return
				}
			}
		}
	}
}

var opposites = map[string]string{"lit": "unlit", "unlit": "lit", "moving": "still", "still": "moving"}

// OtherStates returns what else an aspect of a thing can be, in order.
func (s *Solver) OtherStates(scene sim.Scene, thing sim.Object, aspect func(scenarios.Element) string) []string {
	var forms []scenarios.Element
	for _, other := range scene.AllObjects() {
		if !other.Face && identity(other) == identity(thing) {
			other.Condition = scenarios.Condition{}
			forms = append(forms, other.Element)
		}
	}
	found := map[string]bool{}
	for _, values := range slices.AppendSeq([]map[string]string{scene.Values}, s.nearby(scene.Values, keys(scene.Values))) {
		for _, form := range scene.In(values).Shown(forms...) {
			found[aspect(form)] = true
		}
	}
	truth := aspect(thing.Element)
	if truth != "moving" || len(found) < 2 {
		found[opposites[truth]] = true
	}
	return slices.DeleteFunc(keys(found), func(state string) bool { return state == truth || state == "" })
}
