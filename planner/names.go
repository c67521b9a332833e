package planner

import (
	"regexp"
	"slices"
	"strings"

	"tci/core"
)

// name is the printed text, or the symbol, that a target's words ask for.
type name struct {
	// spellings are the words as given, then without "the", "button" and so on.
	spellings []string
	words     []string
	symbol    core.Symbol
	quoted    bool
}

var (
	quotation = regexp.MustCompile(`["“„«]([^"“”»]+)["”“»]|(?:^|\s)['‘](.+?)['’](?:$|[\s.,])`)
	fillers   = []string{"the", "button", "key", "keypad", "switch", "for", "floor", "level", "number", "labelled", "labeled", "marked", "named"}
	// These say nothing of which symbol is meant.
	symbolFillers = []string{"a", "an", "with", "to", "go", "going", "call", "elevator", "lift", "arrow", "icon", "symbol", "sign", "pointing", "triangle"}
)

// symbolNames are in the order of the alphabet, word by word.
var symbolNames = map[core.Symbol][]string{
	core.Up:        {"up", "upward", "upwards"},
	core.Down:      {"down", "downward", "downwards"},
	core.Left:      {"back", "previous", "return", "arrow left"},
	core.Right:     {"play", "next", "forward", "arrow right"},
	core.DoorOpen:  {"open", "door open", "doors open"},
	core.DoorClose: {"close", "close door", "close doors"},
	core.Bell:      {"alarm", "bell", "alarm bell"},
	core.Power:     {"power", "standby", "off on", "off on power"},
}

func nameIn(target string) name {
	var n name
	bare := strings.Join(without(strings.Fields(target), fillers), " ")
	if match := quotation.FindStringSubmatch(target); match != nil {
		bare, n.quoted = match[1]+match[2], true
	} else {
		n.spellings = []string{spelling(target)}
	}
	n.spellings, n.words = append(n.spellings, spelling(bare)), core.Words(bare)
	said := without(n.words, symbolFillers)
	// "The left button" is a place, and only "the left arrow" a symbol.
	if slices.Contains(n.words, "arrow") && (slices.Contains(said, "left") || slices.Contains(said, "right")) {
		said = append(said, "arrow")
	}
	slices.Sort(said)
	for symbol, names := range symbolNames {
		if slices.Contains(names, strings.Join(said, " ")) || strings.TrimSpace(bare) == symbol.Likeness() {
			n.symbol = symbol
		}
	}
	return n
}

func without(words, these []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(these, strings.ToLower(word)) })
}

// SameName reports whether two sets of words name one thing, as `the "Start" button` and `start` do.
func SameName(a, b string) bool {
	bare := func(text string) string {
		words := strings.Fields(strings.NewReplacer(`"`, " ", "“", " ", "”", " ").Replace(text))
		return spelling(strings.Join(without(words, []string{"the", "button", "key"}), " "))
	}
	return strings.EqualFold(a, b) || (bare(a) != "" && bare(a) == bare(b))
}

// sign is a plus or minus that tells one key from another, as in -1 or Temp +.
var sign = regexp.MustCompile(`^\s*[-+]|[-+]\s*$`)

// spelling drops case, spaces and punctuation.
func spelling(text string) string {
	text = strings.NewReplacer("−", "-", "–", "-").Replace(text)
	return strings.TrimSpace(sign.FindString(text)) + strings.Join(core.Words(text), "")
}

func (n name) is(key core.Label) bool {
	if key.Symbol != "" {
		return key.Symbol == n.symbol && key.Confidence >= confident
	}
	return key.Confidence >= confident && spelling(key.Text) != "" && slices.Contains(n.spellings, spelling(key.Text))
}

// In many panels' type, 1 is a bare stroke, and 0 is O.
var (
	lookalikes = strings.NewReplacer("i", "1", "o", "0")
	soundAlike = strings.NewReplacer("ch", "k", "ck", "k", "c", "k", "ph", "f", "x", "s", "z", "s", "é", "e", "è", "e")
)

// resembles reports whether the key has the name as a maker may write it: "Moka" for mocha, "Choco Latte" for
// chocolate latte. A number must be exact, and a lone word whole.
func (n name) resembles(key core.Label) bool {
	const fewestLetters = 4
	printed := core.Words(key.Text)
	if slices.Contains([]core.Symbol{core.DoorOpen, core.DoorClose, core.Bell, core.Power}, n.symbol) && key.Confidence >= confident && nameIn(key.Text).symbol == n.symbol {
		return true
	}
	if number := n.spellings[len(n.spellings)-1]; key.Confidence >= confident && n.numbered() && number != "0" && lookalikes.Replace(spelling(key.Text)) == number {
		return true
	}
	if key.Confidence < confident || len(printed) != len(n.words) || len(printed) == 0 || sign.MatchString(key.Text) || sign.MatchString(n.spellings[len(n.spellings)-1]) {
		return false
	}
	whole := 0
	for i, word := range n.words {
		switch seen := printed[i]; {
		case seen == word, strings.ContainsAny(word, "0123456789") && word != "0" && lookalikes.Replace(seen) == word:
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

// underGlare reports whether the key shows most of one end of the name, with
// glare where the rest could be.
func (n name) underGlare(key core.Label) bool {
	const leastLetters, leastShare = 4, 0.6
	seen := spelling(key.Text)
	letters := len([]rune(seen))
	return key.Glare && key.Confidence >= confident && slices.ContainsFunc(n.spellings, func(whole string) bool {
		return letters >= leastLetters && float64(letters) >= leastShare*float64(len([]rune(whole))) &&
			(strings.HasSuffix(whole, seen) || strings.HasPrefix(whole, seen))
	})
}

// couldBe is the benefit of the doubt that a model's point gets.
func (n name) couldBe(key core.Label) bool {
	if key.Symbol != "" && key.Confidence >= confident {
		// Words such as "Start" or "warmer" may well mean an arrow.
		return n.symbol == key.Symbol || (n.symbol == "" && key.Symbol != core.Bell && !n.numbered())
	}
	seen := spelling(key.Text)
	return key.Confidence < confident || n.is(key) || n.resembles(key) || (key.Confidence < 0.9 && n.sharesAnEnd(seen)) ||
		(key.Glare && !n.numbered() && slices.ContainsFunc(n.spellings, func(whole string) bool { return strings.Contains(whole, seen) }))
}

// sharesAnEnd reports whether most of the name begins or ends a text.
func (n name) sharesAnEnd(text string) bool {
	whole := n.spellings[len(n.spellings)-1]
	most := (len(whole)*3 + 4) / 5
	return most >= 4 && (strings.HasPrefix(text, whole[:most]) || strings.HasSuffix(text, whole[len(whole)-most:]))
}

var floorNumber = regexp.MustCompile(`^-?[a-z]?\d{1,3}[a-z]?$`)

// numbered reports whether the name is a floor's or a digit's, which a key bears as surely as a quoted one.
func (n name) numbered() bool { return floorNumber.MatchString(n.spellings[len(n.spellings)-1]) }

// exact reports whether the name can only mean a key that bears it.
func (n name) exact() bool { return n.quoted || n.numbered() || n.symbol != "" }

// excludes reports whether a key with another label cannot be the one meant. A symbol's key may have a word in its place.
func (n name) excludes(key core.Label) bool {
	return n.quoted || n.numbered() || (n.symbol != "" && (key.Symbol != "" || floorNumber.MatchString(spelling(key.Text))))
}
