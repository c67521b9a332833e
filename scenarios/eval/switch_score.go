package eval

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"tci/core/ledger"
	"tci/planner"
)

type switchMarker struct{}

func (switchMarker) mark(r result) mark {
	letter, _ := planner.ParseLetter(r.Reply)
	truth := strings.Trim(string(r.Truth), `"`)
	return mark{answer: letter, truth: truth, correct: letter != "" && letter == truth}
}

// form is one folder's score. A failed request is among the invalid.
type form struct {
	N        int        `json:"n"`
	Correct  int        `json:"correct"`
	Invalid  int        `json:"invalid"`
	Accuracy float64    `json:"accuracy"`
	Interval [2]float64 `json:"interval"`
}

func (m switchMarker) summarise(results iter.Seq[result], s *Summary) {
	forms := map[string]form{}
	for r := range results {
		f, judged := forms[r.Group], m.mark(r)
		f.N, f.Correct, f.Invalid = f.N+1, f.Correct+count(judged.correct), f.Invalid+count(judged.answer == "")
		f.Accuracy, f.Interval = ledger.Percent(f.Correct, f.N), ledger.Wilson(f.Correct, f.N)
		forms[r.Group] = f
	}
	missing, others, paper := []string{}, maps.Clone(forms), map[string]any{}
	for _, p := range paperTables {
		for _, folder := range p.folders {
			if delete(others, folder); forms[folder].N == 0 {
				missing = append(missing, folder)
			}
		}
		p.tabulate(forms, s)
		rows := map[string]float64{}
		for _, row := range p.rows {
			rows[row.model] = row.average()
		}
		paper[p.key] = rows
	}
	s.figures["forms"], s.figures["missing"], s.figures["paper"] = forms, missing, paper
	s.figures["paper_version"] = "arXiv 2511.17649v2"
	s.notes = append(s.notes, shortNamesKey,
		"The paper's rows are SWITCH-Basic's zero-shot results on the open split, from arXiv 2511.17649 v1 and v2. Chance is 25.",
		"From v4 on, the paper describes a larger benchmark, whose figures do not compare with these.")
	if len(missing) > 0 {
		s.notes = append(s.notes, fmt.Sprintf("%d of the 19 folders have no scored question, so an average may not compare with the paper's: %s.", len(missing), strings.Join(missing, ", ")))
	}
	for _, folder := range slices.Sorted(maps.Keys(others)) {
		s.notes = append(s.notes, fmt.Sprintf("%s is not in the paper, or in an average: %s of %d.", folder, figure(others[folder].Accuracy), others[folder].N))
	}
}

func (p paperTable) tabulate(forms map[string]form, s *Summary) {
	t := table{Title: p.title, Rows: [][]string{{""}, {"This run"}, {"  95% interval"}, {"  questions"}, {"  valid replies"}}}
	column := func(cells ...string) {
		for i := range t.Rows {
			t.Rows[i] = append(t.Rows[i], append(cells, "-", "-", "-", "-")[i])
		}
	}
	var shares [][2]int
	var all form
	for i, folder := range p.folders {
		task, kind, _ := strings.Cut(folder, "/")
		name, f := shortNames[task]+" "+shortNames[kind], forms[folder]
		if f.N == 0 {
			column(name)
			continue
		}
		column(name, figure(f.Accuracy), span(f.Interval), fmt.Sprint(f.N), figure(ledger.Percent(f.N-f.Invalid, f.N)))
		shares, all.N, all.Invalid = append(shares, [2]int{f.Correct, f.N}), all.N+f.N, all.Invalid+f.Invalid
		b := bar{Name: folder, Value: f.Accuracy, Interval: f.Interval}
		for _, row := range p.rows {
			b.Others = append(b.Others, other{row.model, row.figures[i]})
		}
		s.bars = append(s.bars, b)
	}
	if s.figures[p.key], s.figures[p.key+"_interval"] = nil, nil; len(shares) == 0 {
		return
	}
	mean, interval := meanOfShares(shares)
	s.figures[p.key], s.figures[p.key+"_interval"] = mean, interval
	column("Task Avg", figure(mean), span(interval), fmt.Sprint(all.N), figure(ledger.Percent(all.N-all.Invalid, all.N)))
	for _, row := range p.rows {
		cells := []string{row.model}
		for _, value := range append(slices.Clone(row.figures), row.average()) {
			cells = append(cells, figure(value))
		}
		t.Rows = append(t.Rows, cells)
	}
	s.tables = append(s.tables, t)
}
