package scenarios

import (
	"encoding/json"
	"errors"
	"strings"

	"tci/core"
	"tci/core/yamlfile"
	"tci/planner"
)

// written is a scenario's file.
type written struct {
	*Scenario
	OwnChecks []writtenCheck `yaml:"checks"`
	Others    []writtenCheck `yaml:"other_checks"`
	Wrong     []writtenCheck `yaml:"wrong_checks"`
}

// writtenCheck has the keys of a task file's check, so that a slip names its line.
type writtenCheck struct {
	Says       []string  `yaml:"says"    json:"says,omitempty"`
	Is         string    `yaml:"is" json:"is,omitempty"`
	Lamp       string    `yaml:"lamp"    json:"lamp,omitempty"`
	Room       string    `yaml:"room"    json:"room,omitempty"`
	Motion     string    `yaml:"motion" json:"motion,omitempty"`
	Sound      string    `yaml:"sound" json:"sound,omitempty"`
	Ask        string    `yaml:"ask"     json:"ask,omitempty"`
	Answers    []string  `yaml:"answers" json:"answers,omitempty"`
	Answer     string    `yaml:"answer"  json:"answer,omitempty"`
	LookAt     string    `yaml:"look_at" json:"look_at,omitempty"`
	Kind       string    `yaml:"kind"    json:"kind,omitempty"`
	View       core.View `yaml:"view"    json:"view,omitzero"`
	Within     string    `yaml:"within"  json:"within,omitempty"`
	For        string    `yaml:"for" json:"for,omitempty"`
	Everywhere bool      `yaml:"everywhere" json:"everywhere,omitempty"`
}

// SetShorthand lets words stand for `says`.
func (c *writtenCheck) SetShorthand(text string) { c.Says = []string{text} }

// parse leaves the meaning of a check to the reader of task files.
func (c writtenCheck) parse() (core.Check, error) {
	text, err := json.Marshal(map[string]any{"goal": "check", "steps": map[string]string{"wait": "1s"}, "checks": c})
	if err != nil {
		return core.Check{}, err
	}
	task, err := planner.ParseTask("", text)
	if err != nil {
		_, fault, _ := strings.Cut(err.Error(), "checks.1")
		return core.Check{}, errors.New(strings.TrimLeft(fault, ". "))
	}
	return task.Checks[0], nil
}

func (w written) loadChecks(file *yamlfile.File) error {
	for _, list := range []struct {
		key  string
		from []writtenCheck
		into *[]core.Check
	}{{"checks", w.OwnChecks, &w.Checks}, {"other_checks", w.Others, &w.OtherChecks}, {"wrong_checks", w.Wrong, &w.WrongChecks}} {
		for i, c := range list.from {
			check, err := c.parse()
			if err != nil {
				return file.Errorf(yamlfile.Item(list.key, i), "%v", err)
			}
			*list.into = append(*list.into, check)
		}
	}
	if w.Checks == nil && w.Task != "" {
		// A run that does not follow the task file does not need it. LoadTask tells one that does what is wrong.
		if task, err := w.LoadTask(); err == nil {
			w.Checks = task.Checks
		}
	}
	return nil
}
