package standin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// The stand-ins' names, and the source that their answers are credited to.
const (
	Perfect = "sim:perfect"
	Noisy   = "sim:noisy"
	Source  = "sim"
)

// DefaultAnswerTime is what an answer costs on the virtual clock.
const DefaultAnswerTime = time.Second

// Named reports whether a model's name is a stand-in's. A misspelt one is an error.
func Named(model string) (bool, error) {
	is := model == Source || strings.HasPrefix(model, Source+":")
	if is && model != Perfect && model != Noisy {
		return true, fmt.Errorf("there is no stand-in %q; use %s or %s", model, Perfect, Noisy)
	}
	return is, nil
}

// Camera knows what was really in its frames. A sim.Oracle is one.
type Camera interface {
	Scene(core.Frame) (sim.Scene, bool)
	// Now is asked only once, for the start.
	Now() sim.Scene
}

// StandIn answers for one episode. It is not safe for concurrent use.
type StandIn struct {
	// Slipped, if set, is told of each action, check or restatement that is wrong on purpose.
	Slipped func(kind planner.Kind, what string)
	// AnswerTime is what an answer costs on the virtual clock.
	AnswerTime time.Duration

	solver    *Solver
	camera    Camera
	clock     *sim.Clock
	seed      uint64
	start     sim.Scene
	calls     int
	planState planState
}

// New takes the loop's camera, before anything has happened in its world.
func New(solver *Solver, camera Camera, clock *sim.Clock, seed uint64) *StandIn {
	start := camera.Now()
	return &StandIn{
		AnswerTime: DefaultAnswerTime, solver: solver, camera: camera, clock: clock, seed: solver.scenario.Own(seed), start: start,
		planState: planState{belief: newBelief(solver.scenario, start.Values), pictured: clock.Now()},
	}
}

// Source returns the stand-in of a name, which is Perfect or Noisy.
func (s *StandIn) Source(name string) *planner.Source {
	return &planner.Source{Name: Source, Answerer: answerer{s, noise{s.seed, name == Noisy}}, Timeout: s.AnswerTime}
}

// Calls counts the answers so far.
func (s *StandIn) Calls() int { return s.calls }

// Truth is the right answer to a question of reading or pointing. It takes no time, and is not counted.
func (s *StandIn) Truth(q planner.Question) (planner.Answer, error) {
	if q.Kind == planner.FixChecks || q.Kind == planner.NextStep || q.Frame.Captured.IsZero() {
		return planner.Answer{}, fmt.Errorf("this %s question has no one right answer", q.Kind)
	}
	return answerer{StandIn: s}.answer(q)
}

// Meant returns the name of the element that some words stand for, or "".
func (s *StandIn) Meant(words string) string {
	if meant := Resolve(s.start.AllObjects(), words); len(meant) > 0 {
		return meant[0].Name
	}
	return ""
}

type answerer struct {
	*StandIn
	noise noise
}

func (a answerer) Answer(ctx context.Context, q planner.Question) (planner.Answer, error) {
	a.calls++
	if err := a.clock.Sleep(ctx, a.AnswerTime); err != nil {
		return planner.Answer{}, err
	}
	return a.answer(q)
}

func (a answerer) answer(q planner.Question) (planner.Answer, error) {
	scene, known := a.camera.Scene(q.Frame)
	if !known && q.Frame.Captured.IsZero() {
		return planner.Answer{Text: a.blank(q)}, nil
	}
	if !known {
		return planner.Answer{}, fmt.Errorf("the stand-in was asked about frame %d, which its camera did not take", q.Frame.Seq)
	}
	brief := cmp.Or(q.Brief, &planner.Brief{})
	switch q.Kind {
	case planner.Point:
		return planner.Answer{Box: a.point(scene, q)}, nil
	case planner.Describe:
		return planner.Answer{Text: a.describe(scene, q)}, nil
	case planner.Transcribe:
		return planner.Answer{Text: a.transcribe(scene, q)}, nil
	case planner.Choose, planner.Exclude:
		return planner.Answer{Text: a.choose(scene, q)}, nil
	case planner.Classify:
		return planner.Answer{Text: a.classify(scene, q)}, nil
	case planner.Restate:
		return planner.Answer{Text: a.restate(brief.Goal, q.Options)}, nil
	case planner.FixChecks:
		answer := planner.Answer{Checks: a.checks(scene, brief)}
		if brief.Ahead {
			withChecks := *brief
			withChecks.Checks = answer.Checks
			answer.Then, a.planState.unasked = a.next(scene, q.Frame.Captured, &withChecks), true
		}
		return a.withPlaces(answer, scene, q), nil
	case planner.NextStep:
		steps := a.next(scene, q.Frame.Captured, brief)
		return a.withPlaces(planner.Answer{Step: steps[0], Then: steps[1:]}, scene, q), nil
	}
	return planner.Answer{}, fmt.Errorf("the stand-in cannot answer a %s question", q.Kind)
}

// restate takes any goal to mean the scenario's own. A wrong answer is another known goal, or else none.
func (a answerer) restate(goal string, known []string) string {
	right := a.solver.scenario.Goal
	if a.solver.otherGoal || !slices.Contains(known, right) {
		right = ""
	}
	if !a.noise.strikes(slipShare, "restate", goal) {
		return right
	}
	wrong := ""
	if others := core.Filter(known, func(other string) bool { return other != right }); len(others) > 0 {
		wrong = pick(a.noise, others, "restate", goal)
		a.slipped(planner.Restate, "%q was restated as %q", goal, wrong)
	}
	return wrong
}

func (s *StandIn) slipped(kind planner.Kind, format string, args ...any) {
	if s.Slipped != nil {
		s.Slipped(kind, fmt.Sprintf(format, args...))
	}
}
