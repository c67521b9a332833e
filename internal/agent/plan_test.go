package agent_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/planner"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// standingIn has the stand-in plan too, and returns the questions that it gets.
func (r *room) standingIn() *[]planner.Question {
	source := standin.New(standin.NewSolver(r.scenario, nil), r.Camera.(*sim.Oracle), r.clock, 0).Source(standin.Perfect)
	r.Planner = &planner.Planner{Planning: source, Pointing: source, Reading: source}
	return r.asked(source)
}

func TestAPlanThatGoesAsExpectedTakesOneCall(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	questions := r.standingIn()
	result := r.expect(nil, core.Verified, heating...)
	for kind, want := range map[planner.Kind]int{planner.FixChecks: 1, planner.NextStep: 0, planner.Describe: 0} {
		if got := len(ofKind(*questions, kind)); got != want {
			t.Errorf("%d %s questions", got, kind)
		}
	}
	if result.BaseMoves > 6 {
		t.Errorf("%d moves", result.BaseMoves)
	}
}

func TestAPlanStopsAtAStepThatDoesNotShowItsEffect(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{Dead: []string{"+10 sec"}})
	questions := r.standingIn()
	result, err := r.run(nil)
	started := slices.ContainsFunc(r.world.Truth().Contacts, func(c sim.Contact) bool { return c.Control == "Start" })
	if err != nil || result.Verdict == core.Verified || started || len(ofKind(*questions, planner.NextStep)) == 0 {
		t.Errorf("%+v, %v; the truth is %+v", result, err, r.world.Truth())
	}
}

func TestAPlanThatWasMadeBeforeTheBaselineIsDroppedIfTheGoalHolds(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Start: map[string]string{"lamp": "off"}})
	r.plan()
	meddle(r.Planner.Planning, func(q planner.Question, a *planner.Answer) {
		if q.Kind == planner.FixChecks {
			a.Then = []planner.Step{{Action: press("the light switch")}, {Action: core.Action{Verb: core.Done}}}
		}
	})
	r.expect(nil, core.Verified)
}

func TestTheRobotStaysWhereItsVerdictWasReached(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	questions := r.standingIn()
	r.expect(nil, core.Verified, "light switch")
	commands := r.world.Truth().Commands
	if count(commands[slices.Index(commands, core.Press):], core.ReturnTo) > 0 || len(*questions) > 8 {
		t.Errorf("%d calls, and the commands %v", len(*questions), commands)
	}
}

func TestTheGoalReachesNoReader(t *testing.T) {
	t.Parallel()
	for _, scenario := range []string{"light-switch", "microwave"} {
		r := enter(t, scenario, sim.Options{})
		r.scenario.Goal += ", and it is surely a triumph"
		questions := r.standingIn()
		if result, err := r.run(nil); err != nil || result.Verdict != core.Verified {
			t.Fatalf("%+v, %v", result, err)
		}
		for _, q := range *questions {
			plans := q.Kind == planner.FixChecks || q.Kind == planner.NextStep
			if told := q.Brief != nil || strings.Contains(q.Subject+q.Text+strings.Join(q.Options, ""), "triumph"); told != plans {
				t.Errorf("the goal is in a %s question: %v", q.Kind, told)
			}
		}
	}
}

func TestAKeysLabelOutvotesAWrongBoxWithoutAMove(t *testing.T) {
	t.Parallel()
	r := plugRoom(t, "100ms", sim.Options{})
	inner, asked := r.Planner.Pointing.Answerer, 0
	r.Planner.Pointing.Answerer = answerFunc(func(q planner.Question) (planner.Answer, error) {
		if q.Subject == "Power" {
			if asked++; asked == 2 {
				q.Subject = "Spare"
			}
		}
		return inner.Answer(t.Context(), q)
	})
	r.expect(taskOf("{goal: On, steps: [{press: Power}], checks: ["+plugText+"]}"), core.Verified, "Power")
	commands := r.world.Truth().Commands
	if before := commands[:slices.Index(commands, core.Press)]; slices.Contains(before, core.BackUp) {
		t.Errorf("it took %v", before)
	}
}

func TestEachHeadingIsOneTurnFromTheLast(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Start: map[string]string{"lamp": "off"}})
	checks := r.task().Checks
	checks[0].Everywhere, checks[0].View = true, core.View{}
	r.planWith(checks[:1])
	r.expect(nil, core.Verified)
	commands := r.world.Truth().Commands
	if 3*count(commands, core.ReturnTo) > 2*count(commands, core.Turn) {
		t.Errorf("it kept coming back: %v", commands)
	}
}

func TestAPlannerThatGivesUpOnAPressThatWorkedIsNotBelieved(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan(press("the light switch"), core.Action{Verb: core.GiveUp, Text: "it is broken"})
	r.expect(nil, core.Unknown, "light switch")
}

// blockedReturns is a gate whose robot never gets back to a mark.
type blockedReturns struct{ nav.Robot }

func (b blockedReturns) Do(ctx context.Context, command core.Command) (core.Outcome, error) {
	if command.Verb == core.ReturnTo {
		return core.Outcome{Status: core.Blocked}, nil
	}
	return b.Robot.Do(ctx, command)
}

func TestASearchForAViewpointEndsThoughTheRobotCannotReturn(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.wrap = func(gate nav.Robot) nav.Robot { return blockedReturns{gate} }
	r.planWith(checksOf("{look_at: the moon, lamp: unlit, kind: state, everywhere: true}"))
	questions := r.asked(r.Planner.Pointing)
	if r.expect(nil, core.Unknown); len(*questions) > 60 {
		t.Errorf("%d questions", len(*questions))
	}
}
