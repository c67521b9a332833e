// Package aim finds a control, brings the robot within its reach, has its box confirmed,
// and follows it to the newest frame for the command.
package aim

import (
	"errors"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/perception"
)

// Sighting is something's box in a shot.
type Sighting struct {
	nav.Shot
	Box core.Box
}

// Follow finds a sighting's box in another frame.
func (s Sighting) Follow(frame core.Frame) (perception.Sighting, error) {
	if s.Image == frame.Image {
		return perception.Sighting{Found: true, Box: s.Box, Centre: s.Box.Centre()}, nil
	}
	target, err := perception.NewTarget(s.Frame, s.Box)
	if err != nil {
		return perception.Sighting{}, err
	}
	defer target.Close()
	return target.In(frame)
}

// Target is a control that has been found.
type Target struct {
	Sighting
	// Name is what the control was asked for by.
	Name string
	// Kind is what was detected there, if anything.
	Kind core.LabelKind
	// Recalled is true if the memory placed it.
	Recalled bool
	// Afar is the view from before the approach, if there was one. Its box is zero unless the memory gave it.
	Afar Sighting

	// rough is true of a box that will do to approach, but not to operate.
	rough bool
	// guessed is true of a rough box round a panel that may not have the control at all.
	guessed bool
	// named is true if the name is printed on the control, and byKind if the control was matched by its kind alone.
	named, byKind bool
	// at is the point to touch.
	at controlPoint
	// several is true of a rough box that holds more than one control.
	several bool
	// track is what a model's box landed on. It is nil for a box that needs no second opinion.
	track *Track
	// nearby and scene tell the gate what it would be operating, once it is inspected.
	nearby    []core.Region
	scene     core.Scene
	inspected bool
}

// DeclinedError says why a control is not operated. No part has failed.
type DeclinedError struct {
	Reason string
	// Transient is true if a new frame may do better.
	Transient bool
	// flaw is what was wrong with the view.
	flaw perception.Flaw
	// missing is true if nothing in the view could be the control.
	missing bool
}

func (e DeclinedError) Error() string { return e.Reason }

// Flawed is true if the view was at fault, so that ImproveView can help.
func (e DeclinedError) Flawed() bool { return e.flaw != "" }

// IgnoreRefusal drops the error of a command that was declined or refused, for callers that can do without the command.
func IgnoreRefusal(err error) error {
	_, declined := errors.AsType[DeclinedError](err)
	if refusal, refused := errors.AsType[core.RefusedError](err); declined || (refused && refusal.Rule != core.RuleBudget) {
		return nil
	}
	return err
}
