package standin

import (
	"cmp"
	"slices"
	"strings"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// resolve returns the things that some words name best, whether in view or not.
func resolve(things []sim.Thing, words string) []sim.Thing {
	var best []sim.Thing
	top := 0
	for _, thing := range things {
		score := fit(thing, words)
		if score > 0 && thing.Device != "" && core.Says(words, thing.Device) {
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

// fit is 0 if the words do not name the thing. It leaves the lowest bit for the device's name.
func fit(thing sim.Thing, words string) int {
	const rank = 1 << 12 // Above any length that counts.
	length := func(name string) int { return 4 * min(len(name), rank/4-1) }
	words, name := strings.ToLower(strings.TrimSpace(words)), strings.ToLower(thing.Name)
	label := strings.ToLower(thing.Text)
	quoted := func(text string) bool { return text != "" && strings.Contains(words, `"`+text+`"`) }
	switch {
	case name != "" && (words == name || words == "the "+name):
		return 8*rank - 2*count(thing.Face)
	case !thing.Face && (quoted(name) || (thing.On != nil && quoted(label))):
		return 7 * rank
	case !thing.Face && name != "" && core.Says(words, name):
		// Words alone do not tell "temp +" from "temp -".
		return 6*rank + length(name) + 2*count(strings.Contains(words, name))
	case thing.On != nil && label != "" && (core.Says(words, label) || slices.Contains(strings.Fields(words), label)):
		return 5*rank + length(label)
	case isScreen(words) && isScreen(name):
		return 4*rank + 2*count(!thing.Face)
	case isScreen(words) && (thing.Shape == "lcd" || thing.Shape == "segments"):
		return 3 * rank
	case thing.Face && name != "" && core.Says(words, name) && shared(words, words) == shared(name, name):
		return 2*rank + rank/2
	case !thing.Face && shared(words, name) > 0:
		return 2*rank + 4*min(shared(words, name), rank/8-1)
	case thing.Face && name != "" && core.Says(words, name):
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

// called returns words that resolve takes back to the thing.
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

// sameMeaning lists words for one state. Each list is followed by its opposite.
var sameMeaning = [][]string{
	{"lit", "on", "glowing", "bright", "illuminated"},
	{"unlit", "off", "dark", "not lit"},
	{"moving", "flowing", "running", "turning", "spinning", "fluttering", "on"},
	{"still", "dry", "stopped", "not moving", "not flowing", "not running", "off"},
	{"open", "opened"},
	{"closed", "shut"},
	{"present", "there"},
	{"absent", "missing", "none", "empty"},
	{"yes", "true"},
	{"no", "false"},
}

// meanings returns the words for a state, itself first, and those for its opposite.
func meanings(state string) (same, opposite []string, positive bool) {
	same = []string{state}
	for i, words := range sameMeaning {
		if slices.Contains(words, strings.ToLower(state)) {
			same, opposite, positive = append(same, words...), append(opposite, sameMeaning[i^1]...), i%2 == 0
		}
	}
	return same, opposite, positive
}

// option returns the index of the answer that a state gives to a question, or -1.
func option(q planner.Question, state string, others func() []string) int {
	if state == "" {
		return -1
	}
	same, _, _ := meanings(state)
	for _, matches := range []func(option, word string) bool{
		strings.EqualFold,
		core.Says,
		func(option, word string) bool { return core.Says(word, option) && word == state },
	} {
		for _, word := range same {
			if i := slices.IndexFunc(q.Options, func(option string) bool { return matches(option, word) }); i >= 0 {
				return i
			}
		}
	}
	is := func(word string) int {
		return slices.IndexFunc(q.Options, func(option string) bool { return strings.EqualFold(option, word) })
	}
	if is("yes") < 0 && is("no") < 0 {
		return -1
	}
	return is(yesOrNo(q, state, others()))
}

// yesOrNo goes by the last state that the question names: "Is the lamp on the desk off?" asks about off.
func yesOrNo(q planner.Question, state string, others []string) string {
	same, opposite, positive := meanings(state)
	words := core.Words(strings.Replace(strings.ToLower(q.Text), strings.ToLower(q.Subject), " ", 1))
	for start := len(words) - 1; start >= 0; start-- {
		says := func(state string) bool { return core.Says(strings.Join(words[start:], " "), state) }
		switch {
		case slices.ContainsFunc(same, says):
			return "yes"
		case slices.ContainsFunc(opposite, says), slices.ContainsFunc(others, says):
			return "no"
		}
	}
	if opposite == nil {
		return ""
	}
	return map[bool]string{true: "yes", false: "no"}[positive]
}
