package core

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// token is a word or a whole number. In scripts that use no spaces, each character is a word.
type token struct {
	text   string
	number bool
	// gap is the spaces and punctuation before the token, less the sign of a number.
	gap string
	// bound is true if the token forms one code with the token before it, as 22 does in E22, and B in 2B.
	bound bool
	// unit is true of the letters that close a quantity, as h does in 1h30.
	unit bool
}

var (
	// NFKC would turn 1½ into 11/2, and 22ºC into 22oC.
	beforeFolding = strings.NewReplacer("½", " 1/2", "⅓", " 1/3", "⅔", " 2/3", "¼", " 1/4", "¾", " 3/4", "⅛", " 1/8", "º", "°", "˚", "°")
	afterFolding  = strings.NewReplacer("ß", "ss", "ς", "σ", "ı", "i", "ł", "l", "ø", "o", "œ", "oe", "æ", "ae",
		"⁄", "/", "∕", "/", "∶", ":", "˗", "−", "➖", "−", "|", "\n", "\r", "\n")
)

// fold removes case, accents and apostrophes, and makes every dash but the true minus a hyphen.
func fold(text string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36f, strings.ContainsRune("'’ʼ", r), unicode.Is(unicode.Cf, r):
			return -1
		case unicode.Is(unicode.Pd, r), r == '─':
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(beforeFolding.Replace(text)))
	return afterFolding.Replace(norm.NFC.String(plain))
}

const (
	unspaced      = `\p{Han}\p{Hiragana}\p{Katakana}`
	spacedLetter  = `[^\PL` + unspaced + `]`
	numberPattern = `\d+ +[1-7]/[2-8]\b|\d+(?:(?:[-.,:/]| \.| : )\d+)*`
)

var tokenPattern = regexp.MustCompile(`(` + numberPattern + `)|[` + unspaced + `]|` + spacedLetter + `(?:` + spacedLetter + `|\pM)*`)

// tokenize splits text into tokens. rest is the spaces and punctuation after the last token.
func tokenize(text string) (tokens []token, rest string) {
	text = fold(text)
	end := 0
	for _, at := range tokenPattern.FindAllStringSubmatchIndex(text, -1) {
		var previous token
		if len(tokens) > 0 {
			previous = tokens[len(tokens)-1]
		}
		t := token{text: text[at[0]:at[1]], number: at[2] >= 0, gap: text[end:at[0]]}
		end = at[1]
		if t.number {
			t = completeNumber(t, previous, text[end:])
		} else {
			t.unit = previous.number && (t.gap == "" || strings.HasSuffix(t.gap, "°")) && slices.Contains(units, t.text)
			t.bound = previous.number && t.gap == "" && isCodeLetters(t.text) && !t.unit
		}
		tokens = append(tokens, t)
	}
	return tokens, text[end:]
}

// Words splits text into words and numbers, without case or accents. A number
// keeps its sign and its inner marks, because -30, 0:30, 0.30 and 30 are
// different readings.
func Words(text string) []string {
	tokens, _ := tokenize(text)
	return Map(tokens, func(t token) string { return t.text })
}
