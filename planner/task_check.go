package planner

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"tci/core"
	"tci/internal/yamlfile"
)

const defaultWithin = 5 * time.Second

// taskCheck is a check as it is written: one of says, lamp, room, motion, sound and ask.
type taskCheck struct {
	Says    []string `yaml:"says"`
	Lamp    string   `yaml:"lamp"`
	Room    string   `yaml:"room"`
	Motion  string   `yaml:"motion"`
	Sound   string   `yaml:"sound"`
	Ask     string   `yaml:"ask"`
	Answers []string `yaml:"answers"`
	Answer  string   `yaml:"answer"`

	LookAt string         `yaml:"look_at"`
	Kind   string         `yaml:"kind"`
	View   core.View      `yaml:"view"`
	Within *time.Duration `yaml:"within"`
}

// SetShorthand lets `expect: Select size` stand for `expect: {says: Select size}`.
func (c *taskCheck) SetShorthand(text string) { c.Says = []string{text} }

func checksOf(file *yamlfile.File, key string, written []taskCheck) ([]core.Check, error) {
	var checks []core.Check
	for i, c := range written {
		check, err := c.check()
		if err != nil {
			return nil, file.Errorf(yamlfile.Item(key, i), "%v", err)
		}
		checks = append(checks, check)
	}
	return checks, nil
}

func (c taskCheck) check() (core.Check, error) {
	kind := strings.ToLower(cmp.Or(c.Kind, "change"))
	if kind != "state" && kind != "change" {
		return core.Check{}, errors.New("has an unknown kind; use state or change")
	}
	if c.Ask == "" && (c.Answers != nil || c.Answer != "") {
		return core.Check{}, errors.New("has answers but no question; add `ask`")
	}
	var given []core.Check
	if c.Says != nil {
		given = append(given, core.Check{Cue: core.Text, Subject: cmp.Or(c.LookAt, "the screen"), Expect: c.Says})
	}
	if c.Lamp != "" {
		given = append(given, core.Check{
			Cue: core.Lamp, Subject: c.LookAt, Question: "Is " + c.LookAt + " lit or unlit?",
			Answers: []string{"lit", "unlit"}, Expect: []string{c.Lamp},
		})
	}
	if c.Room != "" {
		given = append(given, core.Check{Cue: core.Brightness, Subject: "the room", Expect: []string{strings.ToLower(c.Room)}})
	}
	if c.Motion != "" {
		given = append(given, core.Check{Cue: core.Motion, Subject: c.LookAt, Expect: []string{c.Motion}})
	}
	if c.Sound != "" {
		if !strings.EqualFold(c.Sound, "beep") {
			return core.Check{}, errors.New("can only have `sound: beep`")
		}
		given = append(given, core.Check{Cue: core.Sound, Subject: cmp.Or(c.LookAt, "the device"), Expect: []string{core.Heard}})
	}
	if c.Ask != "" {
		if c.Answers == nil {
			c.Answers = []string{"yes", "no"}
		}
		given = append(given, core.Check{Cue: core.Appearance, Subject: c.LookAt, Question: c.Ask, Answers: c.Answers, Expect: []string{c.Answer}})
	}
	if len(given) != 1 {
		return core.Check{}, errors.New("needs exactly one of says, lamp, room, motion, sound and ask")
	}
	check := given[0]
	if check.Subject == "" {
		return core.Check{}, errors.New("needs `look_at`, the thing to look at")
	}
	check.Change, check.View, check.Within = kind == "change", c.View, cmp.Or(c.Within, new(defaultWithin)).Seconds()
	check.Surroundings = c.View.Turn != 0
	return tidyCheck(check)
}
