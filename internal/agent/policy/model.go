package policy

import (
	"context"
	"reflect"
	"slices"

	"tci/core"
	"tci/planner"
)

const (
	// The planner goes over its checks at most this often.
	maxReviews = 3
	// The same step in the same state is remarked on from the first of these counts, and ends the run at the second.
	warnedCircles, maxCircles = 3, 5
)

// Model lets a planning model choose one action at a time.
type Model struct {
	Parts
	// brief has the goal and the verbs on offer.
	brief     planner.Brief
	describer *Describer
	account   account
	circles   map[string]int
	retracer  retracer
}

// Checks has the planner go over its checks until it gives the same ones twice, since a verdict is only as good as they are.
func (m *Model) Checks(ctx context.Context, now Observation) (Goal, error) {
	if m.Plain {
		return Goal{}, nil
	}
	brief := m.brief
	brief.Notes = m.Memory.Notes()
	var given [][]core.Check
	for {
		m.Driver.Robot.FeedWatchdog(m.Planner.Timeout())
		checks, err := m.Planner.FixChecks(ctx, now.Frame, brief)
		if err != nil {
			return Goal{}, err
		}
		again := slices.ContainsFunc(given, func(earlier []core.Check) bool { return reflect.DeepEqual(earlier, checks) })
		if given = append(given, checks); again || len(given) > maxReviews {
			return Goal{Checks: checks, Source: m.Planner.Planning.Name}, m.Planner.CanRead(checks)
		}
		brief.Draft = checks
	}
}

// Next implements Policy.
func (m *Model) Next(ctx context.Context, now Observation, history []Result) (step Step, err error) {
	m.account.catchUp(now.Goal, history)
	if step, ok := m.retracer.next(now, history); ok && !m.Plain {
		return step, nil
	}
	brief := m.brief
	brief.Checks, brief.History, brief.Notes = now.Goal.Checks, slices.Clone(m.account.lines), m.Memory.Notes()
	// A display that was just read as planned has told the state, and a device may not wait for a description as well.
	asPlanned := len(history) > 0 && history[len(history)-1].Step.Action.Verb.UI() && readAsPlanned(history[len(history)-1])
	if !m.Plain && !asPlanned {
		brief.State, err = m.describer.Describe(ctx, now.Frame)
	}
	if m.Driver.Robot.FeedWatchdog(2 * m.Planner.Timeout()); err == nil && !m.Plain {
		brief.Labels, err = m.Planner.Printed(ctx, now.Frame)
	}
	if err == nil {
		step.Step, err = m.Planner.Next(ctx, now.Frame, brief)
	}
	if err != nil {
		return step, err
	}
	step.Source = m.Planner.Planning.Name
	m.retracer.note(step, now, history)
	if !asPlanned && m.goesInCircles(step.Action, brief.State) {
		return stuck(core.Unknown, "it was going in circles: %s was chosen %d times in the same state", step.Action, maxCircles), nil
	}
	return step, nil
}

func readAsPlanned(r Result) bool { return r.Done && len(r.Findings) > 0 && AllMet(r.Findings) }

// goesInCircles counts a step against the state that it was chosen in.
func (m *Model) goesInCircles(action core.Action, state string) bool {
	if m.Plain || action.Verb == core.Done || action.Verb == core.Wait {
		return false
	}
	if m.circles == nil {
		m.circles = map[string]int{}
	}
	key := action.String() + "\n" + state
	if m.circles[key]++; m.circles[key] == warnedCircles {
		m.account.add("You have chosen the same step %d times in this same state. Try another way, ask a person, or give up.", warnedCircles)
	}
	return m.circles[key] >= maxCircles
}
