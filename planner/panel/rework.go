package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tci/core"
)

// Renames has the new name of one screen, and the new names of its parts under their old ones. A part that is not listed was removed.
type Renames struct {
	Screen string
	// Gauges are the screen's lamps and displays.
	Controls, Gauges map[string]string
}

// rework maps the names on the old screens to those on the new ones.
type rework struct {
	old, new []Screen
	renames  map[string]Renames
}

// Rework replaces the screens, and updates the names in the steps, checks and things. renames has an entry under the old name
// of each screen that remains. A transition that needs something removed is dropped. A goal that needs it is an error.
func (p *Panel) Rework(screens []Screen, renames map[string]Renames) error {
	r := rework{p.Screens, screens, renames}
	for i := range p.Goals {
		if missing := r.goal(&p.Goals[i]); missing != "" {
			return fmt.Errorf("the goal %q needs %q; keep that, or remove the goal too", p.Goals[i].Say[0], missing)
		}
	}
	var transitions []Transition
	for _, t := range p.Transitions {
		if r.step(&t) == "" {
			transitions = append(transitions, t)
		}
	}
	var things []Thing
	for _, thing := range p.Things {
		if name, kept := r.subject(thing.Name); kept {
			things = append(things, Thing{name, thing.Looks})
		}
	}
	p.Screens, p.Transitions, p.Things = screens, transitions, things
	return nil
}

func controlsOf(s Screen, r Renames) ([]core.Region, map[string]string) {
	return s.Controls, r.Controls
}

func gaugesOf(s Screen, r Renames) ([]core.Region, map[string]string) {
	return slices.Concat(s.Lamps, s.Displays), r.Gauges
}

// follow returns the new name of a part of one screen, or of any screen if screen is "". kept is false if the part was removed
// and no new box has its name. Words that named no part stay as they are, and so does a name that some screen still has.
func (r rework) follow(words, screen string, of func(Screen, Renames) ([]core.Region, map[string]string)) (name string, kept bool) {
	existed := false
	for _, old := range r.old {
		parts, names := of(old, r.renames[old.Name])
		part := Part(parts, words)
		if part == nil || (screen != "" && old.Name != screen) {
			continue
		}
		if names[part.Name] == part.Name {
			return words, true
		}
		name, existed = cmp.Or(name, names[part.Name]), true
	}
	redrawn := slices.ContainsFunc(r.new, func(s Screen) bool {
		parts, _ := of(s, Renames{})
		return (screen == "" || s.Name == r.renames[screen].Screen) && Part(parts, words) != nil
	})
	return cmp.Or(name, words), name != "" || !existed || redrawn
}

// subject is follow for a check's subject, which may be a lamp, a display or a key.
func (r rework) subject(words string) (name string, kept bool) {
	isGauge := slices.ContainsFunc(r.old, func(s Screen) bool { return Part(slices.Concat(s.Lamps, s.Displays), words) != nil })
	if isGauge {
		return r.follow(words, "", gaugesOf)
	}
	return r.follow(words, "", controlsOf)
}

// goal renames what a goal names. Like step and checks, it returns the name of a removed part that is needed, or "".
func (r rework) goal(g *Goal) (missing string) {
	missing = r.checks(g.Checks)
	for i, route := range g.Routes {
		for j := range route.Steps {
			missing = cmp.Or(missing, r.step(&route.Steps[j]))
		}
		when := map[string]string{}
		for subject, state := range route.When {
			subject, _ = r.subject(subject)
			when[subject] = state
		}
		g.Routes[i].When = when
	}
	return missing
}

func (r rework) step(t *Transition) (missing string) {
	if t.On != "" && r.renames[t.On].Screen == "" {
		return t.On
	}
	target, kept := r.follow(t.Action.Target, t.On, controlsOf)
	if !kept {
		return target
	}
	t.Action.Target, t.On, t.To = target, r.renames[t.On].Screen, r.renames[t.To].Screen
	if t.Setting != nil {
		missing = r.check(&t.Setting.Check)
	}
	return cmp.Or(missing, r.checks(t.Checks))
}

func (r rework) checks(checks []core.Check) (missing string) {
	for i := range checks {
		missing = cmp.Or(missing, r.check(&checks[i]))
	}
	return missing
}

func (r rework) check(check *core.Check) (missing string) {
	name, kept := r.subject(check.Subject)
	if !kept {
		return name
	}
	check.Question, check.Subject = strings.Replace(check.Question, check.Subject, name, 1), name
	return ""
}
