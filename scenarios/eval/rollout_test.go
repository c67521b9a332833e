package eval

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"tci/core/ledger"
	"tci/internal/testkit"
	"tci/scenarios/rollout"
)

type rolloutFigures struct {
	rulings
	Judge   agreements
	Skipped []Trouble
}

// lamp returns a case's media: a still room, whose lamp lights at 0.5 s in lit.mp4 and never in dark.mp4.
func lamp(t *testing.T) map[string]string {
	const room, light = "-i smptebars=s=192x108:r=10,drawgrid=w=37:h=29:c=black", ",drawbox=80:40:14:14:white:t=fill"
	files := map[string]string{}
	for name, arguments := range map[string]string{
		"first.png": room + " -frames:v 1", "last.png": room + light + " -frames:v 1",
		"lit.mp4": room + light + ":enable='gte(t,0.5)' -t 1.2", "dark.mp4": room + " -t 1.2",
	} {
		path := filepath.Join(t.TempDir(), name)
		testkit.Must(exec.Command("ffmpeg", append(strings.Fields("-f lavfi "+arguments), path)...).Output())
		files[name] = string(testkit.Must(os.ReadFile(path)))
	}
	return files
}

func TestRolloutsAreJudgedResumedMergedAndReported(t *testing.T) {
	t.Parallel()
	const shared = "first_frame: ../first.png\nlast_frame: ../last.png\n"
	files := lamp(t)
	files["1/video.mp4"], files["2/Video.MP4"] = files["lit.mp4"], files["dark.mp4"]
	files["1/case.yaml"] = shared + "action: =press <b>On</b>\ntruth: {reached: true, errors: [Wrong order]}"
	files["2/case.yaml"] = "\ufeff" + strings.ReplaceAll(shared+"goal: light it \ntruth: {reached: true}\n", "\n", "\r\n")
	broken := map[string][2]string{
		"no-video": {shared + "action: a", "has no video.mp4"}, "no-action": {shared, "action is missing"},
		"outside": {shared + "action: a\nvideo: ../../a.mp4", "outside the data folder"},
		"photo":   {shared + "action: a\nvideo: ../first.png", "is a photo"},
		"kind":    {"action: a\ntruth: {errors: [halucination]}", "hallucination"}, "newer": {"version: 2\naction: a", "version"},
	}
	for name, c := range broken {
		files[name+"/case.yaml"] = c[0]
	}
	left := 0
	run := Run{Data: tree(t, files), Out: t.TempDir(), Workers: 2, Settings: Settings{Benchmark: Rollout}}
	run.Progress = func(n, _ int) func() { left = n; return func() {} }
	read := func(summary *Summary, err error) (f rolloutFigures) {
		must(json.Unmarshal(testkit.Must(json.Marshal(testkit.Must(summary, err))), &f))
		return f
	}
	got := read(run.Do(t.Context()))
	// The lamp lights with no hand in view, and the second case's truth is at odds with its video.
	if reached := got.Judge["reached"]; got.N != 2 || got.Errors[rollout.WrongOrder] != 1 || got.Unjudged[rollout.WrongControl] != 2 ||
		reached.Precision.Percent != 100 || reached.Recall.Percent != 50 ||
		got.Judge["wrong_order"].Hits != 1 || got.Judge["unnatural"].Recall != nil {
		t.Errorf("got %+v", got)
	}
	for name, c := range broken {
		if reason := (figures{Skipped: got.Skipped}).skipped("all/" + name); !strings.Contains(reason, c[1]) {
			t.Errorf("%s: got %q, want %q", name, reason, c[1])
		}
	}

	merged := t.TempDir()
	if again := read(Merge(merged, []string{run.Out})); !reflect.DeepEqual(again, got) {
		t.Errorf("merged, got %+v", again)
	}
	page := string(testkit.Must(os.ReadFile(merged + "/report.html")))
	pictures := regexp.MustCompile(`src="([^"]+)"`).FindAllStringSubmatch(page, -1)
	for _, picture := range pictures {
		testkit.Must(os.Stat(filepath.Join(merged, picture[1])))
	}
	sheet := string(testkit.Must(os.ReadFile(merged + "/results.csv")))
	if len(pictures) != 8 || strings.Contains(page, "<b>On") || !strings.Contains(sheet, "'=press") {
		t.Errorf("%d pictures in\n%s\n%s", len(pictures), page, sheet)
	}

	// A video that is made anew is judged anew, and no other.
	must(ledger.WriteBytes(run.Data+"/2/Video.MP4", []byte(files["lit.mp4"])))
	if got = read(run.Do(t.Context())); left != len(broken)+1 || got.Reached[rollout.Yes] != 2 {
		t.Errorf("%d were left, and got %+v", left, got)
	}
	if c := testkit.Must(Compare(merged, run.Out)); c.N != 2 || c.OnlyB != 1 {
		t.Errorf("got %+v", c)
	}
}
