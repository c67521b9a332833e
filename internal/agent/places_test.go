package agent_test

import (
	"slices"
	"strings"
	"testing"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/memory"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
)

func facingAway(s *scenarios.Scenario) { s.Robot.Heading = 130 }

func TestAControlThatIsOutOfViewIsSearchedForHeadFirst(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{}, facingAway)
	r.expect(r.task(), core.Verified, "light switch")
	commands := r.world.Truth().Commands
	if slices.Index(commands, core.Look) > slices.Index(commands, core.Turn) {
		t.Errorf("the base moved first: %v", commands)
	}
}

func TestASearchIsBoundedAndEndsWhereItBegan(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	meddle(r.Planner.Pointing, func(q planner.Question, a *planner.Answer) {
		if q.Subject == "the light switch" {
			a.Box = core.Box{}
		}
	})
	body := r.alter(&altered{})
	result := r.expect(r.task(), core.Unknown)
	returned := slices.ContainsFunc(body.sent(core.ReturnTo), func(m wire.Message) bool { return m.Pose == "_search" })
	if looks := len(body.sent(core.Look)); !strings.Contains(result.Reason, "looked all round") || looks < 18 || looks > 22 || !returned {
		t.Errorf("%s, after %v", result.Reason, r.world.Truth().Commands)
	}
}

func TestAViewWithATurnOrATiltOfZeroLevelsTheHead(t *testing.T) {
	t.Parallel()
	for view, looks := range map[string]int{"{turn: 180}": 1, "{back_up: 0.2, tilt: 0}": 1, "{back_up: 0.2}": 0} {
		r := enter(t, "light-switch", sim.Options{})
		body := r.alter(&altered{})
		r.MaxSteps = 0
		r.expect(taskOf(`{goal: Dim, steps: [{wait: 1s}], checks: [{room: darker, view: `+view+`}]}`), core.Unknown)
		if sent := body.sent(core.Look); len(sent) != looks || (looks > 0 && sent[0].Tilt != 0) {
			t.Errorf("%s: %v", view, r.world.Truth().Commands)
		}
	}
}

// navigating has one place, the hall, which is a turn away from where facingAway starts.
func navigating() *altered {
	return &altered{with: []core.Verb{core.GoTo, core.HasPlace}, change: func(m *wire.Message) {
		switch {
		case m.Do == core.GoTo:
			*m = wire.Message{Do: core.Turn, Degrees: -130}
		case m.Do == core.HasPlace && m.Place == "hall":
			*m = wire.Message{Do: core.Mark, Pose: "known"}
		case m.Do == core.HasPlace:
			*m = wire.Message{Do: core.ReturnTo, Pose: "nowhere"}
		}
	}}
}

func TestARequestATaskAndAStoredGoalGoToTheirPlace(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, way := range []string{"request", "task", "stored goal"} {
		r := enter(t, "light-switch", sim.Options{}, facingAway)
		body, task := r.alter(navigating()), r.task()
		r.Memory = testkit.Must(memory.Open(dir)).Visit("")
		switch way {
		case "request":
			r.GoTo = "hall"
		case "task":
			task.Steps = slices.Insert(task.Steps, 0, planner.Step{Action: core.Action{Verb: core.GoTo, Place: "hall"}})
		default:
			task = nil
		}
		r.expect(task, core.Verified, "light switch")
		first := slices.IndexFunc(body.heard, func(m wire.Message) bool { return m.Do.Moves() })
		if body.heard[first].Do != core.GoTo || body.heard[first].Place != "hall" || len(body.sent(core.GoTo)) != 1 {
			t.Errorf("%s: %v", way, body.heard)
		}
	}
}

func TestAnUnknownPlaceIsRefusedBeforeAnyMotion(t *testing.T) {
	t.Parallel()
	tour := `{goal: Tour, steps: [{go_to: hall}, {press: the light switch}, {go_to: attic}], checks: [{room: darker}]}`
	for name, c := range map[string]struct {
		body  *altered
		place string
	}{"a later step": {navigating(), ""}, "a request": {navigating(), "attic"}, "no navigation": {&altered{}, "attic"}} {
		r := enter(t, "light-switch", sim.Options{})
		r.alter(c.body)
		task := r.task()
		if r.GoTo, r.ArmOut = c.place, true; c.place == "" {
			task = taskOf(tour)
		}
		result := r.expect(task, core.Impossible)
		if !strings.Contains(result.Reason, `"attic"`) || slices.ContainsFunc(c.body.heard, func(m wire.Message) bool { return m.Do.Moves() }) {
			t.Errorf("%s: %s, after %v", name, result.Reason, c.body.heard)
		}
	}
}
