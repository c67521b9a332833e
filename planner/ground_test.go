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
	return core.Label{Text: text, Confidence: 0.99, Outline: row(n), Box: core.BoxOf(row(n).Rect().Inset(10))}
}

func panel() fixedLabels {
	glared, unsure := key(7, "gular"), key(8, "Mild")
	glared.Glare, unsure.Confidence = true, 0.5
	return fixedLabels{
		{Text: "Start", Confidence: 0.99, Box: core.Box{600, 0, 700, 30}}, // A heading.
		key(0, "Start"), key(1, "Stop"), key(2, "Hot"), key(2, "chocolate"), key(3, "1"), key(4, "-1"), key(5, "Up"), key(6, "Up"), glared, unsure,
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
		"floor 1":     {Found: true, Box: row(3), Source: SourceLabels, Named: true},
		"floor 7":     {Source: SourceLabels},
		`"Stop"`:      {Found: true, Box: row(1), Source: "manual:m", Named: true},
		"the red one": {Found: true, Box: row(1), Source: "manual:m"},
		`"Start"`:     {Found: true, Box: row(0), Source: SourceLabels, Named: true},
		`"Defrost"`:   {Source: SourceLabels},
	} {
		p, _ := scripted("manual:m", onStop)
		p.Labels = panel()
		got := testkit.Must(p.Ground(t.Context(), blank, target))
		if got.Note = ""; got != want {
			t.Errorf("%s: %+v", target, got)
		}
	}
}
