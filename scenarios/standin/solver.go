package standin

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tci/scenarios"
	"tci/scenarios/sim"
)

// Solver knows a scenario's state machine, and remembers its searches. It is
// safe for concurrent use, so that a scenario's episodes can share one.
type Solver struct {
	scenario *scenarios.Scenario
	success  scenarios.Condition
	// otherGoal is true if success was replaced, so that the scenario's checks may not fit.
	otherGoal bool
	// levers are those that can bear on success.
	levers []lever
	// cut is the scenario with only the rules that can, and variables are those that can, in order.
	cut       scenarios.Scenario
	variables []string
	// terms are the parts of the conditions on those, one for each variable.
	terms []scenarios.Condition
	// known holds the values that the scenario gives each variable, and numbers those that it tests for.
	known   map[string][]string
	numbers []int

	routes sync.Map
}

// lever is one gesture on one control, or a request for help.
type lever struct {
	// control is as in the file. It is zero for a request.
	control sim.Thing
	gesture string
	request string
	rules   []scenarios.Rule
}

// NewSolver takes the values that replace those of the scenario's success.
func NewSolver(scenario *scenarios.Scenario, success map[string]string) *Solver {
	s := &Solver{scenario: scenario, cut: *scenario, known: map[string][]string{}}
	s.success.When = maps.Clone(scenario.Success)
	for name, value := range success {
		s.success.When[name], s.otherGoal = []string{value}, true
	}
	for _, thing := range sim.Everything(scenario) {
		for _, gesture := range slices.Sorted(maps.Keys(thing.On)) {
			s.levers = append(s.levers, lever{control: thing, gesture: gesture, rules: thing.On[gesture]})
		}
		s.learn(thing.Value, thing.Values...)
	}
	for _, help := range scenario.Help {
		s.levers = append(s.levers, lever{request: help.Request, rules: []scenarios.Rule{help.Rule}})
	}
	s.learnValues()
	s.keepWhatMatters()
	return s
}

func (s *Solver) learn(name string, values ...string) {
	for _, value := range values {
		if name != "" && !strings.Contains(value, "{") && !slices.Contains(s.known[name], value) {
			s.known[name] = append(s.known[name], value)
		}
	}
}

func (s *Solver) learnValues() {
	for _, start := range append([]map[string]string{s.scenario.State}, s.scenario.Starts...) {
		for name, value := range start {
			s.learn(name, value, scenarios.Opposite(value))
		}
	}
	rules := slices.Clone(s.scenario.Rules)
	for _, l := range s.levers {
		rules = append(rules, l.rules...)
	}
	for _, rule := range rules {
		for name, value := range rule.Set {
			s.learn(name, value)
		}
		for name, values := range rule.Cycle {
			s.learn(name, values...)
		}
	}
}

// written returns the variables that a rule can change.
func written(r scenarios.Rule) []string {
	return slices.Concat(keys(r.Copy), keys(r.Set), keys(r.Add), keys(r.Append), r.Toggle, keys(r.Cycle))
}

func keys[V any](of map[string]V) []string { return slices.Sorted(maps.Keys(of)) }

// keepWhatMatters drops all that success does not depend on, such as a clock, or a mode that any will do for.
func (s *Solver) keepWhatMatters() {
	matters, terms := map[string]bool{}, map[string]scenarios.Condition{}
	mentions := func(text string) {
		for _, match := range scenarios.Placeholder.FindAllStringSubmatch(text, -1) {
			matters[match[1]] = true
		}
	}
	tests := func(c scenarios.Condition) {
		for _, values := range []scenarios.Values{c.When, c.Unless} {
			for name, patterns := range values {
				matters[name], terms[fmt.Sprint(name, patterns)] = true, scenarios.Condition{When: scenarios.Values{name: patterns}}
				mentions(strings.Join(patterns, " "))
			}
		}
	}
	bears := func(rules ...scenarios.Rule) bool {
		if !slices.ContainsFunc(rules, func(r scenarios.Rule) bool {
			return slices.ContainsFunc(written(r), func(name string) bool { return matters[name] })
		}) {
			return false
		}
		for _, rule := range rules {
			tests(rule.Condition)
			for name, from := range rule.Copy {
				matters[from] = matters[from] || matters[name]
			}
			mentions(strings.Join(slices.Collect(maps.Values(rule.Set)), " "))
		}
		return true
	}
	tests(s.success)
	levers := s.levers
	for before := map[string]bool{}; !maps.Equal(before, matters); {
		before = maps.Clone(matters)
		s.cut.Rules = slices.DeleteFunc(slices.Clone(s.scenario.Rules), func(r scenarios.Rule) bool { return !bears(r) })
		s.levers = slices.DeleteFunc(slices.Clone(levers), func(l lever) bool { return !bears(l.rules...) })
		for _, l := range s.levers {
			tests(l.control.Condition)
		}
	}
	s.variables = slices.DeleteFunc(keys(matters), func(name string) bool { return !matters[name] })
	for _, key := range keys(terms) {
		s.terms = append(s.terms, terms[key])
		s.numbers = append(s.numbers, numbersIn(key)...)
	}
	for _, name := range s.variables {
		s.numbers = append(s.numbers, numbersIn(strings.Join(s.known[name], " "))...)
	}
}

var number = regexp.MustCompile(`\d+`)

func numbersIn(text string) (numbers []int) {
	for _, digits := range number.FindAllString(text, -1) {
		if n, err := strconv.Atoi(digits); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}
