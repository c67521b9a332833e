package record

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"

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
	// Sound is the file of what it was given to hear.
	Sound  string     `json:"sound,omitempty"`
	Tokens lmm.Tokens `json:"tokens,omitzero"`
	CutOff bool       `json:"cut_off,omitempty"`
}

// Usage is what one model's calls have cost, repairs and failures included.
type Usage struct {
	Calls   int        `json:"calls"`
	Tokens  lmm.Tokens `json:"tokens"`
	Seconds float64    `json:"seconds"`
}

// Watch records every call of the model, with the very pictures that it got.
func (r *Run) Watch(model *lmm.Model) {
	model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (string, error) {
		pictures, sound, err := r.beginCall(request)
		if err != nil {
			return "", err
		}
		request.Receipt = cmp.Or(request.Receipt, &lmm.Receipt{})
		start := r.clock.Now()
		reply, err := ask(ctx, request)
		call := Call{
			Model: model.Name, Profile: model.Profile.Family, Kind: request.Kind, Prompt: request.Prompt, Schema: request.Schema,
			Pictures: pictures, Reply: reply, Seconds: r.clock.Now().Sub(start).Seconds(),
			Sound: sound, Tokens: request.Receipt.Tokens, CutOff: request.Receipt.CutOff,
		}
		r.endCall(call)
		if err != nil {
			call.Error = err.Error()
		}
		return reply, cmp.Or(err, r.Write(call.EventName(), call))
	})
}

func (r *Run) beginCall(request lmm.Request) (pictures []string, sound string, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.modelCalls++; r.PanelsOnly {
		return nil, "", nil
	}
	for _, picture := range request.Pictures {
		name, err := r.save(request.Kind+".jpg", picture)
		if err != nil {
			return nil, "", err
		}
		pictures = append(pictures, name)
	}
	if request.Sound != nil {
		sound, err = r.save(request.Kind+".wav", request.Sound)
	}
	return pictures, sound, err
}

func (r *Run) endCall(call Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	usage := r.usage[call.Model]
	usage.Tokens.Add(call.Tokens)
	usage.Calls, usage.Seconds = usage.Calls+1, usage.Seconds+call.Seconds
	r.usage[call.Model] = usage
}

// Usage sums the calls so far, by model.
func (r *Run) Usage() map[string]Usage {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.usage)
}

// ModelCalls counts the calls so far, repairs and failures included.
func (r *Run) ModelCalls() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.modelCalls
}
