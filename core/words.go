package core

import (
	"strings"
	"unicode"
)

// Words splits text into lower-case words and numbers. A colon or point
// between digits stays, because 0:30, 0.30 and 30 are different readings. In
// scripts that use no spaces, each character is a word.
func Words(text string) []string {
	var words []string
	var word []rune
	flush := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), nil
		}
	}
	runes := []rune(strings.ToLower(text))
	digitAt := func(i int) bool { return i >= 0 && i < len(runes) && unicode.IsDigit(runes[i]) }
	for i, r := range runes {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			flush()
			words = append(words, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			if len(word) > 0 && unicode.IsLetter(word[len(word)-1]) != unicode.IsLetter(r) {
				flush()
			}
			word = append(word, r)
		case (r == ':' || r == '.') && digitAt(i-1) && digitAt(i+1):
			word = append(word, r)
		case r == '\'' || r == '’':
		default:
			flush()
		}
	}
	flush()
	return words
}

// Says reports whether text holds the phrase as whole words, and not negated.
// Case and punctuation do not matter, nor do spaces between letters, which
// text recognition drops. Spelling does: "Cooking" is not "Cooling".
func Says(text, phrase string) bool {
	want := squeeze(Words(phrase))
	words := Words(text)
	for start := range words {
		if start > 0 && negations[words[start-1]] {
			continue
		}
		for end := start + 1; end <= len(words); end++ {
			got := squeeze(words[start:end])
			if got == want {
				return true
			}
			if !strings.HasPrefix(want, got) {
				break
			}
		}
	}
	return false
}

var negations = map[string]bool{"not": true, "no": true, "never": true, "isnt": true, "不": true, "未": true}

// squeeze joins words, keeping only the gaps between numbers.
func squeeze(words []string) string {
	var joined strings.Builder
	afterNumber := false
	for _, word := range words {
		number := unicode.IsDigit([]rune(word)[0])
		if number && afterNumber {
			joined.WriteByte(' ')
		}
		joined.WriteString(word)
		afterNumber = number
	}
	return joined.String()
}
