package campaign

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"tci/core/progress"
)

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if text = strings.TrimSpace(progress.Plain(text)); strings.IndexAny(text, "=+-@") == 0 {
		return "'" + text
	}
	return text
}

// sheet builds a CSV file's rows, cell by cell. The first row names the columns.
type sheet struct{ heading, cells []string }

func (s *sheet) add(column string, value any) {
	if text, ok := value.(string); ok {
		value = inert(text)
	}
	s.heading, s.cells = append(s.heading, column), append(s.cells, fmt.Sprint(value))
}

func (s *sheet) interval(column string, of int, value float64, interval *[2]float64) {
	cells := []any{"", "", ""}
	if of > 0 {
		cells[0] = value
	}
	if interval != nil {
		cells[1], cells[2] = interval[0], interval[1]
	}
	for i, suffix := range []string{"", "_low", "_high"} {
		s.add(column+suffix, cells[i])
	}
}

func (s *sheet) means(seconds, calls, metres Mean) {
	for i, m := range []Mean{seconds, calls, metres} {
		s.interval([]string{"seconds", "model_calls", "metres"}[i], m.Of, m.Value, m.Interval)
	}
}

func csvOf[T any](items []T, fill func(*sheet, T)) func(io.Writer) error {
	var blank sheet
	fill(&blank, *new(T))
	rows := [][]string{blank.heading}
	for _, item := range items {
		var s sheet
		fill(&s, item)
		rows = append(rows, s.cells)
	}
	return func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) }
}

func (s *sheet) row(r Row) {
	s.add("condition", r.Condition)
	s.add("goal", r.Goal)
	s.add("trials", r.Trials)
	for i, share := range []Share{r.Success, r.Achieved, r.FalseVerified, r.FalseFailed, r.DeadFailed} {
		name := []string{"success", "achieved", "false_verified", "false_failed", "dead_failed"}[i]
		s.add(name, share.Count)
		s.add(name+"_of", share.Of)
		s.interval(name+"_percent", share.Of, share.Percent(), share.Interval)
	}
	s.add("unknown", r.Unknown)
	s.add("cut_short", r.CutShort)
	s.add("no_truth", r.NoTruth)
	s.means(r.Seconds, r.ModelCalls, r.Metres)
}

func (s *sheet) difference(d Difference) {
	s.add("first", d.First)
	s.add("second", d.Second)
	s.add("pairs", d.Success.Of)
	s.add("only_first", d.OnlyFirst)
	s.add("only_second", d.OnlySecond)
	s.interval("success_points", d.Success.Of, d.Success.Value, d.Success.Interval)
	s.add("p", d.P)
	s.means(d.Seconds, d.ModelCalls, d.Metres)
}

func (s *sheet) trial(t Trial) {
	var achieved any = ""
	if t.Achieved != nil {
		achieved = *t.Achieved
	}
	values := []any{
		t.Number, t.Repeat, t.Seed, t.Goal, t.Condition, t.Dead, t.Verdict, achieved, t.TruthFrom, t.CutShort,
		t.Seconds, t.ModelCalls, t.Metres, t.Run, t.Reason,
	}
	const columns = "trial repeat seed goal condition dead verdict achieved truth_from cut_short seconds model_calls metres run reason"
	for i, column := range strings.Fields(columns) {
		s.add(column, values[i])
	}
}
