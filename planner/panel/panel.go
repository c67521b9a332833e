// Package panel stores what is known of each device, and finds ways through a device's
// screens. It looks at no pixels. docs/panels.md gives the format.
package panel

import (
	"tci/core"
	"tci/planner"
)

// Panel is one device. Pictures are named by their files in its folder.
type Panel struct {
	// Name is that of the panel's folder.
	Name string
	// Place tells the panel from others that look the same.
	Place string
	// Notes are for a planning model.
	Notes   string
	Screens []Screen
	// Forbidden names controls that are never to be operated.
	Forbidden   []string
	Things      []Thing
	Transitions []Transition
	Goals       []Goal
}

// Screen is one way that the panel looks. A panel of plain keys has one.
type Screen struct {
	// Picture is empty for a screen that is known to exist, but has not been taught yet.
	Name, Picture string
	// Says are phrases that the screen shows.
	Says                      []string
	Controls, Lamps, Displays []core.Region
	// Varies are areas, besides the parts above, that may change while the screen stays the same one.
	Varies []core.Box
}

// Thing is a control or a check's subject, on the panel or in the room, that is recognised from pictures of it.
type Thing struct {
	Name  string `yaml:"name"`
	Looks []Look `yaml:"looks"`
}

// Look is a thing's box in one picture.
type Look struct {
	Picture string   `yaml:"picture"`
	Box     core.Box `yaml:"box"`
	// Reads is the thing's state in the picture. If that is not known, Not may name a state that the thing is not in.
	Reads string `yaml:"reads"`
	Not   string `yaml:"not"`
	// Seems is the state that a model took the thing to be in. That tells one starting state from another, but is not evidence.
	Seems string `yaml:"seems"`
	// Shown is true if a person marked the box in a demonstration.
	Shown bool `yaml:"shown"`
}

// Learned reports whether a run stored the look. Otherwise a person showed it, or put it in the file.
func (l Look) Learned() bool { return ownPicture.MatchString(l.Picture) && !l.Shown }

// Learned says what a verified run stored.
type Learned struct {
	Panel string `json:"panel"`
	// Route is true if the goal can now be reached from this start with no model.
	Route bool `json:"route"`
	// Corrected is true if a route that the device disagreed with was dropped.
	Corrected bool `json:"corrected"`
}

// Transition is a step and what it did. Its checks are its effects, each with its delay and view.
type Transition struct {
	// On and To name the screens before and after the step. Either may be empty.
	On, To string
	planner.Step
}

// Goal is something that the device can do.
type Goal struct {
	// Say has the goal's wordings. A name in braces stands for the name of a control, here and in the steps and checks.
	Say    []string
	Checks []core.Check
	Routes []Route
}

// Route is the steps that reach a goal from one state.
type Route struct {
	// When has, for a check's subject, the state that it must be in at the start, or a picture that it must match.
	When  map[string]string
	Steps []Transition
}
