package standin

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"tci/core"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// What makes a hypothesis less likely. The costs add up, as negative log odds do.
const (
	otherStartCost = 1 // The device started in another of its usual states.
	unreportedCost = 1 // An action took effect, though the history denies it.
	missCost       = 2 // An action did nothing.
	miscountCost   = 3 // It fired once more, or once less.
	meddleCost     = 4 // A variable changed for no known reason.
	misfitCost     = 6 // Something was seen or reported that contradicts the hypothesis.

	// A belief keeps this many hypotheses, and none that costs this much more than the best.
	beamWidth, beamCost = 16, 9
)

// hypothesis is a state that the device may be in.
type hypothesis struct {
	machine *sim.Machine
	cost    int
	// idle lists an operator once for each time in a row that it did nothing.
	idle []*operator
}

// belief is a beam search over what may have happened, with the likeliest first.
type belief []hypothesis

func newBelief(scenario *scenarios.Scenario, start map[string]string) belief {
	b := belief{{machine: sim.NewMachine(scenario, start)}}
	for _, other := range scenario.Starts {
		values := maps.Clone(scenario.State)
		maps.Copy(values, other)
		b = append(b, hypothesis{machine: sim.NewMachine(scenario, values), cost: otherStartCost})
	}
	return b.distinct()
}

func (b belief) values() map[string]string { return b[0].machine.Values() }

// dead reports whether an operator is believed to have done nothing twice in a row.
func (b belief) dead(op *operator) bool {
	first := slices.Index(b[0].idle, op)
	return first >= 0 && slices.Contains(b[0].idle[first+1:], op)
}

// predict lets time pass, for each way that the last action may have gone. denied is true if the history says that it was not made.
func (b belief) predict(last plannedAction, denied bool, elapsed time.Duration) (next belief) {
	type outcome struct{ times, cost int }
	outcomes := []outcome{{last.times, 0}, {0, missCost}, {last.times + 1, miscountCost}, {last.times - 1, miscountCost}}
	switch {
	case last.operator == nil:
		outcomes = []outcome{{0, 0}}
	case denied:
		outcomes = []outcome{{0, 0}, {last.times, unreportedCost}}
	}
	for _, h := range b {
		for _, o := range outcomes {
			idle := h.idle
			if o.times > 0 {
				idle = core.Filter(idle, func(op *operator) bool { return op != last.operator })
			} else if o.cost > 0 {
				idle = append(slices.Clone(idle), last.operator)
			}
			// The contact came at some time since the last picture: late, or early.
			for _, before := range []time.Duration{elapsed * 9 / 10, elapsed / 10} {
				machine := h.machine.Copy()
				machine.Wait(before)
				if o.times > 0 && last.control.Holds(machine.Values()) {
					last.fire(machine, o.times)
				}
				machine.Wait(elapsed - before)
				next = append(next, hypothesis{machine, h.cost + o.cost, idle})
			}
		}
	}
	return next.distinct()
}

// update weighs each hypothesis by misfit, which counts the observations that contradict a state.
// If no hypothesis fits, each of the likeliest few also yields a new one with the observed values put in.
func (b belief) update(misfit func(values map[string]string) int, truth map[string]string) belief {
	weighed, fits := slices.Clone(b), false
	for i, h := range b {
		wrong := misfit(h.machine.Values())
		weighed[i].cost += misfitCost * wrong
		fits = fits || wrong == 0
	}
	if !fits {
		for _, h := range b[:min(len(b), 3)] {
			changes := observedChanges(h.machine.Values(), truth, misfit)
			machine := h.machine.Copy()
			machine.Fire([]scenarios.Rule{{Set: changes}})
			weighed = append(weighed, hypothesis{machine, h.cost + meddleCost*len(changes) + misfitCost*misfit(machine.Values()), h.idle})
		}
	}
	weighed = weighed.distinct()
	least := weighed[0].cost
	return slices.DeleteFunc(weighed[:min(len(weighed), beamWidth)], func(h hypothesis) bool { return h.cost > least+beamCost })
}

// observedChanges turns what was seen back into values, such as a display's text into its number. The truth only
// supplies candidates: a value is taken from it only if the observations fit worse without it.
func observedChanges(believed, truth map[string]string, misfit func(map[string]string) int) map[string]string {
	values, changes := maps.Clone(truth), map[string]string{}
	least := misfit(values)
	for _, name := range keys(truth) {
		if believed[name] == truth[name] {
			continue
		}
		values[name] = believed[name]
		if wrong := misfit(values); wrong > least {
			values[name], changes[name] = truth[name], truth[name]
		} else {
			least = wrong
		}
	}
	return changes
}

// distinct sorts the hypotheses, and keeps the likeliest of each state.
func (b belief) distinct() belief {
	slices.SortStableFunc(b, func(x, y hypothesis) int { return x.cost - y.cost })
	seen := map[string]bool{}
	return slices.DeleteFunc(b, func(h hypothesis) bool {
		key := fmt.Sprint(h.machine.Values())
		again := seen[key]
		seen[key] = true
		return again
	})
}
