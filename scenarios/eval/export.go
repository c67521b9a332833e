package eval

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// spreadsheet writes CSV in which no cell runs as a formula, with the mark that makes Excel read UTF-8.
type spreadsheet struct{ *csv.Writer }

func newSpreadsheet(w io.Writer) spreadsheet {
	_, _ = io.WriteString(w, "\ufeff") // A buffered writer keeps its error for the end.
	return spreadsheet{csv.NewWriter(w)}
}

var formula = regexp.MustCompile(`^(\s*[=+@]|\s*-.|[\t\r])`)

func (s spreadsheet) add(cells ...string) {
	for i, cell := range cells {
		if formula.MatchString(cell) {
			cells[i] = "'" + cell
		}
	}
	_ = s.Write(cells) // end reports it.
}

func (s spreadsheet) end() error {
	s.Flush()
	return s.Error()
}

// writeTables gives one figure a line, which any tool can pivot.
func writeTables(w io.Writer, s *store, summary *Summary) error {
	sheet := newSpreadsheet(w)
	sheet.add("model", "strategy", "table", "row", "column", "value")
	for _, t := range summary.tables {
		for _, row := range t.Rows[1:] {
			for i, cell := range row {
				// A spreadsheet would take 3-12 for a date.
				if i > 0 && cell != "-" {
					sheet.add(s.Model, s.Strategy, t.Title, strings.TrimSpace(row[0]), t.Rows[0][i], strings.Replace(cell, "-", " to ", 1))
				}
			}
		}
	}
	return sheet.end()
}

func writeResults(w io.Writer, s *store) error {
	if s.Benchmark == Rollout {
		return writeRulings(w, s)
	}
	sheet := newSpreadsheet(w)
	sheet.add("group", "id", "strategy", "answer", "truth", "correct", "seconds", "trouble", "query", "reading", "reply")
	for r := range s.results(anyResult) {
		m, correct := s.mark(r), ""
		if r.scored() {
			correct = fmt.Sprint(count(m.correct))
		}
		sheet.add(r.Group, r.ID, s.Strategy, m.answer, m.truth, correct, fmt.Sprint(r.Seconds), cmp.Or(r.Error, r.Skipped), r.Query, r.Reading, r.Reply)
	}
	return sheet.end()
}

var unfitForAName = regexp.MustCompile(`[^\pL\pN_.-]+`)

// writePredictions writes MODEL/TASK/FORM/ID.json, each one JSON string, as the public scorer reads them.
func writePredictions(s *store) error {
	model := strings.Trim(unfitForAName.ReplaceAllString(s.Model, "_"), "._")
	for r := range s.results(func(r result) bool { return r.Skipped == "" }) {
		name := filepath.Join(model, r.key()+".json")
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the results have a question named %q, which is no file's name", r.key())
		}
		path, text := filepath.Join(s.dir, "predictions", name), `"`+s.mark(r).answer+`"`
		if old, _ := os.ReadFile(path); string(old) != text {
			if err := writeBytes(path, []byte(text)); err != nil {
				return err
			}
		}
	}
	return nil
}
