package standin

import (
	"cmp"
	"container/heap"
	"slices"
	"time"

	"tci/scenarios"
	"tci/scenarios/sim"
)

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
	// A choosy pass types only likely numbers, and avoids races. The others are true once that has made a difference.
	choosy, narrowed, raced bool
	queue                   queue
	seen                    map[string]bool
	firings                 int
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
	values, racing := n.machine.Values(), p.choosy && p.racing(n)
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
		if p.choosy && !p.likely(l.rules[i], next.Values()) {
			p.narrowed = true
			continue
		}
		// Of equal ways, the one that waits last is the more natural.
		cost := n.cost + l.cost() + count(n.waited > 0)
		if repeat := n.move.lever == l && l.most() > 1; racing && !repeat {
			cost, p.raced = cost+raceCost, true
		}
		p.push(&node{machine: next, parent: n, move: move{lever: l}, cost: cost})
	}
}

// racing reports whether it matters just when the next action comes.
func (p *pass) racing(n *node) bool {
	later, now := n.machine.Copy(), n.machine.Values()
	for passed := time.Duration(0); ; p.firings++ {
		step, ticked := later.Tick()
		if passed += step; !ticked || passed > pace {
			return false
		}
		if p.turned(now, later.Values()) || (n.waited > 0 && p.key(now) != p.key(later.Values())) {
			return true
		}
	}
}

// turned reports whether some condition could tell two states apart.
func (s *Solver) turned(before, after map[string]string) bool {
	return slices.ContainsFunc(s.terms, func(term scenarios.Condition) bool { return term.Holds(before) != term.Holds(after) })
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
		turned := p.turned(before, next.Values())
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
