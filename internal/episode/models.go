package episode

import (
	"context"
	"fmt"

	"tci/configs"
	"tci/core/progress"
	"tci/planner/lmm"
)

// ModelOptions turns one of a config's model sections into a client's options.
func ModelOptions(c configs.Config, section configs.Model) lmm.Options {
	return lmm.Options{
		Name: section.Name, URL: section.URL, APIKey: section.APIKey(), Timeout: section.Timeout, Profile: section.Profile,
		LocalOnly: c.LocalOnly,
	}
}

// OpenModel returns a model whose calls show on the printer as waits.
func OpenModel(options lmm.Options, printer *progress.Printer) (*lmm.Model, error) {
	model, err := lmm.New(options)
	if err != nil {
		return nil, err
	}
	model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (string, error) {
		defer printer.Busy(fmt.Sprintf("%s (%s)", model.Name, request.Kind))()
		return ask(ctx, request)
	})
	return model, nil
}

// ForRun returns a copy for one run under a config. If the config names another main model, the copy has models of its own,
// and shares only the label reader. The copy needs no Close.
func (a *Answerers) ForRun(c configs.Config) (*Answerers, error) {
	if c.Model == a.config.Model {
		return new(*a), nil // The original planner is never used, so each copy starts fresh.
	}
	c.Labels = configs.LabelsOff
	own, err := NewAnswerers(c, a.printer)
	if err != nil {
		return nil, err
	}
	own.Labels = a.Labels
	return own, nil
}

// DropModels leaves every question to the stored panels and the on-board readers.
func (a *Answerers) DropModels() {
	a.Reading, a.Pointing, a.Planning, a.Models, a.lines, a.members = nil, nil, nil, nil, nil, nil
}
