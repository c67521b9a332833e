// Package vizlens reads a photographed device's state machine, as it is exported from a VizLens database.
package vizlens

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"tci/core"
	"tci/core/textfile"
)

// Machine has a state for each screen of a device.
type Machine struct {
	States []struct {
		StateID            int
		Image, Description string
	}
	Buttons     []Button
	Transitions []struct{ ButtonID, TargetStateID int }
}

// Button is a control on the screen with the StateID. Its corners are in pixels of that screen's photo.
type Button struct {
	ID, StateID    int
	X1, Y1, X2, Y2 float64
	Label          string
}

// Box returns the button's corners, cut to whole pixels.
func (b Button) Box() core.Box { return core.Box{int(b.X1), int(b.Y1), int(b.X2), int(b.Y2)} }

// Read loads a machine's JSON file.
func Read(path string) (*Machine, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := &Machine{}
	if err := json.Unmarshal(textfile.Decode(data), m); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return m, nil
}

// Target returns the state that a button leads to, and whether it has a transition. If it has several, the last one counts.
func (m *Machine) Target(b Button) (state int, leads bool) {
	for _, t := range slices.Backward(m.Transitions) {
		if t.ButtonID == b.ID {
			return t.TargetStateID, true
		}
	}
	return b.StateID, false
}
