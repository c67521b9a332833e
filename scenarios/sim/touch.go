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

// gesture is a command as a control feels it: so many touches, at each of
// which its rules for the name fire so many times.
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
		g.touches, g.name = max(detents, -detents), map[bool]string{true: "rotate clockwise", false: "rotate anticlockwise"}[detents > 0]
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
		contact.Dead = slices.Contains(w.options.Dead, DeadAll) || among(w.options.Dead, control.Name)
		for range w.spoil(m, &contact) {
			if t, ok := w.machine.toggleOf(control); ok && !t.yields(m.gesture.name, m.target.pixel) {
				break
			}
			for range m.gesture.fires {
				w.machine.fireFirst(control.On[m.gesture.name], at)
			}
			// What registers twice meets the screen that the first time brought up.
			control, _ = w.controlAt(m.target)
		}
	}
	contact.After = maps.Clone(w.machine.state)
	w.truth.Contacts = append(w.truth.Contacts, contact)
	if found {
		w.count(contact, at)
	}
	if w.options.OnContact != nil {
		w.options.OnContact(contact)
	}
}
