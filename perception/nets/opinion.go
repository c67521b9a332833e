package nets

import (
	"regexp"
	"strings"
)

const (
	// A reader of general text is believed only from this confidence up.
	leastConfidence = 0.7
	// Its digits multiply the odds of the texts that have the same digits.
	digitsWeight = 30
	// The general reader often drops a sign or a point, but seldom invents one. So the marks that it saw multiply the odds
	// of the texts that have them, and missing marks count for nothing.
	markWeight = 8
)

var (
	number     = regexp.MustCompile(`-?[0-9][0-9.:]*`)
	lookalikes = strings.NewReplacer(" ", "", ",", ".", "：", ":", "O", "0", "−", "-")
	marks      = strings.NewReplacer("-", "", ".", "", ":", "")
)

// WithSecondOpinion weighs the line's candidates by what a reader of general text saw in the same box.
// That reader settles doubt between digits. It never gives a text that the display reader did not think possible.
func (l Line) WithSecondOpinion(text string, confidence float64) Line {
	var seen string
	for _, found := range number.FindAllString(lookalikes.Replace(text), -1) {
		if len(found) > len(seen) {
			seen = strings.TrimSuffix(found, ".")
		}
	}
	if seen == "" || confidence < leastConfidence {
		return l
	}
	// The total starts at 1, since the texts that are no candidates keep their probability.
	weighed, total := map[string]float64{}, 1.0
	for candidate, probability := range l.candidates {
		weight := 1.0
		if marks.Replace(candidate) == marks.Replace(seen) {
			weight = digitsWeight
			if seen != marks.Replace(seen) && hasMarksOf(candidate, seen) {
				weight *= markWeight
			}
		}
		weighed[candidate] = probability * weight
		total += probability * (weight - 1)
	}
	for candidate := range weighed {
		weighed[candidate] /= total
	}
	return bestLine(weighed, l.threshold)
}

// hasMarksOf reports whether a text with the same digits has each of seen's signs and points in its place.
func hasMarksOf(text, seen string) bool {
	for _, character := range text {
		seen = strings.TrimPrefix(seen, string(character))
	}
	return seen == ""
}
