package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/planner/panel"
	"tci/verify"
)

// recite reaches a known goal by its stored routes. It returns nil only to hand the run to the model.
func (p *pursuit) recite(ctx context.Context, goal panel.Goal, routes []panel.Route) error {
	from, pursued := 0, false
	// The planner is not asked for other evidence until the memory has had its turn.
	p.rechosen = true
	for try := 0; try < 2; try++ {
		if pursued || !p.holding {
			if len(routes) == 0 {
				break
			}
			trouble, err := p.walk(ctx, goal, routes, from)
			if trouble != "" || err != nil {
				return p.handOver(ctx, trouble, err)
			}
		}
		pursued = true
		if err := p.sayDone(ctx); err != nil {
			return err
		}
		if p.verdict.verdict == core.Verified {
			return p.handOver(ctx, "a reading that the verdict leans on is not its own", nil)
		}
		if routes, from = p.again(goal); p.last == nil {
			break
		}
	}
	if !pursued {
		return p.handOver(ctx, "no stored route starts from the present state", nil)
	}
	return p.handOver(ctx, "the device did not do what it did before", nil)
}

// sayDone verifies. A measurement that never changed needs no second thought, as a model's reading does.
func (p *pursuit) sayDone(ctx context.Context) error {
	if err := p.begin(planner.Step{Action: core.Action{Verb: core.Done}}, planner.SourceMemory); err != nil {
		return err
	}
	if err := p.finish(ctx, false); err != nil {
		return err
	}
	if p.verdict.verdict == core.Verified && !slices.ContainsFunc(p.result.Checks, func(f verify.Finding) bool {
		return !f.Changed && !slices.ContainsFunc(f.Evidence, func(e core.Evidence) bool { return e.Measured && verify.Supports(f.Check, e) })
	}) {
		return *p.verdict
	}
	return nil
}

// again returns the routes that can be taken after a failed verification, and from which step.
// Each needs the state before that step to be measured anew, so nothing is repeated blindly.
func (p *pursuit) again(goal panel.Goal) (routes []panel.Route, from int) {
	followed := p.lesson.Followed
	if followed == nil || p.verdict.verdict != core.Failed {
		return nil, 0
	}
	steps := slices.DeleteFunc(slices.Clone(followed.Steps), func(t panel.Transition) bool { return !t.Action.Verb.UI() })
	if last := len(followed.Steps) - 1; len(steps) > 1 && slices.ContainsFunc(steps[len(steps)-2].Checks, p.stillHolds) {
		return []panel.Route{*followed}, last
	}
	return slices.DeleteFunc(p.fitting(goal.Routes), func(route panel.Route) bool {
		// Of several steps, some may have worked unseen, unless the screen would show it.
		first := slices.IndexFunc(route.Steps, func(t panel.Transition) bool { return t.Action.Verb.UI() })
		return len(route.When) == 0 || first < 0 || (len(steps) > 1 && route.Steps[first].On == route.Steps[first].To && len(route.When) == 1)
	}), 0
}

// stillHolds reports whether a goal's subject has just been measured as an earlier step left it.
func (p *pursuit) stillHolds(check core.Check) bool {
	return slices.ContainsFunc(p.watches, func(w *watch) bool {
		last, _ := w.latest()
		return planner.SameName(w.name(), check.Subject) && last.Measured && verify.Supports(check, last) && !verify.Supports(w.Check, last)
	})
}

// handOver ends the run if there is no model to take it on.
func (p *pursuit) handOver(ctx context.Context, why string, err error) error {
	switch {
	case err != nil:
		return err
	case p.Planner.Planning == nil && p.verdict != nil:
		return *p.verdict
	case p.Planner.Planning == nil:
		return end(core.Unknown, "%s, and there is no model to plan another way", why)
	}
	p.Say("memory", why+", so the model takes over")
	p.lesson.Strayed, p.rechosen, p.verifications = p.verdict == nil || p.verdict.verdict != core.Verified, false, 0
	if p.last != nil {
		p.remember("Those steps were from memory of this device, but %s.", why)
	}
	return p.Record.Write("memory", map[string]string{"left": why})
}
