package export

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"tci/core"
	"tci/core/progress"
)

// line keeps a user's or a model's words from passing for a line of options.
func line(text string) string {
	const longest = 300
	letters := []rune(strings.Join(strings.Fields(progress.Plain(text)), " "))
	return string(letters[:min(len(letters), longest)])
}

// bare is a name as runs can share it.
func bare(name string) string { return strings.TrimPrefix(strings.ToLower(line(name)), "the ") }

// wording is a text without its digits.
func wording(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

func sameWords(a, b string) bool {
	return strings.EqualFold(a, b) || core.Is(a, b) && core.Is(b, a)
}

var filler = strings.Fields(`a an and at but button control for has have i in is it its key labelled labeled me my of please the to
	turn until wait want with`)

// akin reports whether two wordings share a word that tells something, and so could mean the same.
func akin(a, b string) bool {
	others := core.Words(b)
	return sameWords(a, b) || slices.ContainsFunc(core.Words(a), func(word string) bool {
		return slices.Contains(others, word) && !slices.Contains(filler, word)
	})
}

var commonKeys = strings.Fields("back cancel clear down enter home menu mode off ok on power start stop up")

// telling reports whether a control's name is more than a number, or a word that most panels have.
func telling(name string) bool {
	return slices.ContainsFunc(core.Words(name), func(word string) bool {
		return wording(word) != "" && !slices.Contains(filler, word) && !slices.Contains(commonKeys, word)
	})
}

// actionWords leave out how long or far, unless they must be exact.
func actionWords(a core.Action, exact bool) string {
	words := fmt.Sprintf("%s %s", a.Verb, line(a.Target))
	way := map[bool]string{true: "clockwise", false: "anticlockwise"}[a.Detents > 0 || a.Degrees > 0]
	switch {
	case !a.Verb.UI():
		return line(a.String())
	case a.Verb == core.Rotate && a.Detents != 0:
		return fmt.Sprintf("%s %s by %s", words, way, counted(max(a.Detents, -a.Detents), "notch", "notches"))
	case a.Verb == core.Rotate:
		return fmt.Sprintf("%s %s by %.0f°", words, way, math.Abs(a.Degrees))
	case a.Count > 1:
		return fmt.Sprintf("%s %d times", words, a.Count)
	case a.Verb == core.Hold && exact:
		return fmt.Sprintf("%s for %.3g s", words, a.Seconds)
	case a.Verb == core.Swipe && exact && a.Metres > 0:
		return fmt.Sprintf("%s %s by %.2g cm", words, line(a.Direction), 100*a.Metres)
	}
	return strings.TrimSpace(words + " " + line(a.Direction))
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// lookWords say how to get to a view, and what to look at from there.
func lookWords(view core.View, subject string) string {
	var moves []string
	if view.BackUp > 0 {
		moves = append(moves, "back up")
	}
	switch turn := math.Remainder(view.Turn, 360); {
	case math.Abs(turn) > 135:
		moves = append(moves, "turn round")
	case turn != 0:
		moves = append(moves, fmt.Sprintf("turn %.0f° %s", math.Abs(turn), map[bool]string{true: "left", false: "right"}[turn > 0]))
	}
	if view.Tilt != 0 {
		moves = append(moves, map[bool]string{true: "look up", false: "look down"}[view.Tilt > 0])
	}
	if moves == nil {
		moves = []string{"stay there"}
	}
	return strings.Join(moves, ", ") + ` and check "` + strings.TrimPrefix(line(subject), "the ") + `"`
}

// inFlow opens a question about a goal, in the words that SWITCH's loaders look for.
func (e *episode) inFlow() string { return `In the flow of "` + e.goal + `", ` }
