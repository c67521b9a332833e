package core

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// units lists the units of one or two letters, which could be mistaken for a code's letters. Longer words never are.
	units = strings.Fields(`a am c cl cm d db dl f ft g gb h hr hz k kg km kw l lb m ma mb ml mm mn ms nd oz pm rd s st th u v w wh x`)
	// errorWords make a code of the number after them, even across a space.
	errorWords = strings.Fields("e er err error erreur errore erro fault fehler fout")
	// shortWords never start a code, even where text recognition has run them into a number.
	shortWords = strings.Fields("at in of on to um zu en em za")

	codeLetters = regexp.MustCompile(`^[a-z]{1,2}$`)
	// A hyphen that stands apart from its number is a sign only where it cannot be a dash between two things.
	minusSign    = regexp.MustCompile(`(?:− *|-|([\n:=(] *)- +)$`)
	stepperPlus  = regexp.MustCompile(`^[^\n\d]{0,5} \+ *(?:\n|$)`)
	thousands    = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$`)
	numberMarks  = strings.NewReplacer(" : ", ":", " .", ".", ",", ".")
	decimal      = regexp.MustCompile(`^\d+(?:\.\d+)?$`)
	clockFace    = regexp.MustCompile(`^\d+(?::\d\d)+$`)
	fraction     = regexp.MustCompile(`^(?:(\d+) )?([1-7])/([2-8])$`)
	leadingZeros = regexp.MustCompile(`^(-?)0+(\d)`)
	// Three zeros stay, since 1.000 is a thousand in much of Europe.
	trailingZeros = regexp.MustCompile(`^(-?\d+)(?:\.00?|(\.[1-9])0)$`)
)

func isCodeLetters(word string) bool {
	return codeLetters.MatchString(word) && !slices.Contains(shortWords, word)
}

// completeNumber gives digits the sign or point that stands before them, or binds them to the letters of a code.
func completeNumber(t, previous token, following string) token {
	if thousands.MatchString(t.text) {
		t.text = strings.ReplaceAll(t.text, ",", "")
	}
	t.text = numberMarks.Replace(strings.Join(strings.Fields(t.text), " "))
	joined := (t.gap == "" || t.gap == "-") && !previous.unit
	afterError := slices.Contains(errorWords, previous.text) && strings.Trim(t.gap, " :.-#") == ""
	if afterError || joined && isCodeLetters(previous.text) {
		t.bound = true
		return t
	}
	if previous.text == "" {
		t.gap = "\n" + t.gap
	}
	// A point before the digits is a decimal point, unless it is joined to a word, as in "No.5".
	if before, found := strings.CutSuffix(t.gap, "."); found && before != "" && !strings.HasSuffix(before, ".") {
		t.gap, t.text = before, "0."+t.text
	}
	// In "- 22 +", the marks are two keys.
	stepper := strings.HasSuffix(t.gap, " ") && stepperPlus.MatchString(following)
	if minusSign.MatchString(t.gap) && !stepper {
		t.gap, t.text = minusSign.ReplaceAllString(t.gap, "$1 "), "-"+t.text
	}
	return t
}

// canonical drops the zeros that change no value, so that 022.0 is 22.
func canonical(number string) string {
	return trailingZeros.ReplaceAllString(leadingZeros.ReplaceAllString(number, "$1$2"), "$1$2")
}

// Numbers returns the numbers that a text shows, each with its sign and its
// decimal point or comma. The clock 1:30 is 90. A code such as E22 or 2B is no
// number, and a range or a date gives each of its parts.
func Numbers(text string) []float64 {
	tokens, _ := tokenize(text)
	var numbers []float64
	for i, t := range tokens {
		if t.number && !t.bound && !boundAt(tokens, i+1) {
			digits, negative := strings.CutPrefix(t.text, "-")
			values := valuesOf(digits)
			if negative {
				values[0] = -values[0]
			}
			numbers = append(numbers, values...)
		}
	}
	return numbers
}

func boundAt(tokens []token, i int) bool { return i < len(tokens) && tokens[i].bound }

// valuesOf parses an unsigned number token: a fraction, a clock, a decimal, or the parts of a range or date. It is never empty.
func valuesOf(digits string) []float64 {
	if parts := fraction.FindStringSubmatch(digits); parts != nil && parts[2] < parts[3] {
		return []float64{parseDigits(parts[1]) + parseDigits(parts[2])/parseDigits(parts[3])}
	}
	if clockFace.MatchString(digits) {
		var seconds float64
		for field := range strings.SplitSeq(digits, ":") {
			seconds = 60*seconds + parseDigits(field)
		}
		return []float64{seconds}
	}
	var values []float64
	for _, part := range strings.FieldsFunc(digits, func(r rune) bool { return strings.ContainsRune("-/: ", r) }) {
		if decimal.MatchString(part) {
			values = append(values, parseDigits(part))
			continue
		}
		for field := range strings.SplitSeq(part, ".") {
			values = append(values, parseDigits(field))
		}
	}
	return values
}

// parseDigits gives 0 for no digits, and infinity for too many.
func parseDigits(digits string) float64 {
	value, _ := strconv.ParseFloat(digits, 64)
	return value
}
