package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tci/core/ledger"
	"tci/planner/lmm"
)

// Summary is a folder's scores. As JSON it has the keys that docs/evaluation.md lists.
type Summary struct {
	// Asked counts the questions that were put to a model, and Failed those whose request failed.
	Asked  int
	Failed []Trouble
	// Skipped are the questions that could not be asked. They are in no score.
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

func (s *Summary) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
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

func (s *store) wrong(r result) bool { return r.scored() && !s.grade(r).correct }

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
		summary.Asked++
		valid += count(s.grade(r).answer != "")
		withheld += count(r.Truth == nil)
		seconds += r.Seconds
		tokens.Add(r.Tokens)
		if r.Error != "" {
			summary.Failed = append(summary.Failed, Trouble{r.key(), r.Error})
		}
	}
	if s.Benchmark == OmniGUI && s.Prompts < 2 {
		summary.title, summary.figures["outdated"] = summary.title+" (outdated)", true
		summary.note("These results do not compare with the paper's: Chinese apps were asked in English, " +
			"and no swipe was asked for its start. Run the evaluation again, with another --out.")
	}
	maps.Copy(summary.figures, map[string]any{
		"version": version, "benchmark": s.Benchmark, "model": s.Model, "strategy": s.Strategy, "settings": s.Settings, "out": s.dir,
		"asked": summary.Asked, "valid": ledger.Percent(valid, summary.Asked), "withheld": withheld,
		"failed": summary.Failed, "skipped": summary.Skipped, "tokens": tokens, "seconds": ledger.Rounded(seconds),
	})
	if s.Benchmark == Rollout || s.Benchmark == Reading {
		delete(summary.figures, "withheld")
		return summary
	}
	summary.note("Valid replies: %d of %d (%.1f%%). The others count as wrong.", valid, summary.Asked, ledger.Percent(valid, summary.Asked))
	if withheld > 0 {
		summary.note("%d questions have their answers withheld. They are predicted, and not scored.", withheld)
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

// ForgetFolder drops the folder's name from the summary of a run whose folder is temporary.
func (s *Summary) ForgetFolder() { s.figures["out"] = nil }
