package sim

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/scenarios"
)

// What a control has, unless its file says otherwise.
const (
	degreesPerDetent = 15
	leastHold        = time.Second
)

// gesture is a command as a control receives it: a number of touches. At each touch, the control's
// rules for the gesture's name fire a number of times.
type gesture struct {
	name           string
	touches, fires int
}

func gestureOf(control scenarios.Element, c wire.Message) gesture {
	const mostFires = 1000
	g := gesture{strings.TrimSpace(string(c.Do) + " " + c.Direction), max(c.Count, 1), 1}
	_, holdable := control.On["hold"]
	switch held := core.Seconds(c.Seconds).Round(time.Millisecond); {
	case c.Do == core.Rotate:
		detents := c.Detents + int(math.Round(c.Degrees/cmp.Or(control.Detent, degreesPerDetent)))
		g.touches, g.name = core.Abs(detents), "rotate anticlockwise"
		if detents > 0 {
			g.name = "rotate clockwise"
		}
	case c.Do == core.Swipe && control.Step > 0:
		g.fires = int(min(mostFires, math.Round(c.Metres/control.Step)))
	case c.Do != core.Hold || control.On == nil:
	case !holdable || held < cmp.Or(control.HoldFor, control.Repeat, leastHold):
		g.name = "press"
	case control.Repeat > 0:
		g.fires = int(min(mostFires, held/control.Repeat))
	}
	return g
}

// controlAt returns the topmost control at a place.
func (w *World) controlAt(target hit) (scenarios.Element, bool) {
	for _, element := range slices.Backward(w.machine.shown(target.surface.elements)) {
		if element.On != nil && target.pixel.In(boxOf(element)) {
			return element, true
		}
	}
	return scenarios.Element{}, false
}

// touch operates the control under the finger, if there is one. The robot
// feels the contact either way.
func (w *World) touch(m *motion, at time.Time) {
	w.advance(at)
	contact := Contact{
		T: w.seconds(at), Gesture: m.gesture.name, Device: m.target.surface.device,
		Command: len(w.truth.Commands) - 1, Before: maps.Clone(w.machine.state),
	}
	control, found := w.controlAt(m.target)
	if found {
		contact.Control, contact.Hazard = control.Name, control.Hazard
		contact.Dead = w.options.isDead(control.Name)
		for range w.applyFaults(m, &contact) {
			if t, ok := w.machine.toggleOf(control); ok && !t.yields(m.gesture.name, m.target.pixel) {
				break
			}
			for range m.gesture.fires {
				w.machine.fireFirst(control.On[m.gesture.name], at)
			}
			// A press that registers twice lands, the second time, on the screen that the first brought up.
			control, _ = w.controlAt(m.target)
		}
	}
	contact.After = maps.Clone(w.machine.state)
	w.truth.Contacts = append(w.truth.Contacts, contact)
	if found {
		w.countContact(contact, at)
	}
	if w.options.OnContact != nil {
		w.options.OnContact(contact)
	}
}
