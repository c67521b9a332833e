package agent

import (
	"context"
	"fmt"

	"tci/core"
	"tci/planner"
)

// After a verification that fails, the planner may recover and call for
// another, up to this many in all.
const maxVerifications = 4

// pursuit is an open goal under way.
type pursuit struct {
	*run
	brief         planner.Brief
	verifications int
	// verdict is the last verification's, until something more is done.
	verdict *ending
	// rechosen is true once other evidence has been asked for.
	rechosen bool
	circles  map[string]int
	tallies  map[string]tally
}

// pursueGoal lets the model choose one action at a time. It always returns an
// error, which is an ending if all went well.
func (r *run) pursueGoal(ctx context.Context, goal string) (err error) {
	p := &pursuit{run: r, brief: planner.Brief{Goal: goal}, circles: map[string]int{}, tallies: map[string]tally{}}
	for _, verb := range []core.Verb{
		core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Approach, core.BackUp, core.Strafe,
		core.Turn, core.Look, core.Mark, core.ReturnTo, core.Wait, core.Ask, core.Done, core.GiveUp,
	} {
		if r.offers(verb) {
			p.brief.Verbs = append(p.brief.Verbs, verb)
		}
	}
	if !r.Plain {
		err = p.start(ctx)
	}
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
	p.keepInAlbum(frame)
	if p.brief.Checks, err = p.chooseChecks(ctx, frame, p.brief); err != nil {
		return err
	}
	if err := p.fixChecks(p.brief.Checks, p.Planner.Planning.Name); err != nil {
		return err
	}
	p.watches = allRound(p.watches, p.Robot.Abilities())
	if err := p.survey(ctx, p.watches); err != nil {
		return err
	}
	for _, w := range occupied(p.watches) {
		if last, ok := w.latest(); ok && w.hasSubject() {
			p.remember("Before any action, %s was read as %q.", w.name(), last.Answer)
		}
	}
	if mayHold(occupied(p.watches)) {
		p.remember("So the goal may hold already. If it does, say done, and touch nothing.")
	}
	for _, w := range p.watches {
		w.Act(p.Clock.Now())
	}
	p.poses.work = p.poses.now
	return nil
}

func (p *pursuit) remember(format string, args ...any) {
	p.brief.History = append(p.brief.History, fmt.Sprintf(format, args...))
}

func (p *pursuit) step(ctx context.Context) error {
	frame, err := p.look(ctx)
	if err == nil && !p.Plain {
		p.brief.State, err = p.describe(ctx, frame)
	}
	if err != nil {
		return err
	}
	step, err := p.think().Next(ctx, frame, p.brief)
	if err != nil {
		return err
	}
	if err := p.begin(step, p.Planner.Planning.Name); err != nil {
		return err
	}
	switch {
	case step.Action.Verb == core.GiveUp && p.verdict != nil && p.last != nil && p.verdict.verdict != core.Verified:
		// What was seen outranks the planner's account of it.
		return end(p.verdict.verdict, "%s; the planner gave up: %s", p.verdict.reason, step.Action.Text)
	case step.Action.Verb == core.GiveUp:
		return end(core.Impossible, "%s", step.Action.Text)
	case step.Action.Verb == core.Done && p.Plain:
		return p.askIfItWorked(ctx)
	case step.Action.Verb == core.Done:
		return p.finish(ctx, step.Here)
	}
	return p.act(ctx, step, frame)
}

func (p *pursuit) act(ctx context.Context, step planner.Step, frame core.Frame) error {
	action := step.Action
	if !p.Plain {
		if err := p.circling(action); err != nil {
			return err
		}
	}
	if action.Verb.ChangesView() {
		if err := p.markWork(ctx); err != nil {
			return err
		}
	}
	did, err := p.carryOut(ctx, step, func(counted core.Action) (did report, err error) {
		if action = counted; step.Setting != nil {
			if frame, err = p.look(ctx); err != nil {
				return did, err
			}
		}
		return p.perform(ctx, attempt{action: action, frame: frame, guarded: !p.Plain, prepare: func() error {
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
		}})
	})
	if err != nil {
		return err
	}
	if !did.done {
		if p.remember("Step %d, %s: NOT done, because %s.", p.result.Steps, action, did.text); did.blind {
			return p.readState(ctx)
		}
		return nil
	}
	if p.verdict = nil; !action.Verb.UI() || did.untouched {
		p.remember("Step %d, %s: %s. Expected: %q.", p.result.Steps, action, did.text, step.Expected)
		if action.Verb == core.Ask {
			acted(p.watches, did.ended)
		}
		return nil
	}
	p.remember("Step %d, %s: %s.%s Expected: %q.", p.result.Steps, action, did.text, p.count(action, did.presses), step.Expected)
	acted(p.watches, did.ended)
	if p.poses.work = p.poses.now; p.Plain {
		return nil
	}
	return p.readBack(ctx, step.Checks)
}
