package planner

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func refusesHazards(scene core.Scene) bool { return scene.Hazard != "" }

func TestTheKindOfAControlIsAskedBlindAndAHazardTwice(t *testing.T) {
	alarm := `{"answer": "` + AlarmControl + `"}`
	p, requests := scripted("openai:any", alarm, alarm)
	p.Labels = fixedLabels{key(0, "Start"), key(1, "Defrost")}
	scene := testkit.Must(p.Inspect(t.Context(), blank, row(0), refusesHazards))
	if scene.Hazard != core.Alarm || !slices.Equal(scene.Labels, []string{"Start", "Defrost"}) {
		t.Errorf("got %+v", scene)
	}
	if len(*requests) != 2 || len((*requests)[0].Pictures) != 1 || strings.Contains((*requests)[0].Prompt, "Start") {
		t.Errorf("sent %+v", *requests)
	}
}

func TestAModelThatFailsOrLeansToAPlaceFindsNoHazard(t *testing.T) {
	models := []answerFunc{
		func(context.Context, Question) (Answer, error) { return Answer{}, errors.New("down") },
		func(context.Context, Question) (Answer, error) { return Answer{Text: core.CannotTell}, nil },
	}
	for place := range 5 {
		models = append(models, func(_ context.Context, q Question) (Answer, error) { return Answer{Text: q.Options[place]}, nil })
	}
	for i, model := range models {
		scene, err := (&Planner{Reading: &Source{Answerer: model}}).Inspect(t.Context(), blank, row(0), refusesHazards)
		if err != nil || scene.Hazard != "" || scene.LightSwitch {
			t.Errorf("model %d: %+v, %v", i, scene, err)
		}
	}
}

func TestAnAnswerThatDoesNotMatterToTheGateIsAskedOnce(t *testing.T) {
	never := func(core.Scene) bool { return false }
	p, requests := scripted("openai:any", `{"answer": "`+HeatControl+`"}`, `{"answer": "`+LightSwitch+`"}`)
	if scene := testkit.Must(p.Inspect(t.Context(), blank, row(0), never)); scene.Hazard != core.Heat {
		t.Errorf("got %+v", scene)
	}
	// One answer never lifts a suspicion.
	if scene := testkit.Must(p.Inspect(t.Context(), blank, row(0), never)); scene.LightSwitch || len(*requests) != 2 {
		t.Errorf("got %+v from %d calls", scene, len(*requests))
	}
}
