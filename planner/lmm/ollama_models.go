package lmm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// show asks the server what the model can do. A cloud model may have any name, so only the server can say whether this is one.
func (o *ollama) show(ctx context.Context) error {
	shown, err := o.client.Show(ctx, &api.ShowRequest{Model: o.name})
	if err != nil {
		return err
	}
	if o.localOnly && shown.RemoteHost+shown.RemoteModel != "" {
		return errCloud
	}
	o.abilities.Store(&shown.Capabilities)
	return nil
}

// lacks is false for an old server, which lists no abilities.
func (o *ollama) lacks(ability model.Capability) bool {
	abilities := *o.abilities.Load()
	return len(abilities) > 0 && !slices.Contains(abilities, ability)
}

// ruleOutCloud checks that an OpenAI-compatible server is not an Ollama that forwards the model to its cloud.
// An answer that is not Ollama's passes. A server that fails to answer is not trusted.
func (o *ollama) ruleOutCloud(ctx context.Context) error {
	if o.abilities.Load() != nil {
		return nil
	}
	err := o.show(ctx)
	_, notJSON := errors.AsType[*json.SyntaxError](err)
	_, otherJSON := errors.AsType[*json.UnmarshalTypeError](err)
	refusal, refused := errors.AsType[*statusError](err)
	if notJSON || otherJSON || (refused && !refusal.transient && refusal.status != http.StatusNotFound) {
		o.abilities.Store(new([]model.Capability))
		return nil
	}
	// A 404 may come from an Ollama that has yet to pull the model, so the check is repeated on the next call.
	if statusOf(err) == http.StatusNotFound {
		return nil
	}
	return err
}

// knownDeaf reports whether an OpenAI-compatible server is an Ollama whose model takes no sound.
// On that endpoint, Ollama 0.24 passes a sound to any model, whose runner then crashes.
func (o *ollama) knownDeaf(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	if o.abilities.Load() == nil && o.show(ctx) != nil {
		return false
	}
	return o.lacks(model.CapabilityAudio)
}

// BestInOllama names the most able vision model in the Ollama at an address
// (empty for the usual one), or returns "" when there is no server or no such
// model.
func BestInOllama(ctx context.Context, address string) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	server, err := newOllama("", &Options{URL: address})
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
