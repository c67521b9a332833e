package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/planner"
)

// plan asks for a goal's checks, and twice for the next step. Only the display tells the two apart.
func (m modelCheck) plan(ctx context.Context) (bool, error) {
	brief := planner.Brief{Goal: "Make a large drink"}
	checks, took, err := ask(ctx, m.source, planner.Question{Kind: planner.FixChecks, Frame: drawPanel("Select size", false), Brief: &brief})
	if err != nil {
		return false, err
	}
	brief.Verbs = []core.Verb{core.Press, core.Done, core.GiveUp}
	brief.Checks = []core.Check{{Cue: core.Text, Subject: "the display", Expect: []string{"Pouring"}}}
	brief.History = []string{"A cup is in place. Some keys may have been pressed already; the display says what is needed next."}
	right, times := 0, []time.Duration{took}
	for _, turn := range []struct{ display, key string }{{"Select size", "Large"}, {"Press Start", "Start"}} {
		answer, took, err := ask(ctx, m.source, planner.Question{Kind: planner.NextStep, Frame: drawPanel(turn.display, false), Brief: &brief})
		if err != nil {
			return false, err
		}
		right, times = right+oneIf(presses(answer.Step.Action, turn.key)), append(times, took)
	}
	m.judgePlan(len(checks.Checks) > 0, right, slices.Max(times))
	return right > 0 && m.model.Profile.Plans, nil
}

// presses wants the key to be named before any other, since a target may go on to say what is beside it.
func presses(action core.Action, key string) bool {
	for _, word := range core.Words(action.Target) {
		if i := slices.IndexFunc(keys, func(k core.Region) bool { return core.Mentions(word, k.Name) }); i >= 0 {
			return action.Verb == core.Press && keys[i].Name == key
		}
	}
	return false
}

func (m modelCheck) judgePlan(checks bool, right int, longest time.Duration) {
	able, asked := checks && right == 2, m.model.Profile.Plans
	form := "unusable"
	if checks {
		form = "well formed"
	}
	f := Finding{
		Check: "plan", Status: Warn, Facts: facts{"able": able, "checks": checks, "steps": right, "seconds": longest.Seconds()},
		Detail: fmt.Sprintf("%d of 2 steps right, and its checks were %s; up to %s a call", right, form, formatDuration(longest)),
		Fix:    "give the steps in a task file, or name another model in plan_model",
	}
	switch {
	case able && asked:
		f.Status = Pass
	case able:
		f.Fix = fmt.Sprintf("its profile keeps it from planning; to let it, set %s.profile to generic", m.Key)
	case asked && right == 0:
		f.Status = Fail
		f.Fix = "it would press the wrong keys: name another model in plan_model, " +
			"or use task files and name this one only in read_model and point_model"
	}
	m.add(f)
}
