package lmm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
	"github.com/ollama/ollama/types/model"

	"tci/internal/secret"
)

const (
	// The server's default depends on its memory, and one picture can cost
	// 2,000 tokens.
	ollamaContext = 8192
	// What each further picture may cost. Qwen-VL takes at least 1,024.
	ollamaPicture = 1100
	// Longer than any wait in a run, so that the model stays loaded.
	ollamaKeepAlive = 30 * time.Minute
)

type ollama struct {
	client *api.Client
	name   string
	thinks bool // Set by probe.
}

// newOllama also returns the address, which OLLAMA_HOST gives when it is empty.
func newOllama(name, address string) (*ollama, string, error) {
	if address == "" {
		address = envconfig.Host().String()
	}
	base, err := secret.ParseURL(address, "", "")
	if err != nil {
		return nil, "", err
	}
	// People paste the address of Ollama's OpenAI-compatible door.
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/v1")
	return &ollama{client: api.NewClient(base, http.DefaultClient), name: name}, address, nil
}

func (o *ollama) probe(ctx context.Context) error {
	shown, err := o.client.Show(ctx, &api.ShowRequest{Model: o.name})
	if err != nil {
		return o.explain(err)
	}
	if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, model.CapabilityVision) {
		return errNoVision
	}
	o.thinks = slices.Contains(shown.Capabilities, model.CapabilityThinking)
	return nil
}

func (o *ollama) ask(ctx context.Context, request Request) (string, error) {
	message := api.Message{Role: "user", Content: request.Prompt}
	for _, picture := range request.Pictures {
		message.Images = append(message.Images, picture)
	}
	if request.Sound != nil {
		message.Images = append(message.Images, request.Sound) // The server tells them apart.
	}
	chat := &api.ChatRequest{
		Model:     o.name,
		Messages:  []api.Message{message},
		Format:    request.Schema,
		Stream:    new(false),
		Truncate:  new(false), // Or pictures vanish silently when the context is full.
		KeepAlive: &api.Duration{Duration: ollamaKeepAlive},
		Options:   map[string]any{"temperature": 0, "num_ctx": max(ollamaContext, 4096+ollamaPicture*request.Room), "num_predict": request.MaxTokens},
	}
	if o.thinks {
		chat.Think = &api.ThinkValue{Value: false}
	}
	if request.Weigh {
		chat.Logprobs, chat.TopLogprobs = true, maxRivals
	}
	var content, thinking strings.Builder
	done := false
	err := o.client.Chat(ctx, chat, func(part api.ChatResponse) error {
		content.WriteString(part.Message.Content)
		thinking.WriteString(part.Message.Thinking)
		done = part.Done
		for _, logprob := range part.Logprobs {
			p := piece{token: token{logprob.Token, logprob.Logprob}}
			for _, rival := range logprob.TopLogprobs {
				p.rivals = append(p.rivals, token{rival.Token, rival.Logprob})
			}
			request.Receipt.pieces = append(request.Receipt.pieces, p)
		}
		return nil
	})
	switch {
	case err != nil && request.Weigh && strings.Contains(err.Error(), "logprobs"):
		request.Weigh = false
		return o.ask(ctx, request)
	case err != nil:
		return "", o.explain(err)
	case content.Len() == 0 && thinking.Len() > 0:
		return "", errors.New("it spent its whole reply on thinking; use the model's -instruct tag")
	case !done && content.Len() == 0:
		return "", errors.New("the connection ended before the reply")
	}
	// An unfinished reply goes to the parser, which asks for it again.
	return content.String(), nil
}

func (o *ollama) explain(err error) error {
	if refusal, ok := errors.AsType[api.AuthorizationError](err); ok {
		return serverError(refusal.StatusCode, "")
	}
	status, ok := errors.AsType[api.StatusError](err)
	switch {
	case !ok:
		return err
	case status.StatusCode == http.StatusNotFound:
		return fmt.Errorf("the server does not have it; run `ollama pull %s`", o.name)
	default:
		return serverError(status.StatusCode, status.ErrorMessage)
	}
}

// BestInOllama names the most able vision model in the Ollama at an address
// (empty for the usual one), or returns "" when there is no server or no such
// model.
func BestInOllama(ctx context.Context, address string) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	server, _, err := newOllama("", address)
	if err != nil {
		return ""
	}
	list, err := server.client.List(ctx)
	if err != nil {
		return ""
	}
	best, bestRank := "", -1
	for _, candidate := range list.Models {
		server.name = candidate.Name
		profile, _ := profileFor(candidate.Name, "")
		// A cloud model would send the pictures away unasked.
		if rank := profile.rank(); rank > bestRank && candidate.RemoteHost == "" && server.probe(ctx) == nil {
			best, bestRank = "ollama:"+candidate.Name, rank
		}
	}
	return best
}
