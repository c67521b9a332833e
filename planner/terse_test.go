package planner

import (
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func TestATerseModelIsAskedAboutALampInAFewWords(t *testing.T) {
	check := core.Check{
		Cue: core.Lamp, Subject: "the run\nlamp", Question: "Is it off or on?",
		Answers: []string{"Off", "On"}, Expect: []string{"On"},
	}
	for reply, want := range map[string]string{"yes": "On", "no": "Off", core.CannotTell: core.CannotTell} {
		text := `{"answer": "` + reply + `"}`
		p, requests := scripted("ollama:smolvlm", text, text)
		e := testkit.Must(p.Read(t.Context(), blank, check, core.Box{}))
		// One reply to both is a lean, so it must come out as the same answer.
		if wrong := testkit.Must(p.AskNegated(t.Context(), blank, check, e)); e.Answer != want || wrong != want {
			t.Errorf("%s: read as %q, and the wrong answer is %q", reply, e.Answer, wrong)
		}
		first, second := (*requests)[0].Prompt, (*requests)[1].Prompt
		if first != "Is the run lamp glowing?" || second != "Is the run lamp dark?" {
			t.Errorf("it was asked %q and %q", first, second)
		}
	}
}

func TestOtherModelsAndOtherAnswersKeepTheChecksQuestion(t *testing.T) {
	for model, answers := range map[string][]string{
		"openai:any": {"lit", "unlit"}, "ollama:smolvlm": {"yes", "no"},
		"ollama:smolvlm2": {"lit", "unlit", "blinking"}, "openai:smolvlm": {"on", "glowing"},
	} {
		p, requests := scripted(model, `{"answer": "`+answers[0]+`"}`)
		check := core.Check{Cue: core.Lamp, Subject: "the lamp", Question: "How is it?", Answers: answers}
		e := testkit.Must(p.Read(t.Context(), blank, check, core.Box{}))
		if prompt := (*requests)[0].Prompt; e.Answer != answers[0] || !strings.Contains(prompt, "How is it?") {
			t.Errorf("%s: %q, when asked %s", model, e.Answer, prompt)
		}
	}
}
