package agent

import (
	"context"
	"fmt"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/verify"
)

// pursueGoal asks what the planner would do before each action that the video shows.
func (r *review) pursueGoal(ctx context.Context, goal string) (err error) {
	brief := planner.Brief{Goal: goal, Verbs: []core.Verb{core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Wait, core.Done, core.GiveUp}}
	if brief.Checks, err = r.think().FixChecks(ctx, r.turnTo(r.stretch[0]), brief); err != nil {
		return err
	}
	if err := r.Planner.CanRead(brief.Checks); err != nil {
		return err
	}
	if err := r.fixChecks(brief.Checks, r.Planner.Planning.Name); err != nil {
		return err
	}
	for n := range r.Outline.Reaches {
		if n == len(r.Outline.Reaches)-1 {
			err = r.lookBack(ctx, r.watches)
		}
		if err == nil && len(r.stretch) > 0 {
			err = r.decide(ctx, &brief)
		}
		if err == nil {
			err = r.watchAct(n, r.watches)
		}
		if err != nil {
			return err
		}
	}
	return r.conclude(ctx)
}

func (r *review) decide(ctx context.Context, brief *planner.Brief) (err error) {
	frame := r.turnTo(r.stretch[len(r.stretch)-1])
	if err = r.briefOn(ctx, frame, brief); err != nil {
		return err
	}
	step, err := r.think().Next(ctx, frame, *brief)
	if err != nil {
		return err
	}
	brief.History = append(brief.History, fmt.Sprintf("You proposed %s. A person then operated the device, perhaps as you proposed.", step.Action))
	return r.propose(ctx, step, r.Planner.Planning.Name)
}

// followTask takes each action in the video for the task's next step on a
// control. A step whose expectation is not seen stays the next one, since a
// person may need two tries.
func (r *review) followTask(ctx context.Context, task *planner.Task) error {
	steps := slices.DeleteFunc(slices.Clone(task.Steps), func(s planner.Step) bool { return !s.Action.Verb.UI() && len(s.Checks) == 0 })
	if err := r.fixChecks(task.Checks, planner.SourceTask); err != nil {
		return err
	}
	var unmet []verify.Finding
	for n := range r.Outline.Reaches {
		// What is expected of a move or a wait is seen with the control before it.
		taken := min(len(steps), 1)
		for taken < len(steps) && (!steps[taken].Action.Verb.UI() || !steps[0].Action.Verb.UI() && !steps[taken-1].Action.Verb.UI()) {
			taken++
		}
		findings, err := r.watchStep(ctx, n, steps[:taken], taken == len(steps) && taken > 0)
		if err != nil {
			return err
		}
		if verdict, _ := verify.Decide(findings); len(findings) > 0 && verdict != core.Verified {
			unmet = findings
			continue
		}
		steps, unmet, r.result.Checks = steps[taken:], nil, append(r.result.Checks, findings...)
	}
	if unmet != nil {
		r.result.Checks = append(r.result.Checks, unmet...)
		verdict, reason := verify.Decide(unmet)
		return end(verdict, "after %s, %s", steps[0].Action, reason)
	}
	if len(steps) > 0 && (len(r.Outline.Reaches) > 0 || slices.ContainsFunc(steps, func(s planner.Step) bool { return len(s.Checks) > 0 })) {
		return end(core.Unknown, "the video does not show the step %s", steps[0].Action)
	}
	return r.conclude(ctx)
}

// watchStep holds the nth action against some steps, which may be none.
func (r *review) watchStep(ctx context.Context, n int, steps []planner.Step, decisive bool) ([]verify.Finding, error) {
	var own []*watch
	for _, step := range steps {
		own = append(own, watchesOf(step.Checks)...)
	}
	baselines := changing(own)
	if decisive {
		baselines = append(baselines, r.watches...)
	}
	err := r.lookBack(ctx, baselines)
	if i := slices.IndexFunc(steps, func(s planner.Step) bool { return s.Action.Verb.UI() }); i >= 0 && err == nil {
		err = r.propose(ctx, steps[i], planner.SourceTask)
	}
	if err == nil {
		err = r.watchAct(n, slices.Concat(own, r.watches))
	}
	if err != nil || len(own) == 0 {
		return nil, err
	}
	return r.weigh(ctx, own)
}
