package core

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// Says reports whether text contains the phrase, as Mentions defines that, without negating or postponing
// it. Lines are separated by newlines or bars, and a phrase may run over several.
func Says(text, phrase string) bool {
	tokens, rest := tokenize(text)
	for start, end := range occurrences(tokens, rest, phrase) {
		if !denied(tokens, start, end) {
			return true
		}
	}
	return false
}

// Mentions reports whether text holds the phrase as whole words and numbers,
// even negated. Case, accents and punctuation do not matter, nor do spaces
// between letters, which text recognition drops. Spelling does: "Cooking" is not
// "Cooling". 22 is in "22°C" and "22.0", and not in "-22", "22,5" or "E22".
func Mentions(text, phrase string) bool {
	tokens, rest := tokenize(text)
	for range occurrences(tokens, rest, phrase) {
		return true
	}
	return false
}

// Is reports whether the phrase is the whole text. A unit may follow a last number.
func Is(text, phrase string) bool {
	tokens, rest := tokenize(text)
	for start, end := range occurrences(tokens, rest, phrase) {
		unitFollows := end == len(tokens)-1 && tokens[end-1].number && isUnit(tokens[end].text)
		if start == 0 && (end == len(tokens) || unitFollows) {
			return true
		}
	}
	return false
}

func isUnit(word string) bool {
	return slices.Contains(units, word) || slices.Contains(longUnits, word)
}

var longUnits = strings.Fields("bar deg degrees hour hours kwh lbs min mins minute minutes mph ppm psi rpm sec second seconds 度 分 秒")

// occurrences yields the start and end of each run of tokens that spells the phrase.
func occurrences(tokens []token, rest, phrase string) iter.Seq2[int, int] {
	wanted, wantedRest := tokenize(phrase)
	whole, keys := strings.Join(Map(wanted, token.key), ""), Map(tokens, token.key)
	return func(yield func(int, int) bool) {
		for start := range tokens {
			left, end := whole, start
			for end < len(tokens) && strings.HasPrefix(left, keys[end]) {
				left, end = left[len(keys[end]):], end+1
			}
			if left != "" || end == start || tokens[start].bound || splitsCode(tokens, end) {
				continue
			}
			following := rest
			if end < len(tokens) {
				following = tokens[end].gap
			}
			if marksAgree(following, wantedRest) && !yield(start, end) {
				return
			}
		}
	}
}

// splitsCode reports whether a match that ends before token i would cut a code such as E22 in two.
// "Error 22" may be cut, since "Error" means something alone.
func splitsCode(tokens []token, i int) bool {
	return boundAt(tokens, i) && (tokens[i-1].number || isCodeLetters(tokens[i-1].text))
}

// key is the form in which a token is compared. Numbers are bracketed, so that words can run together but numbers cannot.
func (t token) key() string {
	if t.number {
		return "<" + canonical(t.text) + ">"
	}
	return t.text
}

var closingMark = regexp.MustCompile(`^ *([-−+%°])(?:[^-−+]|$)`)

// marksAgree tells "Eco+" from "Eco", and 22% from 22°. Readers often leave out a unit's mark, so that may be missing.
func marksAgree(shownGap, wantedGap string) bool {
	shown, wanted := signIn(closingMark, shownGap), signIn(closingMark, wantedGap)
	return wanted == "" || shown == wanted || shown == "" && strings.Contains("%°", wanted)
}
