package planner

import (
	"image"
	"slices"
	"strings"
	"testing"

	"tci/core"
)

var anyQuery = query{Question: Question{Frame: blank, Options: []string{"off", "on"}, Brief: &brief}, size: image.Pt(1280, 720)}

func TestJSONIsFoundInsideWhatModelsPutRoundIt(t *testing.T) {
	for _, reply := range []string{
		`{"answer": "On."}`,
		"```json\n{\"answer\": \"on\"}\n```",
		`Here it is: {"answer": "on"} Hope that helps!`,
		`<think>maybe {"answer": "off"}</think>{"answer": "on"}`,
	} {
		if got, err := parseChoice(anyQuery, reply); got.Text != "on" {
			t.Errorf("%q: %q, %v", reply, got.Text, err)
		}
	}
}

func TestSteps(t *testing.T) {
	for reply, want := range map[string]core.Action{
		`{"do": "press", "target": "Start", "amount": 0, "unit": "none"}`: {
			Verb: core.Press, Target: "Start", Count: 1,
		},
		`{"do": "turn", "target": "the door", "direction": "right", "amount": 90}`: {Verb: core.Turn, Degrees: -90},
		`{"do": "look", "direction": "down", "amount": 20, "unit": "degrees"}`:     {Verb: core.Look, Tilt: -20},
		`{"do": "rotate", "target": "knob", "direction": "anticlockwise", "amount": 2, "unit": "detents"}`: {
			Verb: core.Rotate, Target: "knob", Detents: -2,
		},
	} {
		if got, err := parseStep(anyQuery, reply); got.Step.Action != want {
			t.Errorf("%s: %+v, %v", reply, got.Step.Action, err)
		}
	}
}

func TestUnusableRepliesSayWhy(t *testing.T) {
	const check = `{"checks": [{"subject": "the lamp", "evidence": "lamp", "question": "On?", "within": 2, `
	for _, c := range []struct {
		kind        Kind
		reply, want string
	}{
		{Describe, ``, "no JSON"},
		{Describe, `{"text": "cut sho`, "cut short"},
		{Describe, `{"words": "a lamp"}`, `no "text"`},
		{Choose, `{"answer": "dim"}`, "must be one of"},
		{Point, `{"found": true, "box": [1, 2, 3]}`, "four numbers"},
		{Point, `{"found": true, "box": [-1, 0, 50, 50]}`, "outside the image"},
		{Point, `{"found": true, "box": [0, 0, 1234567890123456, 50]}`, "outside the image"},
		{Point, `{"found": true, "box": [50, 50, 10, 90]}`, "out of order"},
		{NextStep, `{"do": "kick"}`, "must be one of"},
		{NextStep, `{"do": "press"}`, "needs a target"},
		{NextStep, `{"do": "press", "target": "+", "amount": 30, "unit": "seconds"}`, "in times"},
		{NextStep, `{"do": "press", "target": "+", "amount": 1.5}`, "whole number"},
		{NextStep, `{"do": "turn", "amount": 90}`, "left or right"},
		{NextStep, `{"do": "mark", "target": "_work"}`, "needs a name"},
		{FixChecks, `{"checks": []}`, "1 to 3"},
		{FixChecks, check + `"answers": ["yes", "Yes."], "expect": "yes"}]}`, "different answers"},
		{FixChecks, check + `"answers": ["yes", "no", "cannot tell"], "expect": "cannot tell"}]}`, "not among"},
	} {
		if _, err := replyFormats[c.kind].parse(anyQuery, c.reply); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", c.reply, err)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add(`{"found": true, "box": [1, 2, 300, 400], "text": "x", "answer": "on"}`)
	f.Add(`</think>{"do": "rotate", "target": "knob", "direction": "clockwise", "amount": 2, "unit": "detents"}`)
	f.Add(`{"checks": [{"subject": "s", "evidence": "lamp", "question": "q", "answers": ["a", "b"], "expect": "a"}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		for kind, format := range replyFormats {
			got, err := format.parse(anyQuery, reply)
			switch {
			case err != nil:
			case !got.Box.Rect().In(blank.Image.Rect),
				kind == Choose && !slices.Contains([]string{"off", "on", core.CannotTell}, got.Text),
				kind == NextStep && !slices.Contains(brief.Verbs, got.Step.Action.Verb),
				slices.ContainsFunc(got.Checks, func(c core.Check) bool { return len(c.Expect) != 1 || c.Within <= 0 }):
				t.Fatalf("%s: took %+v", kind, got)
			}
		}
	})
}

func TestATranscriptionKeepsItsLinesApart(t *testing.T) {
	answer, err := parseText(query{Question: Question{Kind: Transcribe}}, `{"text": "No errors \n\n Ready\n"}`)
	if err != nil || answer.Text != "No errors | Ready" {
		t.Errorf("got %q, %v", answer.Text, err)
	}
}
