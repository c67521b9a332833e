// Package agent is the loop. A policy proposes each step, the interlock and the gate may refuse
// it, and only the judge can call the goal verified. It runs on one goroutine, on an injected
// clock. Only the stop and the frame monitor run beside it.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/agent/policy"
	"tci/internal/agent/sense"
	"tci/internal/handeye"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/planner"
	"tci/verify"
)

// Loop holds the parts that pursue one goal.
type Loop struct {
	nav.Rig
	Planner *planner.Planner
	// Memory is nil where no panels are kept.
	Memory *memory.Visit
	Log    record.Log
	// Ask puts a question to the person beside the robot. It is nil when there is none.
	Ask      func(ctx context.Context, question string) (string, error)
	MaxSteps int
	// ArmOut is true if an earlier run may have left the arm out, where it hides the panel.
	ArmOut bool
	// Place is where the config says the robot is, and GoTo is where the request sends it. Either may be "".
	Place, GoTo string
	// Pointed is a box that a person drew round the first control. Its frame is zero if nobody did.
	Pointed aim.Sighting
	// HandEye has the offset to aim with, or is nil. A verified run overwrites it with the offset that worked.
	HandEye *handeye.Record
	// Plain turns the checks and the interlock off, for comparison: act, then ask the model whether it worked.
	Plain bool
}

// run is one goal's state.
type run struct {
	Loop
	goalText  string
	driver    *nav.Driver
	aimer     *aim.Aimer
	collector *sense.Collector
	// route is nil where there is no stored goal to look for.
	route *policy.Route

	goal      *sense.Session
	interlock interlock
	history   []policy.Result
	actions   []memory.ActionRecord
	steps     int
	// arrivals counts the places that the robot has gone to.
	arrivals int
	began    time.Time
	// work is the viewpoint from which the last control was operated. The checks' views are relative to it.
	work int
	// judged is the goal's latest judgement. The next step that is carried out resets it to nil.
	judged *judgement
	// shown is the latest picture that a policy was given.
	shown *image.RGBA
}

// judgement is a verdict with what it rests on.
type judgement struct {
	verdict  core.Verdict
	reason   string
	findings []verify.Finding
}

// Run pursues a task or, if that is nil, an open goal. An error means that a part could
// not be used or that ctx ended: the robot has then been stopped, and the verdict is unknown.
func (l Loop) Run(ctx context.Context, goal string, task *planner.Task) (record.Result, error) {
	// The stop must not wait for the loop to notice.
	stop := sync.OnceValue(l.Robot.Stop)
	defer context.AfterFunc(ctx, func() { _ = stop() })()
	r := l.newRun(goal)
	defer r.driver.Close()

	parts := policy.Parts{
		Planner: l.Planner, Memory: r.Memory, Driver: r.driver, Aimer: r.aimer, Collector: r.collector,
		Log: l.Log, CanAsk: l.Ask != nil, Plain: l.Plain,
	}
	var chosen policy.Policy
	chosen, r.route = parts.For(goal, task)
	end, err := r.loop(ctx, chosen, task)
	switch refusal, _ := errors.AsType[core.RefusedError](err); {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case refusal.Rule == core.RuleArmed:
		end, err = unknown("nothing was sent, because the run is not armed; add --arm to let the robot move"), nil
	case refusal.Rule == core.RuleBudget:
		end, err = unknown("%s", refusal.Reason), nil
	}
	if err != nil {
		if failure := stop(); failure != nil {
			err = fmt.Errorf("%w; %w", err, failure)
		}
		end = unknown("%s", err)
	}
	return r.result(end), err
}

func (l Loop) newRun(goal string) *run {
	l.Planner.Plain = l.Plain
	if l.Plain {
		l.Memory = nil
	}
	r := &run{Loop: l, goalText: goal, driver: nav.NewDriver(l.Rig, l.Log), began: l.Clock.Now()}
	r.HandEye = cmp.Or(l.HandEye, &handeye.Record{})
	r.aimer = &aim.Aimer{
		Driver: r.driver, Planner: l.Planner, Memory: l.Memory, Log: l.Log, Goal: goal, Plain: l.Plain, HandEye: *r.HandEye, Pointed: l.Pointed,
	}
	r.collector = &sense.Collector{
		Viewer:  &sense.Robot{Driver: r.driver, Aimer: r.aimer},
		Planner: l.Planner, Memory: l.Memory, Log: l.Log, Clock: l.Clock,
	}
	return r
}

// loop fixes the checks, reads their baseline, and takes the policy's steps until there is a verdict.
func (r *run) loop(ctx context.Context, chosen policy.Policy, task *planner.Task) (judgement, error) {
	stuck, err := r.goToFirstPlace(ctx, task)
	if stuck == nil && err == nil && r.route != nil {
		stuck, err = r.goToPanel(ctx)
	}
	if err != nil {
		return judgement{}, err
	}
	if stuck != nil {
		return judgement{verdict: stuck.Verdict, reason: stuck.Reason}, nil
	}
	// What was read at one place is no baseline for the next, so the checks are fixed anew at each.
	for fixedAt := -1; ; {
		if fixedAt != r.arrivals {
			if stuck, err := r.fixChecks(ctx, chosen); stuck != nil || err != nil {
				return r.giveUp(stuck), err
			}
			fixedAt = r.arrivals
		}
		now, err := r.observe(ctx)
		if err != nil {
			return judgement{}, err
		}
		step, err := chosen.Next(ctx, now, r.history)
		switch {
		case err != nil, step.Stuck != nil:
			return r.giveUp(step.Stuck), err
		case step.Action.Verb == "": // One policy has handed over to the next.
			continue
		case counts(step) && r.steps >= r.MaxSteps:
			return unknown("the limit of %d steps was reached", r.MaxSteps), nil
		}
		if err := r.announce(step); err != nil {
			return judgement{}, err
		}
		end, err := r.execute(ctx, step, now.Shot)
		if end != nil || err != nil {
			return *cmp.Or(end, &judgement{}), err
		}
	}
}

func (r *run) fixChecks(ctx context.Context, chosen policy.Policy) (*policy.Stuck, error) {
	now, err := r.observe(ctx)
	if err != nil {
		return nil, err
	}
	goal, err := chosen.Checks(ctx, now)
	if goal.Stuck != nil || err != nil {
		return goal.Stuck, err
	}
	if r.Plain {
		goal.Checks = nil
	}
	if r.goal, err = r.collector.OpenGoal(goal.Checks, goal.Source, goal.Session); err == nil {
		err = r.survey(ctx, goal.First)
	}
	r.work = r.driver.Viewpoint()
	if err != nil {
		return nil, err
	}
	return nil, r.goal.Began(r.Clock.Now())
}

// survey reads the baseline. If the first step operates a control or moves towards one, only the present view is read for now.
// If the first step is done, nothing is read, since the verification follows at once.
func (r *run) survey(ctx context.Context, first core.Verb) error {
	if !first.UI() && !first.ChangesView() && first != core.Done {
		return r.collector.Survey(ctx, r.goal, true)
	}
	marked, err := r.driver.MarkStart(ctx)
	r.collector.Begin(r.goal, marked)
	if err != nil || first == core.Done {
		return err
	}
	return cmp.Or(r.collector.Doubt(r.goal), r.collector.SurveyHere(ctx, r.goal))
}

// observe reuses the last picture while nothing in view changes, so that its description, its labels and a server's cache stay valid.
func (r *run) observe(ctx context.Context) (policy.Observation, error) {
	// After a success, the planner's last look can be from where the verification ended.
	if r.judged == nil || r.judged.verdict != core.Verified {
		if err := r.collector.Viewer.Leave(ctx); err != nil {
			return policy.Observation{}, err
		}
	}
	shot, err := r.driver.Look(ctx)
	if err == nil && !r.Plain && pix.Unchanged(r.shown, shot.Image, image.Rectangle{}) {
		shot.Image = r.shown
	}
	r.shown = shot.Image
	return policy.Observation{Shot: shot, Goal: r.goal}, err
}

// counts is false of the done that ends a task, since the task file does not list that step.
func counts(step policy.Step) bool {
	return step.Action.Verb != core.Done || step.Source != planner.SourceTask
}

func (r *run) announce(step policy.Step) error {
	if !counts(step) {
		return nil
	}
	r.steps++
	return r.Log.Step(r.steps, step.Source, step.Step)
}

func unknown(format string, args ...any) judgement {
	return judgement{verdict: core.Unknown, reason: fmt.Sprintf(format, args...)}
}

// giveUp ends a run whose policy is stuck. A verdict that rests on evidence outranks the policy's own.
func (r *run) giveUp(stuck *policy.Stuck) judgement {
	switch {
	case stuck == nil:
		return unknown("")
	case r.judged != nil && r.judged.verdict == core.Verified:
		return judgement{core.Unknown, "every check was met, but the planner gave up: " + stuck.Reason, r.judged.findings}
	case r.judged != nil && len(r.interlock.touches) > 0:
		return judgement{r.judged.verdict, r.judged.reason + "; " + stuck.Reason, r.judged.findings}
	case r.route != nil && r.Planner.Planning == nil:
		return unknown("%s, and there is no model to plan another way", stuck.Reason)
	}
	return judgement{verdict: stuck.Verdict, reason: stuck.Reason}
}

// result adds the findings of a task's steps, what was learned, and a warning of a heat source.
func (r *run) result(end judgement) record.Result {
	result := record.NoResult()
	result.Verdict, result.Reason, result.Steps = end.verdict, end.reason, r.steps
	result.BaseMoves, result.Metres = r.driver.Travel()
	result.RobotSeconds = r.Clock.Now().Sub(r.began).Round(100 * time.Millisecond).Seconds()
	for _, step := range r.history {
		if step.Step.Source == planner.SourceTask && step.Verdict == "" && step.Step.Setting == nil {
			result.Checks = append(result.Checks, step.Findings...)
		}
	}
	if result.Checks = slices.Concat(result.Checks, end.findings); result.Checks == nil {
		result.Checks = []verify.Finding{}
	}
	if end.verdict == core.Verified {
		result.Learned, *r.HandEye = r.learn(), r.aimer.HandEye
	} else if control := r.Robot.Heated(); control != "" {
		result.Warning = record.HeatWarning(control)
	}
	return result
}
