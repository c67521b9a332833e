package eval

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"tci/core/ledger"
)

// The paper and its released scorer define an exact step differently. Arrays of two are indexed by these.
const (
	byPaper = iota
	byScorer
)

// gradeStep reports whether a step's type of action is right, and whether the step is exact by each definition.
func gradeStep(r result) (g grade, typed bool, exact [2]bool) {
	var truth omniTruth
	if json.Unmarshal(r.Truth, &truth) != nil || !truth.Type.known() || (truth.Type.hasPoint() && len(truth.Target) < 2) {
		return g, false, exact
	}
	g.truth = perMilleGrid.describe(truth.touch())
	given, err := r.Grid.parseTouch(r.Reply)
	if err != nil {
		return g, false, exact
	}
	g.answer, typed = perMilleGrid.describe(given), given.gesture == truth.Type
	right := typed
	switch {
	case truth.Type.hasPoint():
		right = typed && hits([]float64{given.X, given.Y}, truth.Target)
	case truth.Type.isSwipe():
		started := truth.Target == nil || (given.From != nil && hits(given.From, truth.Target))
		ended := given.To == nil || truth.Lift == nil || hits(given.To, truth.Lift)
		right = typed && started && ended
	}
	// The released scorer never takes a wait or a double tap as exact, and takes typed text that only overlaps the truth.
	exact = [2]bool{right, right && truth.Type != noGesture && truth.Type != doubleTap}
	if typed && truth.Type == typeText {
		said := strings.TrimSpace(given.Text)
		a, b := strings.ToLower(said), strings.ToLower(truth.Text)
		exact = [2]bool{said == truth.Text, strings.Contains(a, b) || strings.Contains(b, a)}
	}
	g.correct = exact[byPaper]
	return g, typed, exact
}

// hits reports whether a point lies in a box, or near another point.
func hits(point, target []float64) bool {
	const nearEnough = 140 // In 1000.
	x, y := point[0], point[1]
	if len(target) == 4 {
		between := func(n, a, b float64) bool { return min(a, b) <= n && n <= max(a, b) }
		return between(x, target[0], target[2]) && between(y, target[1], target[3])
	}
	return len(target) == 2 && math.Hypot(x-target[0], y-target[1]) <= nearEnough
}

func gradeOmniGUI(r result) grade {
	g, _, _ := gradeStep(r)
	return g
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
		t.exact[by] += exact
		if whole {
			t.succeeded[by] += count(exact == len(steps))
			// For the paper, progress is the share of exact steps. For the scorer, it ends at the first miss.
			t.progress[by] += float64([]int{byPaper: exact, byScorer: streak}[by]) / float64(len(steps))
		}
	}
}

// figures leaves the success rate (sr) and goal progress (gp) nil if no episode was scored whole.
func (t *omniTally) figures(by int) map[string]any {
	figures := map[string]any{"tm": ledger.Percent(t.typed, t.steps), "em": ledger.Percent(t.exact[by], t.steps), "sr": nil, "gp": nil}
	if t.episodes > 0 {
		figures["sr"], figures["gp"] = ledger.Percent(t.succeeded[by], t.episodes), ledger.Rounded(100*t.progress[by]/float64(t.episodes))
	}
	return figures
}

func (t *omniTally) all() map[string]any {
	all := t.figures(byPaper)
	all["steps"], all["episodes"] = t.steps, t.episodes
	all["em_interval"], all["released_scorer"] = ledger.Wilson(t.exact[byPaper], t.steps), t.figures(byScorer)
	return all
}

func (t *omniTally) cells() []any {
	paper, scorer := t.figures(byPaper), t.figures(byScorer)
	return []any{t.steps, t.episodes, paper["tm"], paper["em"], paper["sr"], paper["gp"], scorer["em"], scorer["sr"], scorer["gp"]}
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

func summariseOmniGUI(results iter.Seq[result], s *Summary) {
	overall, partial := &omniTally{}, 0
	parts := map[string]map[string]*omniTally{"dimensions": {}, "apps": {}}
	for steps := range episodesOf(results) {
		typed, exacts, whole := 0, [][2]bool{}, len(steps) == steps[0].Steps
		for _, r := range steps {
			_, rightType, exact := gradeStep(r)
			typed, exacts = typed+count(rightType), append(exacts, exact)
		}
		partial += count(!whole)
		overall.add(typed, exacts, whole)
		for kind, names := range map[string][]string{"dimensions": steps[0].Dimensions, "apps": {steps[0].Group}} {
			for _, name := range names {
				parts[kind][name] = cmp.Or(parts[kind][name], &omniTally{})
				parts[kind][name].add(typed, exacts, whole)
			}
		}
	}
	maps.Copy(s.figures, overall.all())
	columns := []string{"steps", "episodes", "TM", "EM", "SR", "GP", "EM*", "SR*", "GP*"}
	t := newTable("Overall", columns...)
	t.add("This run", overall.cells()...)
	t.add("Gemini 3.1 Pro (paper)", 2579, 709, "83.6", "66.6", "37.2", "46.4", nil, nil, nil)
	t.add("Qwen3-Omni (paper)", 2579, 709, "62.1", "33.4", "5.2", "17.2", nil, nil, nil)
	s.tables = append(s.tables, t)
	for _, kind := range []string{"dimensions", "apps"} {
		t, figures := newTable("By "+strings.TrimSuffix(kind, "s"), columns...), map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(parts[kind])) {
			tally := parts[kind][name]
			t.add(name, tally.cells()...)
			figures[name] = tally.all()
			s.bars = append(s.bars, barOf(name+" (EM)", tally.exact[byPaper], tally.steps))
		}
		s.figures[kind] = figures
		if len(figures) > 0 {
			s.tables = append(s.tables, t)
		}
	}
	s.note("TM type match, EM exact match, SR success rate, GP goal progress, as the paper defines them; with *, as its released scorer does.")
	if partial > 0 {
		s.note("%d episodes lack a step, and are left out of SR and GP.", partial)
	}
}
