package lmm_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tci/internal/testkit"
	"tci/planner/lmm"
)

var request = lmm.Request{
	Kind: "choose", Prompt: "Which word is written here?", Pictures: [][]byte{[]byte("jpeg")}, MaxTokens: 50,
	Schema: json.RawMessage(`{"type":"object","properties":{"word":{"type":"string","enum":["START","STOP"]}},"required":["word"]}`),
}

// serve answers each path with a status and a body, on one line.
func serve(t *testing.T, answer func(path, body string) (int, string)) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, body := answer(r.URL.Path, string(testkit.Must(io.ReadAll(r.Body))))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body+"\n")
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func ask(t *testing.T, options lmm.Options) (string, error) {
	t.Helper()
	model := testkit.Must(lmm.New(options))
	if err := model.Probe(t.Context()); err != nil {
		return "", err
	}
	return model.Ask(t.Context(), request)
}

const anyReply = `{"capabilities":["vision","thinking"],"message":{"content":"hello"},"done":true,` +
	`"choices":[{"message":{"content":"hello"}}]}`

func TestAReasoningModelIsAskedInItsOwnTerms(t *testing.T) {
	url := serve(t, func(_, body string) (int, string) {
		if strings.Contains(body, `"max_tokens"`) || strings.Contains(body, `"temperature"`) {
			return 400, `{"error":{"message":"Unsupported parameter","param":"max_tokens"}}`
		}
		return 200, anyReply
	})
	if reply, err := ask(t, lmm.Options{Name: "openai:m", URL: url}); reply != "hello" {
		t.Errorf("%q, %v", reply, err)
	}
}

func TestOllamaSaysWhatAModelLacks(t *testing.T) {
	for want, c := range map[string]reply{
		"no vision":     fine(`{"capabilities":["completion"]}`),
		"ollama pull m": {status: 404, body: `{"error":"model 'm' not found"}`},
	} {
		_, err := ask(t, lmm.Options{Name: "ollama:m", URL: serve(t, func(string, string) (int, string) { return c.status, c.body })})
		failsWith(t, err, want)
	}
}

func TestTheDemoTakesTheBestLocalModelThatSees(t *testing.T) {
	url := serve(t, func(path, body string) (int, string) {
		switch {
		case path == "/api/tags":
			return 200, `{"models":[{"name":"smolvlm"},{"name":"qwen3:8b"},` +
				`{"name":"qwen3-vl:cloud","remote_host":"elsewhere"},{"name":"qwen3-vl:4b"}]}`
		case strings.Contains(body, "qwen3:8b"):
			return 200, `{"capabilities":["completion"]}`
		}
		return 200, anyReply
	})
	if got := lmm.BestInOllama(t.Context(), url); got != "ollama:qwen3-vl:4b" {
		t.Errorf("got %q", got)
	}
}
