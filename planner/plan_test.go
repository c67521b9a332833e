package planner

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

const lampCheck = `"checks": [{"subject": "the lamp", "evidence": "motion", "expect": "still"}]`

func planBrief() Brief { return Brief{Goal: "go", Verbs: []core.Verb{core.Press, core.Done}} }

func TestOneCallGivesChecksStepsAndBoxes(t *testing.T) {
	p, requests := scripted("openai:any", `{`+lampCheck+`, "then": [{"do": "press", "target": "A"}, {"do": "done"}],
		"boxes": [{"name": "A", "box": [0, 0, 500, 500]}, {"name": "the lamp", "box": [0, 0, 2000, 5]}]}`)
	plan := testkit.Must(p.Plan(t.Context(), FixChecks, blank, planBrief()))
	if len(plan.Checks) != 1 || len(plan.Steps) != 2 || plan.Hint("A").Box != (core.Box{0, 0, 640, 360}) {
		t.Errorf("got %+v", plan)
	}
	if plan.Hint("the lamp").Box != (core.Box{}) || len(*requests) != 1 {
		t.Errorf("a box outside the picture gave %+v, in %d calls", plan.Hint("the lamp"), len(*requests))
	}
}

func TestAPlanEndsBeforeItsFirstFaultyStep(t *testing.T) {
	for reply, want := range map[string]string{
		`{"do": "press", "target": "A"}`:                                            "[press A]",
		`{"do": "press", "target": "A", "then": "nothing"}`:                         "[press A]",
		`{"do": "press", "target": "A", "then": [{"do": "kick"}, {"do": "done"}]}`:  "[press A]",
		`{"do": "press", "target": "A", "then": [{"do": "done"}, {"do": "press"}]}`: "[press A done]",
	} {
		p, _ := scripted("openai:any", reply)
		plan := testkit.Must(p.Plan(t.Context(), NextStep, blank, planBrief()))
		if got := fmt.Sprint(core.Map(plan.Steps, func(s Step) core.Action { return s.Action })); got != want {
			t.Errorf("%s gave %s", reply, got)
		}
	}
}

func TestOnlyWhatAPromptExplainsIsAskedFor(t *testing.T) {
	const reply = `{"do": "done", "then": [{"do": "done"}], "boxes": [{"name": "A", "box": [0, 0, 500, 500]}]}`
	for name, c := range map[string]struct {
		change      func(*Planner)
		then, boxes bool
	}{
		"the same model points": {func(*Planner) {}, true, true},
		"another points":        {func(p *Planner) { p.Pointing = &Source{Name: "other"} }, true, false},
		"plain":                 {func(p *Planner) { p.Plain = true }, false, false},
		"an own prompt":         {func(p *Planner) { p.Planning = Prompts{NextStep: "Choose. {{brief}}"}.Apply(p.Planning) }, false, false},
	} {
		p, requests := scripted("openai:any", reply)
		c.change(p)
		plan := testkit.Must(p.Plan(t.Context(), NextStep, blank, planBrief()))
		for key, want := range map[string]bool{`"then"`: c.then, `"boxes"`: c.boxes} {
			if request := (*requests)[0]; strings.Contains(request.Prompt, key) != want || strings.Contains(string(request.Schema), key) != want {
				t.Errorf("%s: %s should be asked for: %v", name, key, want)
			}
		}
		if (len(plan.Steps) == 2) != c.then || (plan.Hint("A").Box != core.Box{}) != c.boxes {
			t.Errorf("%s: got %+v", name, plan)
		}
	}
}

func TestAKeysLabelIsReadBlind(t *testing.T) {
	for read, want := range map[string]bool{"Temp +": true, "TEMP+": true, "Temp -": false, "Temp": false, "": false} {
		p, requests := scripted("openai:any", fmt.Sprintf(`{"text": %q}`, read))
		got := testkit.Must(p.BearsName(t.Context(), blank, row(0), `the "Temp +" key`))
		if got != want || strings.Contains((*requests)[0].Prompt, "Temp") {
			t.Errorf("%q: %v, from %q", read, got, (*requests)[0].Prompt)
		}
	}
}

// The replies are a large model's, through manual:.
func TestALargeModelsPlansAreTakenWhole(t *testing.T) {
	brief := Brief{Verbs: []core.Verb{core.Press, core.Flip, core.Turn, core.Look, core.BackUp, core.Wait, core.Done, core.GiveUp}}
	for reply := range strings.Lines(string(testkit.Must(os.ReadFile("testdata/plans.jsonl")))) {
		var given struct {
			Checks, Then []any
			Boxes        []struct{ Name string }
		}
		if err := json.Unmarshal([]byte(reply), &given); err != nil {
			t.Fatal(err)
		}
		kind, steps := FixChecks, len(given.Then)
		if given.Checks == nil {
			kind, steps = NextStep, steps+1
		}
		p, _ := scripted("manual:any", reply)
		plan := testkit.Must(p.Plan(t.Context(), kind, blank, brief))
		if len(plan.Checks) != len(given.Checks) || len(plan.Steps) != steps || len(plan.hints) != len(given.Boxes) {
			t.Errorf("%s gave %+v", reply, plan)
		}
	}
}
