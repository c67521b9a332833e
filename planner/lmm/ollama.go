package lmm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
	"github.com/ollama/ollama/types/model"

	"tci/core/secret"
)

const (
	// The server's default depends on its memory, and one picture can cost
	// 2,000 tokens.
	ollamaContext = 8192
	// What each further picture may cost. Qwen-VL takes at least 1,024.
	ollamaPicture = 1100
	// Longer than any wait in a run, which may be an hour, so that the model stays loaded.
	ollamaKeepAlive = 70 * time.Minute
)

type ollama struct {
	client    *api.Client
	name      string
	localOnly bool
	// abilities is nil until the server has shown the model.
	abilities atomic.Pointer[[]model.Capability]
	// context is the largest context size that has been asked for, in tokens.
	context atomic.Int64
	extras
}

// newOllama fills in the options' URL, which OLLAMA_HOST gives when it is empty.
func newOllama(name string, options *Options) (*ollama, error) {
	options.URL = cmp.Or(options.URL, envconfig.Host().String())
	base, err := secret.ParseURL(options.URL, "", "")
	if err == nil && options.LocalOnly {
		err = checkLocal(base, name)
	}
	if err != nil {
		return nil, err
	}
	// People often paste the address of Ollama's OpenAI-compatible endpoint.
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/v1")
	return &ollama{client: api.NewClient(base, newHTTPClient(*options)), name: name, localOnly: options.LocalOnly}, nil
}

func (o *ollama) probe(ctx context.Context) error {
	if err := o.show(ctx); err != nil {
		return o.explain(err)
	}
	if o.lacks(model.CapabilityVision) {
		return errNoVision
	}
	return nil
}

func (o *ollama) ask(ctx context.Context, request Request) (string, error) {
	// The server may have been down when the run began.
	if o.abilities.Load() == nil {
		if err := o.show(ctx); err != nil {
			return "", o.explain(err)
		}
	}
	if request.Sound != nil && o.lacks(model.CapabilityAudio) {
		return "", ErrDeaf
	}
	chat := o.chat(request)
	var content, thinking strings.Builder
	var last api.ChatResponse
	receipt := request.Receipt
	receipt.CutOff, receipt.pieces = false, nil
	err := o.client.Chat(ctx, chat, func(part api.ChatResponse) error {
		content.WriteString(part.Message.Content)
		thinking.WriteString(part.Message.Thinking)
		last, receipt.pieces = part, append(receipt.pieces, ollamaPieces(part.Logprobs)...)
		return nil
	})
	receipt.Tokens.Add(Tokens{last.PromptEvalCount, *cmp.Or(last.PromptEvalCachedCount, new(0)), last.EvalCount})
	switch {
	case chat.Logprobs && o.drop(err, "logprobs"), chat.Think != nil && o.drop(err, "think"),
		chat.Format != nil && o.drop(err, "schema", "structured output", "grammar"):
		return o.ask(ctx, request)
	case err != nil:
		return "", o.explain(err)
	case last.DoneReason == "length":
		return receipt.cutOff(content.String())
	case !last.Done && content.Len() == 0:
		return "", errors.New("the connection ended before the reply")
	}
	// An unfinished reply goes to the parser, which asks for it again.
	return answerOrThinking(content.String(), thinking.String())
}

func (o *ollama) chat(request Request) *api.ChatRequest {
	message := api.Message{Role: "user", Content: request.Prompt}
	for medium := range request.media() {
		message.Images = append(message.Images, medium.Data) // The server tells a sound from a picture.
	}
	// A change of context size reloads the model, so the size grows in steps, and never shrinks.
	const step = 4096
	needed := step + ollamaPicture*len(request.Pictures)
	size := max(ollamaContext, o.context.Load(), int64((needed+step-1)/step*step))
	o.context.Store(size)
	chat := &api.ChatRequest{
		Model:     o.name,
		Messages:  []api.Message{message},
		Stream:    new(false),
		Truncate:  new(false), // Or pictures vanish silently when the context is full.
		Shift:     new(false), // Or they vanish as the reply fills the context.
		KeepAlive: &api.Duration{Duration: ollamaKeepAlive},
		Options:   map[string]any{"temperature": 0, "num_ctx": size, "num_predict": request.MaxTokens},
	}
	if o.takes("schema") {
		chat.Format = request.Schema
	}
	if slices.Contains(*o.abilities.Load(), model.CapabilityThinking) && o.takes("think") {
		chat.Think = &api.ThinkValue{Value: false}
	}
	if request.Weigh && o.takes("logprobs") {
		chat.Logprobs, chat.TopLogprobs = true, maxRivals
	}
	return chat
}

func ollamaPieces(logprobs []api.Logprob) (pieces []piece) {
	for _, logprob := range logprobs {
		p := piece{token: token{logprob.Token, logprob.Logprob}}
		for _, rival := range logprob.TopLogprobs {
			p.rivals = append(p.rivals, token{rival.Token, rival.Logprob})
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func (o *ollama) explain(err error) error {
	if statusOf(err) == http.StatusNotFound {
		return fmt.Errorf("the server does not have it; run `ollama pull %s`", o.name)
	}
	return err
}
