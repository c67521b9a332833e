package sim

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"tci/core"
	"tci/scenarios"
)

const (
	// Rules that undo each other would otherwise fire for ever.
	maxPasses = 100
	// A value that holds itself would otherwise grow for ever. In bytes.
	maxValue = 1000
)

// machine is the scenario's variables, and the rules that change them.
type machine struct {
	state  map[string]string
	rules  []scenarios.Rule
	ranges map[string]scenarios.Range
	// due is when each timed rule fires, or zero while its condition does not hold.
	due []time.Time
	// fired, if set, is called once a rule and all that follows from it have been applied.
	fired func(at time.Time, beeps []scenarios.Beep)
}

func newMachine(state map[string]string, scenario *scenarios.Scenario, now time.Time) *machine {
	m := &machine{state: state, rules: scenario.Rules, ranges: scenario.Ranges, due: make([]time.Time, len(scenario.Rules))}
	m.fire(scenarios.Rule{}, now)
	return m
}

func (m *machine) holds(condition scenarios.Condition) bool { return condition.Holds(m.state) }

// soonest returns the timed rule that is due first, or -1.
func (m *machine) soonest() int {
	next := -1
	for i, due := range m.due {
		if !due.IsZero() && (next < 0 || due.Before(m.due[next])) {
			next = i
		}
	}
	return next
}

// advance fires the timed rules that are due, in order.
func (m *machine) advance(now time.Time) {
	for next := m.soonest(); next >= 0 && !m.due[next].After(now); next = m.soonest() {
		at := m.due[next]
		m.due[next] = time.Time{}
		m.fire(m.rules[next], at)
	}
}

// fireFirst fires the first of the rules that holds.
func (m *machine) fireFirst(rules []scenarios.Rule, now time.Time) {
	if i := slices.IndexFunc(rules, func(rule scenarios.Rule) bool { return m.holds(rule.Condition) }); i >= 0 {
		m.fire(rules[i], now)
	}
}

// fire applies a rule, and then all that follows from it at once.
func (m *machine) fire(rule scenarios.Rule, now time.Time) {
	var beeps []scenarios.Beep
	m.apply(rule)
	if rule.Beep != nil {
		beeps = append(beeps, *rule.Beep)
	}
	for pass, changed := 0, true; changed && pass < maxPasses; pass++ {
		changed = false
		for _, rule := range m.rules {
			if rule.After == 0 && m.holds(rule.Condition) && m.apply(rule) {
				changed = true
				if rule.Beep != nil {
					beeps = append(beeps, *rule.Beep)
				}
			}
		}
	}
	for i, rule := range m.rules {
		if rule.After == 0 || !m.holds(rule.Condition) {
			m.due[i] = time.Time{}
		} else if m.due[i].IsZero() {
			m.due[i] = now.Add(rule.After)
		}
	}
	if m.fired != nil {
		m.fired(now, beeps)
	}
}

// apply reports whether the rule's effects changed anything.
func (m *machine) apply(rule scenarios.Rule) (changed bool) {
	put := func(name, value string) {
		if r, ranged := m.ranges[name]; ranged {
			if n, err := strconv.Atoi(value); err == nil {
				value = strconv.Itoa(r.Keep(n))
			}
		}
		value = value[:min(len(value), maxValue)]
		changed = changed || m.state[name] != value
		m.state[name] = value
	}
	// All of one effect's values come from the state before it, since a map has no order.
	putAll := func(values map[string]string, resolve func(string) string) {
		values = maps.Clone(values)
		for name, value := range values {
			values[name] = resolve(value)
		}
		for name, value := range values {
			put(name, value)
		}
	}
	putAll(rule.Copy, func(from string) string { return m.state[from] })
	putAll(rule.Set, m.expand)
	for name, amount := range rule.Add {
		put(name, strconv.Itoa(min(max(m.number(name)+amount, -scenarios.MaxNumber), scenarios.MaxNumber)))
	}
	for name, digit := range rule.Append {
		r, ranged := m.ranges[name]
		if n := m.number(name)*10 + digit; core.Abs(n) <= scenarios.MaxNumber && (!ranged || n <= r.Max) {
			put(name, strconv.Itoa(n))
		}
	}
	for _, name := range rule.Toggle {
		put(name, scenarios.Opposite(m.state[name]))
	}
	for name, values := range rule.Cycle {
		put(name, values[(slices.Index(values, m.state[name])+1)%len(values)])
	}
	return changed
}

func (m *machine) number(name string) int {
	n, _ := strconv.Atoi(m.state[name])
	return n
}

// expand fills in the placeholders of a text.
func (m *machine) expand(text string) string { return scenarios.Expand(text, m.state) }
