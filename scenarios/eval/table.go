package eval

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"tci/core"
	"tci/core/ledger"
	"tci/core/progress"
)

// table has its header as its first row.
type table struct {
	Title string
	Rows  [][]string
}

// newTable leaves the first column, of the rows' names, without a header.
func newTable(title string, columns ...string) table {
	return table{title, [][]string{append([]string{""}, columns...)}}
}

func (t *table) add(name string, values ...any) {
	t.Rows = append(t.Rows, append([]string{name}, core.Map(values, cell)...))
}

// cell formats a count, a figure or an interval. A value that does not exist is nil.
func cell(value any) string {
	switch value := value.(type) {
	case nil:
		return "-"
	case float64:
		return fmt.Sprintf("%.2f", value)
	case [2]float64:
		return fmt.Sprintf("%.0f-%.0f", value[0], value[1])
	}
	return fmt.Sprint(value)
}

// bar is a figure in the chart, in percent.
type bar struct {
	Name     string
	Value    float64
	Interval [2]float64
	// Others are the paper's figures for the same questions.
	Others []bar
}

func barOf(name string, part, whole int) bar {
	return bar{Name: name, Value: ledger.Percent(part, whole), Interval: ledger.Wilson(part, whole)}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// printAll pads cells by their width on a terminal, which text/tabwriter gets wrong for Chinese names.
func printAll(w io.Writer, tables []table, notes []string) error {
	var lines []string
	for _, t := range tables {
		lines = append(lines, t.Title)
		widths := map[int]int{}
		for _, row := range t.Rows {
			for i, text := range row {
				widths[i] = max(widths[i], uniseg.StringWidth(text))
			}
		}
		for _, row := range t.Rows {
			line := ""
			for i, text := range row {
				if padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(text)); i == 0 {
					line = text + padding
				} else {
					line += "  " + padding + text
				}
			}
			lines = append(lines, line)
		}
		lines = append(lines, "")
	}
	_, err := fmt.Fprintln(w, strings.Join(core.Map(append(lines, notes...), progress.Plain), "\n"))
	return err
}
