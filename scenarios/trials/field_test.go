package trials

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/record"
	"tci/internal/testkit"
)

func write(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "outcomes.csv")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// fieldRuns has a run of each verdict, under the verdict's name, and one that was cut short.
func fieldRuns(t *testing.T) string {
	parent := t.TempDir()
	for _, name := range []string{"verified", "failed", "unknown", "impossible", "crashed"} {
		run := testkit.Must(record.Create(parent, core.WallClock{}, nil))
		err := run.Write("goal", map[string]string{"goal": "Turn off the lights"})
		if name != "crashed" {
			verdict := map[string]any{"verdict": name, "steps": 2, "model_calls": 5, "answers": map[string]int{"ollama:x": 5}}
			err = errors.Join(err, run.Write("verdict", verdict))
		}
		if err = errors.Join(err, run.Close(), os.Rename(run.Dir, filepath.Join(parent, name))); err != nil {
			t.Fatal(err)
		}
	}
	return parent
}

const plainLabels = `run,outcome,possible,wrong presses,stage
verified,failure,,1,point
failed,success,yes,0,
impossible,failure,no,0,
crashed,failure,,,
`

func TestFieldTrialsAreTheSameHoweverTheSheetWasSaved(t *testing.T) {
	t.Parallel()
	runs := []string{fieldRuns(t)}
	want := testkit.Must(Field(runs, write(t, plainLabels)))
	got := fmt.Sprint(want.Episodes, want.Possible, want.Achieved, want.FalseVerified, want.FalseFailed, want.Unknown,
		want.CalledImpossible, want.ModelCalls, *want.WrongPresses, want.NeedlessPresses, want.Stages, want.Unlabelled, want.StandIn)
	if got != "4 3 1 1 1 1 1 15 1 <nil> map[point:1 unlabelled:2] [unknown] false" {
		t.Fatalf("got %s", got)
	}
	if interval := want.Intervals["false_verified"]; interval != [2]float64{4.56, 69.94} {
		t.Errorf("1 of 4 has the interval %v", interval)
	}
	for name, replacer := range map[string]*strings.Replacer{
		"a mark and CRLF": strings.NewReplacer("run,", "\ufeffrun,", "\n", "\r\n"),
		"semicolons":      strings.NewReplacer("run,", "sep=;\nrun;", ",", ";"),
		"tabs":            strings.NewReplacer(",", "\t"),
		"yes and no": strings.NewReplacer("outcome", "Success?", "success", " YES ", "failure", "No",
			"wrong presses", "Wrong_Presses", "point", "Point"),
		"a title": strings.NewReplacer("run,", "Trials, May\n,,,,\nRun,", "failed,", "\n,,,,\nfailed,"),
		"paths":   strings.NewReplacer("verified,", `C:\runs\verified,`, "failed,", `"runs/failed/",`),
	} {
		if got, err := Field(runs, write(t, replacer.Replace(plainLabels))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestUnseenDifferencesAndPlaceholdersCostNoRun(t *testing.T) {
	t.Parallel()
	const sheet = "run,outcome,scenario,possible,stage,wrong presses\nverified,yes,Caf\u00e9 light,N/A,none,n/a\n" +
		"failed,no,Cafe\u0301\u00a0light\u200b,-,—,#N/A\nunknown,no,café  Light,?,n/a,none\n"
	s := testkit.Must(Field([]string{fieldRuns(t)}, write(t, sheet)))
	if s.Episodes != 3 || len(s.Scenarios) != 1 || s.Scenarios["Café light"].Episodes != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestLabelsThatMakeNoSenseAreNamed(t *testing.T) {
	t.Parallel()
	runs := []string{fieldRuns(t)}
	var table strings.Builder
	s := testkit.Must(Field(runs, write(t, "run,outcome,scenario\nverified,yes,hall\nfailed,maybe\nlost,no\n")))
	if err := s.Print(&table); err != nil || s.Scenarios["hall"].Episodes != 1 || s.Episodes != 1 {
		t.Errorf("got %+v, %v", s, err)
	}
	for _, want := range []string{`line 3: outcome is "maybe"`, `line 4: there is no run "lost"`, "with no label: crashed"} {
		if !strings.Contains(table.String(), want) {
			t.Errorf("no %s in:\n%s", want, &table)
		}
	}
	for text, want := range map[string]string{
		"name,notes\n":                              "no row has the headings",
		"run,outcome\n":                             "labels none of the 5 runs",
		"run,outcome\n,yes\n":                       "line 2 names no run",
		"run,outcome\nfailed,yes\nfailed,no\n":      "lines 2 and 3 both",
		"run,outcome,possible\nfailed,yes,no\n":     "use yes for a success",
		"run,outcome,wrong presses\nfailed,no,-1\n": "use a whole number",
	} {
		if _, err := Field(runs, write(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzLabels(f *testing.F) {
	f.Add(plainLabels)
	f.Add("\"\nrun;result\na;1;\"")
	f.Fuzz(func(t *testing.T, text string) {
		labels, _ := parseLabels([]byte(text))
		for _, l := range labels {
			var o Outcome
			if l.apply(&o) == nil && (o.Achieved && !o.Possible || o.WrongPresses != nil && *o.WrongPresses < 0) {
				t.Errorf("%v gives %+v", l, o)
			}
		}
	})
}

func TestTheConsolesLabelsCountAsAFilesDo(t *testing.T) {
	runs := []string{fieldRuns(t)}
	if _, err := Field(runs, ""); err == nil || !strings.Contains(err.Error(), "none of the 5 runs") {
		t.Errorf("got %v", err)
	}
	for name, outcome := range map[string]string{"verified": record.Failure, "unknown": record.Success} {
		if err := record.WriteLabel(filepath.Join(runs[0], name), record.Label{Outcome: outcome}); err != nil {
			t.Fatal(err)
		}
	}
	got, want := testkit.Must(Field(runs, "")), testkit.Must(Field(runs, write(t, "run,outcome\nverified,no\nunknown,yes\n")))
	if !reflect.DeepEqual(got, want) || got.FalseVerified != 1 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDryRunsAndDemonstrationsAreNoTrials(t *testing.T) {
	parent := t.TempDir()
	for _, start := range []record.Start{{Armed: true}, {}, {Armed: true, Strategy: record.Shown}} {
		run := testkit.Must(record.Create(parent, core.WallClock{}, nil))
		label := record.Label{Outcome: record.Failure}
		if err := errors.Join(run.Write("start", start), run.Close(), record.WriteLabel(run.Dir, label)); err != nil {
			t.Fatal(err)
		}
	}
	if got := testkit.Must(Field([]string{parent}, "")); got.Episodes != 1 || len(got.Uncounted) != 2 {
		t.Errorf("got %+v", got)
	}
}
