package lmm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"regexp"
	"strings"
	"time"

	"tci/core"
)

var (
	// ErrDeclined is in the error of a model that is there, but will not or cannot answer this request.
	ErrDeclined = errors.New("declined")
	// ErrDeaf is in the error of a model that was given a sound, and takes none.
	ErrDeaf = declined("it cannot hear")

	errNoVision = errors.New("it has no vision; choose a model that takes pictures, such as ollama:qwen3-vl:4b-instruct")
	errThinking = declined("it spent its whole reply on thinking; use a model that thinks less, such as its -instruct tag")
	errTooLong  = declined("the request does not fit its context; send fewer pictures, or give the server a larger context")

	// Servers word these in many ways, and give them no code of their own.
	noVision = regexp.MustCompile(`(?i)(image|vision|multimodal).*(not supported|unsupported|only supported|not enabled)|` +
		`(not|missing data required for|n't) .*(support )?.*(image|vision|multimodal)|mmproj`)
	noHearing = regexp.MustCompile(`(?i)audio.*(not (supported|enabled)|unsupported|only supported)|(not|n't) (support|accept|take).*audio|` +
		`at most 0 audio|(invalid|unknown|unsupported) .*input_audio|expected to be either text or image`)
	tooLong = regexp.MustCompile(`(?i)context (size|length|window)|(prompt|input).* too long|token count.* exceeds|longer than the`)
	badKey  = regexp.MustCompile(`(?i)api key (not valid|expired)`) // Gemini's is a 400.
)

// rewordedError matches its cause under errors.Is, but has a text of its own.
type rewordedError struct {
	text  string
	cause error
}

func (w *rewordedError) Error() string { return w.text }
func (w *rewordedError) Unwrap() error { return w.cause }

func declined(format string, args ...any) error {
	return &rewordedError{fmt.Sprintf(format, args...), ErrDeclined}
}

func errNoKey(variable string) error {
	return fmt.Errorf("there is no key; export %s, or name another variable with api_key_env", variable)
}

// explain rewords a failure for the person beside the robot, with no secret in it.
func (m *Model) explain(ctx context.Context, err error, timeout time.Duration) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if errors.Is(err, errNotLocal) {
		// The set-up is at fault, so no other model should take over.
		return fmt.Errorf("model %s%s: %w", m.Name, m.where, &rewordedError{m.secrets.Apply(innermost(err).Error()), errNotLocal})
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		fix := "check the network"
		if m.where != "" {
			fix = "start the server, or correct --model-url"
		}
		err = fmt.Errorf("cannot connect (%w); %s", dial.Err, fix)
	} else if refusal, ok := errors.AsType[*statusError](err); ok {
		err = refusal.explain(m.secrets.Apply(refusal.message))
	} else if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer within %s; raise model.timeout if it is only slow", timeout)
	} else if dropped(err) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection ended before the reply")
	}
	cause := &rewordedError{text: m.secrets.Apply(innermost(err).Error())}
	for _, kind := range []error{ErrDeclined, ErrDeaf} {
		if errors.Is(err, kind) {
			cause.cause = kind
		}
	}
	return core.Unusable("model %s%s: %w", m.Name, m.where, cause)
}

// innermost drops the URL that the HTTP client wraps round a failure of the transport.
func innermost(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// explain takes a message whose secrets are masked already. Masking after the cut could miss half of a key.
func (e *statusError) explain(message string) error {
	const most = 300
	if message = strings.Join(strings.Fields(message), " "); len(message) > most {
		message = strings.ToValidUTF8(message[:most], "") + "…"
	}
	var known error
	switch {
	case e.status == 401 || e.status == 403 || badKey.MatchString(message):
		return fmt.Errorf("the server refused the key (%d); check the variable that model.api_key_env names", e.status)
	case e.wait > 0:
		return fmt.Errorf("the server is busy or over its rate limit (%d), and asks for a wait of %s: %s",
			e.status, e.wait.Round(time.Millisecond), message)
	case e.status == 413 || (e.status != 429 && tooLong.MatchString(message)):
		known = errTooLong
	case noHearing.MatchString(message):
		known = ErrDeaf
	case noVision.MatchString(message):
		known = errNoVision
	default:
		return fmt.Errorf("the server answered %d: %s", e.status, message)
	}
	return fmt.Errorf("%w (the server said: %s)", known, message)
}
