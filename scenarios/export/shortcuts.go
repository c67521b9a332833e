package export

import (
	"slices"
	"unicode/utf8"

	"gonum.org/v1/gonum/stat/distuv"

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
			if scores[i] = float64(len(o.frames)); o.frames == nil {
				scores[i] = float64(utf8.RuneCountInString(o.words))
			}
		}
		return scores
	}}
	background = matching("background", func(l *looks) []float32 { return l.layout[:] })
	colours    = matching("colours", func(l *looks) []float32 { return l.colours[:] })
	// border goes by a clip's last frame alone.
	border = shortcut{"border", func(shown []frame, set options) (scores [4]float64) {
		for i, o := range set {
			scores[i] = likeness(shown[len(shown)-1].looks.border(), o.frames[len(o.frames)-1].looks.border())
		}
		return scores
	}}
)

func matching(name string, part func(*looks) []float32) shortcut {
	return shortcut{name, func(shown []frame, set options) (scores [4]float64) {
		question := looksOf(shown)
		for i, o := range set {
			scores[i] = likeness(part(&question), part(new(looksOf(o.frames))))
		}
		return scores
	}}
}

// Score is a shortcut's, on the questions that it applies to. A tie earns its share.
type Score struct {
	N        int     `json:"n"`
	Accuracy float64 `json:"accuracy"`
	// Chance holds 95% of the scores of so many guesses, in percent.
	Chance [2]float64 `json:"chance"`
	Within bool       `json:"within"`
}

// shortcutNames are in the order of the report's columns.
var shortcutNames = []string{"letter", longest.name, background.name, colours.name, border.name}

// shortcuts scores each on some questions. The letter is whichever does best.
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
	visual := where(questions, func(q *question) bool { return q.chosen[0].frames != nil })
	for _, s := range []shortcut{longest, background, colours, border} {
		tried, right := visual, 0.0
		if s.name == longest.name {
			// Pictures and marks have no length, and ties on them would only water the score down.
			tried = where(questions, func(q *question) bool { return len(q.chosen[0].frames) != 1 && q.chosen[0].mark == nil })
		}
		for _, q := range tried {
			right += placesOf(s.scores(q.shown, q.chosen), q.answer)[0]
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
	s := Score{N: n, Accuracy: ledger.Rounded(100 * right / float64(n)), Chance: [2]float64{ledger.Percent(low, n), ledger.Percent(high, n)}}
	s.Within = s.Chance[0] <= s.Accuracy && s.Accuracy <= s.Chance[1]
	return s
}
