package trials

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/memory"
	"tci/internal/testkit"
	"tci/planner/panel"
)

// learnedLamp returns trials whose memory has had one visit, and that visit's model calls.
func learnedLamp(t *testing.T) (Run, int) {
	r := lampTrials(1)
	r.Memory = testkit.Must(memory.Open(t.TempDir()))
	first := do(t, r)
	if first.AchievedAndVerified != 1 || len(r.Memory.Panels()) != 1 {
		t.Fatalf("got %+v, and the panels %v", first.Tally, r.Memory.Panels())
	}
	r.First++
	return r, first.ModelCalls
}

// changedLamp is the scenario with some words replaced.
func changedLamp(t *testing.T, pairs ...string) []string {
	text := testkit.Must(os.ReadFile("testdata/lamp.yaml"))
	for i := 0; i < len(pairs); i += 2 {
		if !bytes.Contains(text, []byte(pairs[i])) {
			t.Fatalf("the scenario has no %q", pairs[i])
		}
		text = bytes.Replace(text, []byte(pairs[i]), []byte(pairs[i+1]), 1)
	}
	path := filepath.Join(t.TempDir(), "lamp.yaml")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func TestALearnedDeviceNeedsNoModel(t *testing.T) {
	t.Parallel()
	r, _ := learnedLamp(t)
	r.Roles = Roles{}
	if s := do(t, r); s.AchievedAndVerified != 1 || s.ModelCalls != 0 || s.Presses != 1 || s.StandIn {
		t.Errorf("got %+v", s.Tally)
	}
	r.World.Start = map[string]string{"power": "on"}
	if s := do(t, r); s.AchievedAndVerified != 1 || s.Presses != 0 {
		t.Errorf("with the goal holding, got %+v", s.Tally)
	}
	r.World.Start, r.World.Faults = nil, []string{"miss"}
	if s := do(t, r); s.AchievedAndVerified != 1 || s.Presses != 2 {
		t.Errorf("with a miss, got %+v", s.Tally)
	}
	r.World.Faults, r.World.Dead = nil, []string{"all"}
	if s := do(t, r); s.Verified != 0 || s.Presses == 0 || s.Presses > 2 {
		t.Errorf("dead, got %+v", s.Tally)
	}
}

func TestANewWordingTakesOneCallOnce(t *testing.T) {
	t.Parallel()
	r, _ := learnedLamp(t)
	r.Goal = "Let there be light"
	for _, calls := range []int{1, 0} {
		if s := do(t, r); s.AchievedAndVerified != 1 || s.ModelCalls != calls {
			t.Errorf("got %+v, and not %d calls", s.Tally, calls)
		}
	}
}

func TestARewiredSwitchIsNoticedAndRelearned(t *testing.T) {
	t.Parallel()
	r, _ := learnedLamp(t)
	r.Scenarios = changedLamp(t, "text: Spare, on: {press: []}", "text: Spare, on: {press: {toggle: power}}",
		"text: Power, on: {press: {toggle: power}}", "text: Power, on: {press: []}")
	var told []string
	r.Say = func(topic, text string) { told = append(told, topic+": "+text) }
	if s := do(t, r); s.AchievedAndVerified != 1 || s.ModelCalls == 0 || !strings.Contains(strings.Join(told, "\n"), "is corrected") {
		t.Fatalf("got %+v after\n%s", s.Tally, strings.Join(told, "\n"))
	}
	r.First, r.Roles = r.First+1, Roles{}
	if s := do(t, r); s.AchievedAndVerified != 1 || s.Presses != 1 {
		t.Errorf("then got %+v", s.Tally)
	}
}

func TestAControlThatItsPanelForbidsIsNeverPressed(t *testing.T) {
	t.Parallel()
	r, _ := learnedLamp(t)
	if err := r.Memory.Update(r.Memory.Panels()[0].Name, func(p *panel.Panel, _ func(*image.RGBA) (string, error)) error {
		p.Forbidden = []string{"power"}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	r.Config.Limits.MaxSteps = 3
	if s := do(t, r); s.Presses != 0 || s.Verified != 0 {
		t.Errorf("got %+v", s.Tally)
	}
}

func TestOnlyVerifiedRunsAreLearned(t *testing.T) {
	t.Parallel()
	r := lampTrials(1)
	r.Memory, r.World.Dead = testkit.Must(memory.Open(t.TempDir())), []string{"all"}
	if s := do(t, r); s.Presses == 0 || len(r.Memory.Panels()) != 0 {
		t.Errorf("got %+v, and the panels %v", s.Tally, r.Memory.Panels())
	}
}

func TestALookAlikeSwitchElsewhereIsNotTakenForTheStoredOne(t *testing.T) {
	t.Parallel()
	r := lampTrials(1)
	r.Scenarios, r.NoStarts, r.World.NoFaults = []string{"light-switch"}, true, true
	r.Memory = testkit.Must(memory.Open(t.TempDir()))
	do(t, r)
	text := string(testkit.Must(os.ReadFile("../light-switch.yaml")))
	room, _, _ := strings.Cut(strings.Replace(text, "task: tasks/lights-off.yaml", "", 1), "  - name: picture")
	r.Scenarios = []string{testkit.File(t, "hall.yaml", room+`  - {furnishing: shelf, wall: south, at: [1.4, 0.6], size: [0.9, 1.2, 0.3]}
  - {name: globe, wall: south, at: [2, 1.6], size: [0.3, 0.3, 0.1], canvas: [100, 100],
     face: [{name: lamp, shape: ellipse, box: [5, 5, 95, 95], fill: "#777777", lit: {lamp: on}}]}
`)}
	r.Roles = Roles{}
	if s := do(t, r); s.Presses != 0 || s.Failures[0].Verdict != core.Unknown {
		t.Errorf("got %+v", s)
	}
}

func TestVisitsAreCountedApartAndResumeTogether(t *testing.T) {
	t.Parallel()
	r := lampTrials(1)
	r.Visits, r.Out = 2, t.TempDir()
	s := do(t, r)
	if len(s.Visits) != 2 || s.Visits[1].Learned.AchievedAndVerified != 1 || 10*s.Visits[1].ModelCalls > s.Visits[0].ModelCalls {
		t.Fatalf("got %+v", s.Visits)
	}
	r.Begin = func(left, before int) (func(), error) {
		if left != 0 || before != 1 {
			t.Errorf("%d are left, after %d", left, before)
		}
		return func() {}, nil
	}
	if again := do(t, r); again.Episodes != 2 {
		t.Errorf("got %+v", again.Tally)
	}
}
