package standin

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"tci/core"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// The gate's default limits, which one action keeps within.
const (
	mostPresses, mostDetents = 10, 60
	longestHold              = 10 * time.Second
	longestSwipe             = 0.3 // Metres.
)

// plannedAction is one action of a plan: a move, repeated some number of times.
type plannedAction struct {
	move
	times int
}

// actions merges a route's repeats.
func (r route) actions() (plan []plannedAction) {
	for _, m := range r.moves {
		if last := len(plan) - 1; last >= 0 && m.operator != nil && plan[last].operator == m.operator && plan[last].times < m.most() {
			plan[last].times++
		} else {
			plan = append(plan, plannedAction{m, 1})
		}
	}
	return plan
}

// A hold or swipe goes on for this share of a further step, so that its last step surely fires.
const overshoot = 0.25

// most is how many firings one action can make.
func (op *operator) most() int {
	verb, _, _ := strings.Cut(op.gesture, " ")
	switch c := op.control; {
	case verb == string(core.Press):
		return mostPresses
	case verb == string(core.Rotate):
		return mostDetents
	case verb == string(core.Hold) && c.Repeat > 0:
		return int(longestHold.Seconds()/c.Repeat.Seconds() - overshoot)
	case verb == string(core.Swipe) && c.Step > 0:
		return int(longestSwipe/c.Step - overshoot)
	}
	return 1
}

func (s plannedAction) action(everything []sim.Object) core.Action {
	switch {
	case s.operator == nil:
		return core.Action{Verb: core.Wait, Seconds: math.Ceil(s.wait.Seconds())}
	case s.request != "":
		return core.Action{Verb: core.Ask, Text: s.request}
	}
	verb, direction, _ := strings.Cut(s.gesture, " ")
	c, steps := s.control, float64(s.times)+overshoot
	action := core.Action{Verb: core.Verb(verb), Target: nameOf(everything, c)}
	switch action.Verb {
	case core.Press:
		action.Count = s.times
	case core.Hold:
		action.Seconds = cmp.Or(c.HoldFor, time.Second).Seconds() + overshoot
		if c.Repeat > 0 {
			action.Seconds = c.Repeat.Seconds() * steps
		}
	case core.Rotate:
		action.Detents = s.times
		if direction != "clockwise" {
			action.Detents = -s.times
		}
	case core.Swipe:
		const usual = 0.05 // Metres.
		action.Direction, action.Metres = direction, cmp.Or(math.Round(c.Step*steps*1e4)/1e4, usual)
	default:
		action.Direction = direction
	}
	return action
}

func (op *operator) fire(machine *sim.Machine, times int) {
	for range times {
		machine.Fire(op.rules)
	}
}

// timerStates yields the states that timers alone lead to within a span, each with its time.
func (s *Solver) timerStates(values map[string]string, span time.Duration) iter.Seq2[time.Duration, map[string]string] {
	return func(yield func(time.Duration, map[string]string) bool) {
		machine := sim.NewMachine(s.scenario, values)
		for passed := time.Duration(0); ; {
			step, ticked := machine.Tick()
			if passed += step; !ticked || passed > span || !yield(passed, maps.Clone(machine.Values())) {
				return
			}
		}
	}
}

// after returns the values that a plan should lead to.
func (s *Solver) after(values map[string]string, plan ...plannedAction) map[string]string {
	machine := sim.NewMachine(s.scenario, values)
	for _, next := range plan {
		if next.operator == nil {
			machine.Wait(next.wait)
		} else {
			next.fire(machine, next.times)
		}
	}
	return machine.Values()
}

// ideal is the route if every operator can be used.
func (s *Solver) ideal(values map[string]string) route {
	return s.route(values, func(*operator) bool { return true })
}

// goalFrom returns a state in which the goal is achieved: where the ideal plan
// ends, or else the same state with success's own values put in.
func (s *Solver) goalFrom(values map[string]string) map[string]string {
	if r := s.ideal(values); r.found {
		return s.after(values, r.actions()...)
	}
	goal := maps.Clone(values)
	for name, patterns := range s.success.When {
		term := scenarios.Condition{When: scenarios.Values{name: patterns}}
		tries := slices.Concat(s.known[name], patterns)
		for _, n := range numbersIn(strings.Join(patterns, " ")) {
			tries = append(tries, strconv.Itoa(n), strconv.Itoa(n+1), strconv.Itoa(n-1))
		}
		for i := 0; i < len(tries) && !term.Holds(goal); i++ {
			goal[name] = tries[i]
		}
	}
	return goal
}
