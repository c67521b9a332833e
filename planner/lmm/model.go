// Package lmm talks to large multimodal models: Ollama, any OpenAI-compatible
// server, and a folder that a person answers. It knows nothing of robots.
package lmm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"time"

	"tci/core"
	"tci/internal/secret"
)

// maxReplyBytes is far above any reply that a schema allows.
const maxReplyBytes = 64 << 10

// Request is one question to a model.
type Request struct {
	// Kind names the question in records and folder names.
	Kind string
	// Prompt describes the reply too, since most servers never show the
	// schema to the model.
	Prompt string
	Schema json.RawMessage
	// Pictures are JPEG files.
	Pictures [][]byte
	// Sound is a WAV file, for a model that hears.
	Sound     []byte
	MaxTokens int
	// Room is the most pictures that any request of this run has, if that is over one.
	Room int
	// Weigh asks for the probabilities that Receipt.Chances needs.
	Weigh bool
	// Receipt, if set, is filled in by the call.
	Receipt *Receipt `json:"-"`
}

// AskFunc returns a model's reply as it came.
type AskFunc func(context.Context, Request) (string, error)

type provider interface {
	probe(ctx context.Context) error
	ask(ctx context.Context, request Request) (string, error)
}

// Options choose a model.
type Options struct {
	// Name is PROVIDER:NAME.
	Name string
	// URL is the server. Empty means the provider's usual one.
	URL    string
	APIKey string
	// Timeout is the deadline of one call. Zero means the provider's own.
	Timeout time.Duration
	// Profile names the model's family, when its name does not.
	Profile string
}

// Model is a client with a deadline on every call.
type Model struct {
	Name    string
	Profile Profile
	Timeout time.Duration
	// Ask may be wrapped, to record or time the calls.
	Ask AskFunc

	provider provider
	where    string // For messages: " at URL".
	secrets  secret.Filter
}

// New prepares a client. It does not touch the server.
func New(options Options) (*Model, error) {
	kind, name, _ := strings.Cut(options.Name, ":")
	m := &Model{Name: options.Name, secrets: append(secret.InURL(options.URL), options.APIKey)}
	var err error
	switch {
	case name == "":
		err = errors.New("write it as PROVIDER:NAME, such as ollama:qwen3-vl:4b-instruct")
	case kind == "ollama":
		// The first call also loads the model, perhaps on a small CPU.
		m.Timeout = 3 * time.Minute
		m.provider, options.URL, err = newOllama(name, options.URL)
	case kind == "openai":
		m.Timeout = 2 * time.Minute
		m.provider, err = newOpenAI(name, options.URL, options.APIKey)
	case kind == "manual":
		m.Timeout = 10 * time.Minute
		m.provider, options.URL = &manual{dir: name}, ""
		options.Profile = cmp.Or(options.Profile, "pixels")
	default:
		err = fmt.Errorf("there is no provider %q; use ollama, openai (for any compatible server) or manual", kind)
	}
	if err == nil {
		m.Profile, err = profileFor(name, options.Profile)
	}
	if err != nil {
		return nil, fmt.Errorf("model %q: %w", options.Name, err)
	}
	if options.URL != "" {
		m.where = " at " + secret.Mask(options.URL)
	}
	m.Timeout, m.Ask = cmp.Or(options.Timeout, m.Timeout), m.ask
	return m, nil
}

// Probe checks that the server answers and, where it can say, that the model
// is there and has vision.
func (m *Model) Probe(ctx context.Context) error {
	timeout := min(m.Timeout, 15*time.Second)
	call, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return m.explain(ctx, m.provider.probe(call), timeout)
}

func (m *Model) ask(ctx context.Context, request Request) (string, error) {
	call, cancel := context.WithTimeout(ctx, m.Timeout)
	defer cancel()
	request.Receipt = cmp.Or(request.Receipt, &Receipt{})
	*request.Receipt = Receipt{}
	reply, err := m.provider.ask(call, request)
	if len(reply) > maxReplyBytes {
		reply, err = "", fmt.Errorf("its reply is over the limit of %d kB", maxReplyBytes>>10)
	}
	return reply, m.explain(ctx, err, m.Timeout)
}

var (
	errNoVision = errors.New("it has no vision; choose a model that takes pictures, such as ollama:qwen3-vl:4b-instruct")
	// Servers word this in many ways, and give it no code of its own.
	noVision = regexp.MustCompile(`(?i)(image|vision|multimodal).*(not supported|unsupported|only supported)|(not|missing data required for|n't) .*(support )?.*(image|vision|multimodal)|mmproj`)
)

func (m *Model) explain(ctx context.Context, err error, timeout time.Duration) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	cause := err.Error()
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		cause = fmt.Sprintf("cannot connect (%v); start the server, or correct --model-url", dial.Err)
	} else if errors.Is(err, context.DeadlineExceeded) {
		cause = fmt.Sprintf("no answer within %s; raise model.timeout if it is only slow", timeout)
	}
	return core.Unusable("model %s%s: %s", m.Name, m.where, m.secrets.Apply(cause))
}

// serverError words a server's refusal for the person beside the robot.
func serverError(status int, message string) error {
	const most = 300
	if message = strings.Join(strings.Fields(message), " "); len(message) > most {
		message = strings.ToValidUTF8(message[:most], "") + "…"
	}
	switch {
	case status == 401 || status == 403:
		return fmt.Errorf("the server refused the key (%d); check the variable that model.api_key_env names", status)
	case noVision.MatchString(message):
		return fmt.Errorf("%w (the server said: %s)", errNoVision, message)
	default:
		return fmt.Errorf("the server answered %d: %s", status, message)
	}
}
