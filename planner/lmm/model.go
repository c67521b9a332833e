// Package lmm talks to large multimodal models: Ollama, any OpenAI-compatible
// server, Gemini, Anthropic, and a folder that a person answers. It knows
// nothing of robots.
package lmm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"tci/core/secret"
)

const (
	// maxReplyBytes is far above any reply that a schema allows.
	maxReplyBytes = 64 << 10
	// Every server counts thinking as part of the reply, so a model that thinks gets this many more tokens.
	thinkingTokens = 4096
	manualKind     = "manual"
)

type provider interface {
	probe(ctx context.Context) error
	// ask adds to the request's Receipt, which is never nil.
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
	// LocalOnly refuses whatever would take a request off this machine.
	LocalOnly bool
}

// Model is a client with a deadline on every call.
type Model struct {
	Name    string
	Profile Profile
	Timeout time.Duration
	// Manual is true where a person or a program answers through a folder, in their own time.
	Manual bool
	// Ask makes one call. Use and With wrap it.
	Ask AskFunc

	provider provider
	where    string // For messages: " at URL".
	secrets  secret.Filter
	thinks   *atomic.Bool // A pointer, since a Model may be copied.
}

// New prepares a client. It does not touch the server.
func New(options Options) (*Model, error) {
	kind, name, _ := strings.Cut(options.Name, ":")
	m := &Model{Name: options.Name, Timeout: 2 * time.Minute, thinks: &atomic.Bool{}}
	family := "generic"
	var err error
	switch {
	case name == "":
		err = errors.New("write it as PROVIDER:NAME, such as ollama:qwen3-vl:4b-instruct")
	case kind == "ollama":
		// The first call also loads the model, perhaps on a small CPU.
		m.Timeout = 3 * time.Minute
		m.provider, err = newOllama(name, &options)
	case kind == "openai":
		m.provider, err = newOpenAI(name, &options)
	case kind == "gemini":
		m.provider, err = newGemini(name, options)
		family = "gemini"
	case kind == "anthropic":
		m.provider, err = newAnthropic(name, options)
		family = "claude"
	case kind == manualKind:
		m.Timeout, m.Manual = 10*time.Minute, true
		m.provider, options.URL = &manual{dir: name}, ""
		options.Profile = cmp.Or(options.Profile, "pixels")
	default:
		err = fmt.Errorf("there is no provider %q; use ollama, openai (for any compatible server), gemini, anthropic or manual", kind)
	}
	if err == nil {
		m.Profile, err = profileFor(name, options.Profile)
	}
	if err == nil && options.Profile == "" && m.Profile.Family == "generic" {
		m.Profile, err = profileFor(name, family)
	}
	if err != nil {
		return nil, fmt.Errorf("model %q: %w", options.Name, err)
	}
	if options.URL != "" {
		m.where = " at " + secret.Mask(options.URL)
	}
	// Whether these two providers' models think varies by release, and unused tokens cost nothing.
	m.thinks.Store(kind == "gemini" || kind == "anthropic")
	m.Profile.Video = kind == "gemini" && !strings.Contains(name, "gemma")
	m.Timeout, m.Ask, m.secrets = cmp.Or(options.Timeout, m.Timeout), m.ask, append(secret.InURL(options.URL), options.APIKey)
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
	reply, err := m.askWithRoom(call, request)
	if len(reply) > maxReplyBytes {
		reply, err = "", declined("its reply is over the limit of %d kB", maxReplyBytes>>10)
	}
	return reply, m.explain(ctx, err, m.Timeout)
}

// askWithRoom adds tokens for thinking. It does so from the first reply that a model spends wholly on thinking.
func (m *Model) askWithRoom(ctx context.Context, request Request) (string, error) {
	if len(request.Clips) > 0 && !m.Profile.Video {
		return "", declined("it takes no video; name a gemini: model")
	}
	if !m.thinks.Load() {
		reply, err := m.provider.ask(ctx, request)
		if !errors.Is(err, errThinking) {
			return reply, err
		}
		m.thinks.Store(true)
	}
	request.MaxTokens += thinkingTokens
	return m.provider.ask(ctx, request)
}

// WithFolder rewrites the folder in a manual model's name. It returns any other name as it is.
func WithFolder(name string, rewrite func(folder string) string) string {
	if kind, folder, _ := strings.Cut(name, ":"); kind == manualKind {
		return kind + ":" + rewrite(folder)
	}
	return name
}
