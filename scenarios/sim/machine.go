package sim

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"tci/scenarios"
)

// Rules that undo each other would otherwise fire for ever.
const maxPasses = 100

// machine is the scenario's variables, and the rules that change them.
type machine struct {
	state map[string]string
	rules []scenarios.Rule
	// due is when each timed rule fires, or zero while its condition does not hold.
	due []time.Time
}

func newMachine(state map[string]string, rules []scenarios.Rule, now time.Time) *machine {
	m := &machine{state: state, rules: rules, due: make([]time.Time, len(rules))}
	m.fire(scenarios.Rule{}, now)
	return m
}

func (m *machine) holds(condition scenarios.Condition) bool {
	for name, values := range condition.When {
		if !slices.Contains(values, m.state[name]) {
			return false
		}
	}
	for name, values := range condition.Unless {
		if slices.Contains(values, m.state[name]) {
			return false
		}
	}
	return true
}

// advance fires the timed rules that are due, in order.
func (m *machine) advance(now time.Time) {
	for {
		next := -1
		for i, due := range m.due {
			if !due.IsZero() && !due.After(now) && (next < 0 || due.Before(m.due[next])) {
				next = i
			}
		}
		if next < 0 {
			return
		}
		at := m.due[next]
		m.due[next] = time.Time{}
		m.fire(m.rules[next], at)
	}
}

// fire applies a rule, and then all that follows from it at once.
func (m *machine) fire(rule scenarios.Rule, now time.Time) {
	m.apply(rule)
	for range maxPasses {
		before := maps.Clone(m.state)
		for _, rule := range m.rules {
			if rule.After == 0 && m.holds(rule.Condition) {
				m.apply(rule)
			}
		}
		if maps.Equal(before, m.state) {
			break
		}
	}
	for i, rule := range m.rules {
		if rule.After == 0 || !m.holds(rule.Condition) {
			m.due[i] = time.Time{}
		} else if m.due[i].IsZero() {
			m.due[i] = now.Add(rule.After)
		}
	}
}

func (m *machine) apply(rule scenarios.Rule) {
	maps.Copy(m.state, rule.Set)
	for name, amount := range rule.Add {
		value, _ := strconv.Atoi(m.state[name])
		m.state[name] = strconv.Itoa(value + amount)
	}
}

// expand fills in the placeholders of an element's text.
func (m *machine) expand(text string) string {
	return scenarios.Placeholder.ReplaceAllStringFunc(text, func(placeholder string) string {
		name, format, _ := strings.Cut(strings.Trim(placeholder, "{}"), ":")
		value := m.state[name]
		if seconds, err := strconv.Atoi(value); format == "clock" && err == nil {
			return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
		}
		if letters := []rune(value); format == "title" && len(letters) > 0 {
			return string(unicode.ToUpper(letters[0])) + string(letters[1:])
		}
		return value
	})
}

// shown returns the elements whose conditions hold, with their text filled in.
func (m *machine) shown(elements []scenarios.Element) []scenarios.Element {
	var shown []scenarios.Element
	for _, element := range elements {
		if m.holds(element.Condition) {
			element.Text = m.expand(element.Text)
			shown = append(shown, element)
		}
	}
	return shown
}
