package show

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/memory"
	"tci/planner"
	"tci/planner/panel"
)

// Names are the names that a demonstration is stored under. With no Reverse, only the goal itself is stored.
type Names struct {
	Panel   string `json:"panel"`
	Reverse string `json:"reverse"`
}

func (d *Demonstration) panelNamed(name string) *panel.Panel {
	panels := d.Memory.Panels()
	if i := slices.IndexFunc(panels, func(p *panel.Panel) bool { return strings.EqualFold(p.Name, name) }); i >= 0 {
		return panels[i]
	}
	return nil
}

// freeName names a new panel after its first control.
func (d *Demonstration) freeName() string {
	base := fmt.Sprintf("%.48s", strings.Join(core.Words(strings.TrimPrefix(d.forward[0].Action.Target, "the ")), "-"))
	base = cmp.Or(strings.Trim(strings.ReplaceAll(base, "/", "-"), "."), "panel")
	name := base
	for n := 2; d.panelNamed(name) != nil; n++ {
		name = fmt.Sprint(base, "-", n)
	}
	return name
}

func (d *Demonstration) store(names Names) (err error) {
	d.state.Panel = strings.TrimSpace(names.Panel)
	reverse := ""
	if d.state.Reverse != "" && strings.TrimSpace(names.Reverse) != "" {
		if reverse, err = planner.CheckGoal(names.Reverse); err != nil {
			return refusal{err}
		}
		d.state.Reverse = reverse
		if _, same := (&panel.Panel{Goals: []panel.Goal{{Say: []string{d.Goal}}}}).Find(reverse); same == 0 {
			return refuse("the reverse goal needs words of its own")
		}
	}
	d.driver.Robot.FeedWatchdog(3 * d.Planner.Timeout())
	shown := memory.MetCheck{
		Check: d.check, Before: []memory.Example{d.before}, After: []memory.Example{d.after}, Changed: true, Seemed: d.stateBefore,
	}
	if err := d.learn(d.Goal, d.forward, shown); err != nil {
		return refusal{err}
	}
	if reverse == "" {
		d.taught = []string{d.Goal}
		return nil
	}
	undone := memory.MetCheck{Check: d.check, Before: shown.After, After: shown.Before, Changed: true, Seemed: d.check.Expect[0]}
	undone.Check.Expect = []string{d.stateBefore}
	if err := d.learn(reverse, d.reverse, undone); err != nil {
		return refuse("the goal is stored, but its reverse is not: %w", err)
	}
	d.taught = []string{d.Goal, reverse}
	return nil
}

// learn stores a goal as a verified run would. If the panel has the goal already, the demonstration replaces it.
func (d *Demonstration) learn(goal string, actions []memory.ActionRecord, outcome memory.MetCheck) error {
	visit, stored := d.Memory.Visit(d.Place), d.panelNamed(d.state.Panel)
	visit.Panel = cmp.Or(stored, &panel.Panel{Name: d.state.Panel})
	known, knownLooks := len(visit.Panel.Screens), len(cmp.Or(visit.Panel.ThingNamed(outcome.Check.Subject), &panel.Thing{}).Looks)
	learned, err := visit.Learn(memory.Trace{Goal: goal, Known: goal, Actions: actions, Outcomes: []memory.MetCheck{outcome}})
	if err != nil {
		return err
	}
	if !learned.Route {
		return fmt.Errorf("the panel %q has no route for it, since the control has too little round it to be recognised", learned.Panel)
	}
	return d.Memory.Update(learned.Panel, func(p *panel.Panel, _ func(*image.RGBA) (string, error)) error {
		if stored == nil {
			p.Place = d.Place
		}
		_, i := p.Find(goal)
		if i < 0 {
			return fmt.Errorf("the panel %q was changed meanwhile", p.Name)
		}
		// The route has just been added at the end. Older routes stay if they start from another state of the same subject.
		old, subject := p.Goals[i].Routes, outcome.Check.Subject
		newest := old[len(old)-1]
		if thing := p.ThingNamed(subject); thing != nil {
			for n := knownLooks; n < len(thing.Looks); n++ {
				thing.Looks[n].Shown = true
			}
		}
		if len(newest.Steps) == 1 && outcome.Check.Surroundings {
			detachFromScreens(p, &newest.Steps[0], known)
		}
		others := slices.DeleteFunc(old[:len(old)-1], func(r panel.Route) bool {
			return r.When[subject] == "" || r.When[subject] == newest.When[subject]
		})
		p.Goals[i].Checks, p.Goals[i].Routes = []core.Check{outcome.Check}, append(others, newest)
		return nil
	})
}

// detachFromScreens is for a goal of one step whose effect is elsewhere in the room, such as a wall switch. The switch's position and
// lighting say nothing of the room's state, so the step is tied to no screen. Of the screens that this demonstration added,
// only those up to the first that has the control are kept.
func detachFromScreens(p *panel.Panel, step *panel.Transition, known int) {
	first := slices.IndexFunc(p.Screens, func(s panel.Screen) bool { return panel.Part(s.Controls, step.Action.Target) != nil })
	if first < 0 {
		return
	}
	screen := &p.Screens[first]
	control := panel.Part(screen.Controls, step.Action.Target).Box
	if !slices.ContainsFunc(screen.Varies, func(box core.Box) bool { return control.Inside(box) == 1 }) {
		around := control.Rect().Inset(-control.ShortSide() / 5)
		screen.Varies = append(screen.Varies, core.BoxOf(around.Intersect(image.Rectangle{Max: around.Max})))
	}
	p.Screens, step.On, step.To = p.Screens[:max(known, first+1)], "", ""
	gone := func(name string) bool { return name != "" && p.ScreenNamed(name) == nil }
	p.Transitions = slices.DeleteFunc(p.Transitions, func(t panel.Transition) bool { return gone(t.On) || gone(t.To) })
}
