// Package replay goes over what has happened already: a recorded run, or a video.
package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"tci/core"
	"tci/internal/record"
	"tci/planner"
	"tci/planner/lmm"
	"tci/verify"
)

// Decision is one of a run's, made again.
type Decision struct {
	// T is seconds since the run began.
	T    float64 `json:"t"`
	Kind string  `json:"kind"`
	// Replayed is what the stored reply or evidence comes to now, and Recorded
	// what the run made of it then, where the record says.
	Replayed   string `json:"replayed"`
	Recorded   string `json:"recorded,omitempty"`
	Reproduced bool   `json:"reproduced"`
	// Other is another model's answer to the same request.
	Other   string `json:"other,omitempty"`
	Differs bool   `json:"differs,omitempty"`
	Picture string `json:"picture,omitempty"`
}

// Rerun is a run, replayed.
type Rerun struct {
	Goal string `json:"goal"`
	// Verdict is from the stored evidence, judged again, or the run's own if it ended for another reason.
	Verdict     core.Verdict `json:"verdict"`
	Recorded    core.Verdict `json:"recorded_verdict"`
	Reproduced  bool         `json:"reproduced"`
	Differences int          `json:"differences"`
	Decisions   []Decision   `json:"decisions"`
}

// eventData has the keys of the events that say what a run decided.
type eventData struct {
	Goal, State, Source string
	Verdict             core.Verdict
	Reason              string
	Step                planner.Step
	Evidence            core.Evidence
	Checks              json.RawMessage
}

type rerun struct {
	Rerun
	files  *os.Root
	events []record.Event
	other  func(planner.Kind) *lmm.Model
}

// Run parses each stored reply and judges each piece of evidence again. Other
// gives the model to hold against the recorded one for a kind of question, or
// nil. Say gets each decision as it is made.
func Run(ctx context.Context, dir string, other func(planner.Kind) *lmm.Model, say func(Decision)) (Rerun, error) {
	r := &rerun{Rerun: Rerun{Verdict: core.Unknown, Recorded: core.Unknown, Reproduced: true, Decisions: []Decision{}}, other: other}
	var err error
	if r.events, err = record.Read(dir); err != nil {
		return r.Rerun, fmt.Errorf("%s is no run's record: %w", dir, err)
	}
	// A record may have come from elsewhere, so the files that it names must be its own.
	if r.files, err = os.OpenRoot(dir); err != nil {
		return r.Rerun, err
	}
	defer func() { _ = r.files.Close() }()
	for i, event := range r.events {
		decisions, err := r.replay(ctx, i)
		if err != nil {
			return r.Rerun, fmt.Errorf("%s, event %d: %w", dir, i+1, err)
		}
		for _, d := range decisions {
			if d.T, d.Reproduced = event.T, d.Recorded == "" || d.Recorded == d.Replayed; d.Differs {
				r.Differences++
			}
			r.Decisions, r.Reproduced = append(r.Decisions, d), r.Reproduced && d.Reproduced
			say(d)
		}
	}
	return r.Rerun, nil
}

func (r *rerun) data(i int) (data eventData) {
	_ = json.Unmarshal(r.events[i].Data, &data) // Each event has only some of the keys.
	return data
}

func (r *rerun) replay(ctx context.Context, i int) ([]Decision, error) {
	switch event := r.events[i]; event.Event {
	case "goal":
		r.Goal = r.data(i).Goal
	case "step":
		if data := r.data(i); data.Source == planner.SourceTask {
			return []Decision{{Kind: "task", Replayed: data.Step.Action.String()}}, nil
		}
	case "model":
		return r.reinterpret(ctx, i)
	case "findings":
		return rejudge(event.Data)
	case "verdict":
		return r.redecide(r.data(i))
	}
	return nil, nil
}

func (r *rerun) reinterpret(ctx context.Context, i int) ([]Decision, error) {
	var call record.Call
	if err := json.Unmarshal(r.events[i].Data, &call); err != nil || call.Error != "" || len(call.Pictures) == 0 {
		return nil, err
	}
	picture, err := r.files.ReadFile(call.Pictures[0])
	asked, failure := lmm.New(lmm.Options{Name: call.Model, Profile: call.Profile})
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	kind := planner.Kind(call.Kind)
	request := lmm.Request{Kind: call.Kind, Prompt: planner.WithoutRepair(call.Prompt), Schema: call.Schema, Pictures: [][]byte{picture}, MaxTokens: 900}
	answer, fault := planner.Interpret(request, asked.Profile, call.Reply)
	d := Decision{Kind: call.Kind, Replayed: words(kind, answer, fault), Recorded: r.recorded(i, kind), Picture: call.Pictures[0]}
	if asked.Profile.Terse && planner.TerselyMeans(d.Replayed, d.Recorded) {
		d.Replayed = d.Recorded
	}
	// Two descriptions never match, and decide nothing by themselves.
	if model := r.other(kind); model != nil && fault == nil && kind != planner.Describe {
		reply, err := model.Ask(ctx, request)
		if err != nil {
			return nil, err
		}
		others, fault := planner.Interpret(request, asked.Profile, reply)
		d.Other, d.Differs = words(kind, others, fault), fault != nil || !answer.Agrees(others, kind)
	}
	return []Decision{d}, nil
}

func words(kind planner.Kind, answer planner.Answer, fault error) string {
	if fault != nil {
		return "unusable: " + fault.Error()
	}
	return answer.Words(kind)
}

// recorded finds what the run made of the ith event's reply, before it asked anything else.
func (r *rerun) recorded(i int, kind planner.Kind) string {
	for i++; i < len(r.events) && r.events[i].Event != "model"; i++ {
		switch data, event := r.data(i), r.events[i].Event; {
		case event == "step" && kind == planner.NextStep:
			return data.Step.Action.String()
		case event == "checks" && kind == planner.FixChecks:
			var answer planner.Answer
			_ = json.Unmarshal(data.Checks, &answer.Checks)
			return answer.Words(kind)
		case event == "state" && kind == planner.Describe:
			return planner.Answer{Text: data.State}.Words(kind)
		case event == "evidence" && (kind == planner.Choose || kind == planner.Transcribe):
			return data.Evidence.Answer
		case event == "evidence" && kind == planner.Exclude:
			return data.Evidence.Turned
		}
	}
	return ""
}

func rejudge(data json.RawMessage) (decisions []Decision, err error) {
	var findings []verify.Finding
	err = json.Unmarshal(data, &findings)
	for _, f := range findings {
		if len(f.Check.Expect) == 0 {
			return nil, errors.New("a check expects nothing")
		}
		decisions = append(decisions, Decision{Kind: "finding", Replayed: fmt.Sprintf("%s: %s", f.Judge().Status, f.Check), Recorded: fmt.Sprintf("%s: %s", f.Status, f.Check)})
	}
	return decisions, err
}

func (r *rerun) redecide(data eventData) ([]Decision, error) {
	var findings []verify.Finding
	if err := json.Unmarshal(data.Checks, &findings); err != nil || slices.ContainsFunc(findings, func(f verify.Finding) bool { return len(f.Check.Expect) == 0 }) {
		return nil, errors.New("its checks cannot be read")
	}
	r.Verdict, r.Recorded = data.Verdict, data.Verdict
	// A run that was stopped, or gave up, has a verdict that its evidence did not give.
	if then, _ := verify.Decide(findings); then == data.Verdict {
		for i := range findings {
			findings[i] = findings[i].Judge()
		}
		r.Verdict, _ = verify.Decide(findings)
	}
	return []Decision{{Kind: "verdict", Replayed: string(r.Verdict), Recorded: string(r.Recorded)}}, nil
}
