package planner

import (
	"context"
	"image/color"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

// bare is a detected part with no print.
func bare(kind core.LabelKind, x1, y1, x2, y2 int) core.Label {
	return core.Label{Kind: kind, Box: core.Box{x1, y1, x2, y2}, Outline: core.Box{x1, y1, x2, y2}}
}

func caption(text string, x, y int) core.Label {
	return core.Label{Text: text, Confidence: 0.99, Box: core.Box{x, y, x + 80, y + 24}}
}

func TestSwitchesAreFoundByKindAndPlace(t *testing.T) {
	plate := bare(core.KindSwitchPlate, 80, 80, 420, 320)
	a, b, c := bare(core.KindRocker, 100, 100, 200, 300), bare(core.KindRocker, 200, 104, 300, 304), bare(core.KindRocker, 300, 108, 400, 308)
	grounds(t, fixedLabels{plate, a, b, c}, map[string]core.Box{
		"the left rocker": a.Box, "the middle switch": b.Box, "the right-hand light switch": c.Box, "the second rocker from the right": b.Box,
		"the third rocker": c.Box, "the light switch": plate.Box,
		"the rocker": {}, "the top rocker": {}, "the fourth rocker": {}, "the fan switch": {}, "the knob": {}, "Start": {},
	})
	if got := testkit.Must((&Planner{Labels: fixedLabels{plate, a, b}}).Ground(t.Context(), blank, "the light switch")); !got.Several {
		t.Errorf("a plate with two rockers may be pressed: %+v", got)
	}
	grounds(t, fixedLabels{plate, b}, map[string]core.Box{"the light switch": b.Box, "the left rocker": {}})

	other, lever := bare(core.KindSwitchPlate, 600, 80, 800, 320), bare(core.KindLever, 680, 170, 720, 230)
	grounds(t, fixedLabels{plate, a, b, other, lever}, map[string]core.Box{
		"the right light switch": lever.Box, "the right rocker of the left switch": b.Box, "the light switch": {},
	})
	a.Faint = true
	grounds(t, fixedLabels{plate, a, b, c}, map[string]core.Box{"the left rocker": {}, "the right rocker": c.Box})
}

func TestAKnobIsFoundByItsCaptionOrAsTheOnlyOne(t *testing.T) {
	upper, lower := bare(core.KindKnob, 100, 100, 200, 200), bare(core.KindKnob, 100, 400, 200, 500)
	grounds(t, fixedLabels{caption("Power", 110, 60), upper, caption("Timer", 110, 360), lower}, map[string]core.Box{
		"the timer knob": lower.Box, "the power dial": upper.Box, "the top knob": upper.Box, "the knob": {}, "the volume knob": {},
	})
	grounds(t, fixedLabels{lower}, map[string]core.Box{"the timer knob": lower.Box})
	named := caption("Power", 110, 360)
	named.Button = lower.Box
	grounds(t, fixedLabels{named, lower}, map[string]core.Box{"the timer knob": {}, "Power": lower.Box})
}

func TestTheSubjectOfACheckNeedsNoModel(t *testing.T) {
	display := bare(core.KindDisplay, 500, 20, 800, 120)
	lamp, ready := bare(core.KindLamp, 305, 15, 325, 35), bare(core.KindLamp, 600, 400, 620, 420)
	digits := core.Label{Kind: core.KindDisplay, Text: "3", Confidence: 0.99, Box: core.Box{600, 40, 650, 100}, Inert: true}
	p := &Planner{Labels: fixedLabels{
		key(0, "Start"), key(1, "3"), key(2, "Display"), key(3, "Oven light"), display, digits, lamp, ready, caption("Ready", 630, 398),
	}}
	for subject, want := range map[string]core.Box{
		"the display": display.Box, "the screen": display.Box, "the timer display": display.Box, "the Display button": row(2),
		"the 3 button": row(1), "the lamp of the 3 button": row(1), "the lamp of Start": lamp.Box, `the "Start" button's light`: lamp.Box,
		"the ready light": ready.Box,
		"the lamp":        {}, "the oven light": {}, "the lamp of Stop": {},
	} {
		if got := testkit.Must(p.Locate(t.Context(), blank, subject)); got.Box != want {
			t.Errorf("%s: %+v", subject, got)
		}
	}
}

type textReader func(Question) string

func (f textReader) Answer(_ context.Context, question Question) (Answer, error) {
	return Answer{Text: f(question)}, nil
}

func TestAModelThatCannotPointChoosesALetter(t *testing.T) {
	labels := fixedLabels{key(1, "Stop"), key(3, ""), key(5, "")}
	// The reader that looks compares the picture with one that it letters itself.
	looks := func(q Question) string {
		for shift := range letters {
			if marked, _ := lettered(blank.Image, candidatesIn(labels[1:]), shift); string(marked.Pix) == string(q.Frame.Image.Pix) {
				return letters[(1+shift)%len(letters)]
			}
		}
		return core.CannotTell
	}
	p := &Planner{Labels: labels, Reading: &Source{Name: "m", Answerer: textReader(looks)}}
	if got := testkit.Must(p.Ground(t.Context(), blank, "the steam button")); got.Box != row(5) || got.Source != "m" {
		t.Errorf("%+v", got)
	}
	for _, letter := range letters {
		p.Reading.Answerer = textReader(func(Question) string { return letter })
		if got := testkit.Must(p.Ground(t.Context(), blank, "the steam button")); got.Found {
			t.Errorf("a model that always says %s found %+v", letter, got)
		}
	}
	if blank.Image.RGBAAt(99, 200) != (color.RGBA{}) {
		t.Error("the frame was drawn on")
	}
}
