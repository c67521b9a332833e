package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"tci/core/ledger"
	"tci/core/progress"
	"tci/planner/lmm"
)

// Summary is a folder's scores. As JSON it has the keys that docs/evaluation.md lists.
type Summary struct {
	// Asked counts the questions that were put to a model, and Failed those whose request failed.
	Asked  int
	Failed []Trouble
	// Skipped could not be asked, and are in no score.
	Skipped []Trouble

	title   string
	figures map[string]any
	tables  []table
	bars    []bar
	notes   []string
	sheets  []string
}

// Trouble is a question, or a whole list, with what went wrong.
type Trouble struct {
	Question string `json:"question"`
	Reason   string `json:"reason"`
}

// table has its header as its first row.
type table struct {
	Title string
	Rows  [][]string
}

// bar is a figure in the chart, in percent.
type bar struct {
	Name     string
	Value    float64
	Interval [2]float64
	Others   []other
}

type other struct {
	Name  string
	Value float64
}

// MarshalJSON implements json.Marshaler.
func (s *Summary) MarshalJSON() ([]byte, error) { return json.Marshal(s.figures) }

// Report scores a folder's results, and writes its reports.
func Report(dir string) (_ *Summary, err error) {
	s, err := openStore(dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	summary := s.summary()
	switch s.Benchmark {
	case Switch:
		err = writePredictions(s)
	case Grounding:
		summary.sheets, err = writeSheets(s)
	}
	return summary, errors.Join(err,
		ledger.WriteJSON(filepath.Join(dir, "summary.json"), summary),
		ledger.WriteFile(filepath.Join(dir, "summary.csv"), func(w io.Writer) error { return writeTables(w, s, summary) }),
		ledger.WriteFile(filepath.Join(dir, "results.csv"), func(w io.Writer) error { return writeResults(w, s) }),
		ledger.WriteFile(filepath.Join(dir, "report.html"), func(w io.Writer) error { return writePage(w, s, summary) }),
	)
}

func (s *store) wrong(r result) bool { return r.scored() && !s.mark(r).correct }

func (s *store) summary() *Summary {
	summary := &Summary{title: s.title + ": " + s.name(), figures: map[string]any{}, Failed: []Trouble{}, Skipped: []Trouble{}}
	s.summarise(s.results(result.scored), summary)
	valid, withheld, seconds := 0, 0, 0.0
	var tokens lmm.Tokens
	for r := range s.results(anyResult) {
		if r.Skipped != "" {
			summary.Skipped = append(summary.Skipped, Trouble{strings.TrimSuffix(r.key(), "/"), r.Skipped})
			continue
		}
		summary.Asked, valid, withheld = summary.Asked+1, valid+count(s.mark(r).answer != ""), withheld+count(r.Truth == nil)
		tokens.Add(r.Tokens)
		if seconds += r.Seconds; r.Error != "" {
			summary.Failed = append(summary.Failed, Trouble{r.key(), r.Error})
		}
	}
	if s.Benchmark == OmniGUI && s.Prompts < 2 {
		summary.title, summary.figures["outdated"] = summary.title+" (outdated)", true
		summary.notes = append(summary.notes, "These results do not compare with the paper's: Chinese apps were asked in English, "+
			"and no swipe was asked for its start. Run the evaluation again, with another --out.")
	}
	maps.Copy(summary.figures, map[string]any{
		"version": version, "benchmark": s.Benchmark, "model": s.Model, "strategy": s.Strategy, "settings": s.Settings, "out": s.dir,
		"asked": summary.Asked, "valid": ledger.Percent(valid, summary.Asked), "withheld": withheld, "failed": summary.Failed, "skipped": summary.Skipped,
		"tokens": tokens, "seconds": ledger.Rounded(seconds),
	})
	if s.Benchmark == Rollout || s.Benchmark == Reading {
		delete(summary.figures, "withheld")
		return summary
	}
	summary.notes = append(summary.notes, fmt.Sprintf("Valid replies: %d of %d (%.1f%%). The others count as wrong.", valid, summary.Asked, ledger.Percent(valid, summary.Asked)))
	if withheld > 0 {
		summary.notes = append(summary.notes, fmt.Sprintf("%d questions have their answers withheld. They are predicted, and not scored.", withheld))
	}
	return summary
}

// Print writes the tables for a terminal, with the first few troubles.
func (s *Summary) Print(w io.Writer) error {
	const most = 10
	notes := slices.Clone(s.notes)
	for i, troubles := range [][]Trouble{s.Failed, s.Skipped} {
		for _, t := range troubles[:min(len(troubles), most)] {
			notes = append(notes, fmt.Sprintf("%s %s: %s", []string{"Failed", "Skipped"}[i], t.Question, t.Reason))
		}
		if len(troubles) > most {
			notes = append(notes, fmt.Sprintf("  and %d more, which the report lists.", len(troubles)-most))
		}
	}
	if dir, ok := s.figures["out"].(string); ok {
		notes = append(notes, "Report: "+filepath.Join(dir, "report.html"))
	}
	return printAll(w, append([]table{{Title: s.title}}, s.tables...), notes)
}

// ForgetFolder is for results whose folder is not kept.
func (s *Summary) ForgetFolder() { s.figures["out"] = nil }

func printAll(w io.Writer, tables []table, notes []string) error {
	var lines []string
	for _, t := range tables {
		lines = append(lines, t.Title)
		widths := map[int]int{}
		for _, row := range t.Rows {
			for i, cell := range row {
				widths[i] = max(widths[i], uniseg.StringWidth(cell))
			}
		}
		for _, row := range t.Rows {
			line := ""
			for i, cell := range row {
				if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)); i == 0 {
					line = cell + padding
				} else {
					line += "  " + padding + cell
				}
			}
			lines = append(lines, line)
		}
		lines = append(lines, "")
	}
	var err error
	for _, line := range append(lines, notes...) {
		_, failure := fmt.Fprintln(w, progress.Plain(line))
		err = cmp.Or(err, failure)
	}
	return err
}
