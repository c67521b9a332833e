package standin

import (
	"cmp"
	"slices"
	"strings"

	"tci/core"
	"tci/scenarios/sim"
)

// Resolve returns the things that some words name best, whether in view or not.
func Resolve(things []sim.Thing, words string) []sim.Thing {
	var best []sim.Thing
	words = strings.ToLower(strings.TrimSpace(words))
	// Most questions give a name as it is, which saves weighing all the others.
	exact := slices.DeleteFunc(slices.Clone(things), func(t sim.Thing) bool { return !isNamed(words, t.Name) })
	if len(exact) > 0 {
		things = exact
	}
	top := 0
	for _, thing := range things {
		score := fit(thing, words)
		if score > 0 && thing.Device != "" && core.Mentions(words, thing.Device) {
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

func isNamed(words, name string) bool {
	return name != "" && (strings.EqualFold(words, name) || strings.EqualFold(strings.TrimPrefix(words, "the "), name))
}

// fit is 0 if the words, in lower case, do not name the thing. It leaves the lowest bit for the device's name.
func fit(thing sim.Thing, words string) int {
	const rank = 1 << 12 // Above any length that counts.
	length := func(name string) int { return 4 * min(len(name), rank/4-1) }
	name, label := strings.ToLower(thing.Name), strings.ToLower(thing.Text)
	quoted := func(text string) bool { return text != "" && strings.Contains(words, `"`+text+`"`) }
	switch {
	case isNamed(words, name):
		return 8*rank - 2*count(thing.Face)
	case !thing.Face && (quoted(name) || (thing.On != nil && quoted(label))):
		return 7 * rank
	case !thing.Face && name != "" && core.Mentions(words, name):
		// Words alone do not tell "temp +" from "temp -".
		return 6*rank + length(name) + 2*count(strings.Contains(words, name))
	case thing.On != nil && label != "" && (core.Mentions(words, label) || slices.Contains(strings.Fields(words), label)):
		return 5*rank + length(label)
	case isScreen(words) && isScreen(name):
		return 4*rank + 2*count(!thing.Face)
	case isScreen(words) && (thing.Shape == "lcd" || thing.Shape == "segments"):
		return 3 * rank
	case thing.Face && name != "" && core.Mentions(words, name) && shared(words, words) == shared(name, name):
		return 2*rank + rank/2
	case !thing.Face && shared(words, name) > 0:
		return 2*rank + 4*min(shared(words, name), rank/8-1)
	case thing.Face && name != "" && core.Mentions(words, name):
		return rank + length(name)
	case thing.Face && isScreen(words) && thing.Operable:
		return rank
	}
	return 0
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

func isScreen(words string) bool {
	return slices.ContainsFunc(core.Words(words), func(word string) bool { return word == "display" || strings.HasSuffix(word, "screen") })
}

// shared counts the words of a name that the others hold, leaving out those that tell nothing.
func shared(words, name string) int {
	said := core.Words(words)
	return len(slices.DeleteFunc(core.Words(name), func(word string) bool {
		return !slices.Contains(said, word) || slices.Contains([]string{"the", "a", "of", "on", "in", "button", "key"}, word)
	}))
}

// called returns words that Resolve takes back to the thing.
func called(everything []sim.Thing, thing sim.Thing) string {
	if thing.Name == "" {
		return cmp.Or(thing.Device, "the screen")
	}
	if slices.ContainsFunc(everything, func(other sim.Thing) bool {
		return !other.Face && strings.EqualFold(other.Name, thing.Name) && other.Device != thing.Device
	}) && thing.Device != "" {
		return `"` + thing.Name + `" on the ` + thing.Device
	}
	return thing.Name
}
