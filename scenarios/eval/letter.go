package eval

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"tci/planner"
)

// The ways to give an option's letter, the surest first. Each pattern has the letter as its first group that
// matched. In a sentence it is a capital, since "a" is a word.
var letterForms = []*regexp.Regexp{
	// Alone.
	regexp.MustCompile(`(?i)^\W*(?:(?:the )?(?:correct |best |final )?(?:answer|option)(?: is)?\W*)?([A-D])\W*$`),
	// Declared.
	regexp.MustCompile(`(?:(?i:(?:answer|option|choice|one)\W*(?:is|would be|must be|should be)|answer\W*:|` +
		`\b(?:choose|pick|select|go with))|\\boxed|答案[是为]?|选择?)` +
		`[\s\pP\pS]*(?i:option\W+)?([A-D])\b|\b([A-D])[*)]* is (?:the )?(?:correct|right|best)\b`),
	// Set off: in bold, or at the head of its option's words.
	regexp.MustCompile(`(?m)\*\*\(?([A-D])[.)]?\*\*|^\W*([A-Da-d])[.):]\s`),
	// Named.
	regexp.MustCompile(`\b[Oo]ption ([A-D])\b|\(([A-D])\)`),
}

var (
	// The A of "the answer is A lamp" is an article.
	article = regexp.MustCompile(`^A +\pL`)
	reasons = regexp.MustCompile(`^A +(?:because|since|as|is|which|and|or)\b`)
	// "B or C" is two answers.
	alternative = regexp.MustCompile(`^[A-D][*) ]*(?:,|/|,? ?or|and)[*( ]*(?:[Oo]ption |maybe |perhaps )?[A-D]\b(?:\W*$|[^ ]| or| and)`)
	ruledOut    = regexp.MustCompile(`(?i)(?:\bnot|n't|\bnever|rule out|\bexcept)(?: be)?[\s*(]*(?:(?:choose|pick|select) )?(?:option )?$`)
	rejected    = regexp.MustCompile(`^[A-D][*).]* (?:is |seems )?(?:not|isn't|wrong|incorrect|cannot|doesn't|does not)\b`)
)

// parseLetter takes an option's letter from JSON, a bare answer or prose, and never guesses between two.
func parseLetter(reply string) (string, error) {
	var r struct{ Answer string }
	if err := planner.DecodeReply(reply, &r); errors.Is(err, planner.ErrSeveralAnswers) {
		return "", err
	} else if err != nil {
		parts := strings.Split(reply, "</think>")
		r.Answer = parts[len(parts)-1]
	}
	for _, form := range letterForms {
		switch letters := lettersIn(r.Answer, form); len(letters) {
		case 0:
		case 1:
			return letters[0], nil
		default:
			return "", planner.ErrSeveralAnswers
		}
	}
	return "", errors.New("the answer must be one of the letters A, B, C and D")
}

// lettersIn returns the different letters that a text gives in one form.
func lettersIn(text string, form *regexp.Regexp) (letters []string) {
	for _, match := range form.FindAllStringSubmatchIndex(text, -1) {
		at := slices.Max(match[2:]) - 1
		before, rest := text[max(0, at-32):at], text[at:]
		switch {
		case alternative.MatchString(rest):
			return []string{"one", "another"}
		case ruledOut.MatchString(before), rejected.MatchString(rest):
		case article.MatchString(rest) && !reasons.MatchString(rest) && !strings.HasSuffix(before, "ption "):
		default:
			letters = append(letters, strings.ToUpper(rest[:1]))
		}
	}
	slices.Sort(letters)
	return slices.Compact(letters)
}
