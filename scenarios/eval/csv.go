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

// spreadsheet writes CSV in which no cell runs as a formula. It starts with the byte order mark that makes Excel read UTF-8.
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

// writeTables writes one figure a line, which any tool can pivot.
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
		g, correct := s.grade(r), ""
		if r.scored() {
			correct = fmt.Sprint(count(g.correct))
		}
		trouble := cmp.Or(r.Error, r.Skipped)
		sheet.add(r.Group, r.ID, s.Strategy, g.answer, g.truth, correct, fmt.Sprint(r.Seconds), trouble, r.Query, r.Reading, r.Reply)
	}
	return sheet.end()
}

var unfitForAName = regexp.MustCompile(`[^\pL\pN_.-]+`)

// writePredictions writes MODEL/TASK/FORM/ID.json, each one JSON string, as the public scorer reads them.
// The files are not synced: there are thousands, and the next report writes any damaged one again.
func writePredictions(s *store) error {
	model := strings.Trim(unfitForAName.ReplaceAllString(s.Model, "_"), "._")
	for r := range s.results(func(r result) bool { return r.Skipped == "" }) {
		name := filepath.Join(model, r.key()+".json")
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the results have a question named %q, which is no file's name", r.key())
		}
		path, text := filepath.Join(s.dir, "predictions", name), `"`+s.grade(r).answer+`"`
		if old, _ := os.ReadFile(path); string(old) != text {
			if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
				return err
			}
		}
	}
	return nil
}
