package lmm_test

import (
	"encoding/json"
	"errors"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"tci/core"
	"tci/internal/pix"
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

const anyReply = `{"capabilities":["vision","thinking"],"message":{"content":"hello"},"done":true,"choices":[{"message":{"content":"hello"}}]}`

func TestWhatEachServerIsSent(t *testing.T) {
	for name, wants := range map[string][]string{
		"ollama:m": {"/api/chat", `"format":{"type":"object"`, `"images":["anBlZw=="]`, `"think":false`, `"truncate":false`, `"num_ctx":8192`, `"temperature":0`},
		"openai:m": {"/v1/chat/completions", `"json_schema"`, `"enum":["START","STOP"]`, "data:image/jpeg;base64,anBlZw==", `"max_tokens":50`},
	} {
		var last string
		url := serve(t, func(path, body string) (int, string) { last = path + body; return 200, anyReply })
		if reply, err := ask(t, lmm.Options{Name: name, URL: url}); reply != "hello" {
			t.Errorf("%s: %q, %v", name, reply, err)
		}
		for _, want := range wants {
			if !strings.Contains(last, want) {
				t.Errorf("%s: no %s in %s", name, want, last)
			}
		}
	}
}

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

func TestFailuresNameTheCauseAndNoKey(t *testing.T) {
	for _, c := range []struct {
		name       string
		status     int
		body, want string
	}{
		{"ollama:m", 200, `{"capabilities":["completion"]}`, "no vision"},
		{"ollama:m", 404, `{"error":"model 'm' not found"}`, "ollama pull m"},
		{"ollama:m", 200, `{"message":{"thinking":"hmm"},"done":true}`, "-instruct"},
		{"openai:m", 400, `{"error":{"message":"image input is not supported"}}`, "no vision"},
		{"openai:m", 401, `{"error":{"message":"bad key sk-secret"}}`, "refused the key"},
		{"openai:m", 400, `{"error":{"message":"no quota for sk-secret"}}`, "no quota"},
		{"openai:m", 200, `{}`, "no reply"},
		{"openai:m", 200, `{"choices":[{"message":{"refusal":"not robots"}}]}`, "declined: not robots"},
		{"openai:m", 200, `{"choices":[{"message":{"content":"` + strings.Repeat("x", 70000) + `"}}]}`, "over the limit"},
	} {
		url := serve(t, func(string, string) (int, string) { return c.status, c.body })
		_, err := ask(t, lmm.Options{Name: c.name, URL: url, APIKey: "sk-secret"})
		if _, ok := errors.AsType[core.UnusableError](err); !ok || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("want %q: %v", c.want, err)
		}
	}
}

func TestEveryCallHasADeadline(t *testing.T) {
	url := serve(t, func(string, string) (int, string) { <-t.Context().Done(); return 200, anyReply })
	for _, name := range []string{"ollama:m", "openai:m", "manual:" + t.TempDir()} {
		model := testkit.Must(lmm.New(lmm.Options{Name: name, URL: url, Timeout: 50 * time.Millisecond}))
		if _, err := model.Ask(t.Context(), request); err == nil || !strings.Contains(err.Error(), "no answer within 50ms") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheDemoTakesTheBestLocalModelThatSees(t *testing.T) {
	url := serve(t, func(path, body string) (int, string) {
		switch {
		case path == "/api/tags":
			return 200, `{"models":[{"name":"smolvlm"},{"name":"qwen3:8b"},{"name":"qwen3-vl:cloud","remote_host":"elsewhere"},{"name":"qwen3-vl:4b"}]}`
		case strings.Contains(body, "qwen3:8b"):
			return 200, `{"capabilities":["completion"]}`
		}
		return 200, anyReply
	})
	if got := lmm.BestInOllama(t.Context(), url); got != "ollama:qwen3-vl:4b" {
		t.Errorf("got %q", got)
	}
}

func TestARealModelReadsThroughBothOfOllamasDoors(t *testing.T) {
	name, url := testkit.Need(t, "TCI_TEST_MODEL"), testkit.Need(t, "TCI_TEST_MODEL_URL")
	for word, name := range map[string]string{"START": name, "STOP": strings.Replace(name, "ollama:", "openai:", 1)} {
		picture := image.NewRGBA(image.Rect(0, 0, 64, 32))
		(&font.Drawer{Dst: picture, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(15, 20)}).DrawString(word)
		asked := request
		asked.Pictures = [][]byte{testkit.Must(pix.JPEG(pix.Resize(picture, image.Pt(512, 256))))}
		reply, err := testkit.Must(lmm.New(lmm.Options{Name: name, URL: url})).Ask(t.Context(), asked)
		if !json.Valid([]byte(reply)) || !strings.Contains(reply, word) {
			t.Errorf("%s read %s as %q, %v", name, word, reply, err)
		}
	}
}
