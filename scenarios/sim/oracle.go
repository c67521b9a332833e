package sim

import (
	"context"
	"maps"
	"slices"
	"time"

	"tci/core"
	"tci/scenarios"
)

// Object is an element that has a name or text, or a device's whole face.
type Object struct {
	scenarios.Element
	// ID is the device's index and the element's, which is -1 for the Face.
	ID     [2]int
	Device string
	Face   bool
	// Operable is true of a face with controls on it.
	Operable bool
}

// AllObjects lists a scenario's objects as its file has them, from back to front.
func AllObjects(scenario *scenarios.Scenario) (objects []Object) {
	for i, d := range scenario.Devices {
		if len(d.Face) == 0 {
			continue
		}
		objects = append(objects, Object{
			Element: scenarios.Element{Name: d.Name, Box: [4]int{0, 0, d.Canvas[0], d.Canvas[1]}},
			ID:      [2]int{i, -1}, Device: d.Name, Face: true,
			Operable: slices.ContainsFunc(d.Face, func(e scenarios.Element) bool { return e.On != nil }),
		})
		for j, e := range d.Face {
			if e.Name != "" || e.Text != "" {
				objects = append(objects, Object{Element: e, ID: [2]int{i, j}, Device: d.Name})
			}
		}
	}
	return objects
}

// Scene is the true state, and where the camera is. It is for judging the loop
// and for the stand-in: the loop never gets one. It does not change.
type Scene struct {
	Values  map[string]string
	posture posture
	*layout
}

// layout is what all the scenes of a world share.
type layout struct {
	world *World
	// faces has each device's face, in the scenario's order.
	faces   []*surface
	objects []Object
}

func (w *World) layout() *layout {
	faces := core.Filter(w.surfaces, func(s *surface) bool { return s.photos != nil })
	return &layout{w, faces, AllObjects(w.scenario)}
}

// Oracle is a Camera that remembers the true scene of every frame.
type Oracle struct {
	*Camera
	layout *layout
	scenes map[uint64]Scene
}

// Oracle returns a new camera.
func (w *World) Oracle() *Oracle { return &Oracle{w.Camera(), w.layout(), map[uint64]Scene{}} }

// Next is the Camera's.
func (c *Oracle) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	return c.note(c.Camera.Next(ctx, after))
}

// Glance is the Camera's.
func (c *Oracle) Glance(ctx context.Context, d time.Duration) (core.Frame, error) {
	return c.note(c.Camera.Glance(ctx, d))
}

func (c *Oracle) note(frame core.Frame, err error) (core.Frame, error) {
	if frame.Image != nil {
		c.scenes[frame.Seq] = Scene{c.shown.machine.state, c.shown.posture, c.layout}
	}
	return frame, err
}

// Scene returns what was really in a frame, if this camera took it.
func (c *Oracle) Scene(frame core.Frame) (Scene, bool) {
	scene, known := c.scenes[frame.Seq]
	return scene, known
}

// Now returns the present scene, which a camera that lags has yet to show.
func (c *Oracle) Now() Scene {
	w := c.layout.world
	w.lock()
	defer w.mu.Unlock()
	return Scene{maps.Clone(w.machine.state), w.posture, c.layout}
}

// In returns the same view of another state.
func (s Scene) In(values map[string]string) Scene {
	s.Values = values
	return s
}

// AllObjects lists all objects of the scene's scenario. The caller must not change the list.
func (s Scene) AllObjects() []Object { return s.objects }

// Shown returns the elements whose conditions hold, each in its place and with
// its text and what it reads filled in.
func (s Scene) Shown(elements ...scenarios.Element) []scenarios.Element {
	return (&machine{state: s.Values, ranges: s.world.scenario.Ranges}).shown(elements)
}

// Objects lists the objects that are shown, in view or not. An object is left out if a later one of the same name and box is drawn over it.
func (s Scene) Objects() (objects []Object) {
	for _, object := range s.objects {
		shown := s.Shown(object.Element)
		if len(shown) == 0 {
			continue
		}
		object.Element = shown[0]
		objects = append(slices.DeleteFunc(objects, func(under Object) bool {
			return under.ID[0] == object.ID[0] && under.Box == object.Box && under.Name == object.Name && !under.Face &&
				under.On == nil && (object.Reads != "" || object.Text != "")
		}), object)
	}
	return objects
}

// Dead reports whether a control does nothing. A fault that waits for a
// condition or for some contacts counts once it has struck.
func (s Scene) Dead(control Object) bool {
	w := s.world
	w.lock()
	defer w.mu.Unlock()
	contact := Contact{Control: control.Name, Device: control.Device}
	disables := func(f *fault) bool {
		always := f.Contacts == 0 && len(f.When) == 0 && len(f.Unless) == 0
		return f.Kind == scenarios.FaultDead && f.concerns(contact) && (always || f.record.Struck)
	}
	return control.On != nil && (w.options.isDead(control.Name) || slices.ContainsFunc(w.faults, disables))
}
