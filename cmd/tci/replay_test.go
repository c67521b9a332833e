package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/record"
	"tci/internal/replay"
	"tci/internal/testkit"
	"tci/perception"
)

func TestReplayOfARunReproducesItAndShowsWhereAnotherModelDiffers(t *testing.T) {
	t.Parallel()
	p := start(t, "demo", "light-switch", "--json", "--config", testkit.File(t, "lab.yaml", scriptedModel(t))).exit(statusFine)
	ran, _ := p.summary()
	dir := filepath.Join(p.Dir, ran.Record)
	rerun := func(status int, args ...string) replay.Rerun {
		return decode[replay.Rerun](t, start(t, append([]string{"replay", dir, "--json"}, args...)...).exit(status).stdout.String())
	}
	same := rerun(statusFine)
	endsDone := slices.ContainsFunc(same.Decisions, func(d replay.Decision) bool { return d.Kind == "step" && d.Recorded == "done" })
	if !same.Reproduced || same.Verdict != core.Verified || !endsDone {
		t.Errorf("got %+v", same)
	}
	blind := serveModel(t, func(string, string, []byte) (string, error) { return `{"answer": "lit"}`, nil })
	// It differs on the one reading after the press. The lamp reader bears that out, so no blank picture is asked about.
	if other := rerun(statusFine, "--config", testkit.File(t, "lab.yaml", "read_"+blind)); other.Differences != 1 {
		t.Errorf("got %+v", other)
	}

	runs := filepath.Dir(dir)
	_ = errors.Join(os.CopyFS(filepath.Join(runs, "copy"), os.DirFS(dir)), os.Mkdir(filepath.Join(runs, "damaged"), 0o700))
	_ = os.WriteFile(filepath.Join(runs, "damaged", "events.jsonl"), []byte("nonsense\n"), 0o600)
	p = start(t, "replay", runs, "--json", "--config", testkit.File(t, "lab.yaml", "read_"+blind)).exit(statusFailed)
	all := decode[replay.Folder](t, p.stdout.String())
	if n := all.Agreement["choose"]; len(all.Runs) != 3 || all.Runs[2].Error == "" || all.Differences != 2 || n.Asked-n.Agreed != 2 {
		t.Errorf("a folder of runs has %d differences, and %+v", all.Differences, all.Agreement)
	}

	events := filepath.Join(dir, "events.jsonl")
	text := strings.Replace(string(testkit.Must(os.ReadFile(events))), `\"done\"`, `\"impossible\"`, 1)
	err := os.WriteFile(events, []byte(strings.ReplaceAll(text, `"answer":"unlit"`, `"answer":"lit"`)), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	if tampered := rerun(statusFailed); tampered.Reproduced || tampered.Verdict == core.Verified {
		t.Errorf("got %+v", tampered)
	}
	start(t, "replay", t.TempDir()).exit(statusBadInput)
}

// Pixels alone judge this task, so no reply is scripted but the pointing, which decides nothing.
func TestReplayOfAVideoVerifiesOnlyAnEffectThatItShows(t *testing.T) {
	t.Parallel()
	task := testkit.File(t, "task.yaml",
		"{goal: Turn off the lights, steps: [{press: the light switch}, {wait: 3s}], checks: [{room: darker, within: 2s}]}")
	model := serveModel(t, func(string, string, []byte) (string, error) { return `{"found": true, "box": [1, 1, 9, 9]}`, nil })
	config := testkit.File(t, "lab.yaml", model)
	film := func(status int, args ...string) string {
		demo := append([]string{"demo", "light-switch", "--task", task, "--video", "a.mp4"}, args...)
		return filepath.Join(start(t, demo...).exit(status).Dir, "a.mp4")
	}
	judge := func(video string, status int, args ...string) (summary, string) {
		p := start(t, append([]string{"replay", video, "--task", task, "--config", config, "--json"}, args...)...).exit(status)
		got, _ := p.summary()
		return got, p.Dir
	}
	success := film(statusFine)
	got, dir := judge(success, statusFine, "--annotate", "out.mp4")
	hand := slices.IndexFunc(got.Timeline, func(e record.Moment) bool { return e.Event == "action" })
	proposed := slices.IndexFunc(got.Timeline, func(e record.Moment) bool { return e.Event == "would do" })
	if got.Steps != 1 || proposed < 0 || hand < proposed || got.Timeline[len(got.Timeline)-1].Event != "verified" {
		t.Fatalf("got %+v", got)
	}
	if annotated := testkit.Must(perception.LoadPhoto(dir + "/out.mp4")); annotated.Rect.Dy() <= 720 {
		t.Errorf("the annotated video is %v", annotated.Rect)
	}
	if got, _ := judge(film(statusUnknown, "--dead", "light switch"), statusUnknown); got.Steps != 1 {
		t.Errorf("with a dead switch: %+v", got)
	}
	for seconds, want := range map[float64]string{got.Timeline[hand].T - 0.5: "no hand", got.Timeline[hand].T + 0.3: "during an action"} {
		cut := filepath.Join(t.TempDir(), "cut.mp4")
		testkit.Must(exec.Command("ffmpeg", "-i", success, "-t", core.Seconds(seconds).Round(1e6).String(), "-preset", "ultrafast", cut).Output())
		if got, _ := judge(cut, statusUnknown); !strings.Contains(got.Reason, want) {
			t.Errorf("cut at %.1f s: %+v", seconds, got)
		}
	}
	bare := filepath.Join(t.TempDir(), "bare.gif")
	testkit.Must(exec.Command("ffmpeg", "-f", "lavfi", "-i", "gradients=s=160x120:seed=1", "-t", "1", bare).Output())
	if got, _ := start(t, "replay", bare, "--json").exit(statusUnknown).summary(); !strings.Contains(got.Reason, "no panel") {
		t.Errorf("with no panel and no goal: %+v", got)
	}
	start(t, "replay", success, "--task", task, "--config", config, "--annotate", success).exit(statusBadInput)
}
