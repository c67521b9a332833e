package planner

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"tci/core"
)

// DecodeReply reads the JSON object in a reply. Servers that enforce no schema let thinking, prose and code fences through round it.
func DecodeReply(reply string, into any) error {
	if _, after, thought := strings.Cut(reply, "</think>"); thought && !json.Valid([]byte(reply)) {
		reply = after
	}
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return errors.New("it holds no JSON object")
	}
	decoder := json.NewDecoder(strings.NewReader(reply[start:]))
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must not be a %s", wrong.Field, wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("its JSON is broken or cut short (%w)", err)
	}
	if hasSecondAnswer(reply[start+int(decoder.InputOffset()):], into) {
		return ErrSeveralAnswers
	}
	return nil
}

// ErrSeveralAnswers is the fault of a reply that holds different answers.
var ErrSeveralAnswers = errors.New("it gives several different answers, and must give one")

// hasSecondAnswer reports whether the rest of a reply holds a different answer from the first, or the
// next item of a list that was cut short.
func hasSecondAnswer(rest string, first any) bool {
	for start := strings.IndexByte(rest, '{'); start >= 0; start = strings.IndexByte(rest, '{') {
		other := reflect.New(reflect.TypeOf(first).Elem())
		decoder := json.NewDecoder(strings.NewReader(rest[start:]))
		if err := decoder.Decode(other.Interface()); err != nil {
			return strings.TrimSpace(rest[:start]) == ","
		}
		if !other.Elem().IsZero() && !reflect.DeepEqual(other.Interface(), first) {
			return true
		}
		rest = rest[start+int(decoder.InputOffset()):]
	}
	return false
}

var lineBreaks = regexp.MustCompile(`[\r\n]\s*`)

func parseText(q query, reply string) (Answer, error) {
	var r struct{ Text *string }
	if err := DecodeReply(reply, &r); err != nil {
		return Answer{}, err
	}
	if r.Text == nil {
		return Answer{}, errors.New(`it has no "text"`)
	}
	if q.Kind == Transcribe {
		// Lines stay apart, or "No errors" would negate the "Ready" below it.
		return Answer{Text: oneLine(lineBreaks.ReplaceAllString(strings.TrimSpace(*r.Text), " | "))}, nil
	}
	return Answer{Text: oneLine(*r.Text)}, nil
}

func parseChoice(q query, reply string) (Answer, error) {
	var r struct{ Answer string }
	if err := DecodeReply(reply, &r); err != nil {
		return Answer{}, err
	}
	if sameAnswer(r.Answer, core.CannotTell) {
		return Answer{Text: core.CannotTell}, nil
	}
	for _, option := range q.Options {
		if sameAnswer(r.Answer, option) {
			return Answer{Text: option}, nil
		}
	}
	return Answer{}, fmt.Errorf("the answer must be one of %s or %q", quoteAll(q.Options), core.CannotTell)
}

func sameAnswer(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(unquoted(a), "."), strings.TrimSuffix(unquoted(b), "."))
}

// unquoted is an option as a schema has it. OpenAI refuses a double quote in an enum.
func unquoted(option string) string { return strings.ReplaceAll(oneLine(option), `"`, "'") }

// checkReply is a check as a model writes it.
type checkReply struct {
	Subject, Where, Question, Expect, Kind string
	Evidence                               core.Cue
	Answers                                []string
	BackUp                                 float64 `json:"back_up"`
	Turn, Tilt, Within, For                float64
}

func parseChecks(q query, reply string) (Answer, error) {
	var r struct{ Checks []checkReply }
	if err := DecodeReply(reply, &r); err != nil {
		return Answer{}, err
	}
	if len(r.Checks) == 0 || len(r.Checks) > maxChecks {
		return Answer{}, fmt.Errorf("it must have 1 to %d checks", maxChecks)
	}
	var checks []core.Check
	for i, c := range r.Checks {
		check, err := TidyCheck(core.Check{
			Cue: c.Evidence, Subject: oneLine(c.Subject),
			Surroundings: c.Where == "surroundings" || c.Where == "everywhere", Everywhere: c.Where == "everywhere",
			Question: oneLine(c.Question), Answers: c.Answers, Expect: []string{c.Expect},
			Change: c.Kind != "state", View: core.View{BackUp: c.BackUp, Turn: c.Turn, Tilt: c.Tilt}, Within: max(c.Within, 1),
			For: c.For,
		})
		if err != nil {
			return Answer{}, fmt.Errorf("check %d %w", i+1, err)
		}
		checks = append(checks, check)
	}
	return q.withAhead(Answer{Checks: checks}, reply), nil
}
