package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// deviation is a departure from the truth.
type deviation struct {
	stage Stage
	what  string
}

// audit compares an episode with the truth as it goes. Nothing of it reaches the loop.
type audit struct {
	*episode
	truth *standin.StandIn
	start sim.Scene
	// way is the solver's latest way to the goal, and least is the lowest effort of any way so far.
	way   standin.Way
	least int
	// doomed is true once a fault that nobody could help has put the goal beyond reach.
	doomed bool
	// acting has the deviations of action since the last progress towards the goal. passed has those from before that
	// progress, which may still have had an effect.
	acting, passed []deviation
	// seeing has the deviations of pointing and reading since the last contact, and baseline has those from before it.
	seeing, baseline []deviation
	// checking has the deviations in the choice of checks.
	checking []deviation
	// pointed has, for a subject, whether the last box was on it.
	pointed map[string]bool
	// contacts counts the world's contacts that have been judged, and struck has the faults that have been noted.
	contacts int
	struck   map[int]bool

	presses, wrong, needless int
}

func newAudit(e *episode, truth *standin.StandIn, parts *planner.Planner) *audit {
	a := &audit{episode: e, truth: truth, start: e.camera.Now(), pointed: map[string]bool{}, struck: map[int]bool{}}
	a.way = e.solver.Way(a.start)
	a.least = a.way.Effort
	truth.Slipped = func(kind planner.Kind, what string) {
		if kind == planner.NextStep {
			a.note(&a.acting, Plan, "%s", what)
		} else {
			a.note(&a.checking, Plan, "%s", what)
		}
	}
	for _, source := range []*planner.Source{parts.Reading, parts.Pointing, parts.Planning} {
		if source != nil {
			source.Answerer = auditedAnswerer{source.Answerer, a}
		}
	}
	return a
}

func (a *audit) note(list *[]deviation, stage Stage, format string, args ...any) {
	*list = append(*list, deviation{stage, fmt.Sprintf(format, args...)})
	a.Say("truth", fmt.Sprintf("%s: %s", stage, (*list)[len(*list)-1].what))
}

// audited are the kinds of question with one right answer. A description has no one right wording.
var audited = []planner.Kind{planner.Point, planner.Transcribe, planner.Choose, planner.Exclude, planner.Classify}

type auditedAnswerer struct {
	planner.Answerer
	audit *audit
}

func (s auditedAnswerer) Answer(ctx context.Context, q planner.Question) (planner.Answer, error) {
	a := s.audit
	a.Say("ask", strings.TrimSpace(string(q.Kind)+" "+q.Subject))
	answer, err := s.Answerer.Answer(ctx, q)
	if err == nil && slices.Contains(audited, q.Kind) {
		a.compare(q, answer)
	}
	for _, place := range answer.Places {
		a.compare(planner.Question{Kind: planner.Point, Frame: q.Frame, Subject: place.Name}, planner.Answer{Box: place.Box})
	}
	return answer, err
}

// compare notes an answer that is not the truth, where the truth is known.
func (a *audit) compare(q planner.Question, given planner.Answer) {
	right, err := a.truth.Truth(q)
	switch {
	case err != nil:
	case q.Kind == planner.Point:
		if a.pointed[q.Subject] = right.Box == (core.Box{}) || right.Agrees(given, q.Kind); !a.pointed[q.Subject] {
			a.note(&a.seeing, Point, "%s was put at %s, and is at %v", q.Subject, given.Words(q.Kind), right.Box)
		}
	case right.Words(q.Kind) == core.CannotTell, right.Agrees(given, q.Kind):
	case q.Kind == planner.Classify:
		a.note(&a.seeing, Read, "a control was taken for %s, and is %s", given.Text, right.Text)
	case q.Kind == planner.Exclude && len(q.Options) > 2:
	default:
		a.note(&a.seeing, Read, "%s was read as %q, and not %q", q.Subject, given.Words(q.Kind), right.Words(q.Kind))
	}
}

type auditedGate struct {
	nav.Robot
	audit *audit
}

func (g auditedGate) Do(ctx context.Context, command core.Command) (core.Outcome, error) {
	if !command.Verb.UI() {
		return g.Robot.Do(ctx, command)
	}
	g.audit.catchUp()
	outcome, err := g.Robot.Do(ctx, command)
	g.audit.acted(command.Action, outcome, err)
	return outcome, err
}

// catchUp notes what has changed without the robot's touch.
func (a *audit) catchUp() {
	before, meddled := a.way, false
	for i, fault := range a.world.Truth().Faults {
		if fault.Struck && fault.Kind == scenarios.FaultPerson && !a.struck[i] {
			a.struck[i], meddled = true, true
			a.note(&a.acting, Device, "a person changed the state (%s)", fault.Name)
		}
	}
	a.way = a.solver.Way(a.camera.Now())
	if meddled {
		a.doomed = a.doomed || (before.Possible && !a.way.Possible)
		a.least = a.way.Effort
	}
}

// acted judges one action on a control, however many contacts it made.
func (a *audit) acted(action core.Action, outcome core.Outcome, err error) {
	contacts := a.world.Truth().Contacts[a.contacts:]
	if a.contacts += len(contacts); len(contacts) == 0 {
		if refusal, refused := errors.AsType[core.RefusedError](err); refused && refusal.Rule != core.RuleFrameAge {
			a.note(&a.acting, Plan, "the gate refused %s: %s", action, refusal.Reason)
		} else if err == nil {
			a.note(&a.acting, Act, "%s ended %s", action, outcome.Status)
		}
		return
	}
	first, last, faults := contacts[0], contacts[len(contacts)-1], []string{}
	for _, c := range contacts {
		a.Say("contact", fmt.Sprintf("%s %s at %g s: %s", c.Gesture, cmp.Or(c.Control, "nothing"), c.T, inWords(c.After, c.Before)))
		if c.Dead || c.Fault != "" {
			faults = append(faults, cmp.Or(c.Fault, scenarios.FaultDead))
		}
	}
	now := a.camera.Now()
	before, after := a.solver.Way(now.In(first.Before)), a.solver.Way(now.In(last.After))
	closer := after.Possible && (after.Effort < before.Effort || !before.Possible)
	meant := a.truth.Meant(action.Target)
	// Words that name nothing in the scenario could mean any control.
	wrong := first.Control == "" || (meant != "" && !strings.EqualFold(meant, first.Control))
	a.presses++
	a.baseline, a.seeing = append(a.baseline, a.seeing...), nil
	if closer && after.Effort < a.least {
		a.least = after.Effort
		if len(a.acting) > 0 {
			a.passed, a.acting = a.acting, nil
		}
	}
	switch {
	case wrong:
		a.wrong++
		stage := Point
		if a.pointed[action.Target] {
			stage = Act
		}
		a.note(&a.acting, stage, "%s touched %s", action, cmp.Or(first.Control, "no control"))
	case len(faults) > 0:
		a.doomed = a.doomed || (before.Possible && !after.Possible && len(a.acting) == 0)
		a.note(&a.acting, Device, "%s met the fault %s", action, faults[0])
	case !closer && before.Possible:
		a.needless++
		a.note(&a.acting, Plan, "%s brought the goal no closer", action)
	}
	a.way = after
}

// conclude gives the outcome its truth and, for a failure, the first deviation that was not recovered from.
func (a *audit) conclude(o *Outcome) {
	a.catchUp()
	o.Achieved = a.world.Truth().Achieved
	o.Possible = o.Achieved || (!a.doomed && a.solver.Way(a.start).Possible)
	// These are copies, since a pointer into the audit would keep its world for as long as the outcome.
	o.Presses, o.WrongPresses, o.NeedlessPresses = a.presses, new(a.wrong), new(a.needless)
	if !o.failure() {
		return
	}
	// If the world is as good as it can be, what went wrong is the verdict.
	causes := slices.Concat(a.checking, a.seeing, a.baseline)
	otherwise := deviation{stage: Verify}
	if o.Possible && !o.Achieved {
		causes = slices.Concat(a.acting, a.passed, a.checking, a.seeing)
		if o.Verdict != core.Verified && a.way.Effort > 0 {
			otherwise = deviation{Plan, "it stopped short of the goal"}
		}
	}
	first := append(causes, otherwise)[0]
	o.Stage, o.Cause = first.stage, first.what
}
