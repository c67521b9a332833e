package eval

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"tci/core/ledger"
	"tci/planner"
)

type omniMarker struct{}

// The two definitions.
const (
	byPaper = iota
	byScorer
)

// judgeStep says whether the type is right, and whether the step is exact by each definition.
func judgeStep(r result) (m mark, typed bool, exact [2]bool) {
	var truth omniTruth
	if json.Unmarshal(r.Truth, &truth) != nil || !truth.Type.Known() || (truth.Type.Aimed() && len(truth.Target) < 2) {
		return m, false, exact
	}
	m.truth = planner.PerMille().Describe(truth.touch())
	touch, err := r.Grid.ParseTouch(r.Reply)
	if err != nil {
		return m, false, exact
	}
	m.answer, typed = planner.PerMille().Describe(touch), touch.Gesture == truth.Type
	right := typed
	switch {
	case truth.Type.Aimed():
		right = typed && hits([]float64{touch.X, touch.Y}, truth.Target)
	case truth.Type.Swipes():
		started := touch.From != nil && hits(touch.From, truth.Target)
		right = typed && (truth.Target == nil || started) && (touch.To == nil || truth.Lift == nil || hits(touch.To, truth.Lift))
	}
	exact = [2]bool{right, right && truth.Type != planner.NoGesture && truth.Type != planner.DoubleTap}
	if typed && truth.Type == planner.Input {
		said := strings.TrimSpace(touch.Text)
		a, b := strings.ToLower(said), strings.ToLower(truth.Text)
		exact = [2]bool{said == truth.Text, strings.Contains(a, b) || strings.Contains(b, a)}
	}
	m.correct = exact[byPaper]
	return m, typed, exact
}

// hits reports whether a point lies in a box, or near another point.
func hits(point, target []float64) bool {
	const nearEnough = 140 // In 1000.
	x, y := point[0], point[1]
	if len(target) == 4 {
		return x >= min(target[0], target[2]) && x <= max(target[0], target[2]) && y >= min(target[1], target[3]) && y <= max(target[1], target[3])
	}
	return len(target) == 2 && math.Hypot(x-target[0], y-target[1]) <= nearEnough
}

func (omniMarker) mark(r result) mark {
	m, _, _ := judgeStep(r)
	return m
}

// omniTally adds up steps, and the episodes of which every step was scored.
type omniTally struct {
	steps, typed, episodes int
	exact, succeeded       [2]int
	progress               [2]float64
}

func (t *omniTally) add(typed int, steps [][2]bool, whole bool) {
	t.steps, t.typed, t.episodes = t.steps+len(steps), t.typed+typed, t.episodes+count(whole)
	for by := range 2 {
		exact, streak := 0, 0
		for i, step := range steps {
			exact, streak = exact+count(step[by]), streak+count(step[by] && streak == i)
		}
		if t.exact[by] += exact; whole {
			t.succeeded[by] += count(exact == len(steps))
			t.progress[by] += float64([]int{exact, streak}[by]) / float64(len(steps))
		}
	}
}

// figures has no sr and gp without a whole episode.
func (t *omniTally) figures(by int) map[string]any {
	figures := map[string]any{"tm": ledger.Percent(t.typed, t.steps), "em": ledger.Percent(t.exact[by], t.steps), "sr": nil, "gp": nil}
	if t.episodes > 0 {
		figures["sr"], figures["gp"] = ledger.Percent(t.succeeded[by], t.episodes), ledger.Rounded(100*t.progress[by]/float64(t.episodes))
	}
	return figures
}

func (t *omniTally) all() map[string]any {
	all := t.figures(byPaper)
	all["steps"], all["episodes"], all["em_interval"], all["released_scorer"] = t.steps, t.episodes, ledger.Wilson(t.exact[byPaper], t.steps), t.figures(byScorer)
	return all
}

func (t *omniTally) row(name string) []string {
	row := []string{name, fmt.Sprint(t.steps), fmt.Sprint(t.episodes)}
	for by, keys := range [][]string{{"tm", "em", "sr", "gp"}, {"em", "sr", "gp"}} {
		for _, key := range keys {
			if value, ok := t.figures(by)[key].(float64); ok {
				row = append(row, figure(value))
			} else {
				row = append(row, "-")
			}
		}
	}
	return row
}

// episodesOf relies on the order of results, in which an episode's steps are together.
func episodesOf(results iter.Seq[result]) iter.Seq[[]result] {
	return func(yield func([]result) bool) {
		var steps []result
		for r := range results {
			if len(steps) > 0 && (r.Episode != steps[0].Episode || r.Group != steps[0].Group) {
				if !yield(steps) {
					return
				}
				steps = nil
			}
			steps = append(steps, r)
		}
		if len(steps) > 0 {
			yield(steps)
		}
	}
}

func (omniMarker) summarise(results iter.Seq[result], s *Summary) {
	overall, parts, partial := &omniTally{}, map[string]map[string]*omniTally{"dimensions": {}, "apps": {}}, 0
	for steps := range episodesOf(results) {
		typed, exacts, whole := 0, [][2]bool{}, len(steps) == steps[0].Steps
		for _, r := range steps {
			_, rightType, exact := judgeStep(r)
			typed, exacts = typed+count(rightType), append(exacts, exact)
		}
		partial += count(!whole)
		overall.add(typed, exacts, whole)
		for kind, names := range map[string][]string{"dimensions": steps[0].Dimensions, "apps": {steps[0].Group}} {
			for _, name := range names {
				if parts[kind][name] == nil {
					parts[kind][name] = &omniTally{}
				}
				parts[kind][name].add(typed, exacts, whole)
			}
		}
	}
	header := []string{"", "steps", "episodes", "TM", "EM", "SR", "GP", "EM*", "SR*", "GP*"}
	maps.Copy(s.figures, overall.all())
	s.tables = append(s.tables, table{"Overall", [][]string{
		header, overall.row("This run"),
		{"Gemini 3.1 Pro (paper)", "2579", "709", "83.6", "66.6", "37.2", "46.4", "-", "-", "-"},
		{"Qwen3-Omni (paper)", "2579", "709", "62.1", "33.4", "5.2", "17.2", "-", "-", "-"},
	}})
	for _, kind := range []string{"dimensions", "apps"} {
		t, figures := table{"By " + strings.TrimSuffix(kind, "s"), [][]string{header}}, map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(parts[kind])) {
			tally := parts[kind][name]
			t.Rows, figures[name] = append(t.Rows, tally.row(name)), tally.all()
			s.bars = append(s.bars, bar{Name: name + " (EM)", Value: ledger.Percent(tally.exact[byPaper], tally.steps), Interval: ledger.Wilson(tally.exact[byPaper], tally.steps)})
		}
		if s.figures[kind] = figures; len(figures) > 0 {
			s.tables = append(s.tables, t)
		}
	}
	s.notes = append(s.notes, "TM type match, EM exact match, SR success rate, GP goal progress, as the paper defines them; with *, as its released scorer does.")
	if partial > 0 {
		s.notes = append(s.notes, fmt.Sprintf("%d episodes lack a step, and are left out of SR and GP.", partial))
	}
}
