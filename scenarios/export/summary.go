package export

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"tci/core"
	"tci/core/progress"
)

// Summary is what --json prints, and summary.json.
type Summary struct {
	Version int    `json:"version"`
	Seed    uint64 `json:"seed"`
	// Out is printed but not stored, so that a set is the same wherever it is written.
	Out string `json:"-"`
	// Runs counts the records that were found, and Episodes those that are not among SkippedRuns.
	Runs         int          `json:"runs"`
	Episodes     int          `json:"episodes"`
	OpenEpisodes int          `json:"open_episodes"`
	SkippedRuns  []SkippedRun `json:"skipped_runs"`
	// Episodes that kept only panels, or whose verdict is disputed, are annotated but give no questions.
	PanelsOnly int `json:"panels_only"`
	Disputed   int `json:"disputed"`
	CutShort   int `json:"cut_short"`
	LostFrames int `json:"lost_frames"`
	// Devices counts questions by their device's type, and Truth by the source of their answer.
	Devices map[string]int `json:"devices"`
	Truth   map[string]int `json:"truth"`
	Tally
	Folders map[string]Tally `json:"folders"`
	// Missing are the folders with no question, and Outside says where a shortcut is outside chance's interval.
	Missing []string `json:"missing"`
	Outside []string `json:"outside_chance"`
}

// SkippedRun is a record that gave no episode.
type SkippedRun struct {
	Run    string `json:"run"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}

// Tally counts the questions of one folder, or of all.
type Tally struct {
	Questions int `json:"questions"`
	Open      int `json:"open"`
	Held      int `json:"held"`
	// Swapped counts right pictures and clips that are from another scene than their question.
	Swapped int `json:"swapped"`
	// Skipped counts the questions that were not asked, by the reason.
	Skipped       map[string]int   `json:"skipped"`
	Shortcuts     map[string]Score `json:"shortcuts"`
	OpenShortcuts map[string]Score `json:"open_shortcuts"`
}

func (s *Summary) skip(dir, reason, detail string) {
	s.SkippedRuns = append(s.SkippedRuns, SkippedRun{dir, reason, detail})
}

func (s *Summary) count(episodes []*episode, folders []*folder) {
	s.Devices, s.Truth, s.Folders, s.Missing, s.Outside = map[string]int{}, map[string]int{}, map[string]Tally{}, []string{}, []string{}
	s.Episodes, s.OpenEpisodes = len(episodes), len(core.Filter(episodes, func(e *episode) bool { return !e.held }))
	s.Disputed = len(core.Filter(episodes, func(e *episode) bool { return e.disputed }))
	s.PanelsOnly = len(core.Filter(episodes, func(e *episode) bool { return e.cropped }))
	s.CutShort = len(core.Filter(episodes, func(e *episode) bool { return e.verdict == "" }))
	for _, e := range episodes {
		s.LostFrames, s.Devices[e.deviceType] = s.LostFrames+e.lost, 0
	}
	var all []*question
	skipped := map[string]int{}
	for _, f := range folders {
		all, s.Folders[f.name] = append(all, f.questions...), s.tally(f.name, f.questions, f.skipped)
		if len(f.questions) == 0 {
			s.Missing = append(s.Missing, f.name)
		}
		for reason, n := range f.skipped {
			skipped[reason] += n
		}
	}
	s.Tally = s.tally("all folders", all, skipped)
	for _, q := range all {
		s.Devices[q.episode.deviceType]++
		s.Truth[q.truth]++
	}
}

func (s *Summary) tally(name string, questions []*question, skipped map[string]int) Tally {
	open := core.Filter(questions, func(q *question) bool { return !q.episode.held })
	t := Tally{
		Questions: len(questions), Open: len(open), Held: len(questions) - len(open), Skipped: skipped,
		Swapped: len(core.Filter(questions, (*question).swapped)), Shortcuts: shortcuts(questions), OpenShortcuts: shortcuts(open),
	}
	for _, shortcut := range shortcutNames {
		for i, scores := range []map[string]Score{t.Shortcuts, t.OpenShortcuts} {
			if score, applies := scores[shortcut]; applies && !score.Within && (i == 0 || score != t.Shortcuts[shortcut]) {
				s.Outside = append(s.Outside, fmt.Sprintf("%s: %s scores %.1f%% of %d %squestions, and chance %.0f-%.0f%%",
					name, shortcut, score.Accuracy, score.N, []string{"", "open "}[i], score.Chance[0], score.Chance[1]))
			}
		}
	}
	return t
}

func (q *question) swapped() bool {
	right := q.chosen[q.answer].frames
	return right != nil && right[0].episode.scene != q.episode.scene
}

// Print writes the report for a person.
func (s *Summary) Print(w io.Writer) error {
	var out strings.Builder
	say := func(format string, args ...any) { out.WriteString(progress.Plain(fmt.Sprintf(format, args...)) + "\n") }
	if s.Episodes > 0 {
		s.table(&out)
		say("")
		say("The shortcuts' scores and chance's 95%% interval are in percent.")
		if len(s.Outside) == 0 {
			say("Every shortcut is within that interval, on all questions and on the open ones.")
		}
		for _, outside := range s.Outside {
			say("Outside it in %s.", outside)
		}
		say("%d of %d runs became episodes, %d of them open, on %s.",
			s.Episodes, s.Runs, s.OpenEpisodes, counted(len(s.Devices), "device type", "device types"))
		say("Questions by their truth: %s.", listed(s.Truth))
		say("Questions skipped: %s.", listed(s.Skipped))
	}
	for _, note := range []struct {
		n    int
		what string
	}{
		{len(s.Missing), "Folders with no question"},
		{s.CutShort, "Records that end before their verdict"},
		{s.PanelsOnly, "Runs that give no questions, since their frames keep only panels"},
		{s.Disputed, "Runs that give no questions, since their verdict is contradicted"},
		{s.LostFrames, "Frames that are missing or damaged"},
	} {
		if note.n > 0 {
			say("%s: %d.", note.what, note.n)
		}
	}
	const mostNamed = 20
	reasons := map[string]int{}
	for i, run := range s.SkippedRuns {
		reasons[run.Reason]++
		if i < mostNamed {
			say("Skipped %s: %s (%s).", run.Run, run.Reason, run.Detail)
		}
	}
	if len(reasons) > 0 {
		say("Runs skipped: %s.", listed(reasons))
	}
	if s.Episodes > 0 {
		say("The set is in %s. To withhold the held answers, share all of it but %s.", s.Out, heldFolder)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (s *Summary) table(out *strings.Builder) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) } // A builder cannot fail.
	row(slices.Concat([]string{"folder", "open", "held", "skipped"}, shortcutNames, []string{"chance"})...)
	tally := func(name string, t Tally) {
		skipped := 0
		for _, n := range t.Skipped {
			skipped += n
		}
		cells := []string{name, fmt.Sprint(t.Open), fmt.Sprint(t.Held), fmt.Sprint(skipped)}
		for _, shortcut := range shortcutNames {
			accuracy := "-"
			if score, applies := t.Shortcuts[shortcut]; applies {
				accuracy = fmt.Sprintf("%.1f", score.Accuracy)
			}
			cells = append(cells, accuracy)
		}
		chance := "-"
		if score, applies := t.Shortcuts["letter"]; applies {
			chance = fmt.Sprintf("%.0f-%.0f", score.Chance[0], score.Chance[1])
		}
		row(append(cells, chance)...)
	}
	for _, t := range tasks {
		for _, form := range t.forms {
			tally(t.name+"/"+form, s.Folders[t.name+"/"+form])
		}
	}
	tally("all", s.Tally)
	_ = table.Flush()
}

func listed(counts map[string]int) string {
	parts := core.Map(slices.Sorted(maps.Keys(counts)), func(name string) string { return fmt.Sprint(name, " ", counts[name]) })
	return cmp.Or(strings.Join(parts, ", "), "none")
}
