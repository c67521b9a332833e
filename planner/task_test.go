package planner

import (
	"reflect"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

const cleanTask = `goal: Call floor 3
steps:
  - press: "3"
    expect: Going up
  - wait: 2s
checks:
  - {look_at: the door, ask: "Is it open?", answer: "yes", view: {back_up: 1}, within: 1m}
`

func TestATaskFile(t *testing.T) {
	want := &Task{
		Goal: "Call floor 3",
		Steps: []Step{
			{
				Action: core.Action{Verb: core.Press, Target: "3", Count: 1},
				Checks: []core.Check{{Cue: core.Text, Subject: "the screen", Expect: []string{"Going up"}, Change: true, Within: 5}},
			},
			{Action: core.Action{Verb: core.Wait, Seconds: 2}},
		},
		Checks: []core.Check{{
			Cue: core.Appearance, Subject: "the door", Question: "Is it open?", Answers: []string{"no", "yes"}, Expect: []string{"yes"},
			Change: true, View: core.View{BackUp: 1}, Within: 60,
		}},
	}
	for name, text := range map[string]string{
		"clean":    cleanTask,
		"Windows":  "\ufeff" + strings.ReplaceAll(cleanTask, "\n", "\r\n"),
		"unquoted": strings.NewReplacer(`"3"`, "3", `"yes"`, "Yes").Replace(cleanTask),
	} {
		if got, err := LoadTask(testkit.File(t, "task.yaml", text)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestABadTaskFileNamesTheLineAndTheFix(t *testing.T) {
	for _, c := range [][4]string{
		{"press:", "pres:", "t.yaml:3", "press"},
		{"wait: 2s", "wait: 2", "t.yaml:5", "with its unit"},
		{"wait: 2s", "{wait: 2s, turn: 90}", "t.yaml:5", "2 actions"},
		{"wait: 2s", "{wait: 2s, count: 2}", "t.yaml:5", "does not go with wait"},
		{"wait: 2s", "{flip: the lever, direction: over}", "t.yaml:5", "direction"},
		{"wait: 2s", "{swipe: the list, metres: 0.1}", "t.yaml:5", "direction"},
		{"wait: 2s", `go_to: " "`, "t.yaml:5", "place's name"},
		{`answer: "yes"`, "answer: ajar", "t.yaml:7", "not among its answers"},
		{"wait: 2s", "{wait: 2s, until: {shows: 3, each: 1}}", "t.yaml:5", "only for press and rotate"},
		{"wait: 2s", "{press: Up, until: {shows: warm, each: 1}}", "t.yaml:5", "one number"},
		{"wait: 2s", "{press: Up, until: {shows: 3}}", "t.yaml:5", "`each`"},
		{"wait: 2s", "{press: Up, count: 2, until: {shows: 3, each: 1}}", "t.yaml:5", "does the counting"},
		{"expect: Going up", "expect: {sound: chime}", "t.yaml:4", "sound: beep"},
		{"expect: Going up", "expect: {look_at: the fan, motion: fast}", "t.yaml:4", "not among its answers"},
		{"look_at: the door, ", "", "t.yaml:7", "look_at"},
		{"Call floor 3", `""`, "t.yaml:1", "what the task is for"},
		{"goal:", "version: 2\ngoal:", "t.yaml:1", "update"},
		{cleanTask[strings.Index(cleanTask, "checks"):], "", "t.yaml", "success could not be seen"},
	} {
		_, err := ParseTask("t.yaml", []byte(strings.Replace(cleanTask, c[0], c[1], 1)))
		if err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q: %v", c[1], err)
		}
	}
}

func FuzzTask(f *testing.F) {
	f.Add([]byte(cleanTask))
	f.Add([]byte("goal: g\nsteps: [{rotate: k, detents: 2, expect: [{room: darker}, {lamp: lit, look_at: l}]}]"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if task, err := ParseTask("t.yaml", data); err == nil && (len(task.Steps) == 0 || len(task.Checks) == 0) {
			t.Fatalf("took %+v", task)
		}
	})
}
