package sim

import (
	"cmp"
	"strings"
	"time"

	"tci/scenarios"
)

// fault is one of the scenario's that was drawn.
type fault struct {
	scenarios.Fault
	record Fault
	// seen counts the contacts with the controls that it is about.
	seen int
	// due is the time from which a person or another appliance may strike.
	due time.Time
}

func (w *World) drawFaults() {
	dice := w.options.dice(faultDice)
	for _, written := range w.scenario.Faults {
		drawn := dice.Float64() < written.Chance && w.options.Vary && !w.options.NoFaults
		if !drawn && !among(w.options.Faults, written.Name) {
			continue
		}
		f := &fault{Fault: written, record: Fault{Name: written.Name, Kind: written.Kind}}
		if f.Kind == scenarios.FaultBeep {
			f.Beep = cmp.Or(f.Beep, &scenarios.Beep{})
		}
		if f.Kind == scenarios.FaultNote || (f.intrudes() && f.Contacts == 0) {
			f.due = w.start.Add(f.After)
		}
		w.faults = append(w.faults, f)
	}
	w.intrude()
}

func (f *fault) intrudes() bool {
	return f.Kind == scenarios.FaultPerson || f.Kind == scenarios.FaultBeep
}

func (f *fault) concerns(contact Contact) bool {
	return (f.Control == "" || strings.EqualFold(f.Control, contact.Control)) && (f.Device == "" || f.Device == contact.Device)
}

func (w *World) strike(f *fault) {
	if !f.record.Struck {
		f.record.Struck, f.record.T = true, w.seconds(w.reached)
	}
}

// intrude strikes with the faults that need no finger, and whose time has come.
func (w *World) intrude() {
	for _, f := range w.faults {
		if !f.record.Struck && !f.due.IsZero() && !f.due.After(w.reached) && w.machine.holds(f.Condition) {
			w.strike(f)
			w.machine.fire(f.Rule, w.reached)
		}
	}
}

// count starts the time of the faults that waited for this contact.
func (w *World) count(contact Contact, at time.Time) {
	for _, f := range w.faults {
		if !f.concerns(contact) {
			continue
		}
		if f.seen++; f.intrudes() && f.seen == f.Contacts {
			f.due = at.Add(f.After)
		}
	}
	w.intrude()
}

// spoil returns how many times a contact registers, and notes the fault that struck it.
func (w *World) spoil(m *motion, contact *Contact) int {
	if contact.Dead {
		return 0
	}
	if m.slipping > 0 {
		m.slipping--
		contact.Fault = m.slip.Name
		return 0
	}
	// A dead control comes first, since it cannot register twice.
	for _, kind := range []string{scenarios.FaultDead, scenarios.FaultMiss, scenarios.FaultSlip, scenarios.FaultDouble} {
		for _, f := range w.faults {
			if f.Kind != kind || !f.threatens(*contact) || !w.machine.holds(f.Condition) {
				continue
			}
			w.strike(f)
			contact.Fault, contact.Dead = f.Name, kind == scenarios.FaultDead
			if kind == scenarios.FaultSlip {
				m.slip, m.slipping = f, (len(m.touches)-1)/2
			}
			return map[bool]int{true: 2}[kind == scenarios.FaultDouble]
		}
	}
	return 1
}

func (f *fault) threatens(contact Contact) bool {
	switch {
	case !f.concerns(contact), f.seen < f.Contacts, f.record.Struck && f.Kind != scenarios.FaultDead:
		return false
	case f.Kind == scenarios.FaultSlip:
		return strings.HasPrefix(contact.Gesture, "rotate")
	case f.Kind == scenarios.FaultDouble:
		return contact.Gesture == "press"
	}
	return true
}
