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
	grounds(t, labels, map[string]core.Box{
		"the up button": row(0), "call the elevator going up": row(0), "open the doors": row(1), "the alarm button": row(2),
		"back": row(3), "the left arrow": row(3), "on/off": row(4), "mocha": row(5), "the door close button": row(6),
		"floor 10": row(7), "floor 12": plate.Button,
		"the down button": {}, "the left button": {}, "floor 7": {}, "floor 1": {}, "play": {}, "mo": {},
	})
}

// grounds checks what the label reader alone finds for each target. A zero box is "not found".
func grounds(t *testing.T, labels fixedLabels, wants map[string]core.Box) {
	t.Helper()
	for target, want := range wants {
		if got := testkit.Must((&Planner{Labels: labels}).Ground(t.Context(), blank, target)); got.Box != want {
			t.Errorf("%s: %+v, and not %v", target, got, want)
		}
	}
}

func TestNumbersMatchWhole(t *testing.T) {
	keys := fixedLabels{key(0, "Floor 1"), key(1, "15 min"), key(2, "I/O"), key(3, "B2"), key(4, "1/2"), key(5, "G"), key(6, "Power")}
	grounds(t, keys, map[string]core.Box{
		"Floor 1": row(0), "the first floor button": row(0), "the number one key": row(0), "floor B2": row(3), "the ground floor": row(5),
		"Floor -1": {}, "1,5 min": {}, "1.5 min": {}, "5 min": {}, "10": {}, "2": {}, "12": {}, "Power level": {}, "Power +": {},
	})
	grounds(t, fixedLabels{key(0, "Floor -1"), key(1, "Floor 1")}, map[string]core.Box{"Floor -1": row(0), "floor 1": row(1), "-1": row(0)})
}

func TestAKeyWithTwoFunctionsAnswersToEach(t *testing.T) {
	labels := fixedLabels{
		key(0, "Stop / Cancel"), key(1, "START"), key(1, "+30 Sec"), key(2, "Delay"), key(2, "Timer"),
		key(3, "2"), key(3, "ABC"), key(4, "5"), key(4, "min"), key(5, "Pause"), key(5, "Clear"), key(6, "Large"), key(6, "12 oz"),
	}
	grounds(t, labels, map[string]core.Box{
		"Stop": row(0), `the "Cancel" button`: row(0), "cancel/stop": row(0), "start": row(1), "+30 sec": row(1), "2": row(3), "Clear": row(5),
		"Large": row(6), "Timer": {}, "5": {}, "30": {}, "12": {},
	})
}

func TestAStepKeyIsFoundByTheWordBesideIt(t *testing.T) {
	at := func(text string, x, y int) core.Label {
		box := core.Box{x, y, x + 40, y + 30}
		return core.Label{Kind: core.KindKey, Text: text, Confidence: 0.99, Box: box, Outline: box}
	}
	labels := fixedLabels{at("+", 100, 0), at("+", 300, 0), at("VOL", 100, 50), at("CH", 300, 50), at("-", 100, 100), at("TEMP+", 500, 100)}
	grounds(t, labels, map[string]core.Box{
		"the volume up button": labels[0].Box, "Vol -": labels[4].Box, "channel up": labels[1].Box, "temperature up": labels[5].Box,
		"channel down": {}, "temperature down": {}, "+": {}, "speed up": {},
	})
}

func TestTheGateIsToldOfWhatLooksLikeACallForHelp(t *testing.T) {
	for symbol, want := range map[core.Symbol]string{
		core.Bell: "alarm bell", core.Phone: "emergency phone", core.EmergencyStop: "emergency stop",
	} {
		unsure := symbolKey(1, symbol)
		unsure.Confidence = 0.3
		p := &Planner{Detector: fixedLabels{key(0, "1"), unsure}}
		if got := testkit.Must(p.Nearby(t.Context(), blank, row(1), "")); len(got) != 1 || got[0].Name != want {
			t.Error(got)
		}
	}
}
