package planner

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/core/yamlfile"
)

// WrittenStep is a step as it is written: one verb's key, and its details.
type WrittenStep struct {
	Press    string        `yaml:"press"`
	Hold     string        `yaml:"hold"`
	Flip     string        `yaml:"flip"`
	Rotate   string        `yaml:"rotate"`
	Swipe    string        `yaml:"swipe"`
	Approach string        `yaml:"approach"`
	BackUp   float64       `yaml:"back_up"`
	Strafe   float64       `yaml:"strafe"`
	Turn     float64       `yaml:"turn"`
	Mark     string        `yaml:"mark"`
	ReturnTo string        `yaml:"return_to"`
	GoTo     string        `yaml:"go_to"`
	Wait     time.Duration `yaml:"wait"`
	Ask      string        `yaml:"ask"`
	Look     *writtenLook  `yaml:"look"`

	Count     *int          `yaml:"count"`
	For       time.Duration `yaml:"for"`
	Direction string        `yaml:"direction"`
	Degrees   float64       `yaml:"degrees"`
	Detents   int           `yaml:"detents"`
	Metres    float64       `yaml:"metres"`

	Silent bool           `yaml:"silent"`
	Until  writtenSetting `yaml:"until"`
	Expect []WrittenCheck `yaml:"expect"`
}

type writtenLook struct {
	Pan  float64 `yaml:"pan"`
	Tilt float64 `yaml:"tilt"`
}

type writtenSetting struct {
	LookAt string         `yaml:"look_at"`
	Shows  string         `yaml:"shows"`
	Each   float64        `yaml:"each"`
	View   core.View      `yaml:"view"`
	Within *time.Duration `yaml:"within"`
}

// details gives the verbs that each detail goes with.
var details = []struct {
	key   string
	verbs []core.Verb
}{
	{"count", []core.Verb{core.Press}},
	{"for", []core.Verb{core.Hold}},
	{"direction", []core.Verb{core.Press, core.Flip, core.Swipe}},
	{"degrees", []core.Verb{core.Rotate}},
	{"detents", []core.Verb{core.Rotate}},
	{"metres", []core.Verb{core.Swipe}},
	{"silent", []core.Verb{core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe}},
}

// Read returns the step that stands at a key of a file.
func (s WrittenStep) Read(file *yamlfile.File, key string) (Step, error) {
	direction, look := strings.ToLower(s.Direction), cmp.Or(s.Look, &writtenLook{})
	actions := slices.DeleteFunc([]core.Action{
		{Verb: core.Press, Target: s.Press, Direction: direction, Count: *cmp.Or(s.Count, new(1))},
		{Verb: core.Hold, Target: s.Hold, Seconds: seconds(s.For)},
		{Verb: core.Flip, Target: s.Flip, Direction: direction},
		{Verb: core.Rotate, Target: s.Rotate, Degrees: s.Degrees, Detents: s.Detents},
		{Verb: core.Swipe, Target: s.Swipe, Direction: direction, Metres: s.Metres},
		{Verb: core.Approach, Target: s.Approach},
		{Verb: core.BackUp, Metres: s.BackUp},
		{Verb: core.Strafe, Metres: s.Strafe},
		{Verb: core.Turn, Degrees: s.Turn},
		{Verb: core.Look, Pan: look.Pan, Tilt: look.Tilt},
		{Verb: core.Mark, Pose: s.Mark},
		{Verb: core.ReturnTo, Pose: s.ReturnTo},
		{Verb: core.GoTo, Place: strings.TrimSpace(s.GoTo)},
		{Verb: core.Wait, Seconds: seconds(s.Wait)},
		{Verb: core.Ask, Text: s.Ask},
	}, func(action core.Action) bool { return !file.Has(key + "." + string(action.Verb)) })
	if len(actions) != 1 {
		return Step{}, file.Errorf(key, "has %d actions; give each step one, such as `- press: Start`", len(actions))
	}
	action := actions[0]
	for _, detail := range details {
		if file.Has(key+"."+detail.key) && !slices.Contains(detail.verbs, action.Verb) {
			return Step{}, file.Errorf(key+"."+detail.key, "does not go with %s; remove it", action.Verb)
		}
	}
	setting, err := s.setting(file, key, action.Verb)
	if err != nil {
		return Step{}, err
	}
	if setting != nil && action.Verb == core.Rotate {
		action.Detents = 1 // A placeholder, until the detents are counted from the display.
	}
	if err := CheckAction(action); err != nil {
		return Step{}, file.Errorf(key+"."+string(action.Verb), "%v", err)
	}
	checks, err := ReadChecks(file, key+".expect", s.Expect)
	return Step{Action: action, Checks: checks, Setting: setting, Silent: s.Silent}, err
}

func (s WrittenStep) setting(file *yamlfile.File, step string, verb core.Verb) (*Setting, error) {
	key := step + ".until"
	if !file.Has(key) {
		return nil, nil
	}
	if s.Count != nil || s.Degrees != 0 || s.Detents != 0 {
		return nil, file.Errorf(key, "does the counting; remove count, degrees or detents")
	}
	check, err := TidyCheck(core.Check{
		Cue: core.Text, Subject: cmp.Or(s.Until.LookAt, "the display"), Expect: []string{s.Until.Shows},
		View: s.Until.View, Within: within(s.Until.Within),
	})
	var setting *Setting
	if err == nil {
		setting, err = newSetting(verb, check, s.Until.Each)
	}
	if err != nil {
		return nil, file.Errorf(key, "%v", err)
	}
	return setting, nil
}
