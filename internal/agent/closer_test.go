package agent_test

import (
	"context"
	"image"
	"strings"
	"testing"

	"tci/core"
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
