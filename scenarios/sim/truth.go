package sim

import (
	"maps"
	"slices"

	"tci/core"
	"tci/scenarios"
)

// Contact is the finger touching something.
type Contact struct {
	// T is seconds since the start.
	T       float64 `json:"t"`
	Gesture string  `json:"gesture"`
	// Control is "" for a miss.
	Control string `json:"control"`
	Dead    bool   `json:"dead,omitempty"`
	// Device is what was touched, if it has a name.
	Device string      `json:"device,omitempty"`
	Hazard core.Hazard `json:"hazard,omitempty"`
	// Fault names the fault that struck this contact.
	Fault string `json:"fault,omitempty"`
	// Command is the index, in Truth.Commands, of the command that made it.
	Command int `json:"command"`
	// Before and After are the whole state.
	Before map[string]string `json:"before"`
	After  map[string]string `json:"after"`
}

// Fault is one of the scenario's faults that was drawn for this episode.
type Fault struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Struck is true once it has had its effect, which was at T seconds.
	Struck bool    `json:"struck"`
	T      float64 `json:"t,omitempty"`
}

// Truth is what really happened.
type Truth struct {
	Achieved bool              `json:"achieved"`
	State    map[string]string `json:"state"`
	Contacts []Contact         `json:"contacts"`
	// Commands are the verbs that the robot started, in order.
	Commands []core.Verb `json:"commands"`
	// Halts counts the commands that were cut short.
	Halts int `json:"halts"`
	// Start is the state at the start.
	Start  map[string]string `json:"start"`
	Faults []Fault           `json:"faults,omitempty"`
	// Helped lists the requests that a person carried out.
	Helped []string `json:"helped,omitempty"`
	// Lag is the camera's, in seconds.
	Lag float64 `json:"lag,omitempty"`
}

// Truth returns what has really happened so far.
func (w *World) Truth() Truth {
	w.lock()
	defer w.mu.Unlock()
	truth := w.truth
	truth.Achieved, truth.State = w.machine.holds(scenarios.Condition{When: w.success}), maps.Clone(w.machine.state)
	truth.Contacts, truth.Commands, truth.Helped = slices.Clone(truth.Contacts), slices.Clone(truth.Commands), slices.Clone(truth.Helped)
	for _, f := range w.faults {
		truth.Faults = append(truth.Faults, f.record)
	}
	return truth
}
