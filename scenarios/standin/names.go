package standin

import (
	"cmp"
	"slices"
	"strings"

	"tci/core"
	"tci/scenarios/sim"
)

// Resolve returns the things that a phrase names best, whether in view or not.
func Resolve(things []sim.Object, phrase string) []sim.Object {
	var best []sim.Object
	phrase = strings.ToLower(strings.TrimSpace(phrase))
	// Most questions give a name as it is, which saves weighing all the others.
	exact := core.Filter(things, func(t sim.Object) bool { return isNamed(phrase, t.Name) })
	if len(exact) > 0 {
		things = exact
	}
	top := 0
	for _, thing := range things {
		score := fit(thing, phrase)
		if score > 0 && thing.Device != "" && core.Mentions(phrase, thing.Device) {
			score++
		}
		if score > top {
			best, top = nil, score
		}
		if score == top && score > 0 {
			best = append(best, thing)
		}
	}
	return best
}

func isNamed(phrase, name string) bool {
	return name != "" && (strings.EqualFold(phrase, name) || strings.EqualFold(strings.TrimPrefix(phrase, "the "), name))
}

// fit scores how well a lower-case phrase names a thing. It is 0 for no match, and even, so that the device's name can break a tie.
func fit(thing sim.Object, phrase string) int {
	const rank = 1 << 12 // Above any length that counts.
	length := func(name string) int { return 4 * min(len(name), rank/4-1) }
	name, label := strings.ToLower(thing.Name), strings.ToLower(thing.Text)
	quoted := func(text string) bool { return text != "" && strings.Contains(phrase, `"`+text+`"`) }
	switch {
	case isNamed(phrase, name):
		return 8*rank - 2*oneIf(thing.Face)
	case !thing.Face && (quoted(name) || (thing.On != nil && quoted(label))):
		return 7 * rank
	case !thing.Face && name != "" && core.Mentions(phrase, name):
		// Words alone do not tell "temp +" from "temp -".
		return 6*rank + length(name) + 2*oneIf(strings.Contains(phrase, name))
	case thing.On != nil && label != "" && (core.Mentions(phrase, label) || slices.Contains(strings.Fields(phrase), label)):
		return 5*rank + length(label)
	case isScreen(phrase) && isScreen(name):
		return 4*rank + 2*oneIf(!thing.Face)
	case isScreen(phrase) && (thing.Shape == "lcd" || thing.Shape == "segments"):
		return 3 * rank
	case thing.Face && name != "" && core.Mentions(phrase, name) && shared(phrase, phrase) == shared(name, name):
		return 2*rank + rank/2
	case !thing.Face && shared(phrase, name) > 0:
		return 2*rank + 4*min(shared(phrase, name), rank/8-1)
	case thing.Face && name != "" && core.Mentions(phrase, name):
		return rank + length(name)
	case thing.Face && isScreen(phrase) && thing.Operable:
		return rank
	}
	return 0
}

func oneIf(is bool) int {
	if is {
		return 1
	}
	return 0
}

func isScreen(phrase string) bool {
	return slices.ContainsFunc(core.Words(phrase), func(word string) bool { return word == "display" || strings.HasSuffix(word, "screen") })
}

// shared counts the words of a name that a phrase holds, leaving out filler words.
func shared(phrase, name string) int {
	said := core.Words(phrase)
	return len(slices.DeleteFunc(core.Words(name), func(word string) bool {
		return !slices.Contains(said, word) || slices.Contains([]string{"the", "a", "of", "on", "in", "button", "key"}, word)
	}))
}

// nameOf returns a phrase that Resolve takes back to the thing.
func nameOf(everything []sim.Object, thing sim.Object) string {
	if thing.Name == "" {
		return cmp.Or(thing.Device, "the screen")
	}
	if slices.ContainsFunc(everything, func(other sim.Object) bool {
		return !other.Face && strings.EqualFold(other.Name, thing.Name) && other.Device != thing.Device
	}) && thing.Device != "" {
		return `"` + thing.Name + `" on the ` + thing.Device
	}
	return thing.Name
}
