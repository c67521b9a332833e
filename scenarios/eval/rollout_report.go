package eval

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"

	"tci/scenarios/rollout"
)

// judged is a generated video, as the page shows it.
type judged struct {
	*rollout.Ruling
	Key, Query, Truth string
}

// judged yields the videos with an error, and then the others.
func (s *store) judged() iter.Seq[judged] {
	return func(yield func(judged) bool) {
		for _, flawed := range []bool{true, false} {
			for r := range s.results(func(r result) bool { return r.Ruling != nil && len(r.Ruling.Errors) > 0 == flawed }) {
				if !yield(judged{r.Ruling, r.key(), r.Query, s.grade(r).truth}) {
					return
				}
			}
		}
	}
}

// writeRulings gives each kind of error a column: 1 if it was found, 0 if not, and empty if it was not judged.
func writeRulings(w io.Writer, s *store) error {
	sheet, header := newSpreadsheet(w), []string{"group", "id", "query", "truth", "seconds", "trouble", "reached"}
	for _, kind := range rollout.Kinds() {
		header = append(header, string(kind))
	}
	sheet.add(append(header, "findings")...)
	for r := range s.results(anyResult) {
		g, ruling := s.grade(r), cmp.Or(r.Ruling, &rollout.Ruling{})
		row := []string{r.Group, r.ID, r.Query, g.truth, fmt.Sprint(r.Seconds), cmp.Or(r.Error, r.Skipped), g.answer}
		for _, kind := range rollout.Kinds() {
			found := ""
			if r.Ruling != nil && ruling.Unjudged[kind] == "" {
				found = fmt.Sprint(count(ruling.Has(kind)))
			}
			row = append(row, found)
		}
		var findings []string
		for _, f := range append([]rollout.Finding{ruling.State}, ruling.Errors...) {
			findings = append(findings, f.What)
			if len(f.Sources) > 0 {
				findings = append(findings, "("+strings.Join(f.Sources, ", ")+")")
			}
		}
		sheet.add(append(row, strings.Join(findings, " "))...)
	}
	return sheet.end()
}
