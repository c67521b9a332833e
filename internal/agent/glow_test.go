package agent_test

import (
	"slices"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios/sim"
)

func TestALampsPixelsStandInForAReaderThatLeansButNotForOneThatIsFirm(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		// The reader's answers, as they are asked for and turned round. The lamp is lit.
		right, wrong, expect string
		verdict              core.Verdict
	}{
		"leans against the truth":       {"unlit", "unlit", "lit", core.Verified},
		"leans towards the goal":        {"unlit", "unlit", "unlit", core.Failed},
		"is firm, and wrong":            {"unlit", "lit", "unlit", core.Unknown},
		"is firm against what is hoped": {"unlit", "lit", "lit", core.Unknown},
		"cannot tell":                   {core.CannotTell, core.CannotTell, "lit", core.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := enter(t, "air-purifier", sim.Options{})
			meddle(r.Planner.Reading, func(q planner.Question, a *planner.Answer) {
				a.Text = map[planner.Kind]string{planner.Choose: c.right, planner.Exclude: c.wrong}[q.Kind]
			})
			check := `{look_at: the filter lamp, lamp: ` + c.expect + `, kind: state, within: 1s}`
			result := testkit.Must(r.run(taskOf(`{goal: Look, steps: [{wait: 1s}], checks: [` + check + `]}`)))
			if result.Verdict != c.verdict {
				t.Fatalf("%s (%s)", result.Verdict, result.Reason)
			}
			glow := func(e core.Evidence) bool { return e.Glow && e.Source == core.SourcePixels }
			if c.verdict != core.Unknown && !slices.ContainsFunc(result.Checks[0].Evidence, glow) {
				t.Errorf("pixels are not credited in %+v", result.Checks[0].Evidence)
			}
		})
	}
}
