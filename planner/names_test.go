package planner

import (
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func symbolKey(n int, symbol core.Symbol) core.Label {
	label := key(n, symbol.Likeness())
	label.Symbol = symbol
	return label
}

func TestWordsFindSymbolsAndOtherSpellings(t *testing.T) {
	plate, display := key(8, "12"), key(9, "7")
	plate.Button, display.Inert = core.Box{320, 480, 370, 530}, true
	labels := fixedLabels{
		symbolKey(0, core.Up), symbolKey(1, core.DoorOpen), symbolKey(2, core.Bell), symbolKey(3, core.Left), symbolKey(4, core.Power),
		key(5, "Moka"), key(6, "CLOSE DOOR"), key(7, "I0"), plate, display,
	}
	for target, want := range map[string]core.Box{
		"the up button": row(0), "call the elevator going up": row(0), "open the doors": row(1), "the alarm button": row(2),
		"back": row(3), "the left arrow": row(3), "on/off": row(4), "mocha": row(5), "the door close button": row(6),
		"floor 10": row(7), "floor 12": plate.Button,
		"the down button": {}, "the left button": {}, "floor 7": {}, "floor 1": {}, "play": {}, "mo": {},
	} {
		if got := testkit.Must((&Planner{Labels: labels}).Ground(t.Context(), blank, target)); got.Box != want {
			t.Errorf("%s: %+v", target, got)
		}
	}
}

func TestTheGateIsToldOfABellUnderThePoint(t *testing.T) {
	p := &Planner{Labels: fixedLabels{key(0, "1"), symbolKey(1, core.Bell)}}
	if got := testkit.Must(p.Nearby(t.Context(), blank, row(1), "", "")); len(got) != 1 || got[0].Name != "alarm bell" {
		t.Fatal(got)
	}
}
