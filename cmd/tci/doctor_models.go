package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"tci/configs"
	"tci/core/progress"
	"tci/internal/doctor"
	"tci/internal/episode"
	"tci/planner"
	"tci/planner/lmm"
)

// candidates lists each model once, with all that it will be asked.
func candidates(c configs.Config, printer *progress.Printer) (list []doctor.Candidate, err error) {
	// What a run would refuse is refused here. The label reader has its own check.
	c.Labels = configs.LabelsOff
	parts, err := episode.NewAnswerers(c, progress.New(io.Discard, nil))
	if err != nil {
		return nil, err
	}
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
			options := episode.ModelOptions(c, section)
			options.Profile = cmp.Or(profile, options.Profile)
			model, err := episode.OpenModel(options, printer)
			if err != nil {
				return nil, nil, err
			}
			return model, parts.Prompts.Apply(planner.SourceOf(model)), nil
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
	return list, nil
}
