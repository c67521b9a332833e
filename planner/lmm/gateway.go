package lmm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
)

// permanentError matches the type or code of an error that a retry would meet again.
var permanentError = regexp.MustCompile(`(?i)invalid|not_?found|auth|permission|unsupported|quota|length`)

// errorInBody finds an error in the body of a 200, or in its first choice. A gateway does
// that because it sends its status before its upstream has answered.
func errorInBody(header http.Header, body []byte) *statusError {
	type part struct {
		Error  json.RawMessage
		Object string
		Finish string `json:"finish_reason"`
	}
	var reply struct {
		part
		Choices []part
	}
	body = bytes.Trim(body, "[] \r\n")
	_ = json.Unmarshal(body, &reply) // A body that is not JSON is left to the provider's client, which reports it.
	found := reply.part
	if len(reply.Choices) > 0 && isEmpty(found.Error) {
		found = reply.Choices[0]
	}
	switch {
	case found.Object == "error":
		found.Error = body
	case isEmpty(found.Error) && found.Finish == "error":
		found.Error = []byte(`"its upstream failed, and gave no reason"`)
	case isEmpty(found.Error):
		return nil
	}
	var told struct{ Code, Type json.RawMessage }
	_ = json.Unmarshal(found.Error, &told) // The error may be a bare string.
	status, _ := strconv.Atoi(strings.Trim(string(told.Code), `"`))
	if status < 400 || status > 599 {
		status = http.StatusBadGateway
		if permanentError.Match(told.Code) || permanentError.Match(told.Type) {
			status = http.StatusBadRequest
		}
	}
	return refusalOf(status, header, []byte(`{"error":`+string(found.Error)+`}`))
}

func isEmpty(value json.RawMessage) bool {
	text := string(value)
	return text == "" || text == "null" || text == "false" || text == `""` || text == "{}"
}

// answerIn returns the answer and the thinking in a message of an OpenAI-compatible server.
func answerIn(message string) (answer, thinking string) {
	var m struct {
		Content          json.RawMessage
		Reasoning        string
		ReasoningContent string `json:"reasoning_content"`
		Calls            []struct {
			Function struct{ Arguments string }
		} `json:"tool_calls"`
	}
	var parts []struct{ Type, Text string }
	// Servers differ in the message's form. Each decoding fills in what fits, so errors mean nothing.
	_ = json.Unmarshal([]byte(message), &m)
	_, _ = json.Unmarshal(m.Content, &answer), json.Unmarshal(m.Content, &parts)
	for _, part := range parts {
		if part.Type == "text" || part.Type == "output_text" {
			answer += part.Text
		}
	}
	for _, call := range m.Calls {
		answer += call.Function.Arguments
	}
	return answer, cmp.Or(m.ReasoningContent, m.Reasoning)
}

// answerOrThinking takes the thinking for the answer if there is no answer, and the thinking is pure JSON. A schema binds
// from the first token, so a server that starts a reply in thinking mode files the whole answer as thinking.
func answerOrThinking(answer, thinking string) (string, error) {
	if strings.TrimSpace(answer) != "" || thinking == "" {
		return answer, nil
	}
	if bare := strings.TrimPrefix(strings.Trim(thinking, "` \r\n"), "json"); json.Valid([]byte(bare)) {
		return bare, nil
	}
	return "", errThinking
}
