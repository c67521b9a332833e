package agent

import (
	"context"
	"fmt"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/verify"
)

// After a verification that fails, the planner may recover and call for
// another, up to this many in all.
const maxVerifications = 3

// pursuit is an open goal under way.
type pursuit struct {
	*run
	brief         planner.Brief
	verifications int
	// verdict is the last verification's, until something more is done.
	verdict *ending
}

// pursueGoal lets the model choose one action at a time. It always returns an
// error, which is an ending if all went well.
func (r *run) pursueGoal(ctx context.Context, goal string) error {
	p := &pursuit{run: r, brief: planner.Brief{Goal: goal}}
	for _, verb := range []core.Verb{
		core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Approach, core.BackUp, core.Strafe,
		core.Turn, core.Look, core.Mark, core.ReturnTo, core.Wait, core.Ask, core.Done, core.GiveUp,
	} {
		if r.offers(verb) {
			p.brief.Verbs = append(p.brief.Verbs, verb)
		}
	}
	err := p.start(ctx)
	for err == nil {
		err = p.step(ctx)
	}
	return err
}

func (p *pursuit) start(ctx context.Context) error {
	frame, err := p.look(ctx)
	if err != nil {
		return err
	}
	if p.brief.Checks, err = p.think().FixChecks(ctx, frame, p.brief); err != nil {
		return err
	}
	if err := p.Planner.CanRead(p.brief.Checks); err != nil {
		return err
	}
	if err := p.fixChecks(p.brief.Checks, p.Planner.Planning.Name); err != nil {
		return err
	}
	if err := p.survey(ctx); err != nil {
		return err
	}
	for _, w := range p.watches {
		if last, ok := w.latest(); ok {
			p.remember("Before any action, %s was read as %q.", w.Check.Subject, last.Answer)
		}
	}
	acted(p.watches, p.Clock.Now())
	p.poses.work = p.poses.now
	return nil
}

func (p *pursuit) remember(format string, args ...any) {
	p.brief.History = append(p.brief.History, fmt.Sprintf(format, args...))
}

func (p *pursuit) step(ctx context.Context) error {
	frame, state, err := p.observe(ctx)
	if err != nil {
		return err
	}
	p.brief.State = state
	step, err := p.think().Next(ctx, frame, p.brief)
	if err != nil {
		return err
	}
	if err := p.begin(step, p.Planner.Planning.Name); err != nil {
		return err
	}
	switch step.Action.Verb {
	case core.GiveUp:
		if p.verdict != nil && p.last != nil {
			return *p.verdict // What was seen outranks the planner's account of it.
		}
		return end(core.Impossible, "%s", step.Action.Text)
	case core.Done:
		return p.finish(ctx, step.Here)
	}
	if step.Action.Verb.ChangesView() {
		if err := p.markWork(ctx); err != nil {
			return err
		}
	}
	did, err := p.perform(ctx, attempt{action: step.Action, frame: frame, guarded: true, prepare: func() error { return p.prepare(ctx, step) }})
	if err != nil {
		return err
	}
	if !did.done {
		p.remember("Step %d, %s: NOT done, because %s.", p.result.Steps, step.Action, did.text)
		return nil
	}
	p.remember("Step %d, %s: %s. Expected: %q.", p.result.Steps, step.Action, did.text, step.Expected)
	if p.verdict = nil; step.Action.Verb.UI() {
		acted(p.watches, did.ended)
		p.poses.work = p.poses.now
	}
	return nil
}

// prepare takes a new baseline where the old one could not show a change. One
// that was not aimed at its subject may just have missed it, so it never lasts.
func (p *pursuit) prepare(ctx context.Context, step planner.Step) error {
	if !step.Action.Verb.UI() {
		return nil
	}
	return p.baseline(ctx, slices.DeleteFunc(changing(p.watches), func(w *watch) bool {
		return w.Ready() && p.Planner.Pointing != nil
	}))
}

// finish verifies the goal. If that fails, the planner hears why.
func (p *pursuit) finish(ctx context.Context, here bool) error {
	if p.verdict != nil && !here {
		return *p.verdict // Nothing has happened since.
	}
	open := slices.DeleteFunc(slices.Clone(p.watches), func(w *watch) bool { return w.Judge().Status == verify.Met })
	var err error
	if here {
		err = p.settle(ctx, open)
	} else if err = p.returnToWork(ctx); err == nil {
		err = p.fromTheirViews(ctx, open, p.settle)
	}
	if err != nil {
		return err
	}
	if p.result.Checks, err = p.judge(p.watches); err != nil {
		return err
	}
	verdict, reason := verify.Decide(p.result.Checks)
	p.verdict = &ending{verdict, reason}
	if p.verifications++; verdict == core.Verified || p.verifications == maxVerifications {
		return *p.verdict
	}
	p.brief.Verifications = p.verifications
	for _, w := range p.watches {
		last, _ := w.latest()
		finding := w.Judge()
		p.remember("Step %d, done: the check on %s is %s (%s); it was last read as %q.", p.result.Steps, w.Check.Subject, finding.Status, finding.Reason, last.Answer)
	}
	p.remember("Recover if that is safe; or say done again to end with this result.")
	return nil
}
