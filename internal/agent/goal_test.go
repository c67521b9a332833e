package agent_test

import (
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
	"tci/verify"
)

func TestDoneIsNoVerdict(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan()
	r.expect(nil, core.Failed)
}

func TestAPlannerCannotPressAgainBlindly(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Dead: []string{"light switch"}})
	r.plan(press("the light switch"), press("that light switch"))
	r.expect(nil, core.Failed, "light switch", "light switch")
	if between := r.repeats()[0]; len(between) != 1 || between[0].Status != verify.Unmet || between[0].MinTimeout < 59 {
		t.Errorf("the second press came after %+v", between)
	}
}

func TestThePlannerHearsOfARefusal(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan(core.Action{Verb: core.BackUp, Metres: 3}, core.Action{Verb: core.GiveUp, Text: "no room"})
	var history string
	meddle(r.Planner.Planning, func(q planner.Question, _ *planner.Answer) { history = strings.Join(q.Brief.History, "\n") })
	if r.expect(nil, core.Impossible); !strings.Contains(history, "outside its limit") {
		t.Errorf("it was told %q", history)
	}
}

func TestTheStepBudgetEndsARun(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan(slices.Repeat([]core.Action{{Verb: core.Wait, Seconds: 1}}, 4)...)
	r.MaxSteps = 3
	if result := r.expect(nil, core.Unknown); result.Steps != 3 {
		t.Errorf("got %+v", result)
	}
}
