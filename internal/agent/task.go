package agent

import (
	"context"
	"slices"
	"sync"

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
	frame, _, err := r.observe(ctx)
	if err == nil && r.Memory != nil {
		// This tells which panel it is, before the robot turns away to its checks.
		_, err = r.Memory.Screens(frame.Image)
	}
	if err != nil {
		return err
	}
	if err := r.fixChecks(task.Checks, planner.SourceTask); err != nil {
		return err
	}
	if r.Plain {
		r.watches = nil
	} else if len(changing(r.watches)) == 0 {
		if err := r.endIfItHolds(ctx); err != nil {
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
	if r.Plain {
		return r.askIfItWorked(ctx)
	}
	verdict, reason, err := r.verifyAll(ctx, r.watches)
	if err != nil {
		return err
	}
	return ending{verdict, reason}
}

// endIfItHolds ends the run if the goal is seen to hold already.
func (r *run) endIfItHolds(ctx context.Context) error {
	if err := r.survey(ctx, r.watches); err != nil || !mayHold(r.watches) {
		return err
	}
	verdict, _, err := r.verifyAll(ctx, r.watches)
	if err == nil && verdict == core.Verified {
		return end(core.Verified, "the goal already holds")
	}
	r.result.Checks = r.result.Checks[:0]
	return err
}

func (r *run) takeStep(ctx context.Context, step planner.Step, decisive bool) error {
	if err := r.begin(step, planner.SourceTask); err != nil {
		return err
	}
	var own []*watch
	if !r.Plain {
		own = watchesOf(step.Checks)
	}
	prepare := sync.OnceValue(func() error {
		baselines := changing(own)
		for _, w := range r.watches {
			if (w.Check.Change && decisive) || (!w.Check.Change && step.Action.Verb.UI() && len(r.unready([]*watch{w})) > 0) {
				baselines = append(baselines, w)
			}
		}
		return r.baseline(ctx, baselines)
	})
	did, err := r.carryOut(ctx, step, func(action core.Action) (report, error) {
		return r.insist(ctx, attempt{action: action, prepare: prepare})
	})
	if err != nil {
		return err
	}
	if !did.done || did.short {
		verdict := core.Unknown
		if did.forbidden {
			verdict = core.Impossible
		}
		return end(verdict, "step %d, %s: %s", r.result.Steps, step.Action, did.text)
	}
	if !did.untouched {
		acted(slices.Concat(own, r.watches), did.ended)
	}
	if len(own) == 0 {
		return nil
	}
	verdict, reason, err := r.verifyAll(ctx, own)
	for _, w := range own {
		r.effect(w, verdict == core.Verified)
	}
	if err == nil && verdict != core.Verified {
		return end(verdict, "after step %d, %s", r.result.Steps, reason)
	}
	return err
}

// insist looks for the target again, from a better view where one would help.
func (r *run) insist(ctx context.Context, a attempt) (did report, err error) {
	did.stale = true
	for finds := 0; did.stale && finds < maxFinds && err == nil; finds++ {
		if did.flaw != "" {
			err = r.mend(ctx, a, did.flaw)
		}
		if err == nil {
			a.frame, err = r.look(ctx)
		}
		if err == nil {
			did, err = r.perform(ctx, a)
		}
	}
	return did, err
}

// verifyAll reads the checks from their views, and adds the findings to the result.
func (r *run) verifyAll(ctx context.Context, watches []*watch) (core.Verdict, string, error) {
	if err := r.verify(ctx, watches, false); err != nil {
		return "", "", err
	}
	findings, err := r.judge(watches)
	r.result.Checks = append(r.result.Checks, findings...)
	verdict, reason := verify.Decide(findings)
	return verdict, reason, err
}
