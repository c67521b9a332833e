package agent_test

import (
	"slices"
	"strings"
	"testing"

	"tci/actuation/robot"
	"tci/core"
	"tci/internal/memory"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios/sim"
	"tci/verify"
)

// lacking is a robot without some of its verbs.
type lacking struct {
	robot.Body
	verbs []core.Verb
}

func (l lacking) Abilities() core.Abilities {
	abilities := l.Body.Abilities()
	abilities.Verbs = slices.DeleteFunc(abilities.Verbs, func(verb core.Verb) bool { return slices.Contains(l.verbs, verb) })
	return abilities
}

func TestATaskHeedsEverywhereAndAHeadingThatWasNotReachedStaysOpen(t *testing.T) {
	t.Parallel()
	task := taskOf("{goal: On, steps: [{press: Power}], checks: [{look_at: the sign, says: open, everywhere: true}]}")
	r := plugRoom(t, "100ms", sim.Options{})
	if r.expect(task, core.Verified, "Power"); count(r.world.Truth().Commands, core.Turn) < 10 {
		t.Errorf("it did only %v", r.world.Truth().Commands)
	}
	r = plugRoom(t, "100ms", sim.Options{})
	r.body = lacking{r.body, []core.Verb{core.Turn, core.Look}}
	r.expect(task, core.Unknown, "Power")
}

func TestARobotThatCannotComeBackStillGetsItsViewpoints(t *testing.T) {
	t.Parallel()
	r := plugRoom(t, "100ms", sim.Options{})
	r.body = lacking{r.body, []core.Verb{core.Mark, core.ReturnTo, core.Locate}}
	r.expect(taskOf("{goal: On, steps: [{press: Power}], checks: ["+plugText+"]}"), core.Verified, "Power")
}

// The first check is met in the first verification, and has lapsed by the second.
func TestDoneHereTakesNoEvidenceFromAnEarlierVerification(t *testing.T) {
	t.Parallel()
	const machine = `state: {step: idle}
success: {step: never}
rules: [{when: {step: first}, after: 90s, set: {step: second}}]`
	r := device(t, machine, "{step}", [3]string{
		"name: Go, text: Go, on: {press: {set: {step: first}}}",
		"name: Left, text: Left, on: {press: []}", "name: Right, text: Right, on: {press: []}",
	}, sim.Options{})
	checks := checksOf("{look_at: the display, says: first, kind: state, within: 9s}, {look_at: the display, says: second, kind: state}")
	r.planWith(checks, press("Go"), core.Action{Verb: core.Done}, core.Action{Verb: core.Wait, Seconds: 90})
	meddle(r.Planner.Planning, func(q planner.Question, a *planner.Answer) {
		a.Step.Here = strings.Contains(strings.Join(q.Brief.History, "\n"), "waited")
	})
	r.MaxSteps = 4
	if result := testkit.Must(r.run(nil)); result.Verdict == core.Verified {
		t.Errorf("got %+v", result)
	}
}

func TestABoxThatLeadsByTooLittleIsNotPressed(t *testing.T) {
	t.Parallel()
	r := plugRoom(t, "100ms", sim.Options{})
	meddle(r.Planner.Reading, func(q planner.Question, a *planner.Answer) {
		if q.Subject == "this key" {
			a.Text = "" // Its label cannot be read.
		}
	})
	// Of the seven viewpoints, four put the key on its neighbour.
	inner, asked := r.Planner.Pointing.Answerer, 0
	r.Planner.Pointing.Answerer = answerFunc(func(q planner.Question) (planner.Answer, error) {
		if q.Subject == "Power" {
			if asked++; slices.Contains([]int{2, 4, 6, 8}, asked) {
				q.Subject = "Spare"
			}
		}
		return inner.Answer(t.Context(), q)
	})
	r.expect(taskOf("{goal: On, steps: [{press: Power}], checks: ["+plugText+"]}"), core.Unknown)
}

func (r *room) remembering(panels string) *room {
	r.Memory = testkit.Must(memory.Open(panels)).Visit("")
	return r
}

func TestALearnedMisreadingDoesNotComeBackAsAMeasurement(t *testing.T) {
	t.Parallel()
	panels, checks := t.TempDir(), checksOf("{look_at: the display, says: Brewing}")
	first := brewer(t).remembering(panels)
	first.planWith(checks, press("Pour"))
	meddle(first.Planner.Reading, func(_ planner.Question, a *planner.Answer) { a.Text = strings.Replace(a.Text, "Pouring", "Brewing", 1) })
	if result := testkit.Must(first.run(nil)); result.Verdict != core.Verified || !result.Learned.Route {
		t.Fatalf("the misreading was not learned: %+v", result)
	}
	second := brewer(t).remembering(panels)
	second.planWith(checks)
	result := testkit.Must(second.run(nil))
	fromMemory := func(e core.Evidence) bool { return e.Source == core.SourceMemory && verify.Supports(checks[0], e) }
	i := slices.IndexFunc(result.Checks[0].Evidence, fromMemory)
	if result.Verdict == core.Verified || i < 0 || result.Checks[0].Evidence[i].Measured {
		t.Errorf("got %+v", result)
	}
}

func TestAPressThatDidNothingIsNotLearned(t *testing.T) {
	t.Parallel()
	panels := t.TempDir()
	r := plugRoom(t, "100ms", sim.Options{}).remembering(panels)
	r.planWith(checksOf(plugText), press("Power"), press("Spare"))
	if result := r.expect(nil, core.Verified, "Power", "Spare"); result.Learned == nil {
		t.Fatalf("got %+v", result)
	}
	stored := testkit.Must(memory.Open(panels)).Panels()[0]
	if got := stored.Controls(); !slices.Equal(got, []string{"Power"}) || len(stored.Goals[0].Routes) > 0 {
		t.Errorf("it stored %v, and the goals %+v", got, stored.Goals)
	}
}
