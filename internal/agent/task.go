package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/verify"
)

// A target that was lost, changed or badly seen is looked for this often.
const maxFinds = 4

// followTask takes the steps in order, and ends at the first that is not seen
// to work. It always returns an error, which is an ending if all went well.
func (r *run) followTask(ctx context.Context, task *planner.Task) error {
	for _, step := range task.Steps {
		if !r.offers(step.Action.Verb) {
			return end(core.Impossible, "the task needs %s, which is not on offer here", step.Action.Verb)
		}
	}
	// The first reading also proves the model, before anything moves.
	if _, _, err := r.observe(ctx); err != nil {
		return err
	}
	if err := r.fixChecks(task.Checks, planner.SourceTask); err != nil {
		return err
	}
	if len(changing(r.watches)) == 0 {
		if err := r.survey(ctx); err != nil {
			return err
		}
	}
	// The goal's changes are judged against the view before the last UI action.
	decisive := 0
	for i, step := range task.Steps {
		if step.Action.Verb.UI() {
			decisive = i
		}
	}
	for i := range task.Steps {
		if err := r.takeStep(ctx, r.Planner.Follow(task, i), i == decisive); err != nil {
			return err
		}
	}
	verdict, reason, err := r.verifyAll(ctx, r.watches)
	if err != nil {
		return err
	}
	return ending{verdict, reason}
}

func (r *run) takeStep(ctx context.Context, step planner.Step, decisive bool) error {
	if err := r.begin(step, planner.SourceTask); err != nil {
		return err
	}
	own := watchesOf(step.Checks)
	baselines := changing(own)
	if decisive {
		baselines = append(baselines, changing(r.watches)...)
	}
	attempt := attempt{action: step.Action, prepare: func() error { return r.baseline(ctx, baselines) }}
	did := report{stale: true}
	for finds := 0; did.stale && finds < maxFinds; finds++ {
		var err error
		if did.flaw != "" {
			if err = r.mend(ctx, attempt, did.flaw); err != nil {
				return err
			}
		}
		if attempt.frame, err = r.look(ctx); err != nil {
			return err
		}
		if did, err = r.perform(ctx, attempt); err != nil {
			return err
		}
	}
	if !did.done {
		verdict := core.Unknown
		if did.forbidden {
			verdict = core.Impossible
		}
		return end(verdict, "step %d, %s: %s", r.result.Steps, step.Action, did.text)
	}
	acted(slices.Concat(own, r.watches), did.ended)
	if len(own) == 0 {
		return nil
	}
	verdict, reason, err := r.verifyAll(ctx, own)
	if err == nil && verdict != core.Verified {
		return end(verdict, "after step %d, %s", r.result.Steps, reason)
	}
	return err
}

// verifyAll reads the checks from their views, and adds the findings to the result.
func (r *run) verifyAll(ctx context.Context, watches []*watch) (core.Verdict, string, error) {
	if err := r.fromTheirViews(ctx, watches, r.settle); err != nil {
		return "", "", err
	}
	findings, err := r.judge(watches)
	r.result.Checks = append(r.result.Checks, findings...)
	verdict, reason := verify.Decide(findings)
	return verdict, reason, err
}
