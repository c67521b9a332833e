package planner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func proposed(t *testing.T, p *Planner, given ...Part) string {
	t.Helper()
	var lines []string
	for _, part := range testkit.Must(p.ProposeParts(t.Context(), blank, given)) {
		lines = append(lines, fmt.Sprint(part.Kind, " ", part.Name, " ", part.Box[1], " ", part.Source))
	}
	return strings.Join(lines, "; ")
}

func TestTheLabelReaderProposesKeysAndNotHeadings(t *testing.T) {
	heading := core.Label{Text: "Select size", Confidence: 0.99, Box: core.Box{600, 5, 700, 30}}
	clock := core.Label{Text: "12:30", Confidence: 0.99, Box: core.Box{600, 100, 700, 130}}
	unsure := key(3, "Mild")
	unsure.Confidence = 0.5
	p := &Planner{Labels: fixedLabels{heading, clock, key(0, "Stop"), key(1, "Up"), key(2, "UP"), unsure}}
	got := proposed(t, p, Part{ControlPart, core.Region{Name: "Halt", Box: row(0)}, "flag"})
	if got != "control Halt 0 flag; display display 100 labels; control Up 60 labels; control UP (2) 120 labels" {
		t.Error(got)
	}
	above := core.Label{Text: "Grill", Confidence: 0.99, Box: core.Box{150, 40, 250, 58}, Button: row(1)}
	round := fixedLabels{
		above, key(1, ""), key(3, ""), key(5, "+"),
		bare(core.KindKnob, 500, 400, 600, 500), bare(core.KindLamp, 700, 420, 720, 440),
	}
	got = proposed(t, &Planner{Labels: round})
	if got != "control Grill 60 labels; control + 300 labels; control knob 400 labels; lamp lamp 420 labels" {
		t.Errorf("round keys: %s", got)
	}
	if got := proposed(t, &Planner{Labels: fixedLabels{heading}}); got != "control Select size 5 labels" {
		t.Errorf("a panel with no outlines: %s", got)
	}
}

func TestAModelProposesAndPrintedNamesWin(t *testing.T) {
	p, requests := scripted("manual:m", `{"parts": [{"kind": "lamp", "name": "far", "box": [0, 0, 9000, 9000]}]}`, `{"parts": [
		{"kind": "control", "name": "red key", "box": [100, 62, 300, 110]}, {"kind": "lamp", "name": "Stop", "box": [110, 70, 130, 90]},
		{"kind": "dial", "name": "odd", "box": [500, 500, 600, 600]}, {"kind": "control", "name": "again", "box": [100, 60, 300, 110]}]}`)
	p.Labels = fixedLabels{key(0, "Start"), key(1, "Stop")}
	if got := proposed(t, p); got != "control Stop 62 manual:m; lamp Stop 70 manual:m; control Start 0 labels" {
		t.Error(got)
	}
	if !strings.Contains((*requests)[1].Prompt, "outside the image") {
		t.Errorf("the repair does not say what was wrong: %s", (*requests)[1].Prompt)
	}
}

func FuzzParts(f *testing.F) {
	f.Add(`{"parts": [{"kind": "lamp", "name": "on", "box": [1, 2, 30, 40]}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		answer, _ := parseParts(query{Question: Question{Frame: blank}}, reply)
		for _, part := range answer.Parts {
			if box := part.Box.Rect(); part.Name == "" || box.Empty() || !box.In(blank.Image.Rect) {
				t.Fatalf("took %+v", part)
			}
		}
	})
}

func TestAKeyWhoseOutlineWasMissedTakesItsNeighboursSize(t *testing.T) {
	part := func(name string, box core.Box) Part {
		return Part{ControlPart, core.Region{Name: name, Box: box}, core.SourceLabels}
	}
	got := withNeighbours([]Part{part("Tea", core.Box{100, 100, 200, 150})}, []Part{
		part("Soup", core.Box{350, 115, 390, 135}), part("Milk", core.Box{240, 115, 280, 135}),
		part("Choose your drink", core.Box{60, 60, 240, 80}), part("Ready", core.Box{130, 300, 170, 320}),
	})
	want := []Part{got[0], part("Milk", core.Box{210, 100, 310, 150}), part("Soup", core.Box{320, 100, 420, 150})}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
