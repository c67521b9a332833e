package standin

import (
	"slices"
	"strconv"
	"strings"

	"tci/core"
	"tci/scenarios"
)

// likely limits a keypad's entries to prefixes of the numbers that the scenario mentions, read also as minutes and seconds.
func (s *Solver) likely(rule scenarios.Rule, after map[string]string) bool {
	for name := range rule.Append {
		if !slices.ContainsFunc(s.numbers, func(n int) bool {
			return strings.HasPrefix(strconv.Itoa(n), after[name]) || strings.HasPrefix(strconv.Itoa(n/60*100+n%60), after[name])
		}) {
			return false
		}
	}
	return true
}

// runaway is true of a counter with no range that is driven far past every number in the scenario.
func (s *Solver) runaway(rule scenarios.Rule, after map[string]string) bool {
	const slack = 10
	for name, amount := range rule.Add {
		n, _ := strconv.Atoi(after[name])
		step, size := core.Abs(amount), core.Abs(n)
		if _, ranged := s.scenario.Ranges[name]; !ranged && n*amount > 0 && size > 2*slices.Max(append([]int{0}, s.numbers...))+slack*step {
			return true
		}
	}
	return false
}

// reachable is a relaxed state: each variable keeps every value that it has ever had.
type reachable struct {
	values map[string][]string
	// free variables could have any value.
	free  map[string]bool
	grown bool
}

// mayBeReachable is a quick test that passes every reachable goal. It rules out most others without a search of all states.
func (s *Solver) mayBeReachable(start map[string]string, operators []*operator) bool {
	r := reachable{values: map[string][]string{}, free: map[string]bool{}}
	for name, value := range start {
		r.add(name, value)
	}
	for r.grown {
		r.grown = false
		r.fire(s.pruned.Rules, s.pruned.Ranges)
		for _, op := range operators {
			if r.allows(op.control.Condition) {
				r.fire(op.rules, s.pruned.Ranges)
			}
		}
	}
	return r.allows(s.success)
}

func (r *reachable) add(name string, values ...string) {
	for _, value := range values {
		if !slices.Contains(r.values[name], value) {
			r.values[name], r.grown = append(r.values[name], value), true
		}
	}
}

func (r *reachable) fire(rules []scenarios.Rule, ranges map[string]scenarios.Range) {
	for _, rule := range rules {
		if !r.allows(rule.Condition) {
			continue
		}
		for _, name := range written(rule) {
			value, set := rule.Set[name]
			_, ranged := ranges[name]
			_, appended := rule.Append[name]
			computed := appended || rule.Copy[name] != "" || rule.Add[name] != 0 || strings.Contains(value, "{")
			switch {
			case ranged || computed:
				r.grown, r.free[name] = r.grown || !r.free[name], true
			case set:
				r.add(name, value)
			}
			r.add(name, rule.Cycle[name]...)
		}
		for _, name := range rule.Toggle {
			for _, value := range r.values[name] {
				r.add(name, scenarios.Opposite(value))
			}
		}
	}
}

func (r *reachable) allows(c scenarios.Condition) bool {
	return r.canMatch(c.When, true) && r.canMatch(c.Unless, false)
}

// canMatch reports whether each variable could match its patterns or, if that is not wanted, fail to.
func (r *reachable) canMatch(values scenarios.Values, wanted bool) bool {
	for name, patterns := range values {
		term := scenarios.Condition{When: scenarios.Values{name: patterns}}
		fits := func(value string) bool { return term.Holds(map[string]string{name: value}) == wanted }
		if !r.free[name] && !strings.Contains(strings.Join(patterns, ""), "{") && !slices.ContainsFunc(r.values[name], fits) {
			return false
		}
	}
	return true
}
