package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"tci/configs"
	"tci/internal/progress"
	"tci/perception/labels"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/standin"
	"tci/scenarios/trials"
)

// modelFlags say who answers. They override the config.
type modelFlags struct {
	config, model, url, read, point, plan, labels string
	timeout                                       time.Duration
}

// addMain leaves out the models for one kind of question.
func (f *modelFlags) addMain(flags *pflag.FlagSet) {
	flags.StringVar(&f.config, "config", "", "the config `FILE`")
	flags.StringVar(&f.model, "model", "", "`PROVIDER:NAME`: ollama:NAME, openai:NAME (any compatible server) or manual:DIR")
	flags.StringVar(&f.url, "model-url", "", "the model server's `URL`")
	flags.DurationVar(&f.timeout, "model-timeout", 0, "the deadline of one call (default: the provider's own)")
	flags.StringVar(&f.labels, "labels", "", "the label reader's `DIR`, or off (default: $TCI_LABELS)")
}

func (f *modelFlags) add(flags *pflag.FlagSet) {
	f.addMain(flags)
	flags.StringVar(&f.read, "read-model", "", "`PROVIDER:NAME` for reading states")
	flags.StringVar(&f.point, "point-model", "", "`PROVIDER:NAME` for pointing at controls")
	flags.StringVar(&f.plan, "plan-model", "", "`PROVIDER:NAME` for planning")
}

// load returns the defaults, then the file, then the flags.
func (f *modelFlags) load() (c configs.Config, err error) {
	if c = configs.Defaults(); f.config != "" {
		if c, err = configs.Load(f.config); err != nil {
			return c, err
		}
	}
	if f.timeout < 0 {
		return c, fmt.Errorf("--model-timeout is %s; use a positive duration such as 2m", f.timeout)
	}
	c.Labels = cmp.Or(f.labels, c.Labels)
	c.Model = renamed(c.Model, f.model)
	c.Model.URL, c.Model.Timeout = cmp.Or(f.url, c.Model.URL), cmp.Or(f.timeout, c.Model.Timeout)
	for role, name := range map[*configs.Model]string{&c.ReadModel: f.read, &c.PointModel: f.point, &c.PlanModel: f.plan} {
		if name != "" {
			*role = renamed(cmp.Or(*role, c.Model), name)
		}
		if role.Name != "" {
			role.Timeout = cmp.Or(f.timeout, role.Timeout)
		}
	}
	return c, nil
}

// renamed keeps a section's server and key only for the same provider.
func renamed(section configs.Model, name string) configs.Model {
	model := configs.Model{Name: name}
	switch {
	case name == "" || name == section.Name:
		return section
	case section.Name == "" || section.Provider() == standin.Source:
		section.Name = name
		return section
	case section.Provider() == model.Provider():
		model.URL, model.APIKeyEnv, model.Timeout = section.URL, section.APIKeyEnv, section.Timeout
	}
	return model
}

// answerers are a planner's parts.
type answerers struct {
	planner.Planner
	models []*lmm.Model
	reader *labels.Reader
	// cast has the same parts, for whoever gives each episode its own planner.
	cast trials.Cast
}

// newAnswerers gives each kind of question to its model. No server is touched yet.
func newAnswerers(c configs.Config, printer *progress.Printer) (*answerers, error) {
	for _, section := range []configs.Model{c.Model, c.ReadModel, c.PointModel, c.PlanModel} {
		if section.Provider() == standin.Source {
			return nil, fmt.Errorf("%s answers from the simulator's true state, so only tci demo and tci trials can use it; name a model", section.Name)
		}
	}
	return newSimAnswerers(c, printer)
}

// newSimAnswerers also takes stand-ins. They are only named in the cast, since they need a world.
func newSimAnswerers(c configs.Config, printer *progress.Printer) (*answerers, error) {
	a := &answerers{}
	opened := map[configs.Model]*lmm.Model{}
	for _, role := range []struct {
		verb    string
		section configs.Model
		source  **planner.Source
		cast    *trials.Role
		able    func(lmm.Profile) bool
	}{
		{"read", c.ReadModel, &a.Reading, &a.cast.Read, func(lmm.Profile) bool { return true }},
		{"point", c.PointModel, &a.Pointing, &a.cast.Point, func(p lmm.Profile) bool { return p.Points }},
		{"plan", c.PlanModel, &a.Planning, &a.cast.Plan, func(p lmm.Profile) bool { return p.Plans }},
	} {
		section := cmp.Or(role.section, c.Model)
		if section.Name == "" {
			continue
		}
		if is, err := standin.Named(section.Name); err != nil {
			return nil, err
		} else if is {
			role.cast.StandIn = section.Name
			continue
		}
		if opened[section] == nil {
			model, err := openModel(section, printer)
			if err != nil {
				return nil, err
			}
			opened[section], a.models = model, append(a.models, model)
		}
		if model := opened[section]; role.able(model.Profile) {
			*role.source, role.cast.Model = planner.SourceOf(model), model
		} else if role.section.Name != "" {
			return nil, fmt.Errorf("%s cannot %s, by its profile %s; name another model, or set profile: generic for it in the config", model.Name, role.verb, model.Profile.Family)
		}
	}
	if dir := c.LabelsDir(); dir != "" {
		var err error
		if a.reader, err = labels.Open(dir); err != nil {
			return nil, err
		}
		a.Labels, a.cast.Labels = a.reader, a.reader
	}
	return a, nil
}

func newModel(section configs.Model) (*lmm.Model, error) {
	return lmm.New(lmm.Options{Name: section.Name, URL: section.URL, APIKey: section.APIKey(), Timeout: section.Timeout, Profile: section.Profile})
}

func openModel(section configs.Model, printer *progress.Printer) (*lmm.Model, error) {
	model, err := newModel(section)
	if err != nil {
		return nil, err
	}
	ask := model.Ask
	model.Ask = func(ctx context.Context, request lmm.Request) (string, error) {
		defer printer.Busy(fmt.Sprintf("%s (%s)", model.Name, request.Kind))()
		return ask(ctx, request)
	}
	return model, nil
}

func (a *answerers) probe(ctx context.Context) error {
	for _, model := range a.models {
		if err := model.Probe(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *answerers) close() {
	if a.reader != nil {
		a.reader.Close()
	}
}
