package agent

import (
	"context"
	"fmt"

	"tci/core"
	"tci/planner"
	"tci/planner/panel"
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
	// unseen is true if the panel that knows the goal was not in view at the start.
	unseen bool
	// holding is true if every check was read as met at the start.
	holding bool
	circles map[string]int
	tallies map[string]tally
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
	frame, err := p.lookToPlan(ctx)
	if err != nil {
		return err
	}
	p.keepInAlbum(frame)
	known, err := p.recollect(ctx, frame)
	if err == nil && known == nil {
		err = p.openChecks(ctx, frame)
	}
	if err != nil {
		return err
	}
	p.tellBaseline(occupied(p.watches))
	if p.holding = mayHold(occupied(p.watches)); p.holding {
		p.remember("So the goal may hold already. If it does, say done, and touch nothing.")
	}
	var routes []panel.Route
	if known != nil {
		routes = p.fitting(known.Routes)
	}
	for _, w := range p.watches {
		w.Act(p.Clock.Now())
	}
	if p.poses.work = p.poses.now; known == nil {
		return nil
	}
	return p.recite(ctx, *known, routes)
}

// openChecks has the model fix the checks, and reads them before anything is done.
func (p *pursuit) openChecks(ctx context.Context, frame core.Frame) (err error) {
	if p.Planner.Planning == nil {
		return end(core.Unknown, "no stored panel that knows this goal was recognised here, and there is no model to plan it")
	}
	if p.Memory != nil {
		if _, err := p.Memory.Screens(frame.Image); err != nil {
			return err
		}
	}
	p.brief.Notes = p.Memory.Notes()
	if p.brief.Checks, err = p.chooseChecks(ctx, frame, p.brief); err != nil {
		return err
	}
	if err := p.fixChecks(p.brief.Checks, p.Planner.Planning.Name); err != nil {
		return err
	}
	p.watches = allRound(p.watches, p.Robot.Abilities())
	return p.survey(ctx, p.watches)
}

func (p *pursuit) tellBaseline(watches []*watch) {
	for _, w := range watches {
		if last, ok := w.latest(); ok && w.hasSubject() && (last.Source != planner.SourceMemory || w.visible()) {
			p.remember("Before any action, %s was read as %q.", w.name(), last.Answer)
		}
	}
}

func (p *pursuit) remember(format string, args ...any) {
	p.brief.History = append(p.brief.History, fmt.Sprintf(format, args...))
}

func (p *pursuit) step(ctx context.Context) error {
	frame, err := p.lookToPlan(ctx)
	if err == nil && !p.Plain {
		err = p.briefOn(ctx, frame, &p.brief)
	}
	if err != nil {
		return err
	}
	p.brief.Notes = p.Memory.Notes()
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
