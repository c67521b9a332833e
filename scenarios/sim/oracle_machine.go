package sim

import (
	"maps"
	"slices"
	"time"

	"tci/scenarios"
)

// Machine is a scenario's state machine with no world round it, for trying things out.
type Machine struct {
	machine
	now time.Time
}

// NewMachine starts from a copy of some values, with every timer just started.
func NewMachine(scenario *scenarios.Scenario, values map[string]string) *Machine {
	now := time.Unix(0, 0)
	return &Machine{*newMachine(maps.Clone(values), scenario, now), now}
}

// Copy returns an independent machine in the same state.
func (m *Machine) Copy() *Machine {
	other := *m
	other.state, other.due = maps.Clone(m.state), slices.Clone(m.due)
	return &other
}

// Values returns the state itself, which changes with the machine.
func (m *Machine) Values() map[string]string { return m.state }

// Fire fires the first of the rules that holds, as a gesture does.
func (m *Machine) Fire(rules []scenarios.Rule) { m.fireFirst(rules, m.now) }

// Wait lets time pass.
func (m *Machine) Wait(d time.Duration) {
	m.now = m.now.Add(d)
	m.advance(m.now)
}

// Tick waits for the next timed rule, and returns how long that took. It is false if none is due.
func (m *Machine) Tick() (time.Duration, bool) {
	next := m.soonest()
	if next < 0 {
		return 0, false
	}
	d := m.due[next].Sub(m.now)
	m.Wait(d)
	return d, true
}
