package agent_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/internal/testkit/script"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/sim"
	"tci/verify"
)

// The replies are a large model's, through manual:, and take as long as they took it.
func TestALargeModelsRepliesStillReachTheGoals(t *testing.T) {
	t.Parallel()
	for scenario, c := range map[string]struct {
		contacts []string
		move     core.Verb
	}{"light-switch": {[]string{"light switch"}, core.Turn}, "microwave": {heating, core.BackUp}} {
		t.Run(scenario, func(t *testing.T) {
			r, replies := enter(t, scenario, sim.Options{}), testkit.Must(script.Load(scenario))
			model := testkit.Must(lmm.New(lmm.Options{Name: "manual:script"}))
			model.Ask = func(_ context.Context, request lmm.Request) (string, error) {
				line, err := replies.Answer(request.Kind, request.Prompt, request.Pictures[0])
				r.clock.Advance(core.Seconds(line.Seconds))
				return line.Reply, err
			}
			source := planner.SourceOf(model)
			r.Planner = &planner.Planner{Reading: source, Pointing: source, Planning: source}
			r.expect(nil, core.Verified, c.contacts...)
			if commands := r.world.Truth().Commands; !slices.Contains(commands, c.move) {
				t.Errorf("no %s in %v", c.move, commands)
			}
		})
	}
}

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
	if between := r.repeats()[0]; len(between) != 1 || between[0].Status != verify.Unmet || between[0].Patience < 59 {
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
