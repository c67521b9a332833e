package export

import (
	"slices"
	"unicode/utf8"

	"gonum.org/v1/gonum/stat/distuv"

	"tci/core"
	"tci/core/ledger"
)

// shortcut answers without understanding the question: it picks the option with the highest score.
type shortcut struct {
	name   string
	scores func(shown []frame, set options) [4]float64
}

var (
	longest = shortcut{"longest", func(_ []frame, set options) (scores [4]float64) {
		for i, o := range set {
			scores[i] = float64(len(o.frames))
			if o.frames == nil {
				scores[i] = float64(utf8.RuneCountInString(o.words))
			}
		}
		return scores
	}}
	background = matching("background", func(d *descriptor) []float32 { return d.layout[:] })
	colours    = matching("colours", func(d *descriptor) []float32 { return d.colours[:] })
	// border compares the edges of the pictures. Of a clip it takes the last frame alone.
	border = shortcut{"border", func(shown []frame, set options) (scores [4]float64) {
		for i, o := range set {
			scores[i] = similarity(shown[len(shown)-1].descriptor.border(), o.frames[len(o.frames)-1].descriptor.border())
		}
		return scores
	}}
)

func matching(name string, part func(*descriptor) []float32) shortcut {
	return shortcut{name, func(shown []frame, set options) (scores [4]float64) {
		question := meanDescriptor(shown)
		for i, o := range set {
			scores[i] = similarity(part(&question), part(new(meanDescriptor(o.frames))))
		}
		return scores
	}}
}

// Score is a shortcut's accuracy on the questions that it applies to. A tie earns its share of a point.
type Score struct {
	N        int     `json:"n"`
	Accuracy float64 `json:"accuracy"`
	// Chance is the interval, in percent, in which 95% of the scores of N random guesses lie.
	Chance [2]float64 `json:"chance"`
	Within bool       `json:"within"`
}

// shortcutNames are in the order of the report's columns.
var shortcutNames = []string{"letter", longest.name, background.name, colours.name, border.name}

// shortcuts scores every shortcut on some questions. The "letter" shortcut always picks the commonest right letter.
func shortcuts(questions []*question) map[string]Score {
	scores := map[string]Score{}
	if len(questions) == 0 {
		return scores
	}
	var letters [4]float64
	for _, q := range questions {
		letters[q.answer]++
	}
	scores["letter"] = scoreOf(slices.Max(letters[:]), len(questions))
	visual := core.Filter(questions, func(q *question) bool { return q.chosen[0].frames != nil })
	for _, s := range []shortcut{longest, background, colours, border} {
		tried, right := visual, 0.0
		if s.name == longest.name {
			// Pictures and markers have no length, and ties on them would only water the score down.
			tried = core.Filter(questions, func(q *question) bool { return len(q.chosen[0].frames) != 1 && q.chosen[0].marker == nil })
		}
		for _, q := range tried {
			right += ranksOf(s.scores(q.shown, q.chosen), q.answer)[0]
		}
		if len(tried) > 0 {
			scores[s.name] = scoreOf(right, len(tried))
		}
	}
	return scores
}

func scoreOf(right float64, n int) Score {
	guesses := distuv.Binomial{N: float64(n), P: 0.25}
	quantile := func(p float64) (k int) {
		for guesses.CDF(float64(k)) < p {
			k++
		}
		return k
	}
	low, high := quantile(0.025), quantile(0.975)
	s := Score{N: n, Accuracy: ledger.Rounded(100 * right / float64(n))}
	s.Chance = [2]float64{ledger.Percent(low, n), ledger.Percent(high, n)}
	s.Within = s.Chance[0] <= s.Accuracy && s.Accuracy <= s.Chance[1]
	return s
}
