package record

import (
	"cmp"
	"context"
	"encoding/json"

	"tci/planner/lmm"
)

// Call is the data of a "model" event.
type Call struct {
	Model    string          `json:"model"`
	Profile  string          `json:"profile"`
	Kind     string          `json:"kind"`
	Prompt   string          `json:"prompt"`
	Schema   json.RawMessage `json:"schema"`
	Pictures []string        `json:"pictures"`
	Reply    string          `json:"reply"`
	Error    string          `json:"error,omitempty"`
	Seconds  float64         `json:"seconds"`
}

// Watch records every call of the model, with the very pictures that it got.
func (r *Run) Watch(model *lmm.Model) {
	ask := model.Ask
	model.Ask = func(ctx context.Context, request lmm.Request) (string, error) {
		pictures, err := r.beginCall(request)
		if err != nil {
			return "", err
		}
		start := r.clock.Now()
		reply, err := ask(ctx, request)
		call := Call{
			Model: model.Name, Profile: model.Profile.Family, Kind: request.Kind, Prompt: request.Prompt, Schema: request.Schema,
			Pictures: pictures, Reply: reply, Seconds: r.clock.Now().Sub(start).Seconds(),
		}
		if err != nil {
			call.Error = err.Error()
		}
		return reply, cmp.Or(err, r.Write("model", call))
	}
}

func (r *Run) beginCall(request lmm.Request) (pictures []string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.modelCalls++
	for _, picture := range request.Pictures {
		name, err := r.save(request.Kind, picture)
		if err != nil {
			return nil, err
		}
		pictures = append(pictures, name)
	}
	return pictures, nil
}

// ModelCalls counts the calls so far, repairs and failures included.
func (r *Run) ModelCalls() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.modelCalls
}
