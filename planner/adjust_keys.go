package planner

import (
	"regexp"
	"slices"
	"strings"

	"tci/core"
)

var (
	raises = regexp.MustCompile(`^(?:(.+) (?:up|plus|increase)|(.+?) ?\+|(?:increase|raise) (.+))$`)
	lowers = regexp.MustCompile(`^(?:(.+) (?:down|minus|decrease)|(.+?) ?[-−]|(?:decrease|lower) (.+))$`)
	// shortForms are how remote controls and thermostats print a quantity.
	shortForms = map[string][]string{
		"volume": {"vol"}, "vol": {"volume"}, "channel": {"ch", "p", "pr", "prog"}, "ch": {"channel"}, "temperature": {"temp"},
	}
)

// findAdjustKey finds "volume up": a key that says VOL +, or else the + or ▲ next to the word.
func findAdjustKey(all []candidate, target string) []candidate {
	text := bareText(strings.Fields(strings.ToLower(strings.ReplaceAll(target, `"`, " "))))
	match, symbols := raises.FindStringSubmatch(text), []core.Symbol{core.Plus, core.Up}
	if match == nil {
		match, symbols = lowers.FindStringSubmatch(text), []core.Symbol{core.Minus, core.Down}
	}
	if match == nil {
		return nil
	}
	quantity := core.Spelling(strings.Join(match[1:], ""))
	spellings := append([]string{quantity}, shortForms[quantity]...)
	var words, signs []candidate
	for _, c := range all {
		printed := core.Spelling(c.Text)
		word := strings.Trim(printed, "+-")
		if !isSure(c.Label) {
			continue
		}
		wordAndSign := slices.Contains(spellings, word) && strings.Replace(printed, word, "", 1) == symbols[0].Likeness()
		if wordAndSign && len(c.lines) == 1 && !c.Inert {
			return []candidate{c}
		}
		for _, line := range c.lines {
			if slices.Contains(spellings, core.Spelling(line.Text)) {
				words = append(words, candidate{Label: line})
			}
			if slices.Contains(symbols, line.Symbol) || line.Text == symbols[0].Likeness() {
				// One long key may bear both signs, so only the sign itself is safe to press.
				signs = append(signs, candidate{core.Label{Kind: c.Kind, Box: line.Box}, []core.Label{line}})
			}
		}
	}
	if len(words) != 1 {
		return nil
	}
	word := words[0].Box
	size := max(word.LongSide(), 2*word.ShortSide())
	return nearest(word, 3*size/2, core.Filter(signs, func(sign candidate) bool {
		x, y := offset(word, sign.Box)
		return 2*min(core.Abs(x), core.Abs(y)) < size
	}))
}
