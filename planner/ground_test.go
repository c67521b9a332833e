package planner

import (
	"context"
	"image"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

type fixedLabels []core.Label

func (f fixedLabels) Read(context.Context, *image.RGBA) ([]core.Label, error) { return f, nil }

// row is the outline of the panel's nth key.
func row(n int) core.Box { return core.Box{100, 60 * n, 300, 60*n + 50} }

func key(n int, text string) core.Label {
	return core.Label{Kind: core.KindKey, Text: text, Confidence: 0.99, Outline: row(n), Box: core.BoxOf(row(n).Rect().Inset(10))}
}

func panel() fixedLabels {
	glared, unsure := key(7, "gular"), key(8, "Mild")
	glared.Glare, unsure.Confidence = true, 0.5
	return fixedLabels{
		{Text: "Start", Confidence: 0.99, Box: core.Box{600, 0, 700, 30}}, // A heading.
		key(0, "Start"), key(1, "Stop"), key(2, "Hot"), key(2, "chocolate"), key(3, "1"), key(4, "-1"),
		key(5, "Up"), key(6, "Up"), glared, unsure,
	}
}

func TestTheLabelReaderPointsAlone(t *testing.T) {
	for target, want := range map[string]core.Box{
		"start": row(0), "the Start button": row(0), `the green key that says "Start"`: row(0),
		"Hot chocolate": row(2), "the button for floor 1": row(3), "−1": row(4), "Regular": row(7),
		"Hot": {}, "Up": {}, "Mild": {}, "Star": {}, "11": {},
	} {
		p := &Planner{Labels: panel()}
		if got := testkit.Must(p.Ground(t.Context(), blank, target)); got.Box != want || got.Found != (want != core.Box{}) {
			t.Errorf("%s: %+v", target, got)
		}
	}
}

func TestTheLabelReaderChecksAModelsPoint(t *testing.T) {
	const onStop = `{"found": true, "box": [100, 60, 300, 110]}`
	for target, want := range map[string]Grounding{
		"floor 1":            {Found: true, Box: row(3), Source: core.SourceLabels, Named: true, Kind: core.KindKey},
		"floor 7":            {Source: core.SourceLabels},
		`"Stop"`:             {Found: true, Box: row(1), Source: "manual:m", Named: true, Confirmed: true, Kind: core.KindKey},
		"the red one":        {Found: true, Box: row(1), Source: "manual:m", Kind: core.KindKey},
		"Defrost":            {Source: core.SourceLabels},
		"the defrost button": {Source: core.SourceLabels},
		"Stop +":             {Source: core.SourceLabels},
		`"Start"`:            {Found: true, Box: row(0), Source: core.SourceLabels, Named: true, Kind: core.KindKey},
		`"Defrost"`:          {Source: core.SourceLabels},
	} {
		p, _ := scripted("manual:m", onStop)
		p.Labels = panel()
		got := testkit.Must(p.Ground(t.Context(), blank, target))
		if got.Note = ""; got != want {
			t.Errorf("%s: %+v", target, got)
		}
	}
}

func TestAModelsBoxOnAnotherNameIsStopped(t *testing.T) {
	for _, c := range []struct {
		target, printed string
		passes          bool
	}{
		{"Start", "Stop", false},
		{"the start button", "Stop", false},
		{"Hot chocolate", "Hot water", false},
		{"the door open button", "Stop", false},
		{"Floor -1", "Floor 1", false},
		{"1,5 min", "15 min", false},
		{"10", "I/O", false},
		{"Temp +", "Temp -", false},
		{"Start", "Start/Pause", true},
		{"Popcorn", "Auto popcorn", true},
		{"the start button", "开始", true},
		{"the light switch", "ON", true},
		{"the green button", "Go", true},
		{"the power button", "I/O", true},
	} {
		p := &Planner{Labels: fixedLabels{key(1, c.printed)}, Pointing: &Source{Name: "m", Answerer: pointsAt(row(1))}}
		if got := testkit.Must(p.Ground(t.Context(), blank, c.target)); got.Found != c.passes {
			t.Errorf("%+v: %+v", c, got)
		}
	}
}

func TestOnlyADetectionThatAgreesConfirmsAModel(t *testing.T) {
	left, right := bare(core.KindRocker, 100, 100, 200, 300), bare(core.KindRocker, 200, 100, 300, 300)
	for pointed, confirmed := range map[core.Box]bool{left.Box: true, right.Box: false} {
		rough := core.BoxOf(pointed.Rect().Add(image.Pt(8, 8)))
		p := &Planner{Detector: fixedLabels{left, right}, Pointing: &Source{Name: "m", Answerer: pointsAt(rough)}}
		if got := testkit.Must(p.Ground(t.Context(), blank, "the left rocker")); got.Box != pointed || got.Confirmed != confirmed {
			t.Errorf("%v: %+v", pointed, got)
		}
	}
}
