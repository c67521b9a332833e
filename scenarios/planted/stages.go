// Package planted makes simulator videos with known errors in them, as cases
// for tci eval rollout. The simulator draws the room and the device, and its
// rules say what a press does. The hand, the camera's drift and the errors are
// laid over its pictures.
package planted

// Stage is a bundled scenario in a state, with a control to press.
type Stage struct {
	Scenario string
	// Wrong is another control, whose press ends in another state.
	Control, Wrong string
	Start          map[string]string
}

// Development are the stages that the judge was made on, with seeds under 100.
func Development() []Stage {
	return []Stage{
		{"microwave", "+10 sec", "+1 min", nil},
		{"air-conditioner-panel", "Mode", "Fan", map[string]string{"power": "on"}},
		{"air-purifier", "Mode", "Timer", nil},
		{"printer", "Setup", "Scan", nil},
		{washer, "Start", "", map[string]string{"dial": "Wool"}},
	}
}

// HeldOut are the stages that it is measured on. Only the washing machine has a drum, so it is in both.
func HeldOut() []Stage {
	return []Stage{
		{"air-fryer", "Fries", "Fish", map[string]string{"mode": "set"}},
		{"electric-cooker", "Menu", "Start", map[string]string{"mode": "idle", "menu": "white"}},
		{"elevator-car", "5", "3", nil},
		{"microwave-keypad", "Popcorn", "Drink", nil},
		{"coffee-touchscreen", "Espresso", "Lungo", nil},
		{"water-dispenser", "Cold", "Unlock", map[string]string{"cup": "empty", "bottle": "empty"}},
		{washer, "Start", "", map[string]string{"dial": "Wool"}},
	}
}

const washer = "washing-machine"

// The errors that can be planted. Clean and NoEffect are controls with no error.
const (
	Clean    = "clean"
	NoEffect = "no-effect"
	Wrong    = "wrong-control"
	Deform   = "deforming-panel"
	Marking  = "marking"
	Early    = "early-effect"
	Vanish   = "vanishing-hand"
	// The drum turns with the door shut, is still with it open, or turns with it open.
	DrumShut, DrumStill, DrumOpen = "drum-door-shut", "drum-still", "drum-door-open"
)

// Plants lists what can be planted on a stage.
func (s Stage) Plants() []string {
	if s.Scenario == washer {
		return []string{DrumShut, DrumStill, DrumOpen}
	}
	return []string{Clean, NoEffect, Wrong, Deform, Marking, Early, Vanish}
}

// truthOf gives a plant's error, if it has one, and whether its video ends in the true state.
func truthOf(plant string) (kind string, reached bool) {
	kinds := map[string]string{
		Wrong: "wrong_control", Deform: "common_sense", DrumOpen: "common_sense",
		Marking: "hallucination", Early: "wrong_order", Vanish: "unnatural",
	}
	return kinds[plant], plant != NoEffect && plant != Wrong && plant != DrumOpen
}
