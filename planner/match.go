package planner

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tci/core"
)

// is reports whether a key surely bears the name and nothing else.
func (n name) is(key candidate) bool {
	if !isSure(key.Label) {
		return false
	}
	if key.Symbol != "" {
		return slices.Contains(n.symbols, key.Symbol)
	}
	printed := core.Spelling(key.Text)
	if printed == "" {
		return false
	}
	// A key may bear the filler too, as in "Floor 2".
	sameNumber := n.numbered() && core.Spelling(bareText(strings.Fields(strings.ToLower(key.Text)))) == n.bare
	return printed == n.whole || printed == n.bare || sameNumber
}

var (
	// actionWords often share a key, on two lines with no slash between them.
	actionWords = strings.Fields("start stop cancel clear pause reset off on enter ok select play quickstart ecostop")
	// addedTime is a Start key's usual second function.
	addedTime = regexp.MustCompile(`^(\+|add)\d+(s|sec|secs|min)?$`)
	digitKey  = regexp.MustCompile(`^\d$`)
	// amount is a portion or a setting, as printed under a name.
	amount    = regexp.MustCompile(`^\d[\d.,]*(oz|floz|ml|cl|l|g|kg|lb|lbs|w|c|f|°|°c|°f|rpm|cups?)$`)
	timeUnits = strings.Fields("s sec secs min mins minute minutes h hr hrs hour hours kg g lb lbs oz w cup cups")
)

// functionsOf splits the name of a key with several functions: "Stop/Cancel", Start over +30 sec, 2 over ABC, or Large over 12 oz.
// Other names on two lines are one name, so "Delay Start" is no Start key.
func functionsOf(key candidate) []string {
	lines := core.Map(key.lines, textOf)
	isNumber := func(text string) bool { return floorNumber.MatchString(core.Spelling(text)) }
	if parts := strings.Split(key.Text, "/"); len(parts) > 1 && !slices.ContainsFunc(parts, isNumber) {
		return slices.DeleteFunc(parts, func(part string) bool { return len(core.Spelling(part)) < 2 })
	}
	isOther := func(line string) bool {
		return !slices.Contains(actionWords, core.Spelling(line)) && !addedTime.MatchString(core.Spelling(line))
	}
	for _, parts := range [][]string{lines, strings.Fields(key.Text)} {
		if !slices.ContainsFunc(parts, isOther) {
			return parts
		}
	}
	if last := len(lines) - 1; last > 0 && amount.MatchString(core.Spelling(lines[last])) {
		return []string{strings.Join(lines[:last], " "), lines[last]}
	}
	digits := core.Filter(lines, digitKey.MatchString)
	if len(digits) == 1 && key.Kind == core.KindKey && !hasWord(key.Text, timeUnits...) {
		return []string{digits[0], strings.Join(without(lines, digits), " ")}
	}
	return nil
}

// isFunctionOf reports whether the name is one of a key's functions, or all of them in another order.
func (n name) isFunctionOf(key candidate) bool {
	spellings := core.Map(functionsOf(key), core.Spelling)
	namesAll := len(n.words) > 1 && len(without(n.words, spellings)) == 0
	return isSure(key.Label) && n.bare != "" && (slices.Contains(spellings, n.bare) || namesAll)
}

var soundAlike = strings.NewReplacer("ch", "k", "ck", "k", "c", "k", "ph", "f", "x", "s", "z", "s")

// resembles reports whether the key has the name as a maker may write it: "Moka" for mocha, "Choco Latte" for
// chocolate latte, OPEN DOOR for a symbol. A number must be exact, and a lone word whole.
func (n name) resembles(key candidate) bool {
	const fewestLetters = 4
	if !isSure(key.Label) || key.Symbol != "" {
		return false
	}
	if slices.ContainsFunc(symbolsFor(key.Text), func(symbol core.Symbol) bool {
		// These symbols each have several meanings, so two words for one of them need not mean the same.
		return slices.Contains(n.symbols, symbol) && symbol != core.Left && symbol != core.Right && symbol != "play pause"
	}) {
		return true
	}
	if n.numbered() {
		return core.LooksLikeNumber(key.Text, n.bare)
	}
	if key.Confidence < 0.95 && oneLetterOff(core.Spelling(key.Text), n.bare) {
		return true
	}
	printed := core.Words(key.Text)
	if len(printed) != len(n.words) || len(printed) == 0 || strings.ContainsAny(core.Spelling(key.Text)+n.bare, "+-") {
		return false
	}
	whole := 0
	for i, word := range n.words {
		switch seen := printed[i]; {
		case seen == word:
			whole++
		case len(seen) < fewestLetters || strings.ContainsAny(word+seen, "0123456789"):
			return false
		case soundAlike.Replace(seen) == soundAlike.Replace(word):
			whole++
		case !strings.HasPrefix(word, seen) || len(word) < len(seen)+2:
			return false
		}
	}
	return whole*2 >= len(printed)
}

// oneLetterOff reports whether an unsure reading of a long name may have one wrong letter.
func oneLetterOff(seen, wanted string) bool {
	const fewestLetters = 7
	a, b, wrong := []rune(seen), []rune(wanted), 0
	if len(a) != len(b) || len(a) < fewestLetters || strings.ContainsAny(seen+wanted, "0123456789+-") {
		return false
	}
	for i := range a {
		if a[i] != b[i] {
			wrong++
		}
	}
	return wrong == 1
}

// underGlare reports whether the key shows most of one end of the name, with glare where the rest could be.
func (n name) underGlare(key candidate) bool {
	const leastLetters, leastShare = 4, 0.6
	seen := core.Spelling(key.Text)
	letters := len([]rune(seen))
	enough := letters >= leastLetters && float64(letters) >= leastShare*float64(len([]rune(n.bare)))
	return key.Glare && isSure(key.Label) && enough && !strings.ContainsAny(n.bare, "0123456789+-") &&
		(strings.HasSuffix(n.bare, seen) || strings.HasPrefix(n.bare, seen))
}

// couldBe is the loosest match. It gives the benefit of the doubt to a key that a model has pointed at.
func (n name) couldBe(key candidate) bool {
	const plainly = 0.9
	seen := core.Spelling(key.Text)
	switch {
	case !isSure(key.Label) || n.is(key) || n.isFunctionOf(key) || n.resembles(key):
		return true
	case key.Symbol != "":
		// Words such as "Start" or "warmer" may well mean an arrow.
		return !key.Symbol.CallsForHelp() && !n.numbered() && !slices.ContainsFunc(n.symbols, isDirection)
	case n.numbered():
		return false
	}
	most := (len(n.bare)*3 + 4) / 5
	sharesAnEnd := most >= 4 && (strings.HasPrefix(seen, n.bare[:most]) || strings.HasSuffix(seen, n.bare[len(n.bare)-most:]))
	return (key.Confidence < plainly && sharesAnEnd) || (key.Glare && strings.Contains(n.bare, seen))
}

var directionSymbols = []core.Symbol{core.Up, core.Down, core.Left, core.Right, core.DoorOpen, core.DoorClose, core.Plus, core.Minus}

func isDirection(symbol core.Symbol) bool { return slices.Contains(directionSymbols, symbol) }

// excludes reports whether a key that clearly bears other text cannot be the target. It often can: "the light switch" may say ON,
// "Popcorn" may be printed as "Auto popcorn", and a model may have translated a name from another script.
func (n name) excludes(key candidate) bool {
	if n.quoted || n.numbered() || (len(n.symbols) > 0 && key.Symbol != "") {
		return true
	}
	printed := core.Words(key.Text)
	foreign := strings.ContainsFunc(key.Text, isOtherScript) != strings.ContainsFunc(n.bare, isOtherScript)
	signed := strings.ContainsAny(core.Spelling(key.Text)+n.bare, "+-")
	longerName := len(without(n.words, printed)) == 0 && !signed
	powerMark := slices.Contains(n.symbols, core.Power) && len(without(printed, []string{"on", "off", "i", "o"})) == 0
	return !n.described && !foreign && !longerName && !powerMark
}

func isOtherScript(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }
