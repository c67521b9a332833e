package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func scriptedModel(t *testing.T) string { return serveModel(t, lightSwitchReply) }

func TestEndToEndWithAScriptedModel(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"serial", "mqtt"} {
		t.Run(transport, func(t *testing.T) {
			camera, broker := testkit.FreeAddress(t), testkit.FreeAddress(t)
			testkit.MediaMTX(t, camera)
			args := []string{"light-switch", "--publish", "rtsp://" + camera + "/head"}
			if transport == "mqtt" {
				testkit.Mosquitto(t, broker)
				args = append(args, "--mqtt", "mqtt://"+broker)
			}
			s := simulate(t, args...)
			got, events := s.run(scriptedModel(t), s.Goal).exit(statusFine).summary()
			truth := s.truth()
			if got.Verdict != core.Verified || !truth.Achieved || len(truth.Contacts) != 1 || !slices.Contains(truth.Commands, core.Turn) {
				t.Errorf("%s, and the truth is %+v", got.Verdict, truth)
			}
			if got.ModelCalls == 0 || got.Answers["openai:script"] != got.ModelCalls || got.Steps != 2 {
				t.Errorf("got %+v", got)
			}
			for _, name := range []string{"robot", "model", "checks", "step", "ground", "aim", "command", "result", "evidence"} {
				if !has(events, name) {
					t.Errorf("the record has no %s event", name)
				}
			}
		})
	}
}

func TestEndToEndWithTheRealTestModels(t *testing.T) {
	model, url, labels := testkit.Need(t, "TCI_TEST_MODEL"), testkit.Need(t, "TCI_TEST_MODEL_URL"), testkit.Need(t, "TCI_LABELS")
	s := simulate(t, "microwave", "--success", "mode=set", "--success", "cooked=0")
	task := testkit.File(t, "task.yaml",
		`{goal: Set one minute, steps: [{press: +1 min}], checks: [{look_at: the display, says: "1:00", view: {back_up: 0.3}}]}`)
	got, _ := s.run("", "--task", task, "--model", model, "--model-url", url, "--labels", labels).exit(statusFine).summary()
	if truth := s.truth(); !truth.Achieved || truth.State["seconds"] != "60" {
		t.Errorf("the truth is %+v", truth)
	}
	if !slices.ContainsFunc(got.Checks[0].Evidence, func(e core.Evidence) bool { return e.Source == model && core.Says(e.Answer, "1:00") }) {
		t.Errorf("the model's reading is not in the evidence: %+v", got.Checks)
	}
}

func TestBadInputGivesOneMessageARecordAndNoMotion(t *testing.T) {
	t.Parallel()
	s, nowhere := simulate(t, "microwave"), testkit.FreeAddress(t)
	saying := func(reply string, err error) string {
		return serveModel(t, func(string, string, []byte) (string, error) { return reply, err })
	}
	sane := saying(`{"text": "a microwave", "found": true, "box": [0, 0, 1281, 10]}`, nil)
	task := testkit.Must(filepath.Abs("../../scenarios/tasks/heat-soup.yaml"))
	serial := "serial:\n    device: \"" + s.Serial + `"`
	for name, c := range map[string]struct {
		old, new, more string
		args           []string
		status         int
		want           string
	}{
		"no camera": {s.Camera, "rtsp://me:hunter#2@" + nowhere + "/x", sane, []string{"go"}, statusUnusable, "camera rtsp://"},
		"no port":   {s.Serial, filepath.Join(t.TempDir(), "tty"), sane, []string{"go"}, statusUnusable, "no serial port"},
		"no broker": {
			serial, "mqtt: {broker: 'mqtt://me:hunter#2@" + nowhere + "'}", sane,
			[]string{"go"},
			statusUnusable,
			"cannot connect to the broker",
		},
		"no model": {
			args: []string{"go", "--model", "ollama:m", "--model-url", "http://" + nowhere}, status: statusUnusable, want: "cannot connect",
		},
		"no vision": {
			more: saying("", errors.New("image input is not supported")), args: []string{"go"}, status: statusUnusable, want: "no vision",
		},
		"nonsense":    {more: saying("Bananas.", nil), args: []string{"go"}, status: statusUnusable, want: "unusable reply twice"},
		"box outside": {more: sane, args: []string{"--task", task}, status: statusUnusable, want: "outside the image"},
		"empty goal":  {more: sane, args: []string{" "}, status: statusBadInput, want: "the goal is empty"},
		"no planner":  {args: []string{"go", "--model", "ollama:smolvlm"}, status: statusBadInput, want: "--task FILE"},
		"bad config":  {more: "modle: {}\n", args: []string{"go"}, status: statusBadInput, want: "lab.yaml:12"},
		"a recording": {s.Camera, "clip.mp4", sane, []string{"go"}, statusBadInput, "no robot may move by a recording"},
	} {
		t.Run(name, func(t *testing.T) {
			config := testkit.File(t, "lab.yaml", strings.Replace(s.config, c.old, c.new, 1)+c.more)
			p := start(t, append([]string{"run", "--arm", "--json", "--config", config}, c.args...)...).exit(c.status)
			got, _ := p.summary()
			said := p.stderr.String()
			notSaidOnce := strings.Count(said, "tci: ") != 1 || strings.Count(said, c.want) != 1
			if notSaidOnce || !strings.Contains(got.Error, c.want) || got.Verdict != core.Unknown {
				t.Errorf("%+v, and it said:\n%s", got, said)
			}
			recorded := testkit.Must(os.ReadFile(filepath.Join(p.Dir, got.Record, "events.jsonl")))
			if strings.Contains(said+p.stdout.String()+string(recorded), "hunter") {
				t.Error("a password shows")
			}
		})
	}
	if commands := s.truth().Commands; len(commands) > 0 {
		t.Errorf("the robot was sent %v", commands)
	}
}

func TestASilentRobotIsReported(t *testing.T) {
	t.Parallel()
	s := simulate(t, "microwave")
	broker := testkit.FreeAddress(t)
	testkit.Mosquitto(t, broker)
	s.config = "camera: {url: '" + s.Camera + "'}\nrobot: {connect_timeout: 300ms, mqtt: {broker: 'mqtt://" + broker + "'}}\n"
	if got, _ := s.run(scriptedModel(t), "go").exit(statusUnusable).summary(); !strings.Contains(got.Error, "no hello") {
		t.Errorf("got %+v", got)
	}
}

func TestASignalStopsTheRobotFirst(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		s := simulate(t, "microwave")
		p := s.holding(t.TempDir())
		got, events := p.signal(signal).exit(statusUnknown).summary()
		confirmed := false
		for _, event := range events {
			confirmed = confirmed || (event.Event == "stop" && string(event.Data) == `{"confirmed":true}`)
		}
		// The signal may overtake the hold, which then never starts.
		truth := s.truth()
		started := slices.Contains(truth.Commands, core.Hold)
		if !confirmed || got.Error != "interrupted" || len(truth.Contacts) > 0 || started != (truth.Halts == 1) {
			t.Errorf("%s: confirmed %t, %q, and the truth is %+v", signal, confirmed, got.Error, truth)
		}
	}
}
