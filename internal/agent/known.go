package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/planner/panel"
	"tci/verify"
)

// Looking round for a panel's surroundings takes moves, so only this many that look alike are tried.
const maxLookAlikes = 3

// recollect finds the goal among those of the panels here, takes its checks, and reads them. It returns nil if it is not known.
func (p *pursuit) recollect(ctx context.Context, frame core.Frame) (*panel.Goal, error) {
	if p.Memory == nil {
		return nil, nil
	}
	p.Robot.Expect(p.Planner.Patience())
	panels, err := p.panelsFor(ctx, frame)
	if err != nil {
		return nil, err
	}
	for _, device := range panels[:min(len(panels), maxLookAlikes)] {
		goal, _ := device.Find(p.lesson.Known)
		p.Memory.Panel, p.watches = device, allRound(watchesOf(goal.Checks), p.Robot.Abilities())
		if err := p.unaided(func() error { return p.survey(ctx, p.watches) }); err != nil {
			return nil, err
		}
		if p.isHere(device, len(panels) > 1) {
			p.Say("memory", "this is the panel "+device.Name)
			p.Planner.Credit(planner.SourceMemory)
			p.brief.Checks = goal.Checks
			watches := p.watches
			err := p.fixChecks(goal.Checks, planner.SourceMemory)
			if p.watches = watches; err != nil {
				return nil, err
			}
			// The memory has its second try first, since that asks no model.
			if err := p.readCloser(ctx, &goal); err != nil {
				return nil, err
			}
			return &goal, p.readTheRest(ctx)
		}
		// One that works nothing elsewhere may only have been out of view.
		if !p.unseen || slices.ContainsFunc(goal.Checks, func(c core.Check) bool { return c.Surroundings }) {
			p.Say("memory", "it may be the panel "+device.Name+", but neither its place nor its surroundings bear that out")
			p.Memory.Strangers = append(p.Memory.Strangers, device.Name)
		}
	}
	p.Memory.Panel, p.watches, p.lesson.Known = nil, nil, p.goal
	return nil, nil
}

// readTheRest has the models read the subjects that the memory could not.
func (p *pursuit) readTheRest(ctx context.Context) error {
	unread := slices.DeleteFunc(occupied(p.watches), func(w *watch) bool {
		return !w.hasSubject() || slices.ContainsFunc(w.like, func(like string) bool { return like != "" && like != core.CannotTell })
	})
	if p.Planner.Reading == nil {
		return nil
	}
	return p.survey(ctx, unread)
}

// readCloser tries again at the controls where the start is unclear, since a look stored from there may not be told from afar.
func (p *pursuit) readCloser(ctx context.Context, goal *panel.Goal) error {
	unread := slices.DeleteFunc(slices.Clone(p.watches), func(w *watch) bool {
		last, _ := w.latest()
		return w.known == nil || w.Check.Surroundings || last.Answer != core.CannotTell
	})
	if len(unread) == 0 || len(p.fitting(goal.Routes)) > 0 {
		return nil
	}
	frame, err := p.look(ctx)
	if err != nil {
		return err
	}
	if near, err := p.comeNear(ctx, frame); !near || err != nil {
		return err
	}
	return p.unaided(func() error { return p.glance(ctx, unread) })
}

// comeNear approaches any control of the panel that can be made out from here, and reports whether there is one.
func (p *pursuit) comeNear(ctx context.Context, frame core.Frame) (bool, error) {
	for _, name := range p.Memory.Panel.Controls() {
		box, _, err := p.Memory.Control(frame.Image, name)
		if err != nil || !p.Armed || !p.offers(core.Approach) {
			return false, err
		}
		if box != (core.Box{}) {
			_, err = p.send(ctx, core.Action{Verb: core.Approach, Target: name}, &sighting{frame: frame, box: box})
			return true, passOver(err)
		}
	}
	return false, nil
}

// panelsFor returns the panels here that know the goal, in its own words or, after one question with no picture, in others.
func (p *pursuit) panelsFor(ctx context.Context, frame core.Frame) ([]*panel.Panel, error) {
	having := func(panels []*panel.Panel, words string) []*panel.Panel {
		return slices.DeleteFunc(slices.Clone(panels), func(device *panel.Panel) bool {
			goal, _ := device.Find(words)
			return len(goal.Checks) == 0
		})
	}
	known := having(p.Memory.Candidates(), p.goal)
	shown, err := p.Memory.InView(frame.Image, known)
	if len(shown) > 0 || err != nil {
		return shown, err
	}
	// One that is not in view yet can still be told by what its goal is about.
	if known = slices.DeleteFunc(known, func(device *panel.Panel) bool { return len(device.Things) == 0 }); len(known) > 0 || p.Planner.Planning == nil {
		p.unseen = true
		return known, nil
	}
	if shown, err = p.Memory.InView(frame.Image, p.Memory.Candidates()); err != nil {
		return nil, err
	}
	var wordings, controls []string
	for _, device := range shown {
		for _, goal := range device.Goals {
			wordings = append(wordings, goal.Say[0])
		}
		controls = append(controls, device.Controls()...)
	}
	if len(wordings) == 0 {
		return nil, nil
	}
	restated, err := p.think().Restate(ctx, frame, p.goal, wordings, controls)
	if shown = having(shown, restated); len(shown) > 0 {
		p.Say("memory", "the goal means the same as: "+restated)
		p.lesson.Known = restated
	}
	return shown, err
}

// isHere tells a panel from its look-alikes. What it does elsewhere in the room
// is assumed only at its named place, or where that thing is found as it is stored.
func (p *pursuit) isHere(device *panel.Panel, alike bool) bool {
	found := func(w *watch) bool { return w.known != nil }
	elsewhere := slices.DeleteFunc(slices.Clone(p.watches), func(w *watch) bool { return !w.Check.Surroundings && w.hasSubject() })
	switch {
	case p.Memory.IsAt(device):
		return true
	case len(elsewhere) > 0 && slices.ContainsFunc(elsewhere, (*watch).hasSubject):
		return slices.ContainsFunc(elsewhere, found)
	case p.unseen || len(elsewhere) == len(p.watches):
		return slices.ContainsFunc(p.watches, found)
	}
	return !alike || slices.ContainsFunc(p.watches, found)
}

// fitting returns the routes whose start is measured to hold now.
func (p *pursuit) fitting(routes []panel.Route) []panel.Route {
	return slices.DeleteFunc(slices.Clone(routes), func(route panel.Route) bool {
		for subject, wanted := range route.When {
			if !slices.ContainsFunc(p.watches, func(w *watch) bool {
				unread := p.last == nil && w.Check.Change && !w.Check.Surroundings && !w.visible()
				return planner.SameName(w.name(), subject) && ((w.likeEpoch == p.epoch && slices.Contains(w.like, wanted)) || (unread && throughMenus(route)))
			}) {
				return true
			}
		}
		// A toggle must not be pressed while the goal may hold.
		return len(route.When) == 0 && !slices.ContainsFunc(p.watches, func(w *watch) bool {
			last, _ := w.latest()
			return w.Check.Change || (last.Answer != core.CannotTell && !verify.Supports(w.Check, last))
		})
	})
}

// throughMenus is true of a route on which each of several controls leads to another screen. Those screens show its start.
func throughMenus(route panel.Route) bool {
	steps := slices.DeleteFunc(slices.Clone(route.Steps), func(t panel.Transition) bool { return !t.Action.Verb.UI() })
	return len(steps) > 1 && !slices.ContainsFunc(steps, func(t panel.Transition) bool { return t.On == "" || t.To == "" || t.On == t.To })
}
