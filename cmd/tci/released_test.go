package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tci/configs"
	"tci/core"
	"tci/internal/record"
	"tci/internal/replay"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/scenarios/export"
	"tci/scenarios/trials"
)

// released unpacks what the release 0d4f0e3 stored, and returns a function that gives a path in it. That program
// wrote the archive's files in the simulator, so they must never be brought up to date.
//
//	lamp.yaml, task.yaml, on.jpg  A scenario, its task file, and a frame with the lamp lit
//	tci.yaml                      From tci init
//	runs                          A labelled record of tci demo with a scripted model, and a request id of tci serve
//	taught, learned               A panel from tci teach, and the one that the record's run stored
//	trials                        Seeds 1 to 3, with sim:noisy
//	switch, scores                Three questions, and tci eval's results for two of them
func released(t *testing.T) func(name string) string {
	t.Helper()
	t.Parallel()
	dir := t.TempDir()
	// With -m the files are dated today, so that the request id has not expired.
	if said, err := exec.Command("tar", "-xzmf", "testdata/stored-by-0d4f0e3.tar.gz", "-C", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return func(name string) string { return filepath.Join(dir, name) }
}

const releasedRun = "runs/2026-12-31_01-37-09_2784829283"

func printed[T any](t *testing.T, args ...string) T {
	t.Helper()
	return decode[T](t, start(t, append(args, "--json")...).exit(statusFine).stdout.String())
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %.2000s", part, text)
		}
	}
}

func TestAReleasedRecordIsReportedWhole(t *testing.T) {
	stored := released(t)
	start(t, "report", stored(releasedRun)).exit(statusFine)
	page := string(testkit.Must(os.ReadFile(stored(releasedRun + "/report.html"))))
	wantAll(t, page, "Switch the lamp on", "verified", "Is the lamp lit or unlit?", "openai:script")
	wantAll(t, page, "The lamp is dark.", "A panel with one lamp and two keys.")
	if pictures := strings.Count(page, "data:image"); pictures < 16 || strings.Contains(page, "Pictures that are missing") {
		t.Errorf("the page has %d of the record's 16 pictures", pictures)
	}
}

func TestAReleasedRecordReplaysAsItRan(t *testing.T) {
	got := printed[replay.Rerun](t, "replay", released(t)(releasedRun))
	var kinds []string
	for _, decision := range got.Decisions {
		kinds = append(kinds, decision.Kind)
	}
	const want = "checks checks choose describe step describe step choose choose finding verdict"
	if !got.Reproduced || got.Verdict != core.Verified || strings.Join(kinds, " ") != want {
		t.Errorf("got %+v", got)
	}
}

func TestAReleasedRecordKeepsItsLabelAndItsTruth(t *testing.T) {
	stored := released(t)
	got := printed[trials.Summary](t, "trials", "--runs", stored("runs"))
	if got.Episodes != 1 || got.AchievedAndVerified != 1 || got.Presses != 1 {
		t.Errorf("as a field trial: %+v", got)
	}
	if label := testkit.Must(record.ReadLabel(stored(releasedRun))); label == nil || label.Note != "The lamp came on." {
		t.Errorf("the label is %+v", label)
	}
	exported := printed[export.Summary](t, "export", stored("runs"), "--out", stored("set"))
	if exported.Episodes != 1 || exported.Truth["simulator"] == 0 || exported.LostFrames != 0 {
		t.Errorf("exported: %+v", exported)
	}
}

func TestAReleasedTaughtPanelIsReadAndFollowed(t *testing.T) {
	stored := released(t)
	shown := start(t, "panels", "show", "reading-light", "--panels", stored("taught")).exit(statusFine).stdout.String()
	wantAll(t, shown, "(study)", "Power toggles the lamp.", "forbidden  Spare", "Reading light")
	wantAll(t, shown, "Power=471,328,641,425", "lamp=628,220,701,293")
	read := start(t, "read", stored("on.jpg"), "--panels", stored("taught"), "--json").exit(statusFine).stdout.String()
	wantAll(t, read, `"panel":"reading-light"`, `"lamp":"lit"`)
	p := start(t, "demo", stored("lamp.yaml"), "--task", stored("task.yaml"), "--panels", stored("taught"), "--place", "study", "--json")
	got, _ := p.exit(statusFine).summary()
	if !*got.Achieved || got.Answers["memory"] == 0 || got.Answers["sim"] != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAReleasedLearnedPanelReachesItsGoalWithNoModel(t *testing.T) {
	stored := released(t)
	shown := start(t, "panels", "show", "switch-lamp-on", "--panels", stored("learned")).exit(statusFine).stdout.String()
	wantAll(t, shown, "screen-2", "the lamp, in 2 pictures", "Switch the lamp on", `when the lamp is "unlit": press "Power"`)
	got, _ := start(t, "demo", stored("lamp.yaml"), "--panels", stored("learned"), "--json").exit(statusFine).summary()
	if !*got.Achieved || got.Roles.Plan != "memory" || got.ModelCalls != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAReleasedConfigLoads(t *testing.T) {
	c := testkit.Must(configs.Load(released(t)("tci.yaml")))
	if c.Robot.Serial.Device != "/dev/ttyACM0" || c.Camera.URL != "rtsp://127.0.0.1:8554/head" || c.Limits.MaxSteps != 30 {
		t.Errorf("got %+v", c)
	}
}

func TestReleasedTrialsAreMergedAndResumed(t *testing.T) {
	stored := released(t)
	got := printed[trials.Summary](t, "trials", "merge", stored("trials"), "--out", stored("merged"))
	if got.AchievedAndVerified != 3 || got.Presses != 5 {
		t.Errorf("merged: %+v", got)
	}
	journal := func() []byte { return testkit.Must(os.ReadFile(stored("trials/results.jsonl"))) }
	before := journal()
	got = printed[trials.Summary](t, "trials", stored("lamp.yaml"), "--seeds", "4", "--model", "sim:noisy", "--out", stored("trials"))
	if added, kept := bytes.CutPrefix(journal(), before); got.Episodes != 4 || !kept || bytes.Count(added, []byte("\n")) != 1 {
		t.Errorf("%d episodes, and the journal gained %s", got.Episodes, added)
	}
}

func TestAReleasedEvaluationIsRescoredAndResumed(t *testing.T) {
	stored := released(t)
	const form = "vqa_state/img2txt"
	if got := printed[scores](t, "eval", "rescore", stored("scores")).Forms[form]; got.N != 2 || got.Correct != 1 {
		t.Errorf("rescored: %+v", got)
	}
	var asked atomic.Int32
	model := serveModel(t, func(string, string, []byte) (string, error) {
		asked.Add(1)
		return `{"answer": "A"}`, nil
	})
	config := testkit.File(t, "lab.yaml", strings.Replace(model, ", profile: pixels", "", 1))
	args := []string{"eval", "switch", stored("switch"), "--config", config, "--strategy", "plain", "--out", stored("scores")}
	got := printed[scores](t, args...).Forms[form]
	if got.N != 3 || got.Correct != 2 || asked.Load() != 1 {
		t.Errorf("after %d questions: %+v", asked.Load(), got)
	}
}

func TestAReleasedRequestIDDoesNotRunAgain(t *testing.T) {
	stored := released(t)
	d := simulate(t, stored("lamp.yaml")).serve("", "--arm", "--record-dir", stored("runs"))
	const order = `{"id": "order-1", "task": {"goal": "Dim the room",
		"steps": [{"wait": "1s"}], "checks": [{"room": "darker", "within": "1s"}]}}`
	got := decode[daemon.Request](t, d.call("POST", "/v1/requests", order))
	if got.State != daemon.Finished || !strings.HasSuffix(got.Run, "3104690813") || got.Verdict != core.Unknown || d.status().Running != nil {
		t.Errorf("got %+v", got)
	}
	wantAll(t, d.call("GET", "/v1/requests/order-1", ""), `"reason":"the brightness did not clearly change"`, `"frames/0003-frame.jpg"`)
	wantAll(t, d.call("GET", "/v1/runs", ""), filepath.Base(releasedRun), "The lamp came on.")
}
