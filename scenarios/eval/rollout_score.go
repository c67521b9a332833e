package eval

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"tci/core/ledger"
	"tci/scenarios/rollout"
)

type rolloutMarker struct{}

func kindWords(kind rollout.Kind) string {
	return map[rollout.Kind]string{
		rollout.CommonSense: "Common-sense violation", rollout.WrongControl: "Wrong control", rollout.Unnatural: "Unnatural behaviour",
		rollout.WrongOrder: "Wrong order", rollout.Hallucination: "Hallucination",
	}[kind]
}

func truthOf(r result) (truth rolloutTruth, has bool) {
	return truth, json.Unmarshal(r.Truth, &truth) == nil
}

// mark takes a video for correct if it reaches the state with no error found, so that compare ranks generators.
func (rolloutMarker) mark(r result) (m mark) {
	if r.Ruling != nil {
		m.answer, m.correct = string(r.Ruling.Reached), r.Ruling.Reached == rollout.Yes && len(r.Ruling.Errors) == 0
	}
	if truth, has := truthOf(r); has {
		words := slices.Clone(truth.Errors)
		if len(words) == 0 {
			words = []string{"no error"}
		}
		if truth.Reached != nil {
			words = append(words, map[bool]string{true: "reached", false: "not reached"}[*truth.Reached])
		}
		m.truth = strings.Join(words, ", ")
	}
	return m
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
	if t.N++; t.N == 1 {
		t.Reached, t.Errors, t.Unjudged = map[rollout.Answer]int{rollout.Yes: 0, rollout.No: 0, rollout.Unknown: 0}, map[rollout.Kind]int{}, map[rollout.Kind]int{}
	}
	t.Reached[r.Ruling.Reached]++
	t.Flawless += count(rolloutMarker{}.mark(r).correct)
	for _, kind := range rollout.Kinds() {
		t.Errors[kind] += count(r.Ruling.Has(kind))
		t.Unjudged[kind] += count(r.Ruling.Unjudged[kind] != "")
	}
	return t
}

func breakdown(title string, parts map[string]rulings) table {
	t := table{title, [][]string{{"", "videos", "reached", "not reached"}}}
	for _, kind := range rollout.Kinds() {
		t.Rows[0] = append(t.Rows[0], strings.ReplaceAll(string(kind), "_", " "))
	}
	for _, name := range slices.SortedFunc(maps.Keys(parts), naturally) {
		part := parts[name]
		row := []string{name, fmt.Sprint(part.N), fmt.Sprint(part.Reached[rollout.Yes]), fmt.Sprint(part.Reached[rollout.No])}
		for _, kind := range rollout.Kinds() {
			row = append(row, fmt.Sprint(part.Errors[kind]))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (rolloutMarker) summarise(results iter.Seq[result], s *Summary) {
	var all rulings
	groups, labels, sources, judge := map[string]rulings{}, map[string]rulings{}, map[string]int{}, agreements{}
	for r := range results {
		all, groups[r.Group] = all.with(r), groups[r.Group].with(r)
		for _, f := range r.Ruling.Errors {
			sources[strings.Join(f.Sources, " and ")]++
		}
		if truth, has := truthOf(r); has {
			if judge.add(r.Ruling, truth); truth.Label != "" {
				labels[truth.Label] = labels[truth.Label].with(r)
			}
		}
	}
	maps.Copy(s.figures, map[string]any{
		"n": all.N, "reached": all.Reached, "flawless": all.Flawless, "errors": all.Errors, "unjudged": all.Unjudged,
		"groups": groups, "labels": labels, "sources": sources, "judge": judge,
	})
	t := table{"What was found", [][]string{{"", "videos", "found", "not judged", "found %", "95% interval"}}}
	add := func(name string, found, unjudged int) {
		s.bars = append(s.bars, bar{Name: name, Value: ledger.Percent(found, all.N), Interval: ledger.Wilson(found, all.N)})
		t.Rows = append(t.Rows, []string{name, fmt.Sprint(all.N), fmt.Sprint(found), fmt.Sprint(unjudged), figure(ledger.Percent(found, all.N)), span(ledger.Wilson(found, all.N))})
	}
	add("Expected state reached", all.Reached[rollout.Yes], all.Reached[rollout.Unknown])
	add("Reached, and no error found", all.Flawless, all.Reached[rollout.Unknown])
	for _, kind := range rollout.Kinds() {
		add(kindWords(kind), all.Errors[kind], all.Unjudged[kind])
	}
	if s.tables = append(s.tables, t); len(groups) > 1 {
		s.tables = append(s.tables, breakdown("By folder", groups))
	}
	if len(judge) > 0 {
		s.tables = append(s.tables, judge.table())
	}
	if len(labels) > 0 {
		s.tables = append(s.tables, breakdown("By the truth's label", labels))
	}
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		s.notes = append(s.notes, fmt.Sprintf("Errors found by %s: %d.", source, sources[source]))
	}
	s.notes = append(s.notes, "The judge looks for only some forms of each kind of error, so a video with none found may still have one.")
}
