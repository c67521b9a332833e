package campaign

import (
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"tci/core"
	"tci/core/ledger"
	"tci/core/progress"
)

// grid is one table in words. Its first row is the heading, and its first Names columns hold names, where the rest hold figures.
type grid struct {
	Title string
	Names int
	Rows  [][]string
}

func (s Share) String() string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d = %.0f%% [%.0f, %.0f]", s.Count, s.Of, s.Percent(), s.Interval[0], s.Interval[1])
}

// Percent is 0 for a share of no trials.
func (s Share) Percent() float64 { return ledger.Percent(s.Count, s.Of) }

func (m Mean) text(verb string) string {
	switch {
	case m.Of == 0:
		return "-"
	case m.Interval == nil:
		return fmt.Sprintf(verb, m.Value)
	}
	return fmt.Sprintf(verb+" ["+verb+", "+verb+"]", m.Value, m.Interval[0], m.Interval[1])
}

func (t *Table) grids() []grid {
	verdicts := grid{"Verdicts", 1, [][]string{{"Condition", "Trials", "Success", "Achieved", "False verified", "False failed", "Unknown"}}}
	effort := grid{"Effort in a trial", 1, [][]string{{"Condition", "Seconds", "Model calls", "Metres"}}}
	for _, r := range t.Conditions {
		verdicts.Rows = append(verdicts.Rows, []string{
			r.Condition, strconv.Itoa(r.Trials), r.Success.String(), r.Achieved.String(), r.FalseVerified.String(),
			strconv.Itoa(r.FalseFailed.Count), strconv.Itoa(r.Unknown),
		})
		effort.Rows = append(effort.Rows, []string{r.Condition, r.Seconds.text("%.1f"), r.ModelCalls.text("%.1f"), r.Metres.text("%.2f")})
	}
	dead := grid{"Dead controls", 1, [][]string{{"Condition", "Rightly failed"}}}
	for _, r := range t.Conditions {
		if r.DeadFailed.Of > 0 {
			dead.Rows = append(dead.Rows, []string{r.Condition, r.DeadFailed.String()})
		}
	}
	paired := grid{"Paired differences", 2, [][]string{{
		"Condition", "Less", "Pairs", "Success, points", "p", "Seconds", "Model calls", "Metres",
	}}}
	for _, d := range t.Differences {
		paired.Rows = append(paired.Rows, []string{
			d.Second, d.First, strconv.Itoa(d.Success.Of), d.Success.text("%+.0f"), fmt.Sprintf("%.2g", d.P),
			d.Seconds.text("%+.1f"), d.ModelCalls.text("%+.1f"), d.Metres.text("%+.2f"),
		})
	}
	goals := grid{"By goal", 2, [][]string{{"Goal", "Condition", "Trials", "Success", "Dead, rightly failed", "False verified", "Seconds"}}}
	for _, r := range t.Goals {
		if len(t.Goals) > len(t.Conditions) {
			goals.Rows = append(goals.Rows, []string{
				r.Goal, r.Condition, strconv.Itoa(r.Trials), r.Success.String(), r.DeadFailed.String(),
				strconv.Itoa(r.FalseVerified.Count), r.Seconds.text("%.1f"),
			})
		}
	}
	return slices.DeleteFunc([]grid{verdicts, dead, effort, paired, goals}, func(g grid) bool { return len(g.Rows) == 1 })
}

func (t *Table) notes() []string {
	notes := []string{
		fmt.Sprintf("%d of %d trials, in the order of seed %d. In brackets: 95%% intervals.", t.Done, t.Planned, t.Seed),
		"A success was achieved and verified.",
	}
	var cut, untold int
	for _, trial := range t.trials {
		cut, untold = cut+one(trial.CutShort), untold+one(trial.Achieved == nil && !trial.CutShort)
	}
	if cut > 0 {
		notes = append(notes,
			fmt.Sprintf("Cut short by a stop, a fault or a crash: %d. Each counts as unknown and as no success, and is in no mean.", cut))
	}
	if untold > 0 {
		notes = append(notes, fmt.Sprintf("Left out of the shares, with no truth: %d.", untold))
	}
	return notes
}

func escaped(row []string, escape func(string) string) []string {
	return core.Map(row, func(cell string) string { return escape(progress.Plain(cell)) })
}

// Print writes the tables for a terminal.
func (t *Table) Print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, g := range t.grids() {
		_, _ = fmt.Fprintf(w, "\n%s\n", g.Title) // Flush has the error.
		for _, row := range g.Rows {
			_, _ = fmt.Fprintln(w, strings.Join(escaped(row, strings.TrimSpace), "\t"))
		}
	}
	_, _ = fmt.Fprintf(w, "\n%s\n", strings.Join(t.notes(), "\n"))
	return w.Flush()
}

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "`", "\\`", "<", "&lt;", "&", "&amp;", "](", `]\(`, "$", `\$`, "~", `\~`)

func (t *Table) markdown() string {
	text := "# " + markdownEscapes.Replace(progress.Plain(t.Name)) + "\n"
	for _, g := range t.grids() {
		text += "\n## " + g.Title + "\n\n"
		for i, row := range g.Rows {
			text += "| " + strings.Join(escaped(row, markdownEscapes.Replace), " | ") + " |\n"
			if i == 0 {
				text += "|" + strings.Repeat(" --- |", g.Names) + strings.Repeat(" ---: |", len(row)-g.Names) + "\n"
			}
		}
	}
	return text + "\n" + strings.Join(t.notes(), "\n") + "\n"
}

var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`, "[", "{[}", "*", "{*}",
	"~", `\textasciitilde{}`, "^", `\textasciicircum{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`)

func (t *Table) latex() string {
	text := "% These tables need \\usepackage{booktabs}.\n"
	for _, g := range t.grids() {
		columns := strings.Repeat("l", g.Names) + strings.Repeat("r", len(g.Rows[0])-g.Names)
		caption := latexEscapes.Replace(progress.Plain(fmt.Sprintf("%s: %s. %s", t.Name, g.Title, strings.Join(t.notes(), " "))))
		text += fmt.Sprintf("\n\\begin{table*}\n\\centering\\footnotesize\n\\caption{%s}\n\\begin{tabular}{%s}\n\\toprule\n", caption, columns)
		for i, row := range g.Rows {
			cells := escaped(row, latexEscapes.Replace)
			for j := g.Names; j < len(cells) && i > 0; j++ {
				cells[j] = strings.ReplaceAll(cells[j], "-", "$-$")
			}
			text += strings.Join(cells, " & ") + " \\\\\n"
			if i == 0 {
				text += "\\midrule\n"
			}
		}
		text += "\\bottomrule\n\\end{tabular}\n\\end{table*}\n"
	}
	return text
}

//go:embed page.html
var pageText string

var page = template.Must(template.New("").Parse(pageText))

// write replaces each of the folder's tables whole.
func (t *Table) write(dir string) error {
	plain := func(text string) func(io.Writer) error {
		return func(w io.Writer) error { _, err := io.WriteString(w, text); return err }
	}
	err := ledger.WriteJSON(filepath.Join(dir, "summary.json"), t)
	for name, write := range map[string]func(io.Writer) error{
		"table.md": plain(t.markdown()), "table.tex": plain(t.latex()),
		"table.csv":       csvOf(slices.Concat(t.Conditions, t.Goals), (*sheet).row),
		"differences.csv": csvOf(t.Differences, (*sheet).difference),
		"trials.csv":      csvOf(t.trials, (*sheet).trial),
		"table.html": func(w io.Writer) error {
			return page.Execute(w, map[string]any{"Table": t, "Grids": t.grids(), "Notes": t.notes()})
		},
	} {
		err = errors.Join(err, ledger.WriteFile(filepath.Join(dir, name), write))
	}
	return err
}
