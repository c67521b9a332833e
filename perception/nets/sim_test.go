package nets_test

import (
	"testing"

	"tci/internal/testkit"
	"tci/perception/nets"
	"tci/scenarios"
	"tci/scenarios/sim"
)

func TestSimulatedDisplays(t *testing.T) {
	for _, text := range []string{"12:45", "0:30", "End", "180", "7", "1", "72.5", "---", "88"} {
		file := testkit.File(t, "display.yaml", `
version: 1
goal: Read the display
success: {power: on}
state: {power: off}
room: {size: [2, 2, 2.5]}
robot: {at: [1, 1.2, 1.2]}
devices:
  - name: panel
    wall: north
    at: [1, 1.2]
    size: [0.2, 0.1, 0.01]
    canvas: [400, 200]
    face:
      - {box: [0, 0, 400, 200], fill: "#33363b"}
      - {name: display, shape: segments, box: [40, 45, 360, 155], text: "`+text+`"}
`)
		world := testkit.Must(sim.New(testkit.Must(scenarios.Load(file, "")), sim.NewClock(), sim.Options{}))
		scene, got := world.Oracle().Now(), nets.Line{}
		for _, thing := range scene.Objects() {
			if thing.Name == "display" {
				got = nets.Embedded().ReadDisplay(world.Picture(), scene.Project(thing).Box.Rect())
			}
		}
		if world.Close(); got.Text != text || !got.Sure {
			t.Errorf("%q reads %q at %.2f", text, got.Text, got.Probability)
		}
	}
}
