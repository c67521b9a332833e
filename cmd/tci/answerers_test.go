package main

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"tci/core"
	"tci/core/av"
	"tci/core/pix"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

// serveGemini drops the connection where answer gives no text. It returns the server's address.
func serveGemini(t *testing.T, answer func(prompt string, medium []byte) string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Contents []struct {
				Parts []struct {
					Text       string
					InlineData struct{ Data []byte }
				}
			}
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil {
			_, _ = io.WriteString(w, "{}")
			return
		}
		parts := request.Contents[0].Parts
		text := answer(parts[len(parts)-1].Text, parts[0].InlineData.Data)
		if text == "" {
			panic(http.ErrAbortHandler)
		}
		_, _ = fmt.Fprintf(w, `{"candidates": [{"content": {"parts": [{"text": %q}]}}], "usageMetadata": {"promptTokenCount": 300, "candidatesTokenCount": 9}}`, text)
	}))
	t.Cleanup(server.Close)
	t.Setenv("GEMINI_API_KEY", "hunter2-key\n")
	return server.URL
}

func soundFile(t *testing.T, seconds int, level float32) string {
	return testkit.File(t, "goal.wav", string(av.WAV(slices.Repeat([]float32{level, -level}, seconds*av.SoundRate/2))))
}

func TestASpokenGoalIsPursuedThoughTheNetworkDropsAfterIt(t *testing.T) {
	s := simulate(t, "light-switch")
	var dropped atomic.Int32
	url := serveGemini(t, func(_ string, medium []byte) string {
		if strings.HasPrefix(string(medium), "RIFF") {
			return fmt.Sprintf(`{"text": %q}`, s.Goal)
		}
		dropped.Add(1)
		return ""
	})
	more := fmt.Sprintf("model: {name: 'gemini:big', url: %q}\n", url) + strings.Replace(scriptedModel(t), "model:", "fallback_models:", 1)
	// Unarmed, it ends at its first command, which spares the robot's real time.
	p := start(t, "run", "--json", "--config", testkit.File(t, "lab.yaml", s.config+more), "--goal-sound", soundFile(t, 1, 0.1)).exit(statusUnknown)
	got, events := p.summary()
	if got.Error != "" || got.Goal != s.Goal || !strings.Contains(p.stderr.String(), "would send") || got.Answers["gemini:big"] > 0 || got.Answers["openai:script"] != got.Usage["openai:script"].Calls {
		t.Errorf("got %+v", got)
	}
	if remote := got.Usage["gemini:big"]; dropped.Load() == 0 || remote.Calls >= got.Answers["openai:script"] || got.Tokens != (lmm.Tokens{Input: 300, Output: 9}) || got.ModelSeconds <= 0 {
		t.Errorf("used %+v", got.Usage)
	}
	at := func(name string) int {
		return slices.IndexFunc(events, func(e record.Event) bool { return e.Event == name })
	}
	if call := decode[record.Call](t, string(events[at("model")].Data)); call.Sound == "" || call.Tokens != got.Tokens || at("heard") < 0 || at("heard") > at("robot") {
		t.Errorf("the first call is %+v, and the words are event %d", call, at("heard"))
	}
	said := p.stderr.String()
	recorded := testkit.Must(os.ReadFile(filepath.Join(p.Dir, got.Record, "events.jsonl")))
	if !strings.Contains(said, fmt.Sprintf("heard  %q", s.Goal)) || !strings.Contains(said, "ended before the reply. It is passed over") || strings.Contains(said+string(recorded), "hunter2") {
		t.Errorf("it said:\n%s", said)
	}
	start(t, "replay", filepath.Join(p.Dir, got.Record)).exit(statusFine)
}

func TestAGoalOrModelThatCannotBeHadEndsTheRunBeforeAnyDevice(t *testing.T) {
	url, nowhere := serveGemini(t, func(string, []byte) string { return `{"text": ""}` }), "http://"+testkit.FreeAddress(t)
	gemini, local := fmt.Sprintf("{name: 'gemini:big', url: %q}\n", url), fmt.Sprintf("model: {name: 'ollama:small', url: %q}\n", nowhere)
	speech := []string{"--goal-sound", soundFile(t, 1, 0.1)}
	for _, c := range []struct {
		config string
		args   []string
		status int
		want   string
	}{
		{fmt.Sprintf("model: {name: 'anthropic:big', url: %q}\n", nowhere), speech, statusBadInput, "cannot hear; --goal-sound needs a model that hears"},
		{"model: " + gemini, []string{"--goal-sound", soundFile(t, 60, 0.1)}, statusBadInput, "heard no words"},
		{"model: " + gemini, []string{"--goal-sound", soundFile(t, 61, 0.1)}, statusBadInput, "over the limit of 60 seconds"},
		{"model: " + gemini, []string{"--goal-sound", soundFile(t, 1, 0)}, statusBadInput, "is silent"},
		{"model: " + gemini, append(speech, "go"), statusBadInput, "give one of"},
		{"model: " + gemini, []string{"go", "--prompt", "point=none.txt"}, statusBadInput, "the point prompt in none.txt: no such file"},
		{local + "local_only: true\nfallback_models: " + gemini, []string{"go"}, statusBadInput, "local_only forbids"},
		{local + "second_model: " + gemini, []string{"go", "--local-only"}, statusBadInput, "local_only forbids"},
		{local + fmt.Sprintf("fallback_models: [{name: 'openai:other', url: %q}]", nowhere), []string{"go"}, statusUnusable, "; then model openai:other"},
	} {
		config := testkit.File(t, "lab.yaml", "camera: {url: none.mp4}\nrobot: {serial: {device: none}}\n"+c.config)
		if got, _ := start(t, append([]string{"run", "--json", "--config", config}, c.args...)...).exit(c.status).summary(); !strings.Contains(got.Error, c.want) {
			t.Errorf("want %q: %s", c.want, got.Error)
		}
	}
}

func TestAPrintedPromptCanBeEditedAndASecondModelGetsItToo(t *testing.T) {
	edited := testkit.File(t, "point.txt", "Look twice.\n"+start(t, "prompt", "point").exit(statusFine).stdout.String())
	url := serveGemini(t, func(prompt string, _ []byte) string {
		return fmt.Sprintf(`{"text": "", "found": %t, "box": [100, 200, 500, 600]}`, strings.HasPrefix(prompt, "Look twice.\n") && strings.Contains(prompt, "[y1, x1, y2, x2]"))
	})
	config := serveModel(t, func(string, string, []byte) (string, error) { return `{"found": false}`, nil }) +
		fmt.Sprintf("second_model: {name: 'gemini:big', url: %q}\nfallback_models: [{name: 'ollama:down', url: 'http://%s'}]\n", url, testkit.FreeAddress(t))
	photo := testkit.File(t, "a.jpg", string(testkit.Must(pix.JPEG(image.NewRGBA(image.Rect(0, 0, 1000, 1000))))))
	p := start(t, "ground", photo, "the switch", "--json", "--config", testkit.File(t, "c.yaml", config), "--prompt", "point="+edited).exit(statusFine)
	if got := decode[struct{ Box core.Box }](t, p.stdout.String()); got.Box == (core.Box{}) || !strings.Contains(p.stderr.String(), "ollama:down") {
		t.Errorf("got %s%s", &p.stdout, &p.stderr)
	}
}
