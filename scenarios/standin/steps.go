package standin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// A control is given up after this many steps in a row have led to no action on it.
const maxStalledSteps = 12

// planState is what a planner remembers between steps.
type planState struct {
	belief belief
	// pictured is when the last picture was taken, and linesRead is how many lines of the history have been taken in.
	pictured         time.Time
	linesRead, steps int
	// last is the latest step. If it was meant to carry out a planned action, plan starts with that action.
	last planner.Step
	plan []plannedAction
	// ahead has the steps that were listed after last, for the actions that follow in plan.
	ahead []planner.Step
	// unasked is true if last came with the checks, so that the loop may not have taken it.
	unasked bool
	// Since the last action that was carried out, setbacks counts those that were not, and stalledSteps counts all steps.
	setbacks, stalledSteps int
	unusable               []*operator
}

// A reply lists at most this many steps.
const mostListed = 6

// next returns the next step and, if the brief asks, those that follow it on controls that the picture shows.
func (a answerer) next(scene sim.Scene, captured time.Time, brief *planner.Brief) []planner.Step {
	p := &a.planState
	denied := a.updateBelief(scene, captured, brief)
	believed := scene.In(p.belief.values())
	steps := []planner.Step{a.decide(believed, brief, denied)}
	for i := 0; ; i++ {
		p.steps++
		if wrong, slips := a.slip(scene, steps[i].Action); slips {
			a.slipped(planner.NextStep, "%s in place of %s", wrong, steps[i].Action)
			// After a wrong action on a control, the planner still believes that it made the right one.
			if steps[i].Action = wrong; !wrong.Verb.UI() {
				steps[i], p.plan = planner.Step{Action: wrong}, p.plan[:min(i, len(p.plan))]
			}
		}
		if !brief.Ahead || !steps[i].Action.Verb.UI() || len(steps) == mostListed {
			break
		}
		following, known := a.following(believed, i+1)
		if !known {
			break
		}
		steps = append(steps, following)
	}
	p.last, p.ahead, p.unasked = steps[0], steps[1:], false
	return steps
}

// following returns the step for entry n of the plan, if a model could know it from the present picture.
func (s *StandIn) following(scene sim.Scene, n int) (planner.Step, bool) {
	plan := s.planState.plan
	if !operates(plan[n:]) {
		return planner.Step{Action: core.Action{Verb: core.Done}}, true
	}
	next := plan[n]
	shown := func(sight sighting) bool { return sight.ID == next.control.ID && pointable(sight) }
	if next.operator == nil || next.request != "" || !slices.ContainsFunc(inView(scene, core.Box{}), shown) {
		return planner.Step{}, false
	}
	return s.stepFor(scene.In(s.solver.after(scene.Values, plan[:n]...)), plan[n:]), true
}

// updateBelief brings the belief up to date, and reports whether the history denies the last action.
func (a answerer) updateBelief(scene sim.Scene, captured time.Time, brief *planner.Brief) (denied bool) {
	p := &a.planState
	news := brief.History[min(p.linesRead, len(brief.History)):]
	taken, lines := stepsTaken(news, append([]planner.Step{p.last}, p.ahead...))
	if taken == 0 && p.unasked {
		p.last, p.plan = planner.Step{}, nil
	}
	// Each listed step that was followed by another had gone as expected.
	elapsed := max(0, captured.Sub(p.pictured)) / time.Duration(max(taken, 1))
	for _, step := range p.ahead[:max(0, taken-1)] {
		p.belief = p.belief.predict(p.plan[0], false, elapsed).update(a.contradictions(scene, p.last.Checks), scene.Values)
		p.last, p.plan, p.setbacks, p.stalledSteps = step, p.plan[1:], 0, 0
		if !step.Action.Verb.UI() {
			p.plan = nil
		}
	}
	var last plannedAction
	if len(p.plan) > 0 {
		last, denied = p.plan[0], denies(lines, p.last.Action)
	}
	if denied {
		p.setbacks++
	} else if last.operator != nil {
		p.setbacks, p.stalledSteps = 0, 0
	}
	misfit := a.misfit(scene, reportsIn(lines, slices.Concat(brief.Checks, p.last.Checks)))
	p.belief = p.belief.predict(last, denied, elapsed).update(misfit, scene.Values)
	p.linesRead, p.pictured = len(brief.History), captured
	return denied
}

// decide chooses the next step, from the scene as it is believed to be.
func (s *StandIn) decide(scene sim.Scene, brief *planner.Brief, denied bool) planner.Step {
	p := &s.planState
	if len(p.plan) > 0 && !denied && !operates(p.plan[1:]) {
		p.plan = p.plan[1:] // After its last action it says done, and leaves the looking to the loop.
	} else if r := s.route(scene, brief); r.found {
		p.plan = r.actions()
	} else {
		p.plan = nil
		why := s.whyNot(scene, brief)
		return planner.Step{Action: core.Action{Verb: core.GiveUp, Text: why}, Why: why}
	}
	// The loop does the last wait itself, if it has checks and has not just read them.
	loopWaits := len(brief.Checks) > 0 && p.last.Action.Verb != core.Done
	if len(p.plan) == 0 || (!operates(p.plan) && loopWaits) {
		p.plan = nil
		return planner.Step{Action: core.Action{Verb: core.Done}}
	}
	next := p.plan[0]
	step := planner.Step{Action: next.action(scene.AllObjects())}
	if next.operator == nil {
		return step
	}
	if p.stalledSteps++; p.stalledSteps > maxStalledSteps {
		p.unusable, p.plan, p.setbacks, p.stalledSteps = append(p.unusable, next.operator), nil, 0, 0
		return s.decide(scene, brief, false)
	}
	if next.request != "" {
		return step
	}
	move, needed := moveToReach(scene, next.control)
	if !needed && denied {
		move, needed = remedy(p.setbacks, step.Action.Target)
	}
	if needed {
		p.plan = nil
		return planner.Step{Action: move, Why: "to get at " + next.control.Name}
	}
	return s.stepFor(scene, p.plan)
}

// stepFor makes a plan's first action, which is on a control, and says what it should show if more are to come.
func (s *StandIn) stepFor(scene sim.Scene, plan []plannedAction) planner.Step {
	step := planner.Step{Action: plan[0].action(scene.AllObjects())}
	if operates(plan[1:]) {
		step.Checks = s.stepChecks(scene, plan[0])
	}
	if len(step.Checks) > 0 {
		step.Expected = step.Checks[0].String()
	}
	return step
}

func operates(plan []plannedAction) bool {
	return slices.ContainsFunc(plan, func(s plannedAction) bool { return s.operator != nil })
}

// remedy is what to try after so many setbacks in a row. After only one, it reports false, and the same action is tried again.
// Saying done has the checks read, which shows where things stand.
func remedy(setbacks int, target string) (core.Action, bool) {
	remedies := []core.Action{
		{Verb: core.Done},
		{Verb: core.Approach, Target: target},
		{Verb: core.BackUp, Metres: 0.12},
		{Verb: core.Strafe, Metres: 0.1},
		{Verb: core.Wait, Seconds: 30},
	}
	if setbacks < 2 {
		return core.Action{}, false
	}
	return remedies[(setbacks-2)%len(remedies)], true
}

func (s *StandIn) route(scene sim.Scene, brief *planner.Brief) route {
	return s.solver.route(scene.Values, func(op *operator) bool { return s.hindrance(scene, brief, op) == "" })
}

// hindrance says why the planner will not use an operator, if it will not.
func (s *StandIn) hindrance(scene sim.Scene, brief *planner.Brief, op *operator) string {
	verb, _, _ := strings.Cut(cmp.Or(op.gesture, string(core.Ask)), " ")
	switch {
	case brief.Verbs != nil && !slices.Contains(brief.Verbs, core.Verb(verb)):
		return "needs " + verb + ", which is not on offer"
	case s.planState.belief.dead(op):
		return "did nothing twice"
	case slices.Contains(s.planState.unusable, op):
		return "could not be operated"
	}
	return s.solver.obstacle(scene, op)
}

// whyNot names the first hindrance on the way that would otherwise do.
func (s *StandIn) whyNot(scene sim.Scene, brief *planner.Brief) string {
	for _, m := range s.solver.ideal(scene.Values).moves {
		if m.operator == nil {
			continue
		}
		if why := s.hindrance(scene, brief, m.operator); why != "" {
			return fmt.Sprintf("%q %s, and there is no other way", cmp.Or(m.control.Name, m.request), why)
		}
	}
	return "no control, wait or help leads to the goal from here"
}
