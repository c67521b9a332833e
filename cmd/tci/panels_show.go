package main

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/planner"
	"tci/planner/panel"
)

func (a *app) showPanel(dir, name string) error {
	name, err := panel.Folder(dir, name)
	if err != nil {
		return err
	}
	m, err := memory.Open(dir)
	if err != nil {
		return err
	}
	for _, p := range m.Panels() {
		if p.Name == name {
			return a.printEither(panelJSON(p), panelText(p, filepath.Join(dir, name, panel.File)))
		}
	}
	for _, err := range m.Skipped() {
		if damaged, _ := errors.AsType[memory.Damaged](err); damaged.Name == name {
			return err
		}
	}
	return fmt.Errorf("%s has no panel %q; `tci panels list` shows those that it has", dir, name)
}

// panelJSON has the keys of panel.yaml, and steps and checks as a run record has them.
func panelJSON(p *panel.Panel) any {
	type object = map[string]any
	step := func(t panel.Transition) any {
		return struct {
			On string `json:"on,omitempty"`
			planner.Step
			To string `json:"to,omitempty"`
		}{t.On, t.Step, t.To}
	}
	look := func(l panel.Look) any {
		return object{"picture": l.Picture, "box": l.Box, "reads": l.Reads, "not": l.Not}
	}
	route := func(r panel.Route) any { return object{"when": r.When, "steps": listOf(r.Steps, step)} }
	return object{
		"name": p.Name, "place": p.Place, "notes": p.Notes, "forbidden": neverNull(p.Forbidden), "transitions": listOf(p.Transitions, step),
		"screens": listOf(p.Screens, func(s panel.Screen) any {
			return object{
				"name": s.Name, "picture": s.Picture, "says": neverNull(s.Says), "varies": neverNull(s.Varies),
				"controls": boxesByName(s.Controls), "lamps": boxesByName(s.Lamps), "displays": boxesByName(s.Displays),
			}
		}),
		"things": listOf(p.Things, func(t panel.Thing) any { return object{"name": t.Name, "looks": listOf(t.Looks, look)} }),
		"goals": listOf(p.Goals, func(g panel.Goal) any {
			return object{"say": g.Say, "checks": neverNull(g.Checks), "routes": listOf(g.Routes, route)}
		}),
	}
}

func neverNull[T any](items []T) []T { return append([]T{}, items...) }

// listOf is core.Map for JSON, where no list is null.
func listOf[A, B any](items []A, convert func(A) B) []B { return neverNull(core.Map(items, convert)) }

func boxesByName(regions []core.Region) map[string]core.Box {
	boxes := map[string]core.Box{}
	for _, r := range regions {
		boxes[r.Name] = r.Box
	}
	return boxes
}

func panelText(p *panel.Panel, path string) string {
	var t table
	t.add("panel", "%s, in %s", panelTitle(p), path)
	for line := range strings.Lines(p.Notes) {
		t.add("notes", "%s", strings.TrimSpace(line))
	}
	for _, name := range p.Forbidden {
		t.add("forbidden", "%s", name)
	}
	for _, s := range p.Screens {
		t.addScreen(&s)
	}
	for _, thing := range p.Things {
		t.add("thing", "%s, in %s", thing.Name, counted(len(thing.Looks), "picture"))
	}
	for _, transition := range p.Transitions {
		t.add("transition", "%s", transitionText(transition))
	}
	for _, goal := range p.Goals {
		t.addGoal(goal)
	}
	return t.String()
}

func (t *table) addScreen(s *panel.Screen) {
	if s.Picture == "" {
		t.add("screen", "%s, not yet taught", s.Name)
	} else {
		t.add("screen", "%s, in %s", s.Name, s.Picture)
	}
	for _, phrase := range s.Says {
		t.add("says", "%s", phrase)
	}
	for _, part := range inspect.Parts(s) {
		t.add(string(part.Kind), "%s=%s", part.Name, inspect.BoxText(part.Box))
	}
	for _, box := range s.Varies {
		t.add("varies", "%s", inspect.BoxText(box))
	}
}

func (t *table) addGoal(goal panel.Goal) {
	t.add("goal", "%s", strings.Join(goal.Say, " | "))
	for _, check := range goal.Checks {
		t.add("check", "%s", check)
	}
	for _, route := range goal.Routes {
		text := ""
		for _, subject := range slices.Sorted(maps.Keys(route.When)) {
			text += fmt.Sprintf("when %s is %q: ", subject, route.When[subject])
		}
		t.add("route", "%s%s", text, strings.Join(listOf(route.Steps, func(s panel.Transition) string { return s.Action.String() }), "; "))
	}
}

func transitionText(t panel.Transition) string {
	text := t.Action.String()
	if t.Setting != nil {
		text += " until " + t.Setting.Check.String()
	}
	if t.On != "" {
		text = "on " + t.On + ", " + text
	}
	if t.To != "" {
		text += ", to " + t.To
	}
	for _, check := range t.Checks {
		text += fmt.Sprintf("; %s within %g s", check, check.Within)
	}
	return text
}
