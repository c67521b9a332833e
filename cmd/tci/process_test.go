package main

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tci/internal/record"
	"tci/internal/testkit"
	"tci/scenarios/sim"
)

// The test binary is tci too, so each command runs in its own process, under
// the race detector.
func TestMain(m *testing.M) {
	if os.Getenv("TCI_TEST_AS_COMMAND") != "" {
		main()
	}
	cacheHome = testkit.Must(os.MkdirTemp("", "tci-cache"))
	m.Run()
	_ = os.RemoveAll(cacheHome)
}

// summary is what a run prints with --json.
type summary = record.Summary

// cacheHome is shared by the commands, as a user's is.
var cacheHome string

// output can be read while it is written.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr output
}

// start runs tci in an empty folder, with no model or label reader but those that it is given.
func start(t *testing.T, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), testkit.Must(os.Executable()), args...), t: t}
	p.Dir, p.Stdout, p.Stderr = t.TempDir(), &p.stdout, &p.stderr
	p.Env = isolated(t, p.Dir)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Wait() })
	return p
}

func isolated(t *testing.T, dataHome string) []string {
	return append(os.Environ(), "TCI_TEST_AS_COMMAND=1", "TCI_LABELS=", "OPENAI_API_KEY=", "XDG_DATA_HOME="+dataHome,
		"TCI_PANELS=", "XDG_CACHE_HOME="+cacheHome, "OLLAMA_HOST="+testkit.FreeAddress(t), "GORACE=halt_on_error=1 atexit_sleep_ms=0")
}

// exit waits for the status.
func (p *process) exit(want int) *process {
	p.t.Helper()
	if _ = p.Wait(); p.ProcessState.ExitCode() != want {
		p.t.Fatalf("tci %v ended with %s, not %d:\n%s%s", p.Args[1:], p.ProcessState, want, &p.stderr, &p.stdout)
	}
	return p
}

func (p *process) signal(signal syscall.Signal) *process {
	if err := p.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
	return p
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

// summary also checks that the record is whole, and ends with the same verdict.
func (p *process) summary() (summary, []record.Event) {
	p.t.Helper()
	s := decode[summary](p.t, p.stdout.String())
	dir := s.Record
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.Dir, dir)
	}
	events := testkit.Must(record.Read(dir))
	last := events[len(events)-1]
	if events[0].Event != "start" || last.Event != "verdict" || decode[summary](p.t, string(last.Data)).Verdict != s.Verdict {
		p.t.Errorf("the record runs from %s to %s", events[0].Event, last.Data)
	}
	for _, event := range events {
		for part := range strings.SplitSeq(string(event.Data), `"`) {
			if _, err := os.Stat(filepath.Join(dir, part)); strings.HasPrefix(part, "frames/") && err != nil {
				p.t.Error(err)
			}
		}
	}
	return s, events
}

func has(events []record.Event, name string) bool {
	return slices.ContainsFunc(events, func(e record.Event) bool { return e.Event == name })
}

// simulator is tci sim, with a lapse that a busy test machine cannot trip.
type simulator struct {
	*process
	sim.Endpoints
	config string
}

func simulate(t *testing.T, args ...string) *simulator {
	t.Helper()
	config := filepath.Join(t.TempDir(), "sim.yaml")
	own := []string{"sim", "--json", "--rtsp", "127.0.0.1:0", "--lapse", "30s", "--fps", "10", "--write-config", config}
	p := start(t, append(own, args...)...)
	testkit.Eventually(t, "the simulator", func() bool { return strings.HasSuffix(p.stdout.String(), "\n") })
	const limits = "limits: {max_frame_age: 5s, speed: 0.5, spin: 120}\n"
	return &simulator{p, decode[sim.Endpoints](t, p.stdout.String()), string(testkit.Must(os.ReadFile(config))) + limits}
}

// run starts tci run --arm, with more lines in the simulator's config.
func (s *simulator) run(more string, args ...string) *process {
	return start(s.t, append([]string{"run", "--arm", "--json", "--config", testkit.File(s.t, "lab.yaml", s.config+more)}, args...)...)
}

func (s *simulator) truth() sim.Truth {
	_, last, _ := strings.Cut(s.signal(syscall.SIGINT).exit(statusFine).stdout.String(), "\n")
	return decode[sim.Truth](s.t, last)
}

// serveModel is an OpenAI-compatible server. It returns the config's model section.
func serveModel(t *testing.T, answer func(kind, prompt string, picture []byte) (string, error)) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []struct {
				Content []struct {
					Text  string
					Image struct{ URL string } `json:"image_url"`
				}
			}
			Format struct {
				Schema struct{ Name string } `json:"json_schema"`
			} `json:"response_format"`
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil {
			http.NotFound(w, r)
			return
		}
		parts := request.Messages[0].Content
		_, picture, _ := strings.Cut(parts[0].Image.URL, ",")
		reply, err := answer(request.Format.Schema.Name, parts[1].Text, testkit.Must(base64.StdEncoding.DecodeString(picture)))
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = fmt.Fprintf(w, `{"error": {"message": %q}}`, err)
			return
		}
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %s}}]}`, testkit.Must(json.Marshal(reply)))
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf("model: {name: 'openai:script', url: %q, profile: pixels}\n", server.URL)
}
