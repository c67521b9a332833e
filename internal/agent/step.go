package agent

import (
	"context"

	"tci/core"
	"tci/planner"
)

// act takes a model's step, and reads back what it should have done.
func (p *pursuit) act(ctx context.Context, step planner.Step, frame core.Frame) error {
	if !p.Plain {
		if err := p.circling(step.Action); err != nil {
			return err
		}
	}
	did, err := p.carry(ctx, step, frame, nil)
	switch {
	case err != nil:
		return err
	case did.blind && !did.done:
		return p.readState(ctx)
	case !did.done || did.untouched || !step.Action.Verb.UI() || p.Plain:
		return nil
	}
	return p.readBack(ctx, step.Checks)
}

// carry performs a step, and adds it to the history. A stored step comes with a
// test of the frame behind it, and gets its own better view, as a task's does.
func (p *pursuit) carry(ctx context.Context, step planner.Step, frame core.Frame, fits func(core.Frame) error) (report, error) {
	action := step.Action
	if action.Verb.ChangesView() {
		if err := p.markWork(ctx); err != nil {
			return report{}, err
		}
	}
	did, err := p.carryOut(ctx, step, func(counted core.Action) (did report, err error) {
		if action = counted; step.Setting != nil {
			if frame, err = p.look(ctx); err != nil {
				return did, err
			}
		}
		a := attempt{action: action, frame: frame, guarded: !p.Plain, fits: fits, prepare: func() error { return p.getReady(ctx, action) }}
		if fits != nil {
			return p.insist(ctx, a)
		}
		return p.perform(ctx, a)
	})
	switch {
	case err != nil:
	case !did.done:
		p.remember("Step %d, %s: NOT done, because %s.", p.result.Steps, action, did.text)
	case !action.Verb.UI() || did.untouched:
		p.remember("Step %d, %s: %s. Expected: %q.", p.result.Steps, action, did.text, step.Expected)
		if p.verdict = nil; action.Verb == core.Ask {
			acted(p.watches, did.ended)
		}
	default:
		p.remember("Step %d, %s: %s.%s Expected: %q.", p.result.Steps, action, did.text, p.count(action, did.presses), step.Expected)
		acted(p.watches, did.ended)
		p.verdict, p.poses.work = nil, p.poses.now
	}
	return did, err
}

// getReady takes the baselines that are lacking before a control is operated.
func (p *pursuit) getReady(ctx context.Context, action core.Action) error {
	if !action.Verb.UI() {
		return nil
	}
	for _, w := range p.watches {
		// A person has helped, and no control was operated yet: the baseline starts again from what they left.
		if p.last == nil && w.Actions > 0 && !w.sector {
			w.Baseline, w.Evidence, w.pictures, w.Actions = nil, nil, nil, 0
		}
	}
	return p.baseline(ctx, p.unready(occupied(p.watches)))
}
