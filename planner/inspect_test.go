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

func TestTheKindOfAControlIsAskedBlindAndAHazardTwice(t *testing.T) {
	alarm := `{"answer": "` + AlarmControl + `"}`
	p, requests := scripted("openai:any", alarm, alarm)
	p.Labels = fixedLabels{key(0, "Start"), key(1, "Defrost")}
	scene := testkit.Must(p.Inspect(t.Context(), blank, row(0)))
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
		scene, err := (&Planner{Reading: &Source{Answerer: model}}).Inspect(t.Context(), blank, row(0))
		if err != nil || scene.Hazard != "" || scene.LightSwitch {
			t.Errorf("model %d: %+v, %v", i, scene, err)
		}
	}
}
