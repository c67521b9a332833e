package core

// Hazard is a kind of control that the gate refuses unless it is allowed.
type Hazard string

// The hazards.
const (
	Alarm     Hazard = "alarm"
	Emergency Hazard = "emergency"
	Heat      Hazard = "heat"
)

// Hazards lists the hazards' names.
func Hazards() []string { return []string{string(Alarm), string(Emergency), string(Heat)} }

// Region is a named part of a frame, such as a key and the label on it.
type Region struct {
	Name string `json:"name"`
	Box  Box    `json:"box"`
	// Forbidden is true of a control that its stored panel forbids.
	Forbidden bool `json:"forbidden,omitempty"`
}

// Scene is what is known about a control and its device, independently of what the plan calls the control.
type Scene struct {
	// Labels are all the names in view, and those of the stored panel's controls.
	Labels []string `json:"labels,omitempty"`
	// Panel is the name of the stored panel that is in view.
	Panel string `json:"panel,omitempty"`
	// Hazard and LightSwitch are a model's answer about the control, given without the goal.
	Hazard      Hazard `json:"hazard,omitempty"`
	LightSwitch bool   `json:"light_switch,omitempty"`
}
