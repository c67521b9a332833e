package standin

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tci/scenarios"
	"tci/scenarios/sim"
)

// What a search weighs. Help is dearer than any way without it.
const (
	touchCost, helpCost = 10, 100_000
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
	r := s.route(scene.Values, func(l *lever) bool { return s.obstacle(scene, l) == "" && !scene.Dead(l.control) })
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

// search first does without help, and types only numbers that the scenario mentions.
func (s *Solver) search(values map[string]string, levers []*lever) route {
	alone := slices.DeleteFunc(slices.Clone(levers), func(l *lever) bool { return l.request != "" })
	for _, levers := range slices.CompactFunc([][]*lever{alone, levers}, slices.Equal) {
		if !s.conceivable(values, levers) {
			continue
		}
		for _, narrow := range []bool{true, false} {
			p := pass{Solver: s, levers: levers, narrow: narrow, seen: map[string]bool{}}
			if r := p.run(values); r.found {
				return r
			}
			if !p.narrowed {
				break
			}
		}
	}
	return route{}
}

type node struct {
	machine *sim.Machine
	parent  *node
	move    move
	// order breaks ties of cost.
	cost, order int
	// waited is the time since the last lever. A node that is passing can only be waited on from.
	waited  time.Duration
	passing bool
}

// pass is one run of Dijkstra's search.
type pass struct {
	*Solver
	levers []*lever
	// narrowed is true once narrow has left a state out.
	narrow, narrowed bool
	queue            queue
	seen             map[string]bool
	firings          int
}

func (p *pass) run(values map[string]string) route {
	p.queue = queue{{machine: sim.NewMachine(&p.cut, values)}}
	for len(p.queue) > 0 && p.firings < maxFirings {
		n := heap.Pop(&p.queue).(*node)
		if !n.passing {
			key := p.key(n.machine.Values())
			if p.seen[key] {
				continue
			}
			if p.seen[key] = true; p.success.Holds(n.machine.Values()) {
				return n.route()
			}
			p.operate(n)
		}
		p.wait(n)
	}
	return route{}
}

func (p *pass) push(n *node) {
	if n.order = p.firings; n.passing || !p.seen[p.key(n.machine.Values())] {
		heap.Push(&p.queue, n)
	}
}

func (p *pass) operate(n *node) {
	values := n.machine.Values()
	for _, l := range p.levers {
		i := slices.IndexFunc(l.rules, func(r scenarios.Rule) bool { return r.Holds(values) })
		if i < 0 || !l.control.Holds(values) {
			continue
		}
		next := n.machine.Copy()
		next.Fire(l.rules)
		if p.firings++; p.runaway(l.rules[i], next.Values()) {
			continue
		}
		if p.narrow && !p.likely(l.rules[i], next.Values()) {
			p.narrowed = true
			continue
		}
		p.push(&node{machine: next, parent: n, move: move{lever: l}, cost: n.cost + l.cost()})
	}
}

// wait goes on until some condition's term turns, or for a stretch.
func (p *pass) wait(n *node) {
	next, before := n.machine.Copy(), n.machine.Values()
	var passed time.Duration
	for {
		step, ticked := next.Tick()
		if passed += step; !ticked || n.waited+passed > longestWait {
			return
		}
		p.firings++
		turned := slices.ContainsFunc(p.terms, func(term scenarios.Condition) bool { return term.Holds(before) != term.Holds(next.Values()) })
		if turned || passed >= stretch {
			cost := n.cost + max(1, int(passed/stretch))
			p.push(&node{machine: next, parent: n, move: move{wait: passed}, cost: cost, waited: n.waited + passed, passing: !turned})
			return
		}
	}
}

func (n *node) route() route {
	var moves []move
	for ; n.parent != nil; n = n.parent {
		if last := len(moves) - 1; last >= 0 && moves[last].lever == nil && n.move.lever == nil {
			moves[last].wait += n.move.wait
		} else {
			moves = append(moves, n.move)
		}
	}
	slices.Reverse(moves)
	return route{true, moves}
}

type queue []*node

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return cmp.Or(q[i].cost-q[j].cost, q[i].order-q[j].order) < 0 }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(n any)        { *q = append(*q, n.(*node)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
