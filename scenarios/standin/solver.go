package standin

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tci/core"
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
	// operators are only those that can affect success.
	operators []operator
	// pruned is the scenario with only the rules that can affect success. variables are the names that can, sorted.
	pruned    scenarios.Scenario
	variables []string
	// terms are the conditions on those variables, split into one test of one variable each.
	terms []scenarios.Condition
	// known holds the values that the scenario gives each variable, and numbers those that it tests for.
	known   map[string][]string
	numbers []int

	routes sync.Map
}

// operator is one gesture on one control, or a request for help.
type operator struct {
	// control is as in the file. It is zero for a request.
	control sim.Object
	gesture string
	request string
	rules   []scenarios.Rule
}

// NewSolver takes the values that replace those of the scenario's success.
func NewSolver(scenario *scenarios.Scenario, success map[string]string) *Solver {
	s := &Solver{scenario: scenario, pruned: *scenario, known: map[string][]string{}}
	s.success.When = maps.Clone(scenario.Success)
	for name, value := range success {
		s.success.When[name], s.otherGoal = []string{value}, true
	}
	for _, thing := range sim.AllObjects(scenario) {
		for _, gesture := range keys(thing.On) {
			s.operators = append(s.operators, operator{control: thing, gesture: gesture, rules: thing.On[gesture]})
		}
		s.learn(thing.Value, thing.Values...)
	}
	for _, help := range scenario.Help {
		s.operators = append(s.operators, operator{request: help.Request, rules: []scenarios.Rule{help.Rule}})
	}
	s.learnValues()
	s.pruneIrrelevant()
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
	for _, op := range s.operators {
		rules = append(rules, op.rules...)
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

// pruneIrrelevant drops the rules and variables that success does not depend on, such as a clock.
func (s *Solver) pruneIrrelevant() {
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
	operators := s.operators
	for before := map[string]bool{}; !maps.Equal(before, matters); {
		before = maps.Clone(matters)
		s.pruned.Rules = core.Filter(s.scenario.Rules, func(r scenarios.Rule) bool { return bears(r) })
		s.operators = core.Filter(operators, func(op operator) bool { return bears(op.rules...) })
		for _, op := range s.operators {
			tests(op.control.Condition)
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
