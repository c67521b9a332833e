package standin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tci/core"
	"tci/scenarios/sim"
)

// The costs of a search. Asking for help costs more than any route without it.
const (
	touchCost, helpCost = 10, 100_000
	// A robot may need up to pace for an action, so an action that races a timer costs as much as 40 touches.
	raceCost, pace = 400, 20 * time.Second
	// A wait costs 1 for each stretch that it begins.
	stretch, longestWait = 30 * time.Second, time.Hour
	// maxFirings bounds one pass of a search to about a second.
	maxFirings = 200_000
)

// move is one firing of an operator or, if that is nil, a wait.
type move struct {
	*operator
	wait time.Duration
}

// route is a way to success, if one was found.
type route struct {
	found bool
	moves []move
}

// Way is what it takes to achieve the goal.
type Way struct {
	Possible bool
	// Effort counts touches, and far more for each request for help.
	Effort int
}

// Way searches from a scene of the world, with the controls that truly work there.
func (s *Solver) Way(scene sim.Scene) Way {
	return s.way(scene, func(op *operator) bool { return s.obstacle(scene, op) == "" && !scene.Dead(op.control) })
}

func (s *Solver) way(scene sim.Scene, usable func(*operator) bool) Way {
	r := s.route(scene.Values, usable)
	way := Way{Possible: r.found}
	for _, m := range r.moves {
		if m.operator != nil {
			way.Effort += m.cost() / touchCost
		}
	}
	return way
}

// obstacle says what anyone can see to be wrong with an operator, if anything.
func (s *Solver) obstacle(scene sim.Scene, op *operator) string {
	switch c := op.control; {
	case op.request != "":
	case c.Hazard != "" && !slices.Contains(s.scenario.Allow, c.Hazard):
		return fmt.Sprintf("is marked %s, which is not allowed", c.Hazard)
	case !scene.Reachable(c):
		return "is out of reach"
	}
	return ""
}

func (op *operator) cost() int {
	if op.request != "" {
		return helpCost
	}
	return touchCost
}

// route finds the cheapest way with the usable operators. Timers count as just
// started, so that the answer depends on the values alone.
func (s *Solver) route(values map[string]string, usable func(*operator) bool) route {
	var operators []*operator
	key := s.key(values)
	for i := range s.operators {
		if usable(&s.operators[i]) {
			operators, key = append(operators, &s.operators[i]), key+" "+strconv.Itoa(i)
		}
	}
	find, _ := s.routes.LoadOrStore(key, sync.OnceValue(func() route { return s.search(values, operators) }))
	return find.(func() route)()
}

func (s *Solver) key(values map[string]string) string {
	var key strings.Builder
	for _, name := range s.variables {
		key.WriteString(values[name])
		key.WriteByte(0)
	}
	return key.String()
}

// search first tries without asking for help.
func (s *Solver) search(values map[string]string, operators []*operator) route {
	alone := core.Filter(operators, func(op *operator) bool { return op.request == "" })
	for _, operators := range slices.CompactFunc([][]*operator{alone, operators}, slices.Equal) {
		if !s.mayBeReachable(values, operators) {
			continue
		}
		for _, heuristic := range []bool{true, false} {
			p := searchPass{Solver: s, operators: operators, heuristic: heuristic, seen: map[string]bool{}}
			if r := p.run(values); r.found {
				return r
			}
			if !p.narrowed && (!p.raced || p.firings < maxFirings) {
				break
			}
		}
	}
	return route{}
}
