package planner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tci/core"
)

// name is the printed text, or the symbols, that a target's words ask for.
type name struct {
	// whole is the core.Spelling of the words as given, and bare that of the words without "the", "button" and so on.
	whole, bare string
	// words are those of bare.
	words   []string
	symbols []core.Symbol
	quoted  bool
	// described is true of words that give a control's appearance, position or purpose, and so need not be printed on it.
	described bool
}

var (
	quotation = regexp.MustCompile(`["“„«]([^"“”»]+)["”“»]|(?:^|\s)['‘](.+?)['’](?:$|[\s.,])`)
	fillers   = strings.Fields("the button key keypad switch for labelled labeled marked named")
	// These are fillers only round a number: "Power level" is a name.
	numberFillers   = strings.Fields("floor level number digit numeric to")
	appearanceWords = strings.Fields("red green blue yellow orange white black grey gray silver round square big large small")
	describing      = strings.Fields("one that which with it its of on in at to control thing")
	cardinals       = strings.Fields("zero one two three four five six seven eight nine ten")
	ordinals        = strings.Fields("ground first second third fourth fifth sixth seventh eighth ninth tenth")
	ordinalSuffix   = regexp.MustCompile(`^(\d+)(?:st|nd|rd|th)$`)
	floorNumber     = regexp.MustCompile(`^-?[a-z]{0,2}\d{1,3}[a-z]?$`)
)

// quotedOwner is the name of what a control is on, as in: the lever on the "PUMP" panel.
var quotedOwner = regexp.MustCompile(
	`(?i)\s(?:on|of|in|at) (?:the |a )?["“„«][^"“”»]+["”“»] (?:\w+ )?(?:panel|plate|box|unit|machine|device)\b`)

func nameIn(target string) name {
	target = quotedOwner.ReplaceAllString(target, "")
	if match := quotation.FindStringSubmatch(target); match != nil {
		text := match[1] + match[2]
		spelling := core.Spelling(text)
		return name{whole: spelling, bare: spelling, words: core.Words(text), symbols: symbolsFor(text), quoted: true}
	}
	fields := strings.Fields(strings.ToLower(target))
	bare := bareText(fields)
	n := name{whole: core.Spelling(target), bare: core.Spelling(bare), words: core.Words(bare), symbols: symbolsFor(bare)}
	const mostWords = 3
	isPhrase := len(fields) > 0 && slices.Contains([]string{"the", "a", "it"}, fields[0])
	hasNoun := slices.ContainsFunc(fields, func(word string) bool { return nouns[word] != nil && nouns[word][0] != core.KindKey })
	tellsLookOrPlace := len(without(n.words, slices.Concat(appearanceWords, describing, placeWords))) < len(n.words)
	n.described = n.bare == "" || len(n.words) > mostWords || (isPhrase && (hasNoun || tellsLookOrPlace))
	return n
}

// bareText drops the words that no key bears, and puts a number in digits: "the third floor button" is 3.
func bareText(fields []string) string {
	fields = without(fields, fillers)
	rest := without(fields, numberFillers)
	if len(rest) != 1 {
		return strings.Join(fields, " ")
	}
	word, counted := ordinalSuffix.ReplaceAllString(rest[0], "$1"), len(rest) < len(fields)
	switch {
	case slices.Contains(cardinals, word):
		return strconv.Itoa(slices.Index(cardinals, word))
	case counted && word == "ground":
		return "g"
	case counted && slices.Contains(ordinals, word):
		return strconv.Itoa(slices.Index(ordinals, word))
	case floorNumber.MatchString(core.Spelling(word)), len(word) <= 3 && slices.Contains(fields, "floor"):
		return word
	}
	return strings.Join(fields, " ")
}

func without(words, these []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(these, word) })
}

// hasWord reports whether text has any of the words.
func hasWord(text string, words ...string) bool {
	return slices.ContainsFunc(core.Words(text), func(word string) bool { return slices.Contains(words, word) })
}

// numbered reports whether the name is a floor or a digit. Like a quoted name, it must then be printed on the key.
func (n name) numbered() bool { return floorNumber.MatchString(n.bare) }

// exact reports whether the name can only mean a key that bears it.
func (n name) exact() bool { return n.quoted || n.numbered() || len(n.symbols) > 0 }
