package trials

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"tci/core"
	"tci/core/ledger"
	"tci/core/progress"
)

const (
	standInNote = "Answers from the source sim are a stand-in's, which knows the true state: these figures measure the loop, and not a model."
	// The JSON has every failure, and every name in full.
	listedFailures, longestName = 12, 40
)

// Print writes the tables, and what they leave out.
func (s *Summary) Print(out io.Writer) error {
	var text strings.Builder
	if s.Settings != nil {
		fmt.Fprintf(&text, "%s.\n", s.Settings)
	}
	if s.StandIn {
		fmt.Fprintln(&text, standInNote)
	}
	s.table(&text, "episodes\tpossible\tachieved\tand verified\tfalse verified\tfalse failed\tunknown\tcalled impossible", Tally.verdicts)
	s.table(&text, "presses\twrong\tneedless\tsteps\tcalls\tmoves\tmetres\trobot seconds\tseconds\tfailures began at", Tally.effort)
	fmt.Fprintln(&text, "\nIn brackets: 95% intervals, in percent. From steps to seconds, the figures are means of an episode.")
	fmt.Fprintf(&text, "Answers by source: %s.\n", counts(s.Answers, slices.Sorted(maps.Keys(s.Answers))))
	for _, note := range s.notes() {
		fmt.Fprintln(&text, progress.Plain(note))
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func (s *Summary) table(text *strings.Builder, heading string, row func(Tally) []string) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	// Nothing that is written to a builder can fail.
	line := func(name, cells string) {
		_, _ = fmt.Fprintf(table, "%.*s\t%s\n", longestName, progress.Plain(name), cells)
	}
	fmt.Fprintln(text)
	line("scenario", heading)
	for _, name := range slices.Sorted(maps.Keys(s.Scenarios)) {
		line(name, strings.Join(row(s.Scenarios[name]), "\t"))
	}
	line("total", strings.Join(row(s.Tally), "\t"))
	for i, visit := range s.Visits {
		line(fmt.Sprint("visit ", i+1), strings.Join(row(visit.Tally), "\t"))
		if i > 0 {
			line("  of those, learned before", strings.Join(row(visit.Learned), "\t"))
		}
	}
	_ = table.Flush()
}

func (t Tally) verdicts() []string {
	share := func(part, whole int) string {
		if whole == 0 {
			return "-"
		}
		interval := ledger.Wilson(part, whole)
		return fmt.Sprintf("%d/%d (%.1f-%.1f)", part, whole, interval[0], interval[1])
	}
	return []string{
		strconv.Itoa(t.Episodes), strconv.Itoa(t.Possible), share(t.Achieved, t.Possible), share(t.AchievedAndVerified, t.Possible),
		share(t.FalseVerified, t.Episodes), strconv.Itoa(t.FalseFailed), strconv.Itoa(t.Unknown), share(t.CalledImpossible, t.Impossible),
	}
}

func (t Tally) effort() []string {
	mean := func(sum float64) string { return fmt.Sprintf("%.1f", sum/float64(max(t.Episodes, 1))) }
	counted := func(count *int) string {
		if count == nil {
			return "-"
		}
		return strconv.Itoa(*count)
	}
	return []string{
		strconv.Itoa(t.Presses), counted(t.WrongPresses), counted(t.NeedlessPresses),
		mean(float64(t.Steps)), mean(float64(t.ModelCalls)), mean(float64(t.BaseMoves)), mean(t.Metres), mean(t.RobotSeconds),
		fmt.Sprintf("%.1f", t.SecondsPerEpisode), counts(t.Stages, append(slices.Clone(stages), unlabelled)),
	}
}

func counts[K ~string](of map[K]int, order []K) string {
	var parts []string
	for _, key := range order {
		if of[key] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", progress.Plain(string(key)), of[key]))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}

func (s *Summary) notes() (notes []string) {
	add := func(prefix string, lines ...string) {
		for _, line := range lines {
			notes = append(notes, prefix+line)
		}
	}
	if s.Errors > 0 {
		add("", fmt.Sprintf("%d episodes ended in an error, and count as unknown.", s.Errors))
	}
	if rate := s.ReaderErrors; s.Reader.States > 0 {
		add("", fmt.Sprintf("From %d states that it read, the reader's errors are at most {fresh: %g, persistent: %g}.",
			s.Reader.States, rate.Fresh, rate.Persistent))
	}
	// A false success is the worst result, and comes first.
	worst := func(f Failure) bool { return f.Verdict == core.Verified }
	failures := slices.Concat(core.Filter(s.Failures, worst), core.Filter(s.Failures, func(f Failure) bool { return !worst(f) }))
	for _, f := range failures[:min(len(failures), listedFailures)] {
		cause := cmp.Or(f.Cause, f.Reason)
		add("Failure: ", fmt.Sprintf("%s, %s, %s; %s: %.120s", f.ID, truthOf(f.Possible, f.Achieved), f.Verdict, f.Stage, cause))
	}
	if more := len(failures) - listedFailures; more > 0 {
		add("", fmt.Sprintf("--json lists %d more failures.", more))
	}
	add("Skipped: ", s.Skipped...)
	add("Left out, with no label: ", s.Unlabelled...)
	if len(s.Uncounted) > 0 {
		add("", fmt.Sprintf("%d dry runs and demonstrations are not counted.", len(s.Uncounted)))
	}
	add("Unknown label: ", s.UnknownLabels...)
	return notes
}

func truthOf(possible, achieved bool) string {
	switch {
	case achieved:
		return "achieved"
	case possible:
		return "NOT achieved"
	}
	return "not possible"
}
