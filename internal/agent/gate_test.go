package agent_test

import (
	"context"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/planner"
	"tci/scenarios/sim"
)

func (r *room) recorded(event, words string) bool {
	return slices.ContainsFunc(r.events, func(e record.Event) bool { return e.Event == event && strings.Contains(string(e.Data), words) })
}

func TestAHeatSourceThatIsNotAllowedIsImpossible(t *testing.T) {
	r := enter(t, "microwave", sim.Options{})
	r.scenario.Allow = nil
	if result := r.expect(r.task(), core.Impossible); result.Warning != "" || !r.recorded("refused", core.RuleForbidden) {
		t.Errorf("got %+v", result)
	}
}

func TestAHeatSourceThatWasNotVerifiedMayHaveBeenLeftOn(t *testing.T) {
	r := enter(t, "microwave", sim.Options{Dead: []string{"+10 sec"}})
	if result := r.expect(r.task(), core.Failed, "+10 sec", "+10 sec"); !strings.Contains(result.Warning, "left on") {
		t.Errorf("got %+v", result)
	}
	r = enter(t, "microwave", sim.Options{})
	task := r.task()
	task.Checks, task.Steps = task.Steps[0].Checks, []planner.Step{{Action: task.Steps[0].Action}}
	if result, _ := r.run(task); result.Verdict != core.Verified || result.Warning != "" {
		t.Errorf("got %+v", result)
	}
}

func TestABoxThatLandsOnTheAlarmIsRefusedAndThePlannerIsTold(t *testing.T) {
	r := enter(t, "light-switch", sim.Options{})
	r.scenario.Goal = "Go to floor 3"
	r.plan(press("the key for floor 3"))
	inner := r.Planner.Pointing.Answerer
	r.Planner.Pointing.Answerer = answerFunc(func(q planner.Question) (planner.Answer, error) {
		if strings.Contains(q.Subject, "floor 3") || strings.Contains(q.Subject, "alarm") {
			q.Subject = "light switch"
		}
		return inner.Answer(t.Context(), q)
	})
	var told string
	meddle(r.Planner.Planning, func(q planner.Question, _ *planner.Answer) { told = strings.Join(q.Brief.History, "\n") })
	r.expect(nil, core.Failed)
	if !strings.Contains(told, `the aim point lies on "the alarm button"`) || !r.recorded("refused", core.RuleForbidden) {
		t.Errorf("the planner was told:\n%s", told)
	}
}

// oneLabel reads ALARM just below the middle of the picture, where an approach puts its target.
type oneLabel struct{ below int }

func (l oneLabel) Read(context.Context, *image.RGBA) ([]core.Label, error) {
	return []core.Label{{Text: "ALARM", Confidence: 1, Box: core.Box{600, 360 + l.below, 680, 390 + l.below}}}, nil
}

func TestALabelBesideTheAimForbidsItAndOneFurtherOffDoesNot(t *testing.T) {
	r := enter(t, "light-switch", sim.Options{})
	r.Planner.Labels = oneLabel{below: 30}
	r.expect(r.task(), core.Impossible)
	r = enter(t, "light-switch", sim.Options{})
	r.Planner.Labels = oneLabel{below: 200}
	r.expect(r.task(), core.Verified, "light switch")
}

func TestAControlWaitsForAYesAndIsThenAimedAtAgain(t *testing.T) {
	for _, yes := range []bool{true, false} {
		r := enter(t, "light-switch", sim.Options{})
		asked := 0
		r.Confirm = func(_ context.Context, p nav.Proposal) bool {
			if drawn := p.Picture.RGBAAt(p.Box[0]-1, p.Box[1]-1); drawn.G != 0 || len(r.world.Truth().Contacts) > 0 {
				t.Errorf("the box's edge is %v, after the contacts %v", drawn, r.world.Truth().Contacts)
			}
			asked++
			r.clock.Advance(time.Minute)
			return yes
		}
		if yes {
			r.expect(r.task(), core.Verified, "light switch")
		} else if r.expect(r.task(), core.Unknown); !r.recorded("refused", `"rule":"confirm"`) {
			t.Error("the refusal is not in the record")
		}
		if asked != 1 {
			t.Errorf("the person was asked %d times", asked)
		}
	}
}

func TestTheTimeBudgetEndsARun(t *testing.T) {
	r := enter(t, "light-switch", sim.Options{})
	r.maxTime = time.Minute
	r.plan(core.Action{Verb: core.Wait, Seconds: 60}, press("light switch"))
	if result := r.expect(nil, core.Unknown); !strings.Contains(result.Reason, "limits.max_time") {
		t.Errorf("got %+v", result)
	}
}
