package sim

import (
	"cmp"
	"strings"
	"time"

	"tci/scenarios"
)

// fault is one of the scenario's faults that was drawn for this episode.
type fault struct {
	scenarios.Fault
	record Fault
	// seen counts the contacts with the controls that the fault concerns.
	seen int
	// due is the time from which a person or another appliance may strike.
	due time.Time
}

func (w *World) drawFaults() {
	rng := w.options.rng(faultStream)
	for _, written := range w.scenario.Faults {
		drawn := rng.Float64() < written.Chance && w.options.Vary && !w.options.NoFaults
		if !drawn && !among(w.options.Faults, written.Name) {
			continue
		}
		f := &fault{Fault: written, record: Fault{Name: written.Name, Kind: written.Kind}}
		if f.Kind == scenarios.FaultBeep {
			f.Beep = cmp.Or(f.Beep, &scenarios.Beep{})
		}
		if f.Kind == scenarios.FaultNote || (f.isExternal() && f.Contacts == 0) {
			f.due = w.start.Add(f.After)
		}
		w.faults = append(w.faults, f)
	}
	w.fireExternalFaults()
}

func (f *fault) isExternal() bool {
	return f.Kind == scenarios.FaultPerson || f.Kind == scenarios.FaultBeep
}

func (f *fault) concerns(contact Contact) bool {
	return (f.Control == "" || strings.EqualFold(f.Control, contact.Control)) && (f.Device == "" || f.Device == contact.Device)
}

func (w *World) markStruck(f *fault) {
	if !f.record.Struck {
		f.record.Struck, f.record.T = true, w.seconds(w.reached)
	}
}

// fireExternalFaults fires the faults that need no contact, such as a person's interference, once they are due.
func (w *World) fireExternalFaults() {
	for _, f := range w.faults {
		if !f.record.Struck && !f.due.IsZero() && !f.due.After(w.reached) && w.machine.holds(f.Condition) {
			w.markStruck(f)
			w.machine.fire(f.Rule, w.reached)
		}
	}
}

// countContact starts the timers of the faults that were waiting for this contact.
func (w *World) countContact(contact Contact, at time.Time) {
	for _, f := range w.faults {
		if !f.concerns(contact) {
			continue
		}
		f.seen++
		if f.isExternal() && f.seen == f.Contacts {
			f.due = at.Add(f.After)
		}
	}
	w.fireExternalFaults()
}

// applyFaults returns how many times a contact registers, and notes the fault that struck it.
func (w *World) applyFaults(m *motion, contact *Contact) int {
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
			if f.Kind != kind || !f.appliesTo(*contact) || !w.machine.holds(f.Condition) {
				continue
			}
			w.markStruck(f)
			contact.Fault, contact.Dead = f.Name, kind == scenarios.FaultDead
			switch kind {
			case scenarios.FaultSlip:
				m.slip, m.slipping = f, (len(m.touches)-1)/2
			case scenarios.FaultDouble:
				return 2
			}
			return 0
		}
	}
	return 1
}

func (f *fault) appliesTo(contact Contact) bool {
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
