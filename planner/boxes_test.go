package planner

import (
	"encoding/json"
	"image"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

func sheetFor(model string) query {
	s := anyQuery
	s.profile = testkit.Must(lmm.New(lmm.Options{Name: "openai:" + model})).Profile
	return s
}

func TestABoxIsTakenInTheFormThatItsFamilyWasTrainedOn(t *testing.T) {
	key := core.Box{768, 144, 1024, 360}
	for _, c := range []struct {
		model, reply string
		want         core.Box
	}{
		{"qwen3-vl", "```json\n[{\"bbox_2d\": [600, 200, 800, 500], \"label\": \"key\"}]\n```", key},
		{"qwen2.5-vl", `{"bbox_2d": [768, 144, 1024, 360]}`, key},
		{"qwen3-vl", `[{"point_2d": [700, 350]}]`, core.Box{871, 227, 921, 277}},
		{"gemini", `[{"box_2d": [200, 600, 500, 800]}]`, key},
		{"gemini", `[{"point": [350, 700]}]`, core.Box{871, 227, 921, 277}},
		{"any", `{"box_2d": [200, 600, 500, 800]}`, key},
		{"any", `{"box": [0.6, 0.2, 0.8, 0.5]}`, key},
		{"any", `{"box": [[600, 200, 800, 500]]}`, key},
		{"any", `[{"box": [600, 200, 800, 500], "label": "a"}, {"box": [600, 200, 800, 500], "label": "b"}]`, key},
		{"qwen3-vl", "```json\n[]\n```", core.Box{}},
	} {
		if got, err := parseBox(sheetFor(c.model), c.reply); got.Box != c.want || err != nil {
			t.Errorf("%s, %s: %v, %v", c.model, c.reply, got.Box, err)
		}
	}
}

func TestRivalAnswersAreNotTakenForTheFirst(t *testing.T) {
	for _, reply := range []string{
		`[{"found": true, "box": [1, 2, 300, 400]}, {"found": true, "box": [600, 200, 800, 500]}]`,
		"{\"bbox_2d\": [1, 2, 300, 400]}\nor perhaps\n{\"bbox_2d\": [600, 200, 800, 500]}",
		`[{"found": false}, {"box": [600, 200, 800, 500]}]`, `[{"box": [1, 2, 300, 400]}, {"box": [600, 2`,
		`{"box": [[1, 2, 300, 400], [600, 200, 800, 500]]}`, `{"box": [1, 2, 300, 400], "box": [600, 200, 800, 500]}`,
		`{"box_2d": [200, 600, 500, 800]}`,
	} {
		if got, err := parseBox(sheetFor("qwen3-vl"), reply); err == nil {
			t.Errorf("%s gives %v", reply, got.Box)
		}
	}
	if got, err := parseChoice(anyQuery, `{"answer": "on"} Wait, no: {"answer": "off"}`); err == nil {
		t.Errorf("got %q", got.Text)
	}
}

func TestQwenIsAskedInItsOwnFormOnAPictureThatIsLargeEnough(t *testing.T) {
	s := sheetFor("qwen3-vl")
	s.Kind, s.Crop = Point, core.Box{0, 0, 100, 100}
	testkit.Must(s.pictures())
	size := s.size.Div(32)
	if size.X*size.Y < 1024 || !strings.Contains(s.fill(template("point")), `"bbox_2d"`) || boxSchema(s).Properties["bbox_2d"] == nil {
		t.Errorf("%v, for %s", s.size, s.fill(template("point")))
	}
	s.Kind = Transcribe
	if testkit.Must(s.pictures()); s.size != image.Pt(400, 400) {
		t.Errorf("a crop is read at %v", s.size)
	}
}

func TestAnOptionWithAQuoteStaysOutOfTheSchema(t *testing.T) {
	s := anyQuery
	s.Options = []string{`it says "End"`, "it is blank"}
	if schema := testkit.Must(json.Marshal(choiceSchema(s))); strings.Contains(string(schema), `\"`) {
		t.Errorf("got %s", schema)
	}
	if got, err := parseChoice(s, `{"answer": "it says 'End'"}`); got.Text != s.Options[0] {
		t.Errorf("got %q, %v", got.Text, err)
	}
}
