package panel

import (
	"regexp"
	"slices"
	"strings"

	"tci/core"
)

var (
	blank = regexp.MustCompile(`\{[^{}]+\}`)
	// core.Words drops a sign that is not part of a number, but "Temp -" must differ from "Temp +".
	minus = regexp.MustCompile(`[-−]($|\s)`)
)

// wordsOf returns a text's words, without articles and "please".
func wordsOf(text string) []string {
	text = strings.ReplaceAll(minus.ReplaceAllString(text, " minus "), "+", " plus ")
	words := core.Words(text)
	var kept []string
	for i, word := range words {
		// A last "a" is a name, as in "programme A".
		if i == len(words)-1 && word == "a" || !slices.Contains([]string{"a", "an", "the", "please"}, word) {
			kept = append(kept, word)
		}
	}
	return kept
}

// Find returns the goal that some words ask for, with its blanks filled in, and its index. The index is -1 if there is none.
func (p *Panel) Find(text string) (Goal, int) {
	asked, controls := wordsOf(text), p.Controls()
	// A goal in these very words comes before one with blanks.
	for _, fillers := range [][]string{nil, controls} {
		for i, goal := range p.Goals {
			for _, wording := range goal.Say {
				if filled, ok := fill(wording, asked, fillers); ok {
					return goal.with(strings.NewReplacer(filled...)), i
				}
			}
		}
	}
	return Goal{}, -1
}

// fill finds names for a wording's blanks that make it the asked words. It returns each blank followed by its name.
func fill(wording string, asked, names []string) ([]string, bool) {
	at := blank.FindStringIndex(wording)
	if at == nil {
		return nil, slices.Equal(wordsOf(wording), asked)
	}
	// The x keeps an "a" before the blank from being the last word.
	before := wordsOf(wording[:at[0]] + " x")
	before = before[:len(before)-1]
	for _, name := range names {
		lead := slices.Concat(before, wordsOf(name))
		if len(lead) == len(before) || len(lead) > len(asked) || !slices.Equal(lead, asked[:len(lead)]) {
			continue
		}
		if rest, ok := fill(wording[at[1]:], asked[len(lead):], names); ok {
			return append(rest, wording[at[0]:at[1]], name), true
		}
	}
	return nil, false
}

// Controls lists the names of the controls that are not forbidden, each once.
func (p *Panel) Controls() (names []string) {
	for _, screen := range p.Screens {
		for _, control := range screen.Controls {
			if !p.Forbids(control.Name) && !slices.ContainsFunc(names, sameAs(control.Name)) {
				names = append(names, control.Name)
			}
		}
	}
	return names
}

// Forbids reports whether a control is never to be operated.
func (p *Panel) Forbids(control string) bool {
	return slices.ContainsFunc(p.Forbidden, sameAs(control))
}

func (g Goal) with(names *strings.Replacer) Goal {
	checks := func(old []core.Check) (filled []core.Check) {
		for _, check := range old {
			check.Subject, check.Expect = names.Replace(check.Subject), core.Map(check.Expect, names.Replace)
			filled = append(filled, check)
		}
		return filled
	}
	g.Checks, g.Routes = checks(g.Checks), slices.Clone(g.Routes)
	for i, route := range g.Routes {
		g.Routes[i].Steps = nil
		for _, step := range route.Steps {
			step.Action.Target, step.Checks = names.Replace(step.Action.Target), checks(step.Checks)
			g.Routes[i].Steps = append(g.Routes[i].Steps, step)
		}
	}
	return g
}

// HasBlanks reports whether the goal stands for several choices.
func (g Goal) HasBlanks() bool { return slices.ContainsFunc(g.Say, blank.MatchString) }
