package eval

import (
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"

	"tci/scenarios/rollout"
)

func kindWords(kind rollout.Kind) string {
	return map[rollout.Kind]string{
		rollout.CommonSense: "Common-sense violation", rollout.WrongControl: "Wrong control", rollout.Unnatural: "Unnatural behaviour",
		rollout.WrongOrder: "Wrong order", rollout.Hallucination: "Hallucination",
	}[kind]
}

func truthOf(r result) (truth rolloutTruth, has bool) {
	return truth, json.Unmarshal(r.Truth, &truth) == nil
}

// gradeRollout counts a video as correct if it reaches the expected state with no error found, so that compare ranks generators.
func gradeRollout(r result) (g grade) {
	if r.Ruling != nil {
		g.answer, g.correct = string(r.Ruling.Reached), r.Ruling.Reached == rollout.Yes && len(r.Ruling.Errors) == 0
	}
	if truth, has := truthOf(r); has {
		words := slices.Clone(truth.Errors)
		if len(words) == 0 {
			words = []string{"no error"}
		}
		if truth.Reached != nil && *truth.Reached {
			words = append(words, "reached")
		} else if truth.Reached != nil {
			words = append(words, "not reached")
		}
		g.truth = strings.Join(words, ", ")
	}
	return g
}

// rulings counts what was found in some videos.
type rulings struct {
	N        int                    `json:"n"`
	Reached  map[rollout.Answer]int `json:"reached"`
	Flawless int                    `json:"flawless"`
	Errors   map[rollout.Kind]int   `json:"errors"`
	Unjudged map[rollout.Kind]int   `json:"unjudged"`
}

func (t rulings) with(r result) rulings {
	if t.N == 0 {
		t.Reached = map[rollout.Answer]int{rollout.Yes: 0, rollout.No: 0, rollout.Unknown: 0}
		t.Errors, t.Unjudged = map[rollout.Kind]int{}, map[rollout.Kind]int{}
	}
	t.N++
	t.Reached[r.Ruling.Reached]++
	t.Flawless += count(gradeRollout(r).correct)
	for _, kind := range rollout.Kinds() {
		t.Errors[kind] += count(r.Ruling.Has(kind))
		t.Unjudged[kind] += count(r.Ruling.Unjudged[kind] != "")
	}
	return t
}

func breakdown(title string, parts map[string]rulings) table {
	t := newTable(title, "videos", "reached", "not reached")
	for _, kind := range rollout.Kinds() {
		t.Rows[0] = append(t.Rows[0], strings.ReplaceAll(string(kind), "_", " "))
	}
	for _, name := range slices.SortedFunc(maps.Keys(parts), naturally) {
		part := parts[name]
		row := []any{part.N, part.Reached[rollout.Yes], part.Reached[rollout.No]}
		for _, kind := range rollout.Kinds() {
			row = append(row, part.Errors[kind])
		}
		t.add(name, row...)
	}
	return t
}

func summariseRollouts(results iter.Seq[result], s *Summary) {
	var all rulings
	groups, labels, sources, judge := map[string]rulings{}, map[string]rulings{}, map[string]int{}, agreements{}
	for r := range results {
		all, groups[r.Group] = all.with(r), groups[r.Group].with(r)
		for _, f := range r.Ruling.Errors {
			sources[strings.Join(f.Sources, " and ")]++
		}
		if truth, has := truthOf(r); has {
			judge.add(r.Ruling, truth)
			if truth.Label != "" {
				labels[truth.Label] = labels[truth.Label].with(r)
			}
		}
	}
	maps.Copy(s.figures, map[string]any{
		"n": all.N, "reached": all.Reached, "flawless": all.Flawless, "errors": all.Errors, "unjudged": all.Unjudged,
		"groups": groups, "labels": labels, "sources": sources, "judge": judge,
	})
	t := newTable("What was found", "videos", "found", "not judged", "found %", "95% interval")
	add := func(name string, found, unjudged int) {
		b := barOf(name, found, all.N)
		s.bars = append(s.bars, b)
		t.add(name, all.N, found, unjudged, b.Value, b.Interval)
	}
	add("Expected state reached", all.Reached[rollout.Yes], all.Reached[rollout.Unknown])
	add("Reached, and no error found", all.Flawless, all.Reached[rollout.Unknown])
	for _, kind := range rollout.Kinds() {
		add(kindWords(kind), all.Errors[kind], all.Unjudged[kind])
	}
	s.tables = append(s.tables, t)
	if len(groups) > 1 {
		s.tables = append(s.tables, breakdown("By folder", groups))
	}
	if len(judge) > 0 {
		s.tables = append(s.tables, judge.table())
	}
	if len(labels) > 0 {
		s.tables = append(s.tables, breakdown("By the truth's label", labels))
	}
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		s.note("Errors found by %s: %d.", source, sources[source])
	}
	s.note("The judge looks for only some forms of each kind of error, so a video with none found may still have one.")
}
