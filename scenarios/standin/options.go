package standin

import (
	"slices"
	"strings"

	"tci/core"
	"tci/planner"
)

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
func option(q planner.Question, state string, others []string) int {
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
	return is(yesOrNo(q, state, others))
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
	return yesIf(positive)
}

func yesIf(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}
