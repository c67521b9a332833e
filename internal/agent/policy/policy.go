// Package policy chooses a run's checks and steps: from a task file, a stored route or a model.
// A policy only proposes. It cannot verify a goal, or pass the interlock and the gate.
package policy

import (
	"context"
	"fmt"
	"time"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/agent/sense"
	"tci/internal/record"
	"tci/planner"
	"tci/verify"
)

// Policy is a model, a task file or a stored route, or a chain of them.
type Policy interface {
	// Checks says what would show that the goal was reached.
	Checks(ctx context.Context, now Observation) (Goal, error)
	// Next chooses a step. The history has every earlier step, whichever policy chose it.
	Next(ctx context.Context, now Observation, history []Result) (Step, error)
}

// Observation is the present view, and what has been seen of the goal's checks. Goal is nil until they are fixed.
type Observation struct {
	nav.Shot
	Goal *sense.Session
}

// Goal is a policy's answer to Checks.
type Goal struct {
	Checks []core.Check
	Source string
	// Session is set by a policy that had to read the checks in order to choose them.
	Session *sense.Session
	// First is the verb of the first step, if the policy has chosen that already.
	First core.Verb
	// Stuck is set by a policy that has no way to the goal.
	Stuck *Stuck
}

// Step is an action with what the loop must know of its place in a plan.
type Step struct {
	planner.Step
	Source string
	// Listed is true of a step that a task or a route lists, as opposed to a model's choice or a second try.
	Listed bool
	// Final is true of the last action on any control, and Interim of an action that is known not to be the last.
	Final, Interim bool
	// Last is true of an action after which a model expects to be done.
	Last bool
	// Unprompted is true of a first step that a model chose before it was told of any reading.
	Unprompted bool
	// Fits, if set, can object to the frame in which the control is aimed at.
	Fits aim.Fits
	// Stuck, if set, stands in place of an action.
	Stuck *Stuck
}

// Stuck says why a policy cannot go on.
type Stuck struct {
	// Verdict is the run's, unless the goal has been judged since the last action. It is never Verified.
	Verdict core.Verdict
	Reason  string
}

func stuck(verdict core.Verdict, format string, args ...any) Step {
	return Step{Stuck: &Stuck{verdict, fmt.Sprintf(format, args...)}}
}

func done(source string) Step {
	return Step{Step: planner.Step{Action: core.Action{Verb: core.Done}}, Source: source, Listed: true}
}

// Result is what became of a step.
type Result struct {
	// Step has the count or the angle that was really used.
	Step   Step
	Number int
	// Done is true if the action was carried out, or may have been. Text is the robot's report, or why nothing was done.
	Done  bool
	Text  string
	Ended time.Time
	// Responded is true if a beep or a change in the view followed at once.
	Responded bool
	// Presses counts the contacts.
	Presses int
	// Forbidden is true if the gate will never let the control be operated, and Interlocked if the interlock held it back.
	Forbidden, Interlocked bool
	// Untouched is true of a setting that was right already, and Short of one that was not reached.
	Untouched, Short bool
	// Findings are those of the step's own checks. After a done or an interlock's refusal, they are the goal's, with its Verdict.
	Findings []verify.Finding
	Verdict  core.Verdict
}

// setback is true of a step that was not done, fell short of its setting, or left one of its checks unmet.
func (r Result) setback() bool { return !r.Done || r.Short || !AllMet(r.Findings) }

// lastOf returns the latest result, or a zero one before the first step.
func lastOf(history []Result) Result {
	if len(history) == 0 {
		return Result{}
	}
	return history[len(history)-1]
}

// Chain lets each policy go on until it is stuck, and then hands the run to the next.
type Chain struct {
	Policies []Policy
	Log      record.Log
}

// Checks implements Policy.
func (c *Chain) Checks(ctx context.Context, now Observation) (Goal, error) {
	for {
		goal, err := c.Policies[0].Checks(ctx, now)
		if err != nil || goal.Stuck == nil || len(c.Policies) == 1 {
			return goal, err
		}
		c.Policies = c.Policies[1:]
	}
}

// Next implements Policy.
func (c *Chain) Next(ctx context.Context, now Observation, history []Result) (Step, error) {
	step, err := c.Policies[0].Next(ctx, now, history)
	if err != nil || step.Stuck == nil || len(c.Policies) == 1 {
		return step, err
	}
	c.Policies = c.Policies[1:]
	c.Log.Say("memory", step.Stuck.Reason+", so the model takes over")
	// The last policy may have moved the robot, so the next one is given a new view.
	return Step{}, c.Log.Add(record.Memory{Left: step.Stuck.Reason})
}
