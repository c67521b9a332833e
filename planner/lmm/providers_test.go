package lmm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

const key = "sk-secret-of-the-lab"

var pointing = lmm.Request{
	Kind: "point", Prompt: "Where is it?", Pictures: [][]byte{[]byte("jpeg")}, MaxTokens: 50,
	Schema: json.RawMessage(`{"type":"object","properties":{"why":{"type":"string","maxLength":9},` +
		`"box":{"type":"array","items":{"type":"integer","minimum":0,"maximum":1000},"minItems":4,"maxItems":4}},` +
		`"required":["why","box"],"additionalProperties":false}`),
}

type reply struct {
	status              int
	body, header, value string
}

// service is a provider's server, which gives its replies in turn, and then the last again.
type service struct {
	*lmm.Model
	mu   sync.Mutex
	seen []string
}

func (d dialect) serve(t *testing.T, replies ...reply) *service {
	s := &service{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := testkit.Must(io.ReadAll(r.Body))
		next := reply{status: 200, body: `{"capabilities":["vision","thinking"]}`}
		if r.Method == http.MethodGet || !strings.HasPrefix(d.name, "ollama:") {
			next.body = `{}`
		}
		if r.URL.Path == d.door {
			s.mu.Lock()
			defer s.mu.Unlock()
			next, s.seen = replies[min(len(s.seen), len(replies)-1)], append(s.seen, fmt.Sprint(r.Header)+string(body))
		}
		if w.Header().Set("Content-Type", "application/json"); next.header != "" {
			w.Header().Set(next.header, next.value)
		}
		w.WriteHeader(next.status)
		_, _ = io.WriteString(w, next.body+"\n")
	}))
	t.Cleanup(server.Close)
	s.Model = testkit.Must(lmm.New(lmm.Options{Name: d.name, URL: server.URL + "/v1/", APIKey: key}))
	if err := s.Probe(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *service) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen
}

func fine(body string) reply { return reply{status: 200, body: body} }

func eachProvider(t *testing.T, test func(*testing.T, dialect)) {
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) { t.Parallel(); test(t, d) })
	}
}

func holds(text, parts string) bool {
	return regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(parts), "…", ".*")).MatchString(text)
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[core.UnusableError](err); !ok || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key[:6]) {
		t.Errorf("want %q: %v", want, err)
	}
}

func TestEachProviderIsAskedInItsOwnTermsAndCountsTokens(t *testing.T) {
	eachProvider(t, func(t *testing.T, d dialect) {
		s, asked := d.serve(t, fine(d.whole("hello")), fine(d.cutOff(`{"why`))), pointing
		asked.Receipt = &lmm.Receipt{}
		text, err := s.Ask(t.Context(), asked)
		if text != "hello" || asked.Receipt.Tokens != (lmm.Tokens{Input: 120, Output: 7}) || asked.Receipt.CutOff {
			t.Fatalf("%q, %+v, %v", text, asked.Receipt, err)
		}
		for _, want := range d.sent {
			if !holds(s.requests()[0], want) {
				t.Errorf("no %s in %s", want, s.requests()[0])
			}
		}
		if text, err := s.Ask(t.Context(), asked); text != `{"why` || !asked.Receipt.CutOff || asked.Receipt.Tokens.Input != 120 {
			t.Errorf("a reply that was cut off: %q, %+v, %v", text, asked.Receipt, err)
		}
	})
}

func TestThinkingGetsRoomAndIsNamedIfItEatsThatToo(t *testing.T) {
	eachProvider(t, func(t *testing.T, d dialect) {
		s := d.serve(t, fine(d.thoughtOnly))
		_, err := s.Ask(t.Context(), pointing)
		failsWith(t, err, "whole reply on thinking")
		before := len(s.requests())
		_, _ = s.Ask(t.Context(), pointing)
		seen := s.requests()
		if len(seen) != before+1 || !strings.Contains(seen[before-1], `"`+d.limitKey+`":4146`) || seen[before] != seen[before-1] {
			t.Errorf("it was asked %q", seen)
		}
	})
}

func TestACompatibleServerIsToldNotToThinkOnceItHas(t *testing.T) {
	d := dialects[1]
	refusal := reply{status: 400, body: d.failure("Unrecognized request argument supplied: chat_template_kwargs")}
	s := d.serve(t, fine(d.thoughtOnly), refusal, fine(d.whole("hello")))
	if text, err := s.Ask(t.Context(), pointing); text != "hello" {
		t.Fatalf("%q, %v", text, err)
	}
	for i, seen := range s.requests() {
		if strings.Contains(seen, `"chat_template_kwargs":{"enable_thinking":false}`) != (i == 1) {
			t.Errorf("request %d is %s", i+1, seen)
		}
	}
}

func TestEachProvidersFailuresNameTheCauseAndNoKey(t *testing.T) {
	eachProvider(t, func(t *testing.T, d dialect) {
		cases := map[string]reply{
			"refused the key":     {status: 401, body: d.failure("bad key " + key)},
			"the key (400)":       {status: 400, body: d.failure("API key not valid. Please pass a valid API key.")},
			"no quota for ***":    {status: 400, body: d.failure("no quota for " + key)},
			"xxx":                 {status: 400, body: d.failure(strings.Repeat("x", 290) + key)},
			"no vision":           {status: 400, body: d.failure("image input is not supported")},
			"send fewer pictures": {status: 400, body: d.failure(d.tooLong)},
			"400: Failed to load": {status: 400, body: d.failure("Failed to load image or audio file")},
			"cannot hear":         {status: 400, body: d.failure("audio input is not supported - hint: you may need to provide the mmproj")},
			"<h1>Gone</h1>":       {status: 410, body: "<h1>Gone</h1>"},
			"over the limit":      fine(d.whole(strings.Repeat("x", 70000))),
			"model " + d.name:     fine("<html>Log in to the guest network</html>"),
		}
		for want, body := range d.refusals {
			cases[want] = fine(body)
		}
		for want, given := range cases {
			s := d.serve(t, given)
			_, err := s.Ask(t.Context(), pointing)
			if failsWith(t, err, want); len(s.requests()) != 1 {
				t.Errorf("%s: asked %d times", want, len(s.requests()))
			}
			if strings.HasPrefix(want, "declined") && !errors.Is(err, lmm.ErrDeclined) {
				t.Errorf("%v is taken for an outage", err)
			}
		}
	})
}

func TestAReplyThatAnthropicDisownsIsNotPassedOn(t *testing.T) {
	unenforced := dialects[3].serve(t, fine(anthropicReply("schema_enforcement_failed")(`{"found": true}`)))
	if text, err := unenforced.Ask(t.Context(), pointing); text != "" || err != nil {
		t.Errorf("%q, %v", text, err)
	}
}

func TestARateLimitIsSatOutOnlyWithinTheDeadline(t *testing.T) {
	eachProvider(t, func(t *testing.T, d dialect) {
		busy := func(seconds float64) reply {
			header, value, body := d.busy(seconds)
			return reply{429, body, header, value}
		}
		s := d.serve(t, busy(0.01), busy(0.01), busy(0.01), fine(d.whole("hello")))
		if text, err := s.Ask(t.Context(), pointing); text != "hello" || s.requests()[3] != s.requests()[0] {
			t.Errorf("%q, %v", text, err)
		}
		s = d.serve(t, busy(600.5), fine(d.whole("hello")))
		_, err := s.Ask(t.Context(), pointing)
		failsWith(t, err, "asks for a wait of 10m0.5s")
	})
}

func TestEveryCallHasADeadline(t *testing.T) {
	url := serve(t, func(string, string) (int, string) { <-t.Context().Done(); return 200, anyReply })
	for _, name := range []string{"ollama:m", "openai:m", "gemini:m", "anthropic:m", "manual:" + t.TempDir()} {
		_, err := testkit.Must(lmm.New(lmm.Options{Name: name, URL: url, APIKey: key, Timeout: 50 * time.Millisecond})).Ask(t.Context(), request)
		failsWith(t, err, "no answer within 50ms")
	}
}

func TestWhatAServerRefusesIsLeftOutFromThenOn(t *testing.T) {
	asked := pointing
	asked.Weigh = true
	for _, c := range []struct {
		d             dialect
		part, message string
	}{
		{dialects[0], `"top_logprobs":20`, "logprobs are not supported"},
		{dialects[0], `"think"`, "invalid think value"},
		{dialects[1], `"top_logprobs":20`, "You are not allowed to request logprobs from this model"},
		{dialects[1], `"max_tokens"`, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."},
		{dialects[2], `"thinkingConfig"`, "Thinking is not enabled for this model"},
		{dialects[2], `"responseJsonSchema"`, "JSON mode is not enabled for this model"},
		{dialects[3], `"effort"`, "This model does not support the effort parameter."},
		{dialects[3], `"output_config"`, "this model does not support output format"},
	} {
		s := c.d.serve(t, reply{status: 400, body: c.d.failure(c.message)}, fine(c.d.whole("hello")))
		for range 2 {
			if text, err := s.Ask(t.Context(), asked); text != "hello" {
				t.Errorf("%s: %q, %v", c.message, text, err)
			}
		}
		if seen := s.requests(); len(seen) != 3 || !strings.Contains(seen[0], c.part) || strings.Contains(seen[1]+seen[2], c.part) {
			t.Errorf("%s: it was asked %q", c.message, seen)
		}
		_, err := c.d.serve(t, reply{status: 400, body: c.d.failure(c.message)}).Ask(t.Context(), asked)
		failsWith(t, err, c.message)
	}
}

func TestSoundAndVideoGoOnlyToThoseWhoTakeThem(t *testing.T) {
	sound, clip := pointing, pointing
	sound.Sound = []byte("wav")
	clip.Clips = []lmm.Clip{{MIME: "video/mp4", Data: []byte("one"), FPS: 80}, {MIME: "video/webm", Data: []byte("two"), After: 1}}
	for i, want := range [][2]string{
		{}, // It lists no audio among its abilities.
		{`"input_audio":{"data":"d2F2","format":"wav"}`},
		{`"data":"d2F2","mimeType":"audio/wav"`, `"data":"b25l","mimeType":"video/mp4"},"videoMetadata":{"fps":24}…anBlZw==…"video/webm"`},
		{},
	} {
		for j, asked := range []lmm.Request{sound, clip} {
			s := dialects[i].serve(t, fine(dialects[i].whole("hello")))
			_, err := s.Ask(t.Context(), asked)
			seen, refused := strings.Join(s.requests(), ""), errors.Is(err, []error{lmm.ErrDeaf, lmm.ErrDeclined}[j])
			if (want[j] == "") != (seen == "") || !holds(seen, want[j]) || refused != (seen == "") {
				t.Errorf("%s was sent %s: %v", s.Name, seen, err)
			}
		}
	}
}

func TestARequestOverAServicesLimitsIsNotSent(t *testing.T) {
	megabytes := func(n float64) []byte { return make([]byte, int(n*1e6)) }
	for _, c := range []struct {
		d        dialect
		pictures [][]byte
		want     string
	}{
		{dialects[2], make([][]byte, 3601), "at most 3600 pictures"},
		{dialects[2], [][]byte{megabytes(7.5), megabytes(7.5)}, "requests of at most 20 MB"},
		{dialects[3], make([][]byte, 601), "at most 600 pictures"},
		{dialects[3], [][]byte{megabytes(7.6)}, "files of at most 10 MB"},
		{dialects[3], [][]byte{megabytes(6), megabytes(6), megabytes(6), megabytes(6)}, "requests of at most 32 MB"},
	} {
		s, asked := c.d.serve(t, fine(c.d.whole("hello"))), pointing
		asked.Pictures = c.pictures
		_, err := s.Ask(t.Context(), asked)
		if failsWith(t, err, c.want); len(s.requests()) > 0 {
			t.Errorf("%s: it was sent", c.want)
		}
	}
}

func TestAMissingKeyIsNamedAndNoneFollowsARedirect(t *testing.T) {
	for name, variable := range map[string]string{"gemini:m": "GEMINI_API_KEY", "anthropic:m": "ANTHROPIC_API_KEY"} {
		headers := make(chan string, 1)
		elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { headers <- fmt.Sprint(r.Header) }))
		t.Cleanup(elsewhere.Close)
		server := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
		t.Cleanup(server.Close)
		failsWith(t, testkit.Must(lmm.New(lmm.Options{Name: name, URL: server.URL})).Probe(t.Context()), "export "+variable)
		_ = testkit.Must(lmm.New(lmm.Options{Name: name, URL: server.URL, APIKey: key})).Probe(t.Context())
		if got := <-headers; strings.Contains(got, key) {
			t.Errorf("%s sent %s", name, got)
		}
	}
}
