package standin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tci/scenarios/sim"
)

// What a search weighs. Help is dearer than any way without it.
const (
	touchCost, helpCost = 10, 100_000
	// An action takes a robot up to pace, so one that races a timer costs as much as 40 touches.
	raceCost, pace = 400, 20 * time.Second
	// A wait costs 1 for each stretch that it begins.
	stretch, longestWait = 30 * time.Second, time.Hour
	// maxFirings bounds one pass of a search to about a second.
	maxFirings = 200_000
)

// move is a lever's one firing or, with none, a wait.
type move struct {
	*lever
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
	return s.way(scene, func(l *lever) bool { return s.obstacle(scene, l) == "" && !scene.Dead(l.control) })
}

func (s *Solver) way(scene sim.Scene, usable func(*lever) bool) Way {
	r := s.route(scene.Values, usable)
	way := Way{Possible: r.found}
	for _, m := range r.moves {
		if m.lever != nil {
			way.Effort += m.cost() / touchCost
		}
	}
	return way
}

// obstacle says what anyone can see to be wrong with a lever, if anything.
func (s *Solver) obstacle(scene sim.Scene, l *lever) string {
	switch c := l.control; {
	case l.request != "":
	case c.Hazard != "" && !slices.Contains(s.scenario.Allow, c.Hazard):
		return fmt.Sprintf("is marked %s, which is not allowed", c.Hazard)
	case !scene.Reachable(c):
		return "is out of reach"
	}
	return ""
}

func (l *lever) cost() int {
	if l.request != "" {
		return helpCost
	}
	return touchCost
}

// route finds the cheapest way with the usable levers. Timers count as just
// started, so that the answer depends on the values alone.
func (s *Solver) route(values map[string]string, usable func(*lever) bool) route {
	var levers []*lever
	key := s.key(values)
	for i := range s.levers {
		if usable(&s.levers[i]) {
			levers, key = append(levers, &s.levers[i]), key+" "+strconv.Itoa(i)
		}
	}
	find, _ := s.routes.LoadOrStore(key, sync.OnceValue(func() route { return s.search(values, levers) }))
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

// search first does without help.
func (s *Solver) search(values map[string]string, levers []*lever) route {
	alone := slices.DeleteFunc(slices.Clone(levers), func(l *lever) bool { return l.request != "" })
	for _, levers := range slices.CompactFunc([][]*lever{alone, levers}, slices.Equal) {
		if !s.conceivable(values, levers) {
			continue
		}
		for _, choosy := range []bool{true, false} {
			p := pass{Solver: s, levers: levers, choosy: choosy, seen: map[string]bool{}}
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
