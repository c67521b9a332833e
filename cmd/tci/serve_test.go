package main

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
)

// server is tci serve.
type server struct {
	*process
	url, token string
}

// serve starts it on a free port, with more lines in the simulator's config.
func (s *simulator) serve(more string, args ...string) *server {
	config := testkit.File(s.t, "lab.yaml", s.config+more)
	p := start(s.t, append([]string{"serve", "--json", "--listen", "127.0.0.1:0", "--config", config}, args...)...)
	testkit.Eventually(s.t, "the daemon", func() bool { return strings.Contains(p.stdout.String(), "\n") })
	return &server{process: p, url: decode[map[string]string](s.t, p.stdout.String())["url"]}
}

func (s *server) call(method, path, body string) string {
	request := testkit.Must(http.NewRequest(method, s.url+path, bytes.NewBufferString(body)))
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatalf("%v\n%s", err, &s.stderr)
	}
	defer func() { _ = response.Body.Close() }()
	return string(testkit.Must(io.ReadAll(response.Body)))
}

func (s *server) status() daemon.Status {
	return decode[daemon.Status](s.t, s.call("GET", "/v1/status", ""))
}

func (s *server) await(what string, healthy bool) {
	s.t.Helper()
	testkit.Eventually(s.t, what, func() bool { return s.status().Healthy == healthy })
}

// underWay waits until the robot has had time to take a command of the running request's.
func (s *server) underWay(records string, verb core.Verb) {
	s.t.Helper()
	testkit.Eventually(s.t, string(verb), func() bool {
		running := s.status().Running
		if running == nil {
			s.t.Fatalf("the run ended before its %s:\n%s", verb, &s.stderr)
		}
		events, _ := os.ReadFile(filepath.Join(records, running.Run, "events.jsonl"))
		return strings.Contains(string(events), `"event":"command","data":{"command":{"do":"`+string(verb))
	})
}

const holdTask = `"task": {"goal": "Keep the key down", "steps": [{"hold": "Power", "for": "10s"}], "checks": [{"room": "darker"}]}`

func TestServeOutlivesItsCameraAndBrokerAndNeverRunsAnIDTwice(t *testing.T) {
	t.Parallel()
	broker, relay, records := testkit.FreeAddress(t), testkit.FreeAddress(t), t.TempDir()
	killBroker := testkit.Mosquitto(t, broker)
	s := simulate(t, "microwave", "--mqtt", "mqtt://"+broker)
	camera := func() func() {
		return testkit.MediaMTX(t, relay, "paths: {head: {source: '"+s.Camera+"', rtspTransport: tcp}}")
	}
	killCamera, model := camera(), centreModel(t)
	s.config = strings.Replace(s.config, s.Camera, "rtsp://"+relay+"/head", 1)
	d := s.serve(model, "--arm", "--record-dir", records)
	d.await("every part", true)
	killCamera()
	killBroker()
	d.await("the loss to show", false)
	camera()
	testkit.Mosquitto(t, broker)
	d.await("every part to be back", true)

	const order = `{"id": "a", ` + holdTask + `}`
	d.call("POST", "/v1/requests", order)
	d.underWay(records, core.Hold)
	d.signal(syscall.SIGKILL).exit(-1)

	d = s.serve(model, "--arm", "--record-dir", records)
	got := decode[daemon.Request](t, d.call("POST", "/v1/requests", order))
	if got.State != daemon.Interrupted || got.Run == "" || d.status().Running != nil {
		t.Errorf("after a crash: %+v", got)
	}
	d.call("POST", "/v1/requests",
		`{"id": "b", "task": {"goal": "Wait", "steps": [{"back_up": 0.05}, {"wait": "1h"}], "checks": [{"room": "darker"}]}}`)
	d.underWay(records, core.BackUp)
	run := d.status().Running.Run
	d.signal(syscall.SIGTERM).exit(statusFine)
	events := testkit.Must(record.Read(filepath.Join(records, run)))
	first := events[slices.IndexFunc(events, func(e record.Event) bool { return e.Event == "command" })]
	if !strings.Contains(string(first.Data), `"retract"`) {
		t.Errorf("the arm was left out, and the next run began with %s", first.Data)
	}
	if !has(events, "unfinished") || !has(events, "stop") || !has(events, "verdict") {
		t.Errorf("the run that was shut down has %v", events)
	}
	if truth := s.truth(); len(truth.Contacts) > 0 || !slices.Contains(truth.Commands, core.Approach) || holds(truth) > 1 {
		t.Errorf("the truth is %+v", truth)
	}
}

func TestServeRefusesABadSetUpBeforeItListens(t *testing.T) {
	const base = "camera: {url: 'rtsp://127.0.0.1:1/x'}\nrobot: {serial: {device: none}}\n"
	t.Setenv("TCI_TOKEN", "")
	t.Setenv("TCI_SHORT", "hunter2")
	for more, want := range map[string]string{
		"serve: {listen: ':0'}":                 "needs a token",
		"serve: {listen: '8420'}":               "lab.yaml:3: serve.listen",
		"serve: {token_env: TCI_SHORT}":         "at least 16",
		"serve: {token_env: TCI_UNSET}":         "not set",
		"serve: {token_env: hunter2}":           "not the secret itself",
		"serve: {tasks: nowhere}":               "folder of tasks",
		"serve: {mqtt: {topic: lab}}":           "no broker",
		"serve: {certificate: a, key: missing}": "PEM",
	} {
		said := start(t, "serve", "--config", testkit.File(t, "lab.yaml", base+more)).exit(statusBadInput).stderr.String()
		if !strings.Contains(said, want) || strings.Contains(said, "hunter2") {
			t.Errorf("%s: %s", more, said)
		}
	}
}
