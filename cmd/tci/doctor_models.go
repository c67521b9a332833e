package main

import (
	"cmp"
	"fmt"
	"slices"

	"tci/configs"
	"tci/internal/doctor"
	"tci/internal/progress"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/standin"
)

// candidates lists each model once, with all that it will be asked.
func candidates(c configs.Config, printer *progress.Printer) (list []doctor.Candidate, err error) {
	prompts, err := planner.LoadPrompts(c.Prompts)
	var seen []configs.Model
	add := func(key string, section configs.Model, points, plans bool) {
		if i := slices.Index(seen, section); i >= 0 {
			list[i].Points, list[i].Plans = list[i].Points || points, list[i].Plans || plans
			return
		}
		if section.Name == "" {
			return
		}
		open := func(profile string) (*lmm.Model, *planner.Source, error) {
			options := modelOptions(c, section)
			options.Profile = cmp.Or(profile, options.Profile)
			model, err := openModel(options, printer)
			if err != nil {
				return nil, nil, err
			}
			return model, prompts.Apply(planner.SourceOf(model)), nil
		}
		if section.Provider() == standin.Source {
			err = cmp.Or(err, fmt.Errorf("%s is no model, and has nothing to check", section.Name))
		} else if _, _, bad := open(""); bad != nil {
			err = cmp.Or(err, bad)
		}
		seen, list = append(seen, section), append(list, doctor.Candidate{Name: section.Name, Key: key, Points: points, Plans: plans, Open: open})
	}
	add("model", c.Model, c.PointModel.Name == "", c.PlanModel.Name == "")
	add("read_model", c.ReadModel, false, false)
	add("point_model", c.PointModel, true, false)
	add("plan_model", c.PlanModel, false, true)
	add("second_model", c.SecondModel, true, true)
	for i, section := range c.FallbackModels {
		add(fmt.Sprint("fallback_models.", i+1), section, true, true)
	}
	return list, err
}
