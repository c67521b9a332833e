package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"tci/configs"
	"tci/perception/nets"
	"tci/scenarios/standin"
)

// modelFlags name the models and the label reader. They override the config.
type modelFlags struct {
	config, model, url, read, point, plan, second, labels string
	fallbacks, prompts                                    []string
	localOnly                                             bool
	timeout                                               time.Duration
}

const labelsUsage = "the label reader's `DIR`, or off (default: $TCI_LABELS)"

// addMain adds the main model's flags, and none for the models of single roles.
func (f *modelFlags) addMain(flags *pflag.FlagSet) {
	flags.StringVar(&f.config, "config", "", "the config `FILE`")
	flags.StringVar(&f.model, "model", "",
		"`PROVIDER:NAME`: ollama:NAME, openai:NAME (any compatible server), gemini:NAME, anthropic:NAME or manual:DIR")
	flags.StringVar(&f.url, "model-url", "", "the model server's `URL`")
	flags.DurationVar(&f.timeout, "model-timeout", 0, "the deadline of one call (default: the provider's own)")
	flags.StringVar(&f.labels, "labels", "", labelsUsage)
	flags.BoolVar(&f.localOnly, "local-only", false, "refuse any model that is not on this machine")
}

func (f *modelFlags) addPrompts(flags *pflag.FlagSet) {
	flags.StringArrayVar(&f.prompts, "prompt", nil, "`KIND=FILE` in place of a built-in prompt; tci prompt prints those")
}

func (f *modelFlags) add(flags *pflag.FlagSet) {
	f.addRoles(flags)
	f.addPrompts(flags)
	flags.StringArrayVar(&f.fallbacks, "fallback-model", nil, "`PROVIDER:NAME` to ask when a model cannot be used; more may follow")
	flags.StringVar(&f.second, "second-model", "", "`PROVIDER:NAME` to ask when a model is unsure")
}

// addRoles is for a command that measures the named models, and no others.
func (f *modelFlags) addRoles(flags *pflag.FlagSet) {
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
	named := map[*configs.Model]string{&c.ReadModel: f.read, &c.PointModel: f.point, &c.PlanModel: f.plan, &c.SecondModel: f.second}
	for role, name := range named {
		if name != "" {
			*role = renamed(cmp.Or(*role, c.Model), name)
		}
		if role.Name != "" {
			role.Timeout = cmp.Or(f.timeout, role.Timeout)
		}
	}
	c.LocalOnly, c.FallbackModels = c.LocalOnly || f.localOnly, f.fallbackModels(c.FallbackModels)
	for _, prompt := range f.prompts {
		kind, file, _ := strings.Cut(prompt, "=")
		if file == "" {
			return c, fmt.Errorf("--prompt is %q; write it as KIND=FILE, such as point=point.txt", prompt)
		}
		if c.Prompts == nil {
			c.Prompts = map[string]string{}
		}
		c.Prompts[kind] = file
	}
	return c, useNetworks(c)
}

// useNetworks puts a lab's own networks in place of the built-in ones, for the whole process.
func useNetworks(c configs.Config) error {
	if c.Networks == "" {
		return nil
	}
	own, err := nets.Load(c.Networks)
	if err != nil {
		return fmt.Errorf("networks: %w", err)
	}
	nets.SetDefault(own)
	return nil
}

// fallbackModels take no server from the main model, since that server is what may be down.
func (f *modelFlags) fallbackModels(listed []configs.Model) (models []configs.Model) {
	for _, name := range f.fallbacks {
		section := configs.Model{Name: name}
		if i := slices.IndexFunc(listed, func(m configs.Model) bool { return m.Name == name }); i >= 0 {
			section = listed[i]
		}
		models = append(models, section)
	}
	if models == nil {
		models = listed
	}
	for i := range models {
		models[i].Timeout = cmp.Or(f.timeout, models[i].Timeout)
	}
	return models
}

// renamed gives a config section another model. The server and the key carry over only if the provider stays the same.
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
