package planner

import (
	"slices"

	"tci/core"
	"tci/core/yamlfile"
)

const taskVersion = 1

// Task is a goal with its steps and checks in words.
type Task struct {
	Goal  string `json:"goal"`
	Steps []Step `json:"steps"`
	// Checks decide the verdict, once every step's own checks have been met.
	Checks []core.Check `json:"checks"`
}

func (t *Task) allChecks() []core.Check {
	checks := slices.Clone(t.Checks)
	for _, step := range t.Steps {
		checks = append(checks, step.Checks...)
		if step.Setting != nil {
			checks = append(checks, step.Setting.Check)
		}
	}
	return checks
}

// LoadTask reads a task file.
func LoadTask(path string) (*Task, error) {
	data, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	return ParseTask(path, data)
}

// ParseTask reads a task file's text. The name is for errors.
func ParseTask(name string, data []byte) (*Task, error) {
	var written struct {
		Version int            `yaml:"version"`
		Goal    string         `yaml:"goal"`
		Steps   []WrittenStep  `yaml:"steps"`
		Checks  []WrittenCheck `yaml:"checks"`
	}
	file, err := yamlfile.Decode(name, data, &written)
	if err == nil {
		err = file.CheckVersion(written.Version, taskVersion)
	}
	if err != nil {
		return nil, err
	}
	task := &Task{}
	if task.Goal, err = CheckGoal(written.Goal); err != nil {
		return nil, file.Errorf("goal", "must say in 1 to %d characters what the task is for", maxGoalLength)
	}
	if len(written.Steps) == 0 {
		return nil, file.Errorf("steps", "is empty; list the actions, such as `- press: Start`")
	}
	for i, s := range written.Steps {
		step, err := s.Read(file, yamlfile.Item("steps", i))
		if err != nil {
			return nil, err
		}
		task.Steps = append(task.Steps, step)
	}
	if task.Checks, err = ReadChecks(file, "checks", written.Checks); err != nil {
		return nil, err
	}
	if last := &task.Steps[len(task.Steps)-1]; len(task.Checks) == 0 {
		task.Checks, last.Checks = last.Checks, nil
	}
	if len(task.Checks) == 0 {
		return nil, file.Errorf("checks", "is empty, so success could not be seen; add one, such as `- says: Done`")
	}
	return task, nil
}
