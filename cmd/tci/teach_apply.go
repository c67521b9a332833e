package main

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/core/yamlfile"
	"tci/planner"
	"tci/planner/panel"
)

// apply puts the lesson into a panel, and leaves the rest of it alone.
func (l *lesson) apply(p *panel.Panel, keep func(*image.RGBA) (string, error)) error {
	picture, err := keep(l.stored)
	if err != nil {
		return err
	}
	if l.given("place") {
		p.Place = l.place
	} else if len(p.Screens)+len(p.Things) == 0 && p.Place == "" {
		p.Place = l.defaultPlace
	}
	if l.given("notes") || l.given("notes-file") {
		p.Notes = l.notes
	}
	screen := screenNamed(p, l.screen)
	l.panel, l.screen = p.Name, screen.Name
	for _, old := range partsOf(screen) {
		if !slices.ContainsFunc(l.parts, old.Clashes) {
			l.warn("screen %q no longer has its %s %q", l.screen, old.Kind, old.Name)
		}
	}
	*screen = l.storedScreen(picture)
	controls := listOf(screen.Controls, func(r core.Region) string { return r.Name })
	for _, text := range l.leads {
		if err := l.lead(p, controls, text); err != nil {
			return err
		}
	}
	for _, name := range l.forbid {
		l.forbidControl(p, strings.TrimSpace(name))
	}
	return nil
}

func (l *lesson) warn(format string, args ...any) {
	l.warnings = append(l.warnings, fmt.Sprintf(format, args...))
}

// screenNamed adds the screen, with no picture, if the panel lacks it.
func screenNamed(p *panel.Panel, name string) *panel.Screen {
	i := slices.IndexFunc(p.Screens, func(s panel.Screen) bool { return strings.EqualFold(s.Name, name) })
	if i < 0 {
		i, p.Screens = len(p.Screens), append(p.Screens, panel.Screen{Name: name})
	}
	return &p.Screens[i]
}

// lead takes CONTROL=SCREEN. Either name may hold "=", so it is cut after the longest name of a control.
func (l *lesson) lead(p *panel.Panel, controls []string, text string) error {
	for at := strings.LastIndex(text, "="); at > 0; at = strings.LastIndex(text[:at], "=") {
		i := slices.IndexFunc(controls, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(text[:at])) })
		if to := strings.TrimSpace(text[at+1:]); i >= 0 && to != "" {
			setTransition(p, panel.Transition{On: l.screen, To: screenNamed(p, to).Name, Step: planner.Step{Action: core.Action{Verb: core.Press, Target: controls[i], Count: 1}}})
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
		return old.On == t.On && old.Action.Verb == core.Press && old.Action.Count == 1 && old.Setting == nil && strings.EqualFold(old.Action.Target, t.Action.Target)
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

func (l *lesson) forbidControl(p *panel.Panel, name string) {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	if !slices.ContainsFunc(p.Forbidden, same) {
		p.Forbidden = append(p.Forbidden, name)
	}
	for _, screen := range p.Screens {
		if slices.ContainsFunc(screen.Controls, func(r core.Region) bool { return same(r.Name) }) {
			return
		}
	}
	l.warn("%q is forbidden, but no screen has a control of that name; check its spelling, or give its box with --control", name)
}
