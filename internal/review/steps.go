package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/policy"
	"tci/planner"
	"tci/verify"
)

// pursueGoal asks what the planner would do before each action that the video shows.
func (r *review) pursueGoal(ctx context.Context, goal string) (err error) {
	brief := planner.Brief{Goal: goal, Verbs: []core.Verb{core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Wait, core.Done, core.GiveUp}}
	if brief.Checks, err = r.Planner.FixChecks(ctx, r.turnTo(r.shots[0]).Frame, brief); err == nil {
		err = r.Planner.CanRead(brief.Checks)
	}
	if err == nil {
		err = r.openGoal(brief.Checks, r.Planner.Planning.Name)
	}
	describer := &policy.Describer{Planner: r.Planner, Log: r.log, Expect: func(time.Duration) {}}
	for n := 0; n < len(r.Outline.Reaches) && err == nil && !r.ended(); n++ {
		if n == len(r.Outline.Reaches)-1 {
			err = r.lookBack(ctx, r.goal)
		}
		if err == nil && len(r.shots) > 0 {
			err = r.decide(ctx, describer, &brief)
		}
		if err == nil {
			err = r.watchAction(n, r.goal)
		}
	}
	if err != nil || r.ended() {
		return err
	}
	return r.conclude(ctx)
}

func (r *review) decide(ctx context.Context, describer *policy.Describer, brief *planner.Brief) (err error) {
	frame := r.turnTo(r.shots[len(r.shots)-1]).Frame
	if brief.State, err = describer.Describe(ctx, frame); err == nil {
		brief.Labels, err = r.Planner.Printed(ctx, frame)
	}
	if err != nil {
		return err
	}
	step, err := r.Planner.Next(ctx, frame, *brief)
	if err != nil {
		return err
	}
	brief.History = append(brief.History, fmt.Sprintf("You proposed %s. A person then operated the device, perhaps as you proposed.", step.Action))
	return r.propose(ctx, step, r.Planner.Planning.Name)
}

func operates(step planner.Step) bool { return step.Action.Verb.UI() }

// followTask takes each action in the video for the task's next step on a control. A step
// whose expectation is not seen stays the next one, since a person may need two tries.
func (r *review) followTask(ctx context.Context, task *planner.Task) error {
	steps := slices.DeleteFunc(slices.Clone(task.Steps), func(s planner.Step) bool { return !operates(s) && len(s.Checks) == 0 })
	if err := r.openGoal(task.Checks, planner.SourceTask); err != nil {
		return err
	}
	var unmet []verify.Finding
	for n := range r.Outline.Reaches {
		taken := oneAction(steps)
		findings, err := r.watchSteps(ctx, n, steps[:taken], taken == len(steps) && taken > 0)
		if err != nil || r.ended() {
			return err
		}
		if unmet = findings; policy.AllMet(findings) {
			steps, unmet, r.result.Checks = steps[taken:], nil, append(r.result.Checks, findings...)
		}
	}
	expects := slices.ContainsFunc(steps, func(s planner.Step) bool { return len(s.Checks) > 0 })
	switch {
	case unmet != nil:
		verdict, reason := verify.Decide(unmet)
		r.result.Verdict, r.result.Reason = verdict, fmt.Sprintf("after %s, %s", steps[0].Action, reason)
		r.result.Checks = append(r.result.Checks, unmet...)
	case len(steps) > 0 && (len(r.Outline.Reaches) > 0 || expects):
		r.result.Reason = fmt.Sprintf("the video does not show the step %s", steps[0].Action)
	default:
		return r.conclude(ctx)
	}
	return nil
}

// oneAction counts the steps up to the second on a control, since what is expected of a move or a wait is seen with the control beside it.
func oneAction(steps []planner.Step) int {
	first := slices.IndexFunc(steps, operates)
	if second := slices.IndexFunc(steps[first+1:], operates); first >= 0 && second >= 0 {
		return first + 1 + second
	}
	return len(steps)
}

// watchSteps holds the nth action against some steps, which may be none.
func (r *review) watchSteps(ctx context.Context, n int, steps []planner.Step, final bool) ([]verify.Finding, error) {
	var checks []core.Check
	for _, step := range steps {
		checks = append(checks, step.Checks...)
	}
	own, err := r.collector.Open(checks, verify.Full)
	if err == nil && slices.ContainsFunc(checks, func(check core.Check) bool { return check.Change }) {
		err = r.lookBack(ctx, own)
	}
	if err == nil && final {
		err = r.lookBack(ctx, r.goal)
	}
	if i := slices.IndexFunc(steps, operates); i >= 0 && err == nil {
		err = r.propose(ctx, steps[i], planner.SourceTask)
	}
	if err == nil {
		err = r.watchAction(n, own, r.goal)
	}
	if err != nil || r.ended() || len(checks) == 0 {
		return nil, err
	}
	return r.collector.Collect(ctx, own, false)
}
