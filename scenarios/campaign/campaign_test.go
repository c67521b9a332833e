package campaign

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/served"
)

const two = "goals: [go]\nconditions: [{name: a}, {name: b}]\n"

func load(t *testing.T, text string) *File {
	return testkit.Must(Load(testkit.File(t, "study.yaml", text)))
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"repeats: 1\ngoals: []":                                                 ":2: goals is empty",
		"goals: [go]":                                                           "repeats must say",
		"goals: [go]\nrepeats: 10001":                                           ":2: repeats makes more than",
		"repeats: 1\ngoals:\n- go\n- Go":                                        ":4: goals.2.name",
		"repeats: 1\ngoals:\n- task: missing.yaml":                              ":3: goals.1 cannot be used",
		"repeats: 1\ngoals:\n- {goal: go, task: x}":                             ":3: goals.1 needs either",
		"repeats: 1\ngoals: [go]\ntruth: echo 'a":                               ":3: truth is no shell command",
		"repeats: 1\ngoals: [go]\nconditions:\n- {name: a, memory: maybe}":      ":4: conditions.1.memory",
		"repeats: 1\ngoals: [go]\nconditions:\n- {name: a, stratgy: plain}":     "did you mean strategy",
		"repeats: 1\ngoals: [go]\nconditions:\n- {strategy: plain, memory: on}": ":4: conditions.1.name",
		"repeats: 1\ngoals: [go]\ntruth: ./truth.sh -v":                         ":3: truth starts with ./truth.sh",
		"repeats: 1\ngoals: [go]\nreset: reset.sh":                              "write ./reset.sh",
		"version: 2\nrepeats: 1\ngoals: [go]":                                   "update tci",
	} {
		if _, err := Load(testkit.File(t, "study.yaml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	clean, typed := load(t, "repeats: 2\n"+two), load(t, "\ufeffrepeats: 2 \r\n"+strings.ReplaceAll(two, "\n", " \r\n"))
	if !reflect.DeepEqual(clean.Order(), typed.Order()) {
		t.Error("a file from Windows is another campaign")
	}
}

func TestTheOrderIsSeededInterleavedAndBalanced(t *testing.T) {
	orders := map[string]bool{}
	for seed := range 30 {
		f := load(t, fmt.Sprintf("seed: %d\nrepeats: 6\ngoals: [x, y]\nconditions: [{name: a}, {name: b}, {name: c}]", seed))
		order, places := f.Order(), map[string]int{}
		for block := range slices.Chunk(order, 3) {
			for i, trial := range block {
				if places[fmt.Sprint(trial.Goal, trial.Condition, i)]++; trial.Goal != block[0].Goal || trial.Seed != block[0].Seed {
					t.Fatalf("%+v is no block", block)
				}
			}
		}
		for place, count := range places {
			if count != 2 {
				t.Errorf("seed %d: %s comes %d times", seed, place, count)
			}
		}
		if f.Repeats = 9; !reflect.DeepEqual(f.Order()[:len(order)], order) {
			t.Errorf("seed %d: more repeats changed the first", seed)
		}
		orders[fmt.Sprint(order)] = true
	}
	if len(orders) != 30 {
		t.Errorf("30 seeds gave %d orders", len(orders))
	}
}

func TestATruthCommandThatBreaksGivesNoTruth(t *testing.T) {
	f := load(t, "repeats: 1\ncommand_timeout: 2s\ngoals: [\"go; echo $HOME\"]")
	for command, want := range map[string]string{
		"true": "true", "false": "false", "echo noise; echo ' Success '": "true", "echo False": "false", "echo no; exit 1": "false",
		`test "$TCI_GOAL" = 'go; echo $HOME'`: "true", "echo Traceback >&2; exit 1": "Traceback", "echo yes; exit 1": "failed",
		"echo perhaps": "perhaps", "exit 3": "status 3", "./missing": "127",
	} {
		achieved, err := f.truthByCommand(t.Context(), command, &f.Order()[0])
		if got := fmt.Sprint(achieved); (err == nil && got != want) || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %s, %v", command, got, err)
		}
	}
	f.Timeout = time.Millisecond
	if _, err := f.truthByCommand(t.Context(), "sleep 60", &f.Order()[0]); err == nil || !strings.Contains(err.Error(), "command_timeout") {
		t.Errorf("got %v", err)
	}
}

// sitting runs a campaign on a daemon whose runs do what the test says. The person types the given lines, in turn.
type sitting struct {
	*Runner
	asked, said []string
	ran         int
	job         *daemon.Job
}

func sit(t *testing.T, f *File, dir string, run func(context.Context, *sitting) daemon.Outcome, typed ...string) *sitting {
	results := testkit.Must(Open(f, dir, nil))
	rig := served.Start(t, daemon.Options{
		Records: filepath.Join(dir, "runs"), Armed: !results.Begun(),
		Campaign: new(results.Progress("starting")),
	})
	s := &sitting{}
	s.Runner = &Runner{
		Results: results, Daemon: rig.Daemon, PartsTimeout: time.Minute, Say: func(_, text string) { s.said = append(s.said, text) },
		Ready: func(context.Context, int) error { return nil },
		Pursue: func(ctx context.Context, job *daemon.Job, _ Goal, _ int) daemon.Outcome {
			s.ran, s.job = s.ran+1, job
			return run(ctx, s)
		},
		Keyboard: func(ctx context.Context, question string) (string, error) {
			if s.asked = append(s.asked, question); len(s.asked) > len(typed) {
				t.Errorf("nobody expected %q", question)
				return end, nil
			}
			line := typed[len(s.asked)-1]
			if line == "release" {
				return "go", rig.Release(ctx)
			}
			return line, nil
		},
	}
	if err := errors.Join(s.Run(t.Context()), results.Close()); err != nil {
		t.Fatal(err)
	}
	rig.Close()
	return s
}

func verified(ctx context.Context, _ *sitting) daemon.Outcome { return served.Verified(ctx, nil) }

func TestAStopPausesUntilItIsReleasedAndNoTrialIsRepeated(t *testing.T) {
	f, dir := load(t, "repeats: 2\nreset: echo $TCI_TRIAL >> resets\ntruth: echo yes\n"+two), t.TempDir()
	first := sit(t, f, dir, func(ctx context.Context, s *sitting) daemon.Outcome {
		if s.ran == 1 {
			_ = s.Daemon.Stop()
			return served.Endless(ctx, nil)
		}
		return daemon.Outcome{Verdict: core.Unknown, Reason: "the camera is gone", Error: "the camera is gone"}
	}, "yes", "release", "end")
	asked := strings.Join(first.asked, "\n")
	if first.ran != 2 || !strings.Contains(asked, "latched") || !strings.Contains(asked, "camera is gone") {
		t.Errorf("%d ran, with %s", first.ran, asked)
	}
	if declined := sit(t, f, dir, verified, "no"); declined.ran != 0 {
		t.Error("it went on by itself")
	}
	last := sit(t, f, dir, verified, "what?", "Go on")
	row := last.Table().Conditions[0]
	resets := string(testkit.Must(os.ReadFile(f.Path("resets"))))
	if resets != "1\n2\n3\n4\n" || row.Success.Count != 1 || row.Success.Of != 2 || row.CutShort != 1 {
		t.Errorf("got %q and %+v", resets, row)
	}
	f.Seed++
	if _, err := Open(f, dir, nil); err == nil || !strings.Contains(err.Error(), "seed") {
		t.Errorf("another order was let into the folder: %v", err)
	}
}

func TestATrialThatCouldNotBeginIsNotUsedUp(t *testing.T) {
	f := load(t, "repeats: 1\nreset: 'true'\ntruth: 'true'\ngoals: [go]")
	s := sit(t, f, t.TempDir(), func(ctx context.Context, s *sitting) daemon.Outcome {
		if s.ran > 1 {
			return verified(ctx, s)
		}
		run := testkit.Must(record.Create(s.Daemon.Records(), core.WallClock{}, nil))
		_, _ = run.Close(), s.job.Recording(run.Dir)
		return daemon.Outcome{Verdict: core.Unknown, Reason: "the robot is busy", Error: "the robot is busy"}
	}, "yes")
	if !s.Trials[0].success() || !strings.Contains(s.asked[0], "busy") {
		t.Errorf("got %+v, after %q", s.Trials, s.asked)
	}
}

func TestAFailedResetMovesNothing(t *testing.T) {
	s := sit(t, load(t, "repeats: 1\nreset: echo jammed >&2; exit 2\n"+two), t.TempDir(), verified, "end")
	if s.ran > 0 || !strings.Contains(s.asked[0], "jammed") {
		t.Errorf("%d ran, with %q", s.ran, s.asked)
	}
}

func TestAPersonGivesTheTruthBlind(t *testing.T) {
	f := load(t, "repeats: 1\ngoals: [go]\nconditions: [{name: alpha}, {name: beta}]")
	var shown []string
	s := sit(t, f, t.TempDir(), func(ctx context.Context, s *sitting) daemon.Outcome {
		status := s.Daemon.Status()
		shown = append(shown, fmt.Sprintf("%+v %+v", status.Campaign, status.Last))
		return verified(ctx, s)
	}, "ready", "n", "y", "cannot")
	for _, secret := range []string{"alpha", "beta", "verified"} {
		if text := strings.Join(slices.Concat(shown, s.asked, s.said), "\n"); strings.Contains(text, secret) {
			t.Errorf("%s is given away in %s", secret, text)
		}
	}
	if all := rowOf("", "", s.Trials); all.FalseVerified.Count != 1 || all.NoTruth != 1 || all.Success.Of != 1 {
		t.Errorf("got %+v", all)
	}
}

func TestTheTable(t *testing.T) {
	const odd = `=1+2 | <b>50% & a_b`
	f := load(t, "repeats: 10\ngoals: [go, {goal: go, dead: true}]\nconditions: [{name: '"+odd+"'}, {name: b}]")
	r := testkit.Must(Open(f, t.TempDir(), nil))
	for i := range r.Trials {
		trial := &r.Trials[i]
		works := !trial.Dead && (trial.Condition == "b" || trial.Repeat <= 4)
		trial.Stage, trial.Achieved, trial.Verdict, trial.Seconds = done, &works, core.Failed, float64(10+trial.condition*trial.Repeat)
		if works || (trial.Dead && trial.Repeat == 1 && trial.Condition == odd) {
			trial.Verdict = core.Verified
		}
	}
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	// The right values are from the textbook formulas: Wilson's, 2 / 2^6, and t(19) = 2.093 with s = 2.947.
	table := r.Table()
	first, d := table.Conditions[0], table.Differences[0]
	if first.Success.String() != "4/10 = 40% [17, 69]" || first.DeadFailed.Count != 9 || first.FalseVerified.Count != 1 {
		t.Errorf("got %+v", first)
	}
	if d.Success.text("%.0f") != "60 [13, 87]" || math.Abs(d.P-0.03125) > 1e-9 || d.Seconds.text("%.2f") != "5.50 [4.12, 6.88]" {
		t.Errorf("got %s, %g and %s", d.Success.text("%.0f"), d.P, d.Seconds.text("%.2f"))
	}
	for file, want := range map[string]string{
		"table.csv": "'" + odd, "trials.csv": "'" + odd, "differences.csv": "'" + odd, "table.md": `=1+2 \| &lt;b>50% &amp; a\_b`,
		"table.tex": `\textbar{} \textless{}b\textgreater{}50\% \& a\_b`, "table.html": `<circle cx="40%"`,
	} {
		text := string(testkit.Must(os.ReadFile(filepath.Join(r.Dir, file))))
		_, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if !strings.Contains(text, want) || (err != nil && filepath.Ext(file) == ".csv") {
			t.Errorf("%s lacks %s, or %v:\n%s", file, want, err, text)
		}
	}
	if strings.Contains(string(testkit.Must(os.ReadFile(filepath.Join(r.Dir, "table.html")))), "<b>50") {
		t.Error("a name is markup")
	}
}
