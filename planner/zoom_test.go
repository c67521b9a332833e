package planner

import (
	"context"
	"image"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func TestASmallBoxIsAskedForAgainOnACrop(t *testing.T) {
	// The first is 640,360 to 704,396, so the crop is 320 wide, from 512,218.
	const coarse, same = `{"box": [500, 500, 550, 550]}`, `{"box": [450, 450, 600, 600]}`
	const beside, absent = `{"box": [700, 450, 850, 600]}`, `{"found": false}`
	frame := core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 1280, 720))}
	for _, c := range []struct {
		target  string
		plain   bool
		replies []string
		want    core.Box
	}{
		{"the switch", false, []string{coarse, same}, core.Box{656, 362, 704, 410}},
		{"the switch", false, []string{coarse, beside}, core.Box{736, 362, 784, 410}},
		{"the switch", false, []string{coarse, absent}, core.Box{}},
		{"the left switch", false, []string{coarse, beside}, core.Box{640, 360, 704, 396}},
		{"the switch", true, []string{coarse}, core.Box{640, 360, 704, 396}},
		{"the switch", false, []string{`{"box": [500, 500, 750, 750]}`}, core.Box{640, 360, 960, 540}},
	} {
		p, requests := scripted("openai:any", c.replies...)
		p.Plain = c.plain
		if got := testkit.Must(p.Ground(t.Context(), frame, c.target)); got.Box != c.want || len(*requests) != len(c.replies) {
			t.Errorf("%+v: %+v after %d calls", c, got, len(*requests))
		}
	}
}

type pointsAt core.Box

func (p pointsAt) Answer(context.Context, Question) (Answer, error) {
	return Answer{Box: core.Box(p), zoomable: true}, nil
}

func TestAModelsBoxIsSnappedOrStopped(t *testing.T) {
	display := key(2, "3")
	display.Kind, display.Inert = core.KindDisplay, true
	labels := fixedLabels{key(0, "Start"), key(1, "Stop"), display, bare(core.KindRocker, 400, 100, 460, 200)}
	for _, c := range []struct {
		why, target string
		box, want   core.Box
	}{
		{"the edge of its key", `"Stop"`, core.Box{280, 90, 300, 110}, row(1)},
		{"near a blank key", "the switch", core.Box{405, 110, 465, 205}, core.Box{400, 100, 460, 200}},
		{"half of a rocker", "the switch", core.Box{400, 100, 460, 150}, core.Box{400, 100, 460, 150}},
		{"far from its label", `"Start"`, core.Box{400, 100, 460, 200}, row(0)},
		{"on a display", "floor 3", row(2), core.Box{}},
		{"a speck", "the switch", core.Box{500, 300, 508, 308}, core.Box{}},
	} {
		p := &Planner{Labels: labels, Pointing: &Source{Name: "m", Answerer: pointsAt(c.box)}}
		if got := testkit.Must(p.Ground(t.Context(), blank, c.target)); got.Box != c.want || (got.Closer == c.box) != (c.why == "a speck") {
			t.Errorf("%s: %+v", c.why, got)
		}
	}
}

// farPanel shows one label in the whole frame, and another only when enlarged.
type farPanel struct{ reads int }

func (f *farPanel) Read(_ context.Context, picture *image.RGBA) ([]core.Label, error) {
	if f.reads++; picture.Rect.Dx() == 1920 {
		return []core.Label{{Text: "Menu", Confidence: 0.99, Box: core.Box{900, 500, 940, 516}}}, nil
	}
	return []core.Label{
		{Text: "Start", Confidence: 0.99, Box: core.Box{100, 100, 200, 140}},
		{Text: "8", Confidence: 0.99, Box: core.Box{100, 200, 120, 220}},
	}, nil
}

func TestSmallPrintIsReadEnlargedOrNotGuessed(t *testing.T) {
	reader, frame := &farPanel{}, core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 1920, 1080))}
	p := &Planner{Labels: reader}
	if got := testkit.Must(p.Ground(t.Context(), frame, "Start")); got.Box != (core.Box{820, 420, 860, 436}) {
		t.Errorf("%+v", got)
	}
	for _, target := range []string{"8", "Stop"} {
		if got := testkit.Must(p.Ground(t.Context(), frame, target)); got.Found || got.Closer == (core.Box{}) {
			t.Errorf("%s: %+v", target, got)
		}
	}
	if reader.reads != 2 {
		t.Errorf("the frame was read %d times", reader.reads)
	}
}
