package planner

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"tci/core"
	"tci/core/yamlfile"
)

const defaultWithin = 5 * time.Second

var lampAnswers = []string{"lit", "unlit"}

func lampQuestion(subject string) string { return "Is " + subject + " lit or unlit?" }

// awayFromPanel is the default of `surroundings`.
func awayFromPanel(view core.View, everywhere bool) bool { return view.Turn != 0 || everywhere }

func within(written *time.Duration) float64 { return seconds(*cmp.Or(written, new(defaultWithin))) }

// seconds rounds once, where Duration.Seconds rounds twice, so that 1.118s is 1.118.
func seconds(d time.Duration) float64 { return float64(d) / float64(time.Second) }

// WrittenCheck is a check as it is written: one of says, is, lamp, room, motion, sound and ask.
type WrittenCheck struct {
	LookAt  string   `yaml:"look_at"`
	Says    []string `yaml:"says"`
	Is      string   `yaml:"is"`
	Lamp    string   `yaml:"lamp"`
	Room    string   `yaml:"room"`
	Motion  string   `yaml:"motion"`
	Sound   string   `yaml:"sound"`
	Ask     string   `yaml:"ask"`
	Answers []string `yaml:"answers"`
	Answer  string   `yaml:"answer"`

	Kind         string         `yaml:"kind"`
	View         core.View      `yaml:"view"`
	Within       *time.Duration `yaml:"within"`
	For          time.Duration  `yaml:"for"`
	Surroundings *bool          `yaml:"surroundings"`
	Everywhere   bool           `yaml:"everywhere"`
}

// SetShorthand lets `expect: Select size` stand for `expect: {says: Select size}`.
func (c *WrittenCheck) SetShorthand(text string) { c.Says = []string{text} }

// ReadChecks returns the checks that stand at a key of a file.
func ReadChecks(file *yamlfile.File, key string, written []WrittenCheck) ([]core.Check, error) {
	var checks []core.Check
	for i, c := range written {
		c.View.Level = c.View.Level || (c.View.Tilt == 0 && file.Has(yamlfile.Item(key, i)+".view.tilt"))
		check, err := c.check()
		if err != nil {
			return nil, file.Errorf(yamlfile.Item(key, i), "%v", err)
		}
		checks = append(checks, check)
	}
	return checks, nil
}

func (c WrittenCheck) check() (core.Check, error) {
	kind := strings.ToLower(cmp.Or(c.Kind, "change"))
	if kind != "state" && kind != "change" {
		return core.Check{}, errors.New("has an unknown kind; use state or change")
	}
	if c.Ask == "" && (c.Answers != nil && c.Lamp == "" || c.Answer != "") {
		return core.Check{}, errors.New("has answers but no question; add `ask`")
	}
	var given []core.Check
	if c.Says != nil {
		given = append(given, core.Check{Cue: core.Text, Subject: cmp.Or(c.LookAt, "the screen"), Expect: c.Says})
	}
	if c.Is != "" {
		given = append(given, core.Check{Cue: core.Text, Subject: cmp.Or(c.LookAt, "the screen"), Expect: []string{c.Is}, Whole: true})
	}
	if c.Lamp != "" {
		if c.Answers == nil {
			c.Answers = lampAnswers
		}
		question := cmp.Or(c.Ask, lampQuestion(c.LookAt))
		given = append(given, core.Check{Cue: core.Lamp, Subject: c.LookAt, Question: question, Answers: c.Answers, Expect: []string{c.Lamp}})
	}
	if c.Room != "" {
		expect := []string{strings.ToLower(c.Room)}
		given = append(given, core.Check{Cue: core.Brightness, Subject: cmp.Or(c.LookAt, "the room"), Expect: expect})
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
	if c.Ask != "" && (c.Lamp == "" || c.Answer != "") {
		if c.Answers == nil {
			c.Answers = []string{"yes", "no"}
		}
		expect := []string{c.Answer}
		given = append(given, core.Check{Cue: core.Appearance, Subject: c.LookAt, Question: c.Ask, Answers: c.Answers, Expect: expect})
	}
	if len(given) != 1 {
		return core.Check{}, errors.New("needs exactly one of says, is, lamp, room, motion, sound and ask")
	}
	check := given[0]
	if check.Subject == "" {
		return core.Check{}, errors.New("needs `look_at`, the thing to look at")
	}
	check.Change, check.View, check.Within, check.For = kind == "change", c.View, within(c.Within), seconds(c.For)
	check.Surroundings, check.Everywhere = *cmp.Or(c.Surroundings, new(awayFromPanel(c.View, c.Everywhere))), c.Everywhere
	return TidyCheck(check)
}
