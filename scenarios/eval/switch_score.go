package eval

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"tci/core"
	"tci/core/ledger"
)

func gradeSwitch(r result) grade {
	letter, _ := parseLetter(r.Reply)
	truth := strings.Trim(string(r.Truth), `"`)
	return grade{answer: letter, truth: truth, correct: letter != "" && letter == truth}
}

// form is one folder's score. A failed request is among the invalid.
type form struct {
	N        int        `json:"n"`
	Correct  int        `json:"correct"`
	Invalid  int        `json:"invalid"`
	Accuracy float64    `json:"accuracy"`
	Interval [2]float64 `json:"interval"`
}

func summariseSwitch(results iter.Seq[result], s *Summary) {
	forms := map[string]form{}
	for r := range results {
		f, judged := forms[r.Group], gradeSwitch(r)
		f.N, f.Correct, f.Invalid = f.N+1, f.Correct+count(judged.correct), f.Invalid+count(judged.answer == "")
		f.Accuracy, f.Interval = ledger.Percent(f.Correct, f.N), ledger.Wilson(f.Correct, f.N)
		forms[r.Group] = f
	}
	missing, others, paper := []string{}, maps.Clone(forms), map[string]any{}
	for _, p := range paperTables {
		for _, folder := range p.folders {
			delete(others, folder)
			if forms[folder].N == 0 {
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
		s.note("%d of the 19 folders have no scored question, so an average may not compare with the paper's: %s.",
			len(missing), strings.Join(missing, ", "))
	}
	for _, folder := range slices.Sorted(maps.Keys(others)) {
		s.note("%s is not in the paper, or in an average: %.2f of %d.", folder, others[folder].Accuracy, others[folder].N)
	}
}

func (p paperTable) tabulate(forms map[string]form, s *Summary) {
	t := table{Title: p.title, Rows: [][]string{{""}, {"This run"}, {"  95% interval"}, {"  questions"}, {"  valid replies"}}}
	column := func(values ...any) {
		for i := range t.Rows {
			t.Rows[i] = append(t.Rows[i], cell(values[i]))
		}
	}
	var shares [][2]int
	var all form
	for i, folder := range p.folders {
		task, kind, _ := strings.Cut(folder, "/")
		name, f := shortNames[task]+" "+shortNames[kind], forms[folder]
		if f.N == 0 {
			column(name, nil, nil, nil, nil)
			continue
		}
		column(name, f.Accuracy, f.Interval, f.N, ledger.Percent(f.N-f.Invalid, f.N))
		shares, all.N, all.Invalid = append(shares, [2]int{f.Correct, f.N}), all.N+f.N, all.Invalid+f.Invalid
		b := bar{Name: folder, Value: f.Accuracy, Interval: f.Interval}
		for _, row := range p.rows {
			b.Others = append(b.Others, bar{Name: row.model, Value: row.figures[i]})
		}
		s.bars = append(s.bars, b)
	}
	if len(shares) == 0 {
		s.figures[p.key], s.figures[p.key+"_interval"] = nil, nil
		return
	}
	mean, interval := meanOfShares(shares)
	s.figures[p.key], s.figures[p.key+"_interval"] = mean, interval
	column("Task Avg", mean, interval, all.N, ledger.Percent(all.N-all.Invalid, all.N))
	for _, row := range p.rows {
		t.add(row.model, append(core.Map(row.figures, func(value float64) any { return value }), row.average())...)
	}
	s.tables = append(s.tables, t)
}

// meanOfShares is the unweighted mean of independent shares, each a part and a
// whole, with Price and Bonett's interval.
func meanOfShares(shares [][2]int) (mean float64, interval [2]float64) {
	var middle, variance float64
	m := float64(len(shares))
	for _, share := range shares {
		n := float64(share[1]) + 4/m
		p := (float64(share[0]) + 2/m) / n
		mean, middle, variance = mean+float64(share[0])/float64(share[1])/m, middle+p/m, variance+p*(1-p)/n/m/m
	}
	return ledger.Rounded(100 * mean), ledger.Bounded(middle, ledger.Z*math.Sqrt(variance), 0)
}
