package policy

import (
	"context"
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/planner"
	"tci/verify"
)

// A model that chooses the same step in the same state is warned at warnedCircles times. At maxCircles, the run ends.
const warnedCircles, maxCircles = 3, 5

// Model lets a planning model choose the actions. It is asked again whenever its plan has run out or gone wrong.
type Model struct {
	Parts
	// brief has the goal and the verbs on offer.
	brief      planner.Brief
	describer  *Describer
	transcript transcript
	circles    map[string]int
	retracer   retracer
	// planned has the steps that the model has listed, and that are yet to be taken.
	planned []planner.Step
}

// Checks has the planner give its first steps in the same call.
func (m *Model) Checks(ctx context.Context, now Observation) (Goal, error) {
	if m.Plain {
		return Goal{}, nil
	}
	plan, err := m.ask(ctx, planner.FixChecks, now, m.brief)
	if err != nil {
		return Goal{}, err
	}
	goal := Goal{Checks: plan.Checks, Source: m.Planner.Planning.Name}
	if len(plan.Steps) > 0 {
		goal.First = plan.Steps[0].Action.Verb
	}
	return goal, m.Planner.CanRead(plan.Checks)
}

// ask gets a new plan. Its boxes go to the aimer and the collector, which would otherwise ask for them.
func (m *Model) ask(ctx context.Context, kind planner.Kind, now Observation, brief planner.Brief) (plan planner.Plan, err error) {
	m.Driver.Robot.FeedWatchdog(2 * m.Planner.Timeout())
	brief.Notes = m.Memory.Notes()
	if !m.Plain {
		brief.Labels, err = m.Planner.Printed(ctx, now.Frame)
	}
	if err == nil {
		plan, err = m.Planner.Plan(ctx, kind, now.Frame, brief)
	}
	m.planned = plan.Steps
	checks := plan.Checks
	for _, step := range plan.Steps {
		if step.Action.Verb.Aimed() {
			m.Aimer.Suggest(step.Action.Target, now.Shot, plan.Hint(step.Action.Target))
		}
		checks = slices.Concat(checks, step.Checks)
	}
	for _, check := range checks {
		if err == nil {
			err = m.Collector.Suggest(check, aim.Sighting{Shot: now.Shot, Box: plan.Hint(check.Subject).Box})
		}
	}
	return plan, err
}

// Next implements Policy.
func (m *Model) Next(ctx context.Context, now Observation, history []Result) (step Step, err error) {
	fresh := !m.transcript.begun
	m.transcript.catchUp(now.Goal, history)
	if step, ok := m.retracer.next(now, history); ok && !m.Plain {
		m.planned = nil
		return step, nil
	}
	if len(m.planned) > 0 && !m.goesOn(now, history, fresh) {
		m.transcript.add("The steps that you listed ahead were dropped from here on.")
		m.planned = nil
	}
	brief := m.brief
	if len(m.planned) == 0 {
		brief.Checks, brief.History = now.Goal.Checks, slices.Clone(m.transcript.lines)
		if !m.Plain && inTrouble(history) {
			brief.State, err = m.describer.Describe(ctx, now.Frame)
		}
		if err == nil {
			_, err = m.ask(ctx, planner.NextStep, now, brief)
		}
		if err != nil {
			return step, err
		}
	}
	step, m.planned = Step{Step: m.planned[0], Source: m.Planner.Planning.Name}, m.planned[1:]
	step.Last = len(m.planned) > 0 && m.planned[0].Action.Verb == core.Done
	step.Unprompted = fresh && len(brief.History)+len(brief.Checks) == 0
	m.retracer.note(step, now, history)
	if !readAsPlanned(history) && m.goesInCircles(step.Action, brief.State) {
		return stuck(core.Unknown, "it was going in circles: %s was chosen %d times in the same state", step.Action, maxCircles), nil
	}
	return step, nil
}

// goesOn reports whether the next listed step may be taken without the model. A fresh plan was made before the baseline was read.
func (m *Model) goesOn(now Observation, history []Result, fresh bool) bool {
	done := m.planned[0].Action.Verb == core.Done
	if fresh {
		return done || !verify.MayHold(now.Goal.Findings())
	}
	last := history[len(history)-1]
	verb := last.Step.Action.Verb
	switch {
	case last.setback():
		return false
	case verb.UI():
		return done || last.Responded || len(last.Findings) > 0
	}
	return done && verb == core.Wait // A move, a wait or a person's help may bring something new into view.
}

// readAsPlanned is true if the last step was on a control, and its own checks were met.
func readAsPlanned(history []Result) bool {
	last := lastOf(history)
	return last.Done && last.Step.Action.Verb.UI() && len(last.Findings) > 0 && AllMet(last.Findings)
}

// inTrouble is true after a setback or a repeat. The planner then gets a blind description too, since the goal biases what it sees.
func inTrouble(history []Result) bool {
	if len(history) == 0 || readAsPlanned(history) {
		return false
	}
	last, earlier := history[len(history)-1], history[:len(history)-1]
	repeated := slices.ContainsFunc(earlier, func(r Result) bool { return r.Step.Action == last.Step.Action })
	return last.setback() || (repeated && last.Verdict == "" && last.Step.Action.Verb != core.Wait)
}

// goesInCircles counts a step against the state that it was chosen in.
func (m *Model) goesInCircles(action core.Action, state string) bool {
	if m.Plain || action.Verb == core.Done || action.Verb == core.Wait {
		return false
	}
	if m.circles == nil {
		m.circles = map[string]int{}
	}
	m.circles[action.String()+"\n"+state]++
	// The first choice of a step may have been made with no description, and then counts for any state.
	count := m.circles[action.String()+"\n"+state]
	if state != "" {
		count += min(1, m.circles[action.String()+"\n"])
	}
	if count == warnedCircles {
		m.transcript.add("You have chosen the same step %d times in this same state. Try another way, or give up.", warnedCircles)
	}
	return count >= maxCircles
}
