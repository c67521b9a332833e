// Package replay goes over what has happened already: a recorded run, or a video.
package replay

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"tci/core"
	"tci/internal/record"
	"tci/planner"
	"tci/planner/lmm"
	"tci/verify"
)

// Decision is one decision of a run, made again.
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

type rerun struct {
	Rerun
	files  *os.Root
	events []record.Event
	// data has each event's decoded data, or nil for an event of an unknown kind.
	data  []record.Data
	other func(planner.Kind) *lmm.Model
	// sessions are rebuilt from the raw evidence, and findings has the last that each of them gave.
	sessions map[int]*verify.Session
	findings map[int][]verify.Finding
}

// Run parses each stored reply and judges each piece of evidence again. other returns the model to compare with the
// recorded one for a kind of question, or nil. say gets each decision as it is made.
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
	r.sessions, r.findings = map[int]*verify.Session{}, map[int][]verify.Finding{}
	for i, event := range r.events {
		data, err := event.Decode()
		if r.data = append(r.data, data); err != nil {
			return r.Rerun, fmt.Errorf("%s, event %d: %w", dir, i+1, err)
		}
	}
	for i, event := range r.events {
		decisions, err := r.replay(ctx, i)
		if err != nil {
			return r.Rerun, fmt.Errorf("%s, event %d: %w", dir, i+1, err)
		}
		for _, d := range decisions {
			d.T, d.Reproduced = event.T, d.Recorded == "" || d.Recorded == d.Replayed
			if d.Differs {
				r.Differences++
			}
			r.Decisions, r.Reproduced = append(r.Decisions, d), r.Reproduced && d.Reproduced
			say(d)
		}
	}
	return r.Rerun, nil
}

func (r *rerun) replay(ctx context.Context, i int) ([]Decision, error) {
	switch data := r.data[i].(type) {
	case *record.Goal:
		r.Goal = data.Goal
	case *record.Step:
		if data.Source == planner.SourceTask {
			return []Decision{{Kind: "task", Replayed: data.Step.Action.String()}}, nil
		}
	case *record.Call:
		return r.reinterpret(ctx, i, data)
	case *record.Session:
		return nil, r.open(data)
	case *record.Evidence:
		return nil, r.append(data.Session, verify.Entry{Index: data.Index, Evidence: &data.Evidence})
	case *record.Mark:
		return nil, r.append(data.Session, data.Entry)
	case *record.Findings:
		return r.rejudge(*data)
	case *record.Summary:
		return r.redecide(data)
	}
	return nil, nil
}

func (r *rerun) reinterpret(ctx context.Context, i int, call *record.Call) ([]Decision, error) {
	if call.Error != "" || len(call.Pictures) == 0 {
		return nil, nil
	}
	picture, err := r.files.ReadFile(call.Pictures[0])
	asked, failure := lmm.New(lmm.Options{Name: call.Model, Profile: call.Profile})
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	kind := planner.Kind(call.Kind)
	request := lmm.Request{
		Kind: call.Kind, Prompt: planner.WithoutRepair(call.Prompt), Schema: call.Schema, Pictures: [][]byte{picture}, MaxTokens: 900,
	}
	answer, fault := planner.Interpret(request, asked.Profile, call.Reply)
	d := Decision{Kind: call.Kind, Replayed: answerText(kind, answer, fault), Recorded: r.recorded(i, kind), Picture: call.Pictures[0]}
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
		d.Other, d.Differs = answerText(kind, others, fault), fault != nil || !answer.Agrees(others, kind)
	}
	return []Decision{d}, nil
}

func answerText(kind planner.Kind, answer planner.Answer, fault error) string {
	if fault != nil {
		return "unusable: " + fault.Error()
	}
	return answer.Words(kind)
}

// recorded finds what the run made of the ith event's reply, before it asked anything else.
func (r *rerun) recorded(i int, kind planner.Kind) string {
	for _, data := range r.data[i+1:] {
		switch data := data.(type) {
		case *record.Call:
			return ""
		case *record.Step:
			if kind == planner.NextStep {
				return data.Step.Action.String()
			}
		case *record.Checks:
			if kind == planner.FixChecks {
				return planner.Answer{Checks: data.Checks}.Words(kind)
			}
		case *record.State:
			if kind == planner.Describe {
				return planner.Answer{Text: data.State}.Words(kind)
			}
		case *record.Evidence:
			switch kind {
			case planner.Choose, planner.Transcribe:
				return data.Evidence.Answer
			case planner.Exclude:
				return data.Evidence.Turned
			}
		}
	}
	return ""
}
