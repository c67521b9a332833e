package eval

import (
	_ "embed"
	"html/template"
	"io"
	"iter"
	"strings"

	"tci/core/ledger"
)

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"words": kindWords,
	"join":  strings.Join,
	"minus": func(a, b float64) float64 { return ledger.Rounded(a - b) },
}).Parse(pageText))

// mistake is a wrong answer, as the page shows it.
type mistake struct {
	result
	Answer, Truth string
}

func writePage(w io.Writer, s *store, summary *Summary) error {
	mistakes := iter.Seq[mistake](func(yield func(mistake) bool) {
		for r := range s.results(s.wrong) {
			if g := s.grade(r); !yield(mistake{r, g.answer, g.truth}) {
				return
			}
		}
	})
	return page.Execute(w, map[string]any{
		"Title": summary.title, "Tables": summary.tables, "Bars": summary.bars, "Notes": summary.notes, "Sheets": summary.sheets,
		"Failed": summary.Failed, "Skipped": summary.Skipped, "Mistakes": mistakes, "Paper": s.Benchmark == Switch,
		"Rollout": s.Benchmark == Rollout, "Rulings": s.judged(),
	})
}
