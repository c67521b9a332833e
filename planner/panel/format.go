package panel

import (
	"maps"
	"slices"

	"tci/core"
	"tci/core/yamlfile"
	"tci/planner"
)

const version = 1

// These types are panel.yaml as it is written.

type writtenPanel struct {
	Version     int                 `yaml:"version"`
	Place       string              `yaml:"place"`
	Notes       string              `yaml:"notes"`
	Forbidden   []string            `yaml:"forbidden"`
	Screens     []writtenScreen     `yaml:"screens"`
	Things      []Thing             `yaml:"things"`
	Transitions []writtenTransition `yaml:"transitions"`
	Goals       []writtenGoal       `yaml:"goals"`
}

type writtenScreen struct {
	Name     string                   `yaml:"name"`
	Picture  string                   `yaml:"picture"`
	Says     []string                 `yaml:"says"`
	Controls yamlfile.Pairs[core.Box] `yaml:"controls"`
	Lamps    yamlfile.Pairs[core.Box] `yaml:"lamps"`
	Displays yamlfile.Pairs[core.Box] `yaml:"displays"`
	Varies   []core.Box               `yaml:"varies"`
}

type writtenTransition struct {
	On string `yaml:"on"`
	planner.WrittenStep
	To string `yaml:"to"`
}

type writtenGoal struct {
	Say    []string               `yaml:"say"`
	Checks []planner.WrittenCheck `yaml:"checks"`
	// Steps are short for one route with no `when`.
	Steps  []writtenTransition `yaml:"steps"`
	Routes []writtenRoute      `yaml:"routes"`
}

type writtenRoute struct {
	When  yamlfile.Pairs[string] `yaml:"when"`
	Steps []writtenTransition    `yaml:"steps"`
}

// encode keeps the comments of the previous text.
func encode(p *Panel, previous []byte) []byte {
	return yamlfile.Encode(writtenPanel{
		Version: version, Place: p.Place, Notes: p.Notes, Forbidden: p.Forbidden,
		Screens: core.Map(p.Screens, writeScreen), Things: p.Things,
		Transitions: core.Map(p.Transitions, writeTransition), Goals: core.Map(p.Goals, writeGoal),
	}, previous)
}

func writeScreen(s Screen) writtenScreen {
	pair := func(r core.Region) yamlfile.Pair[core.Box] {
		return yamlfile.Pair[core.Box]{Name: r.Name, Value: r.Box}
	}
	return writtenScreen{
		s.Name, s.Picture, s.Says, core.Map(s.Controls, pair), core.Map(s.Lamps, pair), core.Map(s.Displays, pair), s.Varies,
	}
}

func writeTransition(t Transition) writtenTransition {
	return writtenTransition{t.On, planner.WriteStep(t.Step), t.To}
}

func writeGoal(g Goal) writtenGoal {
	written := writtenGoal{Say: g.Say, Checks: planner.WriteChecks(g.Checks), Routes: core.Map(g.Routes, writeRoute)}
	if len(g.Routes) == 1 && len(g.Routes[0].When) == 0 && len(g.Routes[0].Steps) > 0 {
		written.Steps, written.Routes = written.Routes[0].Steps, nil
	}
	return written
}

func writeRoute(r Route) writtenRoute {
	pair := func(subject string) yamlfile.Pair[string] {
		return yamlfile.Pair[string]{Name: subject, Value: r.When[subject]}
	}
	return writtenRoute{core.Map(slices.Sorted(maps.Keys(r.When)), pair), core.Map(r.Steps, writeTransition)}
}
