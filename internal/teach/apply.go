package teach

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/core/yamlfile"
	"tci/internal/inspect"
	"tci/planner"
	"tci/planner/panel"
)

// apply puts the annotation into a panel, and leaves the rest of the panel alone.
func (a *Annotation) apply(p *panel.Panel, keep func(*image.RGBA) (string, error)) error {
	for _, control := range a.Allow {
		p.Forbidden = slices.DeleteFunc(p.Forbidden, func(name string) bool { return core.SameName(name, control) })
	}
	picture, err := keep(a.stored)
	if err != nil {
		return err
	}
	if a.SetPlace {
		p.Place = a.Place
	} else if len(p.Screens)+len(p.Things) == 0 && p.Place == "" {
		p.Place = a.DefaultPlace
	}
	if a.SetNotes {
		p.Notes = a.Notes
	}
	screen := screenNamed(p, a.Screen)
	a.panel, a.Screen = p.Name, screen.Name
	for _, old := range inspect.Parts(screen) {
		if !slices.ContainsFunc(a.Parts, old.Clashes) {
			a.warn("screen %q no longer has its %s %q", a.Screen, old.Kind, old.Name)
		}
	}
	*screen = a.storedScreen(picture)
	controls := core.Map(screen.Controls, func(r core.Region) string { return r.Name })
	for _, text := range a.Leads {
		if err := a.lead(p, controls, text); err != nil {
			return err
		}
	}
	for _, name := range a.Forbid {
		a.forbidControl(p, strings.TrimSpace(name))
	}
	return nil
}

func (a *Annotation) warn(format string, args ...any) {
	a.warnings = append(a.warnings, fmt.Sprintf(format, args...))
}

// screenNamed adds the screen, with no picture, if the panel lacks it.
func screenNamed(p *panel.Panel, name string) *panel.Screen {
	i := slices.IndexFunc(p.Screens, func(s panel.Screen) bool { return strings.EqualFold(s.Name, name) })
	if i < 0 {
		i, p.Screens = len(p.Screens), append(p.Screens, panel.Screen{Name: name})
	}
	return &p.Screens[i]
}

// lead takes CONTROL=SCREEN. Either name may hold "=", so the text is cut after the longest control name that fits.
func (a *Annotation) lead(p *panel.Panel, controls []string, text string) error {
	for at := strings.LastIndex(text, "="); at > 0; at = strings.LastIndex(text[:at], "=") {
		i := slices.IndexFunc(controls, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(text[:at])) })
		if to := strings.TrimSpace(text[at+1:]); i >= 0 && to != "" {
			press := planner.Step{Action: core.Action{Verb: core.Press, Target: controls[i], Count: 1}}
			setTransition(p, panel.Transition{On: a.Screen, To: screenNamed(p, to).Name, Step: press})
			return nil
		}
	}
	control, to, _ := strings.Cut(text, "=")
	if strings.TrimSpace(to) == "" || len(controls) == 0 {
		return fmt.Errorf("--leads is %q; write it like Start=cooking, with a control of this screen and the screen that it leads to", text)
	}
	return fmt.Errorf("--leads is %q, but this screen has no such control; %s", text, yamlfile.Suggest(control, controls))
}

// setTransition keeps what is known of the press's effects, if it still leads to the same screen.
func setTransition(p *panel.Panel, t panel.Transition) {
	i := slices.IndexFunc(p.Transitions, func(old panel.Transition) bool {
		singlePress := old.Action.Verb == core.Press && old.Action.Count == 1 && old.Setting == nil
		return singlePress && old.On == t.On && strings.EqualFold(old.Action.Target, t.Action.Target)
	})
	switch {
	case i < 0:
		p.Transitions = append(p.Transitions, t)
	case p.Transitions[i].To == "":
		p.Transitions[i].To = t.To
	case p.Transitions[i].To != t.To:
		p.Transitions[i] = t
	}
}

func (a *Annotation) forbidControl(p *panel.Panel, name string) {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	if !slices.ContainsFunc(p.Forbidden, same) {
		p.Forbidden = append(p.Forbidden, name)
	}
	for _, screen := range p.Screens {
		if slices.ContainsFunc(screen.Controls, func(r core.Region) bool { return same(r.Name) }) {
			return
		}
	}
	a.warn("%q is forbidden, but no screen has a control of that name; check its spelling, or give its box with --control", name)
}
