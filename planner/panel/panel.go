// Package panel is what is known of each device: its files, and the ways
// through its screens. It looks at no pixels. docs/panels.md gives the format.
package panel

import (
	"tci/core"
	"tci/planner"
)

// Panel is one device. Pictures are named by their files in its folder.
type Panel struct {
	// Name is its folder's.
	Name string
	// Place tells it from others that look the same.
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
	// Picture is empty for a screen that is only known to be there, until it is taught.
	Name, Picture string
	// Says are phrases that are on it.
	Says                      []string
	Controls, Lamps, Displays []core.Region
	// Varies are other parts that may look different while it is still this screen.
	Varies []core.Box
}

// Thing is a control or a check's subject, on the panel or in the room, that is known by its looks.
type Thing struct {
	Name  string
	Looks []Look
}

// Look is a thing's box in one picture.
type Look struct {
	Picture string
	Box     core.Box
	// Reads is the state that it is in. Where that is not known, Not may name one that it is not in.
	Reads, Not string
	// Seems is what a model took it for. That tells one start from another, and is no evidence.
	Seems string
	// Shown is true if a person marked it in a demonstration.
	Shown bool
}

// Learned tells a look that a run stored from one that a person showed, or put in the file.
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
	// On and To name the screens before and after it. Either may be empty.
	On, To string
	planner.Step
}

// Goal is something that the device can do.
type Goal struct {
	// Say has its wordings. A name in braces stands for the name of a control, here and in the steps and checks.
	Say    []string
	Checks []core.Check
	Routes []Route
}

// Route is the steps that reach a goal from one state.
type Route struct {
	// When has, for a check's subject, what it must read at the start, or the picture that it must look like.
	When  map[string]string
	Steps []Transition
}
