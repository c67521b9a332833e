package policy

import (
	"context"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/verify"
)

// Task takes a task file's steps in order, and is stuck at the first that is not seen to work.
type Task struct {
	Parts
	task      *planner.Task
	describer *Describer
	// next is the index of the next step, and first is the index of the first step at the present place.
	next, first int
}

// Checks implements Policy.
func (t *Task) Checks(ctx context.Context, now Observation) (Goal, error) {
	for _, step := range t.task.Steps {
		if !t.offers(step.Action.Verb) {
			return Goal{Stuck: stuck(core.Impossible, "the task needs %s, which is not on offer here", step.Action.Verb).Stuck}, nil
		}
	}
	// The checks are of the last place that the task goes to.
	t.first = t.next
	if slices.ContainsFunc(t.task.Steps[t.next:], func(step planner.Step) bool { return step.Action.Verb == core.GoTo }) {
		return Goal{}, nil
	}
	// This tells the memory which panel it is, before the robot turns away to its checks.
	if t.Memory != nil {
		if _, err := t.Memory.Screens(now.Image); err != nil {
			return Goal{}, err
		}
	}
	// This first reading also shows that the model works, before anything moves.
	_, err := t.describer.Describe(ctx, now.Frame)
	if rest := t.task.Steps[t.next:]; err == nil && len(rest) > 0 && rest[0].Action.Verb.UI() {
		err = t.Aimer.Reach(ctx, rest[0].Action.Target, looksAway(t.task.Checks))
	}
	return Goal{Checks: t.task.Checks, Source: planner.SourceTask}, err
}

// Next implements Policy.
func (t *Task) Next(_ context.Context, now Observation, history []Result) (Step, error) {
	if len(history) == t.first && verify.MayHold(now.Goal.Findings()) {
		return done(planner.SourceTask), nil
	}
	if len(history) > 0 {
		if ending, ends := t.after(history[len(history)-1]); ends {
			return ending, nil
		}
	}
	if t.next == len(t.task.Steps) {
		return done(planner.SourceTask), nil
	}
	step := Step{Step: t.Planner.Follow(t.task, t.next), Source: planner.SourceTask, Listed: true}
	t.next++
	step.Interim = slices.ContainsFunc(t.task.Steps[t.next:], func(later planner.Step) bool { return later.Action.Verb.UI() })
	step.Final = !step.Interim
	return step, nil
}

// after returns the step that ends the task, and whether the last result calls for that.
func (t *Task) after(last Result) (Step, bool) {
	action := last.Step.Action
	switch {
	case action.Verb == core.Done:
		return done(planner.SourceTask), last.Verdict == core.Verified
	case last.Forbidden:
		return stuck(core.Impossible, "step %d, %s: %s", last.Number, action, last.Text), true
	case !last.Done || last.Short:
		return stuck(core.Unknown, "step %d, %s: %s", last.Number, action, last.Text), true
	case !AllMet(last.Findings):
		verdict, reason := verify.Decide(last.Findings)
		return stuck(verdict, "after step %d, %s", last.Number, reason), true
	}
	return Step{}, false
}

// looksAway reports whether a check's view has a direction, which holds only from square in front of the panel.
func looksAway(checks []core.Check) bool {
	return slices.ContainsFunc(checks, func(c core.Check) bool { return c.View.Turn != 0 })
}

// AllMet is true also of no findings.
func AllMet(findings []verify.Finding) bool {
	return !slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Status != verify.Met })
}
