package agent_test

import (
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios/sim"
)

func taskOf(text string) *planner.Task {
	return testkit.Must(planner.ParseTask("task.yaml", []byte(text)))
}

// told collects the planner's history.
func (r *room) told() *string {
	var history string
	meddle(r.Planner.Planning, func(q planner.Question, _ *planner.Answer) { history = strings.Join(q.Brief.History, "\n") })
	return &history
}

const setTimer = `{goal: Set 30 s, steps: [{press: +10 sec, until: {shows: "0:30", each: 10, view: {back_up: 0.45}}}],
checks: [{look_at: the display, says: "0:30", kind: state, view: {back_up: 0.45}}]}`

func timer(t *testing.T, options sim.Options) *room {
	options.Start = map[string]string{"mode": "set", "seconds": "10"}
	options.Success = map[string]string{"mode": "set", "cooked": "0", "seconds": "30"}
	return enter(t, "microwave", options)
}

func TestPressesAreCountedFromTheDisplayAndAMissIsMadeUp(t *testing.T) {
	t.Parallel()
	timer(t, sim.Options{}).expect(taskOf(setTimer), core.Verified, "+10 sec", "+10 sec")
	timer(t, sim.Options{Faults: []string{"miss"}}).expect(taskOf(setTimer), core.Verified, "+10 sec", "+10 sec", "+10 sec")
}

func TestACountStopsWhenTheDisplayDoesNotFollow(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]sim.Options{
		"still reads": {Dead: []string{"+10 sec"}}, "does not take it": {Faults: []string{"double"}},
	} {
		if result := timer(t, options).expect(taskOf(setTimer), core.Unknown, "+10 sec", "+10 sec"); !strings.Contains(result.Reason, want) {
			t.Errorf("got %q", result.Reason)
		}
	}
}

func TestABoxOnANeighbourIsOutvotedBeforeThePress(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	// It errs only from close up, and there every time.
	meddle(r.Planner.Pointing, func(q planner.Question, a *planner.Answer) {
		if width := a.Box[2] - a.Box[0]; q.Subject == "+10 sec" && width > 140 {
			a.Box[0], a.Box[2] = a.Box[0]+width*9/8, a.Box[2]+width*9/8
		}
	})
	r.expect(r.task(), core.Verified, heating...)
}

func TestAReaderThatImaginesAChangeVerifiesNothing(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{Dead: []string{"Start"}})
	meddle(r.Planner.Reading, func(_ planner.Question, a *planner.Answer) {
		if len(r.world.Truth().Contacts) > 0 {
			a.Text = "End"
		}
	})
	task := taskOf(`{goal: Go, steps: [{press: Start}], checks: [{look_at: the display, says: End, view: {back_up: 0.45}}]}`)
	r.expect(task, core.Unknown, "Start")
}

func TestPixelsSeeALampThatTheReaderCannot(t *testing.T) {
	t.Parallel()
	task := `{goal: Cook, steps: [{press: Start}], checks: [{look_at: the window, lamp: lit, view: {back_up: 0.6}}]}`
	for verdict, dead := range map[core.Verdict][]string{core.Verified: nil, core.Failed: {"Start"}} {
		r := enter(t, "microwave", sim.Options{Dead: dead, Start: map[string]string{"mode": "set", "seconds": "600"}})
		meddle(r.Planner.Reading, func(_ planner.Question, a *planner.Answer) { a.Text = "lit" })
		if result, err := r.run(taskOf(task)); result.Verdict != verdict {
			t.Errorf("with %v dead: %+v, %v", dead, result.Reason, err)
		}
	}
}

func TestMotionIsMeasured(t *testing.T) {
	t.Parallel()
	task := `{goal: Run it, steps: [{rotate: the speed knob, detents: 2}],
		checks: [{look_at: the blades, motion: moving, view: {back_up: 0.6, tilt: 15}}]}`
	for verdict, plug := range map[core.Verdict]string{core.Verified: "in", core.Failed: "out"} {
		r := enter(t, "fan", sim.Options{Start: map[string]string{"plug": plug, "speed": "0"}})
		meddle(r.Planner.Reading, func(_ planner.Question, a *planner.Answer) { a.Text = core.CannotTell })
		r.expect(taskOf(task), verdict, "speed knob", "speed knob")
	}
}

func TestABeepIsHeardBesideTheDisplay(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave-keypad", sim.Options{Start: map[string]string{"entry": "5"}, Success: map[string]string{"entry": "5"}})
	task := taskOf(`{goal: Cook, steps: [{press: Start}],
		checks: [{sound: beep, within: 30s}, {look_at: the display, says: End, kind: state, view: {back_up: 0.45}}]}`)
	heard := func(e core.Evidence) bool { return e.Answer == core.Heard }
	if result := r.expect(task, core.Verified, "Start"); !slices.ContainsFunc(result.Checks[0].Evidence, heard) {
		t.Errorf("got %+v", result.Checks[0])
	}
}

func TestASwitchIsNotToggledAgainUntilItsLampIsRead(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan(press("the light switch"), press("the light switch"))
	told := r.told()
	if r.expect(nil, core.Verified, "light switch"); !strings.Contains(*told, `the lamp is now read as "unlit"`) {
		t.Errorf("the planner was told:\n%s", *told)
	}
}

func TestGoingInCirclesEndsARun(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan(slices.Repeat([]core.Action{press("the moon")}, 9)...)
	told := r.told()
	result := r.expect(nil, core.Unknown)
	if result.Steps != 4 || !strings.Contains(result.Reason, "circles") || !strings.Contains(*told, "Try another way") {
		t.Errorf("got %+v, after:\n%s", result, *told)
	}
}

// checksInTurn has the planner give each list of checks in turn, and then stay with the last.
func (r *room) checksInTurn(lists ...string) {
	meddle(r.Planner.Planning, func(q planner.Question, a *planner.Answer) {
		if q.Kind == planner.FixChecks {
			a.Checks = taskOf("{goal: g, steps: [{wait: 1s}], checks: " + lists[0] + "}").Checks
			lists = lists[min(1, len(lists)-1):]
		}
	})
}

const (
	onLamp    = "{look_at: the lamp, lamp: unlit, kind: state, view: {turn: 180}}"
	onNothing = "{look_at: the moon, lamp: unlit, kind: state}"
)

func TestACheckThatCannotBeReadIsNeverReplaced(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan(press("the light switch"))
	r.checksInTurn(onNothing, "{room: darker}")
	if r.expect(nil, core.Unknown, "light switch"); r.recorded("checks", "darker") {
		t.Error("other checks were taken")
	}
}

func TestAGoalThatIsOnlyReadAsHoldingNeedsThePlannersWordToo(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	meddle(r.Planner.Reading, func(q planner.Question, a *planner.Answer) {
		a.Text = "unlit"
		if q.Kind == planner.Exclude {
			a.Text = "lit"
		}
	})
	r.plan(core.Action{Verb: core.Done}, press("the light switch"))
	if _, err := r.run(nil); err != nil || !r.world.Truth().Achieved {
		t.Errorf("%v, and the truth is %+v", err, r.world.Truth())
	}
}

func TestACheckOfEveryLampLooksAllRound(t *testing.T) {
	t.Parallel()
	for verdict, rockers := range map[core.Verdict][]string{core.Failed: {"left rocker"}, core.Verified: {"left rocker", "right rocker"}} {
		r := enter(t, "light-multi-gang", sim.Options{})
		var presses []core.Action
		for _, rocker := range rockers {
			presses = append(presses, press(rocker))
		}
		r.planWith([]core.Check{{
			Cue: core.Lamp, Subject: "any light", Surroundings: true, Everywhere: true, Question: "Lit?", Answers: []string{"lit", "unlit"},
			Expect: []string{"unlit"}, View: core.View{BackUp: 0.3}, Within: 2,
		}}, presses...)
		// The stand-in knows each lamp only by its own name.
		for _, source := range []*planner.Source{r.Planner.Pointing, r.Planner.Reading} {
			inner := source.Answerer
			source.Answerer = answerFunc(func(q planner.Question) (a planner.Answer, err error) {
				for _, lamp := range []string{"wall lamp", "floor lamp"} {
					named := q
					named.Subject = strings.Replace(q.Subject, "any light", lamp, 1)
					if a, err = inner.Answer(t.Context(), named); a.Box != (core.Box{}) || (a.Text != "" && a.Text != core.CannotTell) {
						break
					}
				}
				return a, err
			})
		}
		r.expect(nil, verdict, rockers...)
	}
}

func TestThePlainStrategyTakesTheModelsWord(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Dead: []string{"light switch"}})
	r.Plain = true
	meddle(r.Planner.Reading, func(_ planner.Question, a *planner.Answer) { a.Text = "yes" })
	if result, _ := r.run(r.task()); result.Verdict != core.Verified || count(r.world.Truth().Commands, core.Turn) > 0 {
		t.Errorf("%+v, after %v", result, r.world.Truth().Commands)
	}
}
