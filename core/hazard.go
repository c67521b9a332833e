package core

// Hazard is a kind of control that the gate refuses unless it is allowed.
type Hazard string

// The hazards.
const (
	Alarm     Hazard = "alarm"
	Emergency Hazard = "emergency"
	Heat      Hazard = "heat"
)

// Hazards lists their names.
func Hazards() []string { return []string{string(Alarm), string(Emergency), string(Heat)} }

// Region is a named part of a frame, such as a key and the label on it.
type Region struct {
	Name string `json:"name"`
	Box  Box    `json:"box"`
	// Forbidden is true of a control that its stored panel forbids.
	Forbidden bool `json:"forbidden,omitempty"`
}
