package scenarios

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/internal/testkit"
)

// example is the first one in the manual.
func example() string {
	_, rest, _ := strings.Cut(string(testkit.Must(os.ReadFile("../docs/scenarios.md"))), "```yaml\n")
	text, _, _ := strings.Cut(rest, "```")
	return text
}

func TestEveryCompleteScenarioInTheManualLoads(t *testing.T) {
	const opening = "version: 1\n"
	blocks := strings.Split(string(testkit.Must(os.ReadFile("../docs/scenarios.md"))), "```yaml\n"+opening)[1:]
	if len(blocks) < 4 {
		t.Fatalf("the manual has %d complete scenarios, and not the fan and the three on time", len(blocks))
	}
	for i, block := range blocks {
		text, _, _ := strings.Cut(block, "```")
		if _, err := Load(testkit.File(t, "example.yaml", opening+text), ""); err != nil {
			t.Errorf("example %d: %v", i+1, err)
		}
	}
}

func TestTheManualsExampleLoadsHoweverItIsSaved(t *testing.T) {
	want := []core.Check{
		{Cue: core.Text, Subject: "the display", Expect: []string{"2"}, Within: 5},
		{
			Cue: core.Lamp, Subject: "the power lamp", Question: "Is the power lamp lit or unlit?",
			Answers: []string{"lit", "unlit"}, Expect: []string{"lit"}, Within: 5,
		},
	}
	for _, text := range []string{example(), "\ufeff" + strings.ReplaceAll(example(), "\n", "\r\n")} {
		if s := testkit.Must(Load(testkit.File(t, "fan.yaml", text), "")); !reflect.DeepEqual(s.Checks, want) || s.Faults[0].Name != FaultMiss {
			t.Errorf("%+v", s)
		}
	}
}

func TestACheckKeepsItsWordsAndHasATaskFilesKeys(t *testing.T) {
	says := []string{`<b> & "so" \ on`, "22°C", "0:30", "a: b, #c"}
	text := example() + fmt.Sprintf(`other_checks:
  - {says: %s, view: {back_up: 0.5, turn: -90}, within: 2m}
  - {says: On, view: {back_up: 0.5, tilt: 0}}
  - {says: On, surroundings: true}
`, testkit.Must(json.Marshal(says)))
	checks := testkit.Must(Load(testkit.File(t, "fan.yaml", text), "")).OtherChecks
	if !reflect.DeepEqual(checks[0].Expect, says) || checks[0].Within != 120 || checks[0].View.Turn != -90 {
		t.Errorf("%+v", checks[0])
	}
	if !checks[1].View.Level || !checks[2].Surroundings {
		t.Errorf("%#v", checks[1:])
	}
}

func TestAnErrorNamesTheLineAndTheFix(t *testing.T) {
	for _, c := range [][3]string{
		{"{speed: 3}]", "{sped: 3}]", "did you mean speed?"},
		{"speed: 2}", `speed: ">=two"}`, "whole number"},
		{"max: 3", "max: 2", "widen it"},
		{"max: 3", "max: 0", "min below its max"},
		{"lamp: lit,", "lamp: red,", "not among its answers"},
		{"lamp: lit,", "lamp: lit, within: 5,", "with its unit"},
		{"kind: miss", "kind: mis", "did you mean miss?"},
		{"chance: 0.2", "chance: 20", "0 to 1"},
		{"kind: miss", "kind: miss, control: Powr", "did you mean Power?"},
		{"kind: miss", "kind: person", "add `set`"},
		{"kind: miss", "kind: miss, after: 2s", "remove it"},
		{"pattern: stripes", "pattern: dots", "use one of tiles"},
		{"furnishing: picture", "furnishing: picture, with: fan", "remove it"},
		{"furnishing: picture", "furnishing: sofa", "use one of picture"},
		{"shape: fan", "shape: led", "use `when`"},
		{`"{speed}"`, `"{speed:clok}"`, "did you mean clock?"},
		{"shape: led", "shape: knob, value: power", "list them under `values`"},
		{"shape: led", "shape: rocker, value: speed", "not among the positions"},
		{"icon: power", "icon: powr", "did you mean power?"},
		{"icon: power", "hazard: hot", "did you mean heat?"},
		{"icon: power", "hold_for: 3s", "needs `hold`"},
		{"beep: 2400", "beep: true", "500 to 6000 Hz"},
		{"toggle: power", "append: {power: 1}", "whole number"},
		{"toggle: power", "cycle: {power: on}", "two or more"},
		{"toggle: power", "copy: {power: pwer}", "did you mean power?"},
	} {
		before, _, _ := strings.Cut(example(), c[0])
		line := fmt.Sprintf("fan.yaml:%d:", strings.Count(before, "\n")+1)
		_, err := Load(testkit.File(t, "fan.yaml", strings.Replace(example(), c[0], c[1], 1)), "")
		if err == nil || !strings.Contains(err.Error(), line) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}

func TestAPhotoIsFoundBesideItsScenario(t *testing.T) {
	path := testkit.File(t, "fan.yaml", strings.Replace(example(), "shape: led", "photo: mine.jpg", 1))
	if _, err := Load(path, ""); err == nil || !strings.Contains(err.Error(), "put mine.jpg beside") {
		t.Errorf("without it: %v", err)
	}
	photo := filepath.Join(filepath.Dir(path), "mine.jpg")
	if err := os.WriteFile(photo, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := testkit.Must(Load(path, "data")).Devices[1].Face[3].Photo; got != photo {
		t.Error(got)
	}
}

func TestConditionsAndPlaceholders(t *testing.T) {
	state := map[string]string{"n": "130", "limit": "130", "mode": "eco"}
	for pattern, want := range map[string]bool{
		"130": true, ">=130": true, ">130": false, "<= 130": true, "<130": false, "!=130": false, "!=1": true,
		"-5..130": true, "131..200": false, "{limit}": true, "<{limit}": false, ">{mode}": false,
	} {
		values := Values{"n": {pattern}}
		if (Condition{When: values}).Holds(state) != want || (Condition{Unless: values}).Holds(state) == want {
			t.Errorf("%s should be %t", pattern, want)
		}
	}
	got := Expand("{n} {n:clock} {n:keypad} {n:seconds} {mode:title} {mode:upper} {mode:clock}", state)
	if got != "130 2:10 1:30 90 Eco ECO eco" {
		t.Error(got)
	}
}

func TestARangeKeepsEveryNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := Range{Min: rapid.IntRange(-50, 50).Draw(t, "min"), Wrap: rapid.Bool().Draw(t, "wrap")}
		r.Max = r.Min + rapid.IntRange(1, 50).Draw(t, "span")
		n := rapid.IntRange(-500, 500).Draw(t, "n")
		if kept := r.Keep(n); kept < r.Min || kept > r.Max || r.Keep(kept) != kept || (r.Wrap && (kept-n)%(r.Max-r.Min+1) != 0) {
			t.Fatal(kept)
		}
	})
}

func FuzzScenario(f *testing.F) {
	f.Add([]byte(example()))
	f.Add(testkit.Must(os.ReadFile("sim/testdata/controls.yaml")))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := &Scenario{read: bundled.ReadFile}
		switch err := s.parse("f.yaml", data, "", ""); {
		case err != nil && !strings.HasPrefix(err.Error(), "f.yaml"):
			t.Fatalf("the error does not name the file: %v", err)
		case err == nil && (s.Goal == "" || len(s.Success) == 0):
			t.Fatalf("took %+v", s)
		}
	})
}
