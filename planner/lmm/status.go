package lmm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// statusError is a server's refusal, in any of the providers' forms.
type statusError struct {
	status         int
	message, param string
	// transient is true if the same request may succeed later. wait is the delay that the server asked for.
	transient bool
	wait      time.Duration
}

func (e *statusError) Error() string { return fmt.Sprintf("the server answered %d", e.status) }

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		return refusal.status
	}
	return 0
}

func readRefusal(response *http.Response) *statusError {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return refusalOf(response.StatusCode, response.Header, body)
}

func refusalOf(status int, header http.Header, body []byte) *statusError {
	var plain struct{ Error, Message string }
	var nested struct {
		Error struct {
			Message, Param, Type string
			Details              []struct{ RetryDelay string }
			// A gateway may pass its upstream's own words on here.
			Metadata struct{ Raw string }
		}
	}
	// Gemini's OpenAI-compatible endpoint puts its error in a list. Only one of the two forms will fit.
	object := bytes.Trim(body, "[] \r\n")
	_, _ = json.Unmarshal(object, &plain), json.Unmarshal(object, &nested)
	message := cmp.Or(nested.Error.Message, plain.Error, plain.Message, string(body)) + " " + nested.Error.Metadata.Raw
	e := &statusError{status: status, message: strings.TrimSpace(message), param: nested.Error.Param}
	e.transient = slices.Contains([]int{408, 429, 500, 502, 503, 504, 529}, e.status) &&
		header.Get("X-Should-Retry") != "false" && nested.Error.Type != "insufficient_quota"
	if !e.transient {
		return e
	}
	e.wait = namedWait(header)
	// Gemini names its delay in the body, and not in a header.
	for _, detail := range nested.Error.Details {
		delay, _ := time.ParseDuration(detail.RetryDelay)
		e.wait = max(e.wait, delay)
	}
	return e
}

func namedWait(header http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms, 1e9) * float64(time.Millisecond))
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

// extras are the optional parts of a request, by name. A part that the server has refused is not sent again.
type extras struct{ refused sync.Map }

func (e *extras) takes(name string) bool {
	_, refused := e.refused.Load(name)
	return !refused
}

// drop reports whether the server's refusal mentions an extra, by its name or by one of some more words, and if so
// stops that extra from being sent. The caller must have sent the extra, or it would retry without end.
func (e *extras) drop(err error, name string, more ...string) bool {
	refusal, ok := errors.AsType[*statusError](err)
	if !ok || refusal.status == 401 || refusal.status == 429 {
		return false
	}
	said := strings.ToLower(refusal.param + " " + refusal.message)
	if !slices.ContainsFunc(append(more, name), func(word string) bool { return strings.Contains(said, word) }) {
		return false
	}
	e.refused.Store(name, true)
	return true
}
