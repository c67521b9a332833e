package agent_test

import (
	"context"
	"image"
	"strings"
	"testing"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// speck reads one tiny digit in the middle of any picture.
type speck struct{}

func (speck) Read(_ context.Context, picture *image.RGBA) ([]core.Label, error) {
	middle := picture.Rect.Max.Div(2)
	return []core.Label{{Text: "3", Confidence: 0.99, Box: core.BoxOf(image.Rectangle{middle, middle}.Inset(-4))}}, nil
}

func TestPrintThatIsTooSmallIsApproachedAndNeverPressed(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.plan(press(`"3"`))
	r.Planner.Pointing, r.Planner.Labels = nil, speck{}
	var said strings.Builder
	r.Log.Say = func(topic, text string) { said.WriteString(topic + " " + text + "\n") }
	result, err := r.run(nil)
	if err != nil || result.Verdict == core.Verified || len(r.world.Truth().Contacts) > 0 ||
		!strings.Contains(said.String(), "come closer") || !strings.Contains(said.String(), `robot approach "3"`) {
		t.Fatalf("%+v, %v\n%s", result, err, &said)
	}
}

// From close up, the next key of a wide panel is out of the picture.
func TestAControlThatIsNotFoundFromCloseUpIsLookedForFromFurtherBack(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	var backedUp int
	meddle(r.Planner.Pointing, func(q planner.Question, a *planner.Answer) {
		now := count(r.world.Truth().Commands, core.BackUp)
		if q.Subject == "Start" && (backedUp == 0 || backedUp == now) {
			backedUp, *a = now, planner.Answer{}
		}
	})
	if r.expect(r.task(), core.Verified, heating...); backedUp == 0 {
		t.Error("the key was never out of view")
	}
}
