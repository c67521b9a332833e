package lmm_test

import "fmt"

// dialect is one provider's documented way of saying each thing.
type dialect struct {
	name, door, limitKey string
	// sent must all be in a request, in this order where they are joined by "…".
	sent []string
	// A reply costs 120 tokens in and 7 out.
	whole, cutOff func(text string) string
	thoughtOnly   string
	// refusals are what it answers with status 200, by what the error must say.
	refusals map[string]string
	failure  func(message string) string
	tooLong  string
	// busy is a 429 that asks for a wait.
	busy func(seconds float64) (header, value, body string)
}

func ollamaReply(reason string) func(string) string {
	return func(text string) string {
		return fmt.Sprintf(`{"message":{"role":"assistant","content":%q},"done":true,"done_reason":%q,"prompt_eval_count":120,"eval_count":7}`,
			text, reason)
	}
}

func openAIReply(reason string) func(string) string {
	return func(text string) string {
		return fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":%q}],"usage":{"prompt_tokens":120,"completion_tokens":7}}`,
			text, reason)
	}
}

func geminiReply(reason string) func(string) string {
	return func(text string) string {
		return fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[{"text":"hmm","thought":true},{"text":%q}]},"finishReason":%q}],`+
			`"usageMetadata":{"promptTokenCount":120,"candidatesTokenCount":4,"thoughtsTokenCount":3}}`, text, reason)
	}
}

func anthropicReply(reason string) func(string) string {
	return func(text string) string {
		return fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"thinking","thinking":"hmm","signature":"s"},`+
			`{"type":"text","text":%q}],`+
			`"stop_reason":%q,"usage":{"input_tokens":100,"cache_creation_input_tokens":20,"output_tokens":7}}`, text, reason)
	}
}

func saying(format string) func(string) string {
	return func(message string) string { return fmt.Sprintf(format, message) }
}

var dialects = []dialect{{
	name: "ollama:m", door: "/api/chat", limitKey: "num_predict",
	sent: []string{
		`"format":{"type":"object"…"why"…"box"`, `"images":["anBlZw=="]`, `"think":false`, `"truncate":false`, `"shift":false`,
		`"num_ctx":8192`, `"temperature":0`, `"keep_alive":"1h10m0s"`,
	},
	whole: ollamaReply("stop"), cutOff: ollamaReply("length"),
	thoughtOnly: `{"message":{"thinking":"hmm"},"done":true,"done_reason":"length"}`,
	refusals:    map[string]string{"ended before the reply": `{"message":{}}`},
	failure:     saying(`{"error":%q}`), tooLong: "the input length exceeds the context length",
	busy: func(seconds float64) (string, string, string) {
		return "Retry-After", fmt.Sprint(seconds), `{"error":"too many requests"}`
	},
}, {
	name: "openai:m", door: "/v1/chat/completions", limitKey: "max_tokens",
	sent:  []string{"Bearer " + key, `"json_schema"`, `"why"…"box"`, "data:image/jpeg;base64,anBlZw==…Where is it?", `"temperature":0`},
	whole: openAIReply("stop"), cutOff: openAIReply("length"),
	thoughtOnly: `{"choices":[{"message":{"content":"","reasoning_content":"hmm"},"finish_reason":"length"}]}`,
	refusals: map[string]string{
		"declined: not robots": `{"choices":[{"message":{"refusal":"not robots"}}]}`,
		"content filter":       openAIReply("content_filter")(""), "no reply": `{}`,
	},
	failure: saying(`{"error":{"message":%q,"type":"invalid_request_error","param":null,"code":400}}`),
	tooLong: "request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it",
	busy: func(seconds float64) (string, string, string) {
		return "Retry-After-Ms", fmt.Sprint(1000 * seconds), `{"error":{"message":"Rate limit reached"}}`
	},
}, {
	name: "gemini:gemini-2.5-flash", door: "/v1beta/models/gemini-2.5-flash:generateContent", limitKey: "maxOutputTokens",
	sent: []string{
		"X-Goog-Api-Key:[" + key, `"responseMimeType":"application/json"`, `"propertyOrdering":["why","box"]`,
		`"description":"maxLength: 9."`, `"maximum":1000`,
		`"data":"anBlZw==","mimeType":"image/jpeg"…Where is it?`, `"thinkingBudget":512`,
	},
	whole: geminiReply("STOP"), cutOff: geminiReply("MAX_TOKENS"),
	thoughtOnly: `{"candidates":[{"finishReason":"MAX_TOKENS"}]}`,
	refusals: map[string]string{
		"declined: SAFETY":             geminiReply("SAFETY")(""),
		"declined: PROHIBITED_CONTENT": `{"promptFeedback":{"blockReason":"PROHIBITED_CONTENT"}}`, "no reply": `{}`,
	},
	failure: saying(`{"error":{"code":400,"message":%q,"status":"INVALID_ARGUMENT"}}`),
	tooLong: "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
	busy: func(seconds float64) (string, string, string) {
		return "Server", "x", fmt.Sprintf(`{"error":{"code":429,"message":"Quota exceeded","status":"RESOURCE_EXHAUSTED","details":[`+
			`{"@type":"type.googleapis.com/google.rpc.QuotaFailure"},`+
			`{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"%gs"}]}}`, seconds)
	},
}, {
	name: "anthropic:claude-haiku-4-5", door: "/v1/messages", limitKey: "max_tokens",
	sent: []string{
		"Bearer " + key, "Anthropic-Version", `"effort":"low"`, `"output_config":{…"format":…"why"…"box"`,
		`"type":"json_schema"`, `"additionalProperties":false`,
		`"description":"maximum: 1000. minimum: 0."`, `"description":"maxItems: 4. minItems: 4."`, `"data":"anBlZw=="…Where is it?`,
	},
	whole: anthropicReply("end_turn"), cutOff: anthropicReply("max_tokens"),
	thoughtOnly: `{"content":[{"type":"thinking","thinking":"hmm"}],"stop_reason":"max_tokens"}`,
	refusals: map[string]string{
		"declined: not robots": `{"content":[],"stop_reason":"refusal","stop_details":{"type":"refusal","explanation":"not robots"}}`,
		"fit its context":      anthropicReply("model_context_window_exceeded")(""), "no reply": `{}`,
	},
	failure: saying(`{"type":"error","error":{"type":"invalid_request_error","message":%q}}`),
	tooLong: "prompt is too long: 210000 tokens > 200000 maximum",
	busy: func(seconds float64) (string, string, string) {
		return "Retry-After", fmt.Sprint(seconds), `{"type":"error","error":{"type":"rate_limit_error","message":"slow down"}}`
	},
}}
