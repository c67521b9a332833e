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
	// waited is the time since the last operator was used. passing is true in the middle of a wait, which can only go on.
	waited  time.Duration
	passing bool
}

// searchPass is one run of Dijkstra's search.
type searchPass struct {
	*Solver
	operators []*operator
	// A heuristic pass types only likely numbers, and avoids races with timers. narrowed and raced are true once each rule has applied.
	heuristic, narrowed, raced bool
	queue                      queue
	seen                       map[string]bool
	firings                    int
}

func (p *searchPass) run(values map[string]string) route {
	p.queue = queue{{machine: sim.NewMachine(&p.pruned, values)}}
	for len(p.queue) > 0 && p.firings < maxFirings {
		n := heap.Pop(&p.queue).(*node)
		if !n.passing {
			key := p.key(n.machine.Values())
			if p.seen[key] {
				continue
			}
			p.seen[key] = true
			if p.success.Holds(n.machine.Values()) {
				return n.route()
			}
			p.operate(n)
		}
		p.wait(n)
	}
	return route{}
}

func (p *searchPass) push(n *node) {
	if n.order = p.firings; n.passing || !p.seen[p.key(n.machine.Values())] {
		heap.Push(&p.queue, n)
	}
}

func (p *searchPass) operate(n *node) {
	values, racing := n.machine.Values(), p.heuristic && p.racing(n)
	for _, op := range p.operators {
		i := slices.IndexFunc(op.rules, func(r scenarios.Rule) bool { return r.Holds(values) })
		if i < 0 || !op.control.Holds(values) {
			continue
		}
		next := n.machine.Copy()
		next.Fire(op.rules)
		if p.firings++; p.runaway(op.rules[i], next.Values()) {
			continue
		}
		if p.heuristic && !p.likely(op.rules[i], next.Values()) {
			p.narrowed = true
			continue
		}
		// Of equal ways, the one that waits last is the more natural.
		cost := n.cost + op.cost() + oneIf(n.waited > 0)
		if repeat := n.move.operator == op && op.most() > 1; racing && !repeat {
			cost, p.raced = cost+raceCost, true
		}
		p.push(&node{machine: next, parent: n, move: move{operator: op}, cost: cost})
	}
}

// racing reports whether a timer could change the outcome of the next action before the robot has made it.
func (p *searchPass) racing(n *node) bool {
	later, now := n.machine.Copy(), n.machine.Values()
	for passed := time.Duration(0); ; p.firings++ {
		step, ticked := later.Tick()
		if passed += step; !ticked || passed > pace {
			return false
		}
		if p.termChanged(now, later.Values()) || (n.waited > 0 && p.key(now) != p.key(later.Values())) {
			return true
		}
	}
}

// termChanged reports whether some condition could tell two states apart.
func (s *Solver) termChanged(before, after map[string]string) bool {
	return slices.ContainsFunc(s.terms, func(term scenarios.Condition) bool { return term.Holds(before) != term.Holds(after) })
}

// wait lets timers run until some condition's term changes its truth, or for one stretch.
func (p *searchPass) wait(n *node) {
	next, before := n.machine.Copy(), n.machine.Values()
	var passed time.Duration
	for {
		step, ticked := next.Tick()
		if passed += step; !ticked || n.waited+passed > longestWait {
			return
		}
		p.firings++
		termChanged := p.termChanged(before, next.Values())
		if termChanged || passed >= stretch {
			cost := n.cost + max(1, int(passed/stretch))
			p.push(&node{machine: next, parent: n, move: move{wait: passed}, cost: cost, waited: n.waited + passed, passing: !termChanged})
			return
		}
	}
}

func (n *node) route() route {
	var moves []move
	for ; n.parent != nil; n = n.parent {
		if last := len(moves) - 1; last >= 0 && moves[last].operator == nil && n.move.operator == nil {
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
