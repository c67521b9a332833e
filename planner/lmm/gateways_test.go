package lmm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const boxed = `{"box":[1,2,3,4]}`

func TestAnErrorInsideA200KeepsItsReasonAndItsRetry(t *testing.T) {
	eachProvider(t, func(t *testing.T, d dialect) {
		for _, transient := range []string{
			`{"error":{"code":429,"message":"busy"}}`, `{"type":"error","error":{"type":"overloaded_error","message":"busy"}}`,
			`{"choices":[{"finish_reason":"error","message":{"content":"{"},"error":{"code":"502","message":"broke"}}]}`,
		} {
			if got, err := d.serve(t, fine(transient), fine(d.whole(boxed))).Ask(t.Context(), pointing); got != boxed {
				t.Errorf("%s: %q, %v", transient, got, err)
			}
		}
		for _, permanentError := range []string{
			`{"error":{"code":400,"message":"no such route"}}`, `{"object":"error","code":400,"message":"no such route"}`,
			`{"choices":[{"error":{"code":400,"message":"Provider failed","metadata":{"raw":"no such route"}}}]}`,
		} {
			s := d.serve(t, fine(permanentError))
			if _, err := s.Ask(t.Context(), pointing); err == nil || !strings.Contains(err.Error(), "no such route") || len(s.requests()) != 1 {
				t.Errorf("%s: %v", permanentError, err)
			}
		}
	})
}

func TestTheAnswerIsFoundWhereverAServerPutsIt(t *testing.T) {
	ollama, openAI := dialects[0], dialects[1]
	for _, message := range []string{
		`"content":"","reasoning_content":%q`, `"content":null,"reasoning":%q`, `"tool_calls":[{"type":"function","function":{"arguments":%q}}]`,
		`"content":[{"type":"thinking","thinking":[{"text":"{}"}]},{"type":"text","text":%q}]`,
	} {
		body := `{"error":null,"choices":[{"finish_reason":"stop","message":{` + fmt.Sprintf(message, boxed) + `}}]}`
		if got, err := openAI.serve(t, fine(body)).Ask(t.Context(), pointing); got != boxed {
			t.Errorf("%s: %q, %v", body, got, err)
		}
	}
	thinking := saying(`{"message":{"thinking":%q},"done":true,"done_reason":"stop"}`)
	if got, err := ollama.serve(t, fine(thinking(boxed))).Ask(t.Context(), pointing); got != boxed {
		t.Errorf("got %q, %v", got, err)
	}
	if got, err := ollama.serve(t, fine(thinking("Perhaps "+boxed+", or not"))).Ask(t.Context(), pointing); err == nil {
		t.Errorf("a draft is taken for the answer: %q", got)
	}
}

func TestASchemaThatIsRefusedIsLeftOut(t *testing.T) {
	eachProvider(t, func(t *testing.T, d dialect) {
		s := d.serve(t, reply{status: 400, body: d.failure("this model takes no JSON schema")}, fine(d.whole(boxed)))
		if got, err := s.Ask(t.Context(), pointing); got != boxed || strings.Contains(s.requests()[1], `"why"`) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestOpenAIsReasoningModelsAreAskedToThinkLittle(t *testing.T) {
	d := dialects[1]
	d.name = "openai:gpt-5-mini"
	s := d.serve(t, reply{status: 400, body: d.failure("Unsupported value: reasoning_effort")}, fine(d.whole(boxed)))
	_, err := s.Ask(t.Context(), pointing)
	sent := s.requests()
	if err != nil || !strings.Contains(sent[0], `"reasoning_effort":"low"`) || strings.Contains(sent[1], "reasoning_effort") {
		t.Errorf("%v, after %v", err, sent)
	}
}

func TestGeminiGetsNoLargeBoundOnAList(t *testing.T) {
	s, request := dialects[2].serve(t, fine(dialects[2].whole(boxed))), pointing
	request.Schema = []byte(`{"type":"array","maxItems":48,"items":{"type":"object"}}`)
	if _, err := s.Ask(t.Context(), request); err != nil || strings.Contains(s.requests()[0], `"maxItems"`) {
		t.Errorf("%v, after %v", err, s.requests())
	}
}

func TestOllamasContextGrowsOnlyWithThePicturesInHand(t *testing.T) {
	s, request := dialects[0].serve(t, fine(dialects[0].whole(boxed))), pointing
	for i, c := range [][2]int{{1, 8192}, {5, 12288}, {6, 12288}, {1, 12288}} {
		request.Pictures = slices.Repeat(pointing.Pictures, c[0])
		if _, err := s.Ask(t.Context(), request); err != nil || !strings.Contains(s.requests()[i], fmt.Sprintf(`"num_ctx":%d`, c[1])) {
			t.Errorf("%v: %v, after %s", c, err, s.requests()[i])
		}
	}
}
