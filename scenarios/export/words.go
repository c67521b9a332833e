package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"tci/core"
	"tci/core/progress"
)

// oneLine flattens and shortens a user's or a model's words, so that they cannot pass for a further line of options.
func oneLine(text string) string {
	const longest = 300
	letters := []rune(strings.Join(strings.Fields(progress.Plain(text)), " "))
	return string(letters[:min(len(letters), longest)])
}

// normalName reduces a name to the form in which different runs are likely to agree on it.
func normalName(name string) string {
	return strings.TrimPrefix(strings.ToLower(oneLine(name)), "the ")
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

func sameWords(a, b string) bool {
	return strings.EqualFold(a, b) || core.Is(a, b) && core.Is(b, a)
}

var filler = strings.Fields(`a an and at but button control for has have i in is it its key labelled labeled me my of please the to
	turn until wait want with`)

// shareKeyword reports whether two texts share a word that is not filler, and so could mean the same.
func shareKeyword(a, b string) bool {
	others := core.Words(b)
	return sameWords(a, b) || slices.ContainsFunc(core.Words(a), func(word string) bool {
		return slices.Contains(others, word) && !slices.Contains(filler, word)
	})
}

var commonKeys = strings.Fields("back cancel clear down enter home menu mode off ok on power start stop up")

// distinctive reports whether a control's name is more than a number, or a word that most panels have.
func distinctive(name string) bool {
	return slices.ContainsFunc(core.Words(name), func(word string) bool {
		return withoutDigits(word) != "" && !slices.Contains(filler, word) && !slices.Contains(commonKeys, word)
	})
}

// actionWords describes an action. Unless exact is set, it leaves out the time of a hold and the length of a swipe.
func actionWords(a core.Action, exact bool) string {
	words := fmt.Sprintf("%s %s", a.Verb, oneLine(a.Target))
	way := "anticlockwise"
	if a.Detents > 0 || a.Degrees > 0 {
		way = "clockwise"
	}
	switch {
	case !a.Verb.UI():
		return oneLine(a.String())
	case a.Verb == core.Rotate && a.Detents != 0:
		return fmt.Sprintf("%s %s by %s", words, way, counted(core.Abs(a.Detents), "notch", "notches"))
	case a.Verb == core.Rotate:
		return fmt.Sprintf("%s %s by %.0f°", words, way, math.Abs(a.Degrees))
	case a.Count > 1:
		return fmt.Sprintf("%s %d times", words, a.Count)
	case a.Verb == core.Hold && exact:
		return fmt.Sprintf("%s for %.3g s", words, a.Seconds)
	case a.Verb == core.Swipe && exact && a.Metres > 0:
		return fmt.Sprintf("%s %s by %.2g cm", words, oneLine(a.Direction), 100*a.Metres)
	}
	return strings.TrimSpace(words + " " + oneLine(a.Direction))
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// viewWords says how to get to a view, and what to check from there.
func viewWords(view core.View, subject string) string {
	var moves []string
	if view.BackUp > 0 {
		moves = append(moves, "back up")
	}
	switch turn := math.Remainder(view.Turn, 360); {
	case math.Abs(turn) > 135:
		moves = append(moves, "turn round")
	case turn > 0:
		moves = append(moves, fmt.Sprintf("turn %.0f° left", turn))
	case turn < 0:
		moves = append(moves, fmt.Sprintf("turn %.0f° right", -turn))
	}
	if view.Tilt > 0 {
		moves = append(moves, "look up")
	} else if view.Tilt < 0 {
		moves = append(moves, "look down")
	}
	return cmp.Or(strings.Join(moves, ", "), "stay there") + ` and check "` + strings.TrimPrefix(oneLine(subject), "the ") + `"`
}

// inFlow opens a question about a goal, in the words that SWITCH's loaders look for.
func (e *episode) inFlow() string { return `In the flow of "` + e.goal + `", ` }
