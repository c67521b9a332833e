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

// lasting is in the type or code of an error that the same request would meet again.
var lasting = regexp.MustCompile(`(?i)invalid|not_?found|auth|permission|unsupported|quota|length`)

// hiddenRefusal finds an error in the body of a 200, or in its first choice. A gateway sends its status
// before its upstream has answered.
func hiddenRefusal(header http.Header, body []byte) *statusError {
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
	_ = json.Unmarshal(body, &reply) // What is no JSON is left to the client, which says so.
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
	_ = json.Unmarshal(found.Error, &told) // It may be only words.
	status, _ := strconv.Atoi(strings.Trim(string(told.Code), `"`))
	if status < 400 || status > 599 {
		status = http.StatusBadGateway
		if lasting.Match(told.Code) || lasting.Match(told.Type) {
			status = http.StatusBadRequest
		}
	}
	return refusalOf(status, header, []byte(`{"error":`+string(found.Error)+`}`))
}

func isEmpty(value json.RawMessage) bool {
	text := string(value)
	return text == "" || text == "null" || text == "false" || text == `""` || text == "{}"
}

// answerIn finds the answer in a message of an OpenAI-compatible server, and any thinking that stands in its place.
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
	// Each fills what fits.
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

// answerOrThinking takes the thinking for the answer if there is no other, and it is nothing but JSON. A schema
// binds from the first token, so a server that starts in thinking files the whole answer there.
func answerOrThinking(answer, thinking string) (string, error) {
	if strings.TrimSpace(answer) != "" || thinking == "" {
		return answer, nil
	}
	if bare := strings.TrimPrefix(strings.Trim(thinking, "` \r\n"), "json"); json.Valid([]byte(bare)) {
		return bare, nil
	}
	return "", errThinking
}
