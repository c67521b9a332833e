package scenarios

import (
	"cmp"

	"tci/core/yamlfile"
	"tci/planner"
)

// written is a scenario's file. Its checks have the keys of a task file's.
type written struct {
	*Scenario
	OwnChecks []planner.WrittenCheck `yaml:"checks"`
	Others    []planner.WrittenCheck `yaml:"other_checks"`
	Wrong     []planner.WrittenCheck `yaml:"wrong_checks"`
}

func (w written) loadChecks(file *yamlfile.File) error {
	var errs [3]error
	w.Checks, errs[0] = planner.ReadChecks(file, "checks", w.OwnChecks)
	w.OtherChecks, errs[1] = planner.ReadChecks(file, "other_checks", w.Others)
	w.WrongChecks, errs[2] = planner.ReadChecks(file, "wrong_checks", w.Wrong)
	if w.Checks == nil && w.Task != "" {
		// A broken task file is not an error here, since a run may not need it. A run that does calls LoadTask itself.
		if task, err := w.LoadTask(); err == nil {
			w.Checks = task.Checks
		}
	}
	return cmp.Or(errs[:]...)
}
