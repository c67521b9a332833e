package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/perception/labels"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/standin"
	"tci/scenarios/trials"
)

// answerers are a planner's parts.
type answerers struct {
	planner.Planner
	models []*lmm.Model
	reader *labels.Reader
	// cast has the same parts, for whoever gives each episode its own planner.
	cast trials.Cast

	config  configs.Config
	printer *progress.Printer
	prompts planner.Prompts
	team    planner.Failover
	members map[configs.Model]*member
	// lines has, for each kind of question, its model and those that can stand in.
	lines [][]*member
}

// member is a model with its one source, so that an outage is known to every role.
type member struct {
	model  *lmm.Model
	source *planner.Source
}

type role struct {
	verb    string
	section configs.Model
	source  **planner.Source
	cast    *trials.Role
	able    func(lmm.Profile) bool
}

// newAnswerers gives each kind of question to its model. No server is touched yet.
func newAnswerers(c configs.Config, printer *progress.Printer) (*answerers, error) {
	for _, section := range []configs.Model{c.Model, c.ReadModel, c.PointModel, c.PlanModel} {
		if section.Provider() == standin.Source {
			return nil, fmt.Errorf("%s answers from the simulator's true state, so only tci demo and tci trials can use it; name a model", section.Name)
		}
	}
	a, err := newSimAnswerers(c, printer)
	if err == nil {
		a.Detector = labels.Embedded()
	}
	return a, err
}

// newSimAnswerers also takes stand-ins. They are only named in the cast, since they need a world.
func newSimAnswerers(c configs.Config, printer *progress.Printer) (_ *answerers, err error) {
	a := &answerers{config: c, printer: printer, team: planner.Failover{Now: time.Now, Say: printer.Say}, members: map[configs.Model]*member{}}
	a.Errors = map[string]core.ErrorRate{}
	if a.prompts, err = planner.LoadPrompts(c.Prompts); err != nil {
		return nil, err
	}
	for _, r := range []role{
		{"read", c.ReadModel, &a.Reading, &a.cast.Read, func(lmm.Profile) bool { return true }},
		{"point", c.PointModel, &a.Pointing, &a.cast.Point, func(p lmm.Profile) bool { return p.Points }},
		{"plan", c.PlanModel, &a.Planning, &a.cast.Plan, func(p lmm.Profile) bool { return p.Plans }},
	} {
		if err := a.fill(r); err != nil {
			return nil, err
		}
	}
	if len(a.lines) == 0 && (len(c.FallbackModels) > 0 || c.SecondModel.Name != "") {
		printer.Say("note", "no first model is named, so no fallback or second model is asked")
	}
	a.cast.Errors = a.Errors
	if dir := c.LabelsDir(); dir != "" {
		if a.reader, err = labels.Open(dir); err != nil {
			return nil, err
		}
		a.Labels, a.cast.Labels = a.reader, a.reader
	}
	return a, nil
}

func (a *answerers) fill(r role) error {
	section := cmp.Or(r.section, a.config.Model)
	if section.Name == "" {
		return nil
	}
	if is, err := standin.Named(section.Name); err != nil || is {
		r.cast.StandIn = section.Name
		if r.source == &a.Reading {
			a.Errors[standin.Source] = section.Errors
		}
		return err
	}
	first, err := a.open(section)
	switch {
	case err != nil:
		return err
	case r.able(first.model.Profile):
		r.cast.Model = first.model
		return a.backUp(r, first)
	case r.section.Name != "":
		return fmt.Errorf("%s cannot %s, by its profile %s; name another model, or set profile: generic for it in the config", first.model.Name, r.verb, first.model.Profile.Family)
	}
	return nil
}

// backUp puts those fallbacks and the second model behind a role's first, whose profiles allow it.
func (a *answerers) backUp(r role, first *member) error {
	line, sources := []*member{first}, []*planner.Source{first.source}
	for _, section := range a.config.FallbackModels {
		next, err := a.open(section)
		if err != nil {
			return err
		}
		if r.able(next.model.Profile) && !slices.Contains(line, next) {
			line, sources = append(line, next), append(sources, next.source)
		}
	}
	if len(line) == 1 && len(a.config.FallbackModels) > 0 {
		a.printer.Say("note", fmt.Sprintf("no fallback can %s in place of %s", r.verb, first.model.Name))
	}
	a.lines, *r.source = append(a.lines, line), a.team.Fallback(sources...)
	if a.config.SecondModel.Name == "" {
		return nil
	}
	second, err := a.open(a.config.SecondModel)
	if err == nil && second != first && r.able(second.model.Profile) {
		*r.source = a.team.SecondOpinion(*r.source, second.source, a.config.UnsureBelow)
	}
	return err
}

func (a *answerers) open(section configs.Model) (*member, error) {
	if a.members[section] == nil {
		model, err := openModel(modelOptions(a.config, section), a.printer)
		if err != nil {
			return nil, err
		}
		a.Errors[model.Name] = cmp.Or(a.Errors[model.Name], section.Errors)
		a.members[section], a.models = &member{model, a.prompts.Apply(planner.SourceOf(model))}, append(a.models, model)
	}
	return a.members[section], nil
}

// probe fails only if some kind of question has no model left. It warns of the others that are down.
func (a *answerers) probe(ctx context.Context) error {
	failures := map[*lmm.Model]error{}
	for _, model := range a.models {
		err := model.Probe(ctx)
		if _, unusable := errors.AsType[core.UnusableError](err); err != nil && !unusable {
			return err
		}
		failures[model] = err
		for _, line := range a.lines {
			if !slices.ContainsFunc(line, func(m *member) bool { return failures[m.model] == nil }) {
				return allDown(line, failures)
			}
		}
	}
	for _, m := range a.members {
		if err := failures[m.model]; err != nil {
			a.team.Rest(m.source, err)
		}
	}
	return nil
}

func allDown(line []*member, failures map[*lmm.Model]error) error {
	err := failures[line[0].model]
	for _, m := range line[1:] {
		err = fmt.Errorf("%w; then %w", err, failures[m.model])
	}
	return err
}

func (a *answerers) close() {
	if a.reader != nil {
		a.reader.Close()
	}
}
