package standin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

const (
	// A control that did nothing this often is taken as dead.
	deadAfter = 2
	// A stroke is given up after this many steps that led to no action on its control.
	mostDetours = 9
	// notDone is in the loop's line about a step that it did not carry out.
	notDone = "NOT done"
)

// pilot is what a planner remembers between steps.
type pilot struct {
	plan    []stroke
	planned bool
	// overdue is true from a failed verification until the next stroke.
	overdue bool
	// heard and verifications are how much of the brief has been taken in.
	heard, verifications int
	steps                int
	// pending is the last step's stroke, if it was one.
	pending *pending
	// setbacks and detours count since the last stroke. Trouble is the latest setback, in the loop's words.
	setbacks, detours int
	trouble           string
	// idle counts how often each control did nothing, and shunned says why one is no use.
	idle    map[string]int
	shunned map[string]string
	// work is the scene after the last action on a control.
	work *sim.Scene
}

type pending struct {
	stroke
	before map[string]string
	// slipped is true if another action was given in its place.
	slipped bool
}

func newPilot() pilot { return pilot{idle: map[string]int{}, shunned: map[string]string{}} }

func (l *lever) name() string { return l.request + identity(l.control) }

// hear takes in what became of the last step.
func (s *StandIn) hear(scene sim.Scene, brief *planner.Brief) {
	p := &s.pilot
	news := brief.History[min(p.heard, len(brief.History)):]
	last := p.pending
	p.heard, p.pending, p.trouble = len(brief.History), nil, ""
	if i := slices.IndexFunc(news, func(line string) bool { return strings.Contains(line, notDone) }); i >= 0 {
		_, p.trouble, _ = strings.Cut(news[i], notDone)
		p.setbacks++
	} else if last != nil && len(news) > 0 {
		p.plan, p.setbacks, p.detours, p.overdue = p.plan[1:], 0, 0, false
		s.judge(scene, last)
	}
	if brief.Verifications > p.verifications {
		p.verifications, p.planned, p.overdue = brief.Verifications, false, true
	}
}

// judge notes a control that did nothing. That has no effect until the next plan is made.
func (s *StandIn) judge(scene sim.Scene, done *pending) {
	if done.lever == nil {
		return
	}
	p := &s.pilot
	if done.request == "" {
		p.work = &scene
	}
	expected := s.solver.after(done.before, done.stroke)
	if done.slipped || maps.Equal(expected, done.before) {
		return
	}
	p.idle[done.name()]++
	for name, was := range done.before {
		if scene.Values[name] != was && (expected[name] != was || !s.solver.timed(name)) {
			p.idle[done.name()] = 0
		}
	}
	if p.idle[done.name()] >= deadAfter {
		p.shunned[done.name()] = "did nothing twice"
	}
}

// hindrance says why the planner will not use a lever, if it will not.
func (s *StandIn) hindrance(scene sim.Scene, brief *planner.Brief, l *lever) string {
	verb, _, _ := strings.Cut(cmp.Or(l.gesture, string(core.Ask)), " ")
	if brief.Verbs != nil && !slices.Contains(brief.Verbs, core.Verb(verb)) {
		return "needs " + verb + ", which is not on offer"
	}
	return cmp.Or(s.solver.obstacle(scene, l), s.pilot.shunned[l.name()])
}

func (s *StandIn) route(scene sim.Scene, brief *planner.Brief) route {
	return s.solver.route(scene.Values, func(l *lever) bool { return s.hindrance(scene, brief, l) == "" })
}

// replan returns why there is no way, if there is none.
func (s *StandIn) replan(scene sim.Scene, brief *planner.Brief) string {
	r := s.route(scene, brief)
	if s.pilot.plan, s.pilot.planned = r.strokes(), r.found; r.found {
		return ""
	}
	for _, m := range s.solver.ideal(scene.Values).moves {
		if m.lever == nil {
			continue
		}
		if why := s.hindrance(scene, brief, m.lever); why != "" {
			return fmt.Sprintf("%q %s, and there is no other way", cmp.Or(m.control.Name, m.request), why)
		}
	}
	return "no control, wait or help leads to the goal from here"
}

func (a answerer) next(scene sim.Scene, brief *planner.Brief) planner.Step {
	a.hear(scene, brief)
	a.pilot.steps++
	step := a.decide(scene, brief)
	if wrong, slips := a.slip(scene, step.Action); slips {
		a.slipped(planner.NextStep, "%s in place of %s", wrong, step.Action)
		if step.Action = wrong; !wrong.Verb.UI() {
			step, a.pilot.pending = planner.Step{Action: wrong}, nil
		} else if a.pilot.pending != nil {
			a.pilot.pending.slipped = true
		}
	}
	return step
}

func (s *StandIn) decide(scene sim.Scene, brief *planner.Brief) planner.Step {
	p := &s.pilot
	// Anyone can see that the next control is not on the screen, or cannot be got at.
	if p.planned && len(p.plan) > 0 && p.plan[0].lever != nil {
		if next := p.plan[0]; p.detours+p.setbacks >= mostDetours {
			p.shunned[next.name()], p.planned, p.detours, p.setbacks = "could not be operated", false, 0, 0
		} else if !next.control.Holds(scene.Values) {
			p.planned = false
		}
	}
	if !p.planned {
		if why := s.replan(scene, brief); why != "" {
			return planner.Step{Action: core.Action{Verb: core.GiveUp, Text: why}, Why: why}
		}
	}
	// The loop does the last wait itself, if it has checks and has not just given up on them.
	loopWaits := len(brief.Checks) > 0 && !p.overdue
	if len(p.plan) == 0 || (len(p.plan) == 1 && p.plan[0].lever == nil && loopWaits) {
		return planner.Step{Action: core.Action{Verb: core.Done}}
	}
	next := p.plan[0]
	if next.lever != nil && next.request == "" {
		if detour, needed := s.detour(scene, next.control); needed {
			p.detours++
			return planner.Step{Action: detour, Why: "to get at " + next.control.Name}
		}
	}
	p.pending = &pending{stroke: next, before: scene.Values}
	step := planner.Step{Action: next.action(scene.Everything())}
	if slices.ContainsFunc(p.plan[1:], func(later stroke) bool { return later.lever != nil }) && step.Action.Verb.UI() {
		step.Checks = s.stepChecks(scene, next)
	}
	if len(step.Checks) > 0 {
		step.Expected = step.Checks[0].String()
	}
	return step
}
