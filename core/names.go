package core

import (
	"regexp"
	"slices"
	"strings"
)

var (
	closingSign = regexp.MustCompile(`([-+−])\s*$`)
	openingSign = regexp.MustCompile(`^\s*([-+−])`)
)

// Spelling is the same for two ways to write one control's name. It drops case, accents, spaces and
// punctuation, and keeps what tells keys apart: "Floor -1", "1,5 min", "00" and "Temp +".
func Spelling(text string) string {
	tokens, rest := tokenize(text)
	var spelling strings.Builder
	for i, t := range tokens {
		switch {
		case i == 0:
			spelling.WriteString(signIn(openingSign, t.gap))
		case t.number && !t.bound && closingSign.MatchString(t.gap):
			spelling.WriteString(signIn(closingSign, t.gap))
		case t.number && tokens[i-1].number:
			spelling.WriteByte(' ')
		}
		spelling.WriteString(t.text)
	}
	return spelling.String() + signIn(closingSign, rest)
}

func signIn(pattern *regexp.Regexp, gap string) string {
	if found := pattern.FindStringSubmatch(gap); found != nil {
		return strings.Replace(found[1], "−", "-", 1)
	}
	return ""
}

var quotes = strings.NewReplacer(`"`, " ", "“", " ", "”", " ")

// SameName reports whether two sets of words name one thing, as `the "Start" button` and `start` do.
func SameName(a, b string) bool {
	bare := func(text string) string {
		words := strings.Fields(quotes.Replace(strings.ToLower(text)))
		words = slices.DeleteFunc(words, func(word string) bool { return word == "the" || word == "button" || word == "key" })
		return Spelling(strings.Join(words, " "))
	}
	return strings.EqualFold(a, b) || (bare(a) != "" && bare(a) == bare(b))
}

var (
	lookalikes    = strings.NewReplacer("i", "1", "o", "0")
	misreadDigits = regexp.MustCompile(`^-?(?:i|[a-z]?[\dio]*\d[\dio]*[a-z]?|[a-hj-np-z]i)$`)
)

// LooksLikeNumber reports whether a key's text may be a misreading of a number or a floor's name. In many panels'
// type, 1 is a bare stroke, and 0 is O. The marks of a power switch, O and I/O, are no numbers, and nor is II.
func LooksLikeNumber(printed, number string) bool {
	seen := strings.ReplaceAll(strings.TrimSpace(fold(printed)), "−", "-")
	return misreadDigits.MatchString(seen) && lookalikes.Replace(seen) == Spelling(number)
}
