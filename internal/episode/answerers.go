package episode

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
)

// standInProvider is the provider of the simulator's stand-ins, which this package cannot build.
const standInProvider = "sim"

// Assignment is the first choice for one role: a model, the name of a stand-in, or neither.
type Assignment struct {
	StandIn string
	Model   *lmm.Model
}

// Answerers are a planner, with the models and the label reader that answer for it.
type Answerers struct {
	planner.Planner
	Models []*lmm.Model
	reader *labels.Reader
	// Assigned is for whoever gives each episode its own planner.
	Assigned  struct{ Read, Point, Plan Assignment }
	isStandIn func(name string) (bool, error)

	config  configs.Config
	printer *progress.Printer
	Prompts planner.Prompts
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
	verb     string
	section  configs.Model
	source   **planner.Source
	assigned *Assignment
	able     func(lmm.Profile) bool
}

// NewAnswerers gives each kind of question to its model. No server is touched yet.
func NewAnswerers(c configs.Config, printer *progress.Printer) (*Answerers, error) {
	for _, section := range []configs.Model{c.Model, c.ReadModel, c.PointModel, c.PlanModel} {
		if section.Provider() == standInProvider {
			return nil, fmt.Errorf("%s answers from the simulator's true state, so only tci demo and tci trials can use it; name a model",
				section.Name)
		}
	}
	a, err := NewSimAnswerers(c, printer, func(string) (bool, error) { return false, nil })
	if err == nil {
		a.Detector = labels.Embedded()
	}
	return a, err
}

// NewSimAnswerers also takes stand-ins. They are only named in Assigned, since they need a world.
func NewSimAnswerers(c configs.Config, printer *progress.Printer, isStandIn func(string) (bool, error)) (_ *Answerers, err error) {
	a := &Answerers{
		config: c, printer: printer, team: planner.Failover{Now: time.Now, Say: printer.Say},
		members: map[configs.Model]*member{}, isStandIn: isStandIn,
	}
	a.Errors = map[string]core.ErrorRate{}
	if a.Prompts, err = planner.LoadPrompts(c.Prompts); err != nil {
		return nil, err
	}
	for _, r := range []role{
		{"read", c.ReadModel, &a.Reading, &a.Assigned.Read, func(lmm.Profile) bool { return true }},
		{"point", c.PointModel, &a.Pointing, &a.Assigned.Point, func(p lmm.Profile) bool { return p.Points }},
		{"plan", c.PlanModel, &a.Planning, &a.Assigned.Plan, func(p lmm.Profile) bool { return p.Plans }},
	} {
		if err := a.fill(r); err != nil {
			return nil, err
		}
	}
	if len(a.lines) == 0 && (len(c.FallbackModels) > 0 || c.SecondModel.Name != "") {
		printer.Say("note", "no first model is named, so no fallback or second model is asked")
	}
	if dir := c.LabelsDir(); dir != "" {
		if a.reader, err = labels.Open(dir); err != nil {
			return nil, err
		}
		a.Labels = a.reader
	}
	return a, nil
}

func (a *Answerers) fill(r role) error {
	section := cmp.Or(r.section, a.config.Model)
	if section.Name == "" {
		return nil
	}
	if is, err := a.isStandIn(section.Name); err != nil || is {
		r.assigned.StandIn = section.Name
		if r.source == &a.Reading {
			a.Errors[standInProvider] = section.Errors
		}
		return err
	}
	first, err := a.open(section)
	switch {
	case err != nil:
		return err
	case r.able(first.model.Profile):
		r.assigned.Model = first.model
		return a.backUp(r, first)
	case r.section.Name != "":
		return fmt.Errorf("%s cannot %s, by its profile %s; name another model, or set profile: generic for it in the config",
			first.model.Name, r.verb, first.model.Profile.Family)
	}
	return nil
}

// backUp puts those fallbacks and the second model behind a role's first, whose profiles allow it.
func (a *Answerers) backUp(r role, first *member) error {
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

func (a *Answerers) open(section configs.Model) (*member, error) {
	if a.members[section] == nil {
		model, err := OpenModel(ModelOptions(a.config, section), a.printer)
		if err != nil {
			return nil, err
		}
		a.Errors[model.Name] = cmp.Or(a.Errors[model.Name], section.Errors)
		a.members[section], a.Models = &member{model, a.Prompts.Apply(planner.SourceOf(model))}, append(a.Models, model)
	}
	return a.members[section], nil
}

// Probe fails only if some kind of question has no model left. It warns of the others that are down.
func (a *Answerers) Probe(ctx context.Context) error {
	failures := map[*lmm.Model]error{}
	for _, model := range a.Models {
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
			a.team.BackOff(m.source, err)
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

// Close frees the label reader.
func (a *Answerers) Close() {
	if a.reader != nil {
		a.reader.Close()
	}
}
