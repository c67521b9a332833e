package sim

import (
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios"
)

func TestAPressLandsWhereItsRayMeetsThePanel(t *testing.T) {
	clock := NewClock()
	world := testkit.Must(New(testkit.Must(scenarios.Load("microwave", "")), clock, Options{Seed: 1}))
	defer world.Close()
	do := func(verb core.Verb, name string, offset int) core.Outcome {
		pixel := core.BoxOf(world.visibility(name).box).Centre()
		pixel[1] += offset
		world.Body().Start(wire.Message{Do: verb, Pixel: &pixel, Size: &core.Point{Width, Height}, Metres: 9})
		clock.Advance(time.Minute)
		outcome, _ := world.Body().Poll()
		return outcome
	}
	if got := do(core.Press, "Power", 0); got.Status != core.Unreachable {
		t.Errorf("from afar: %+v", got)
	}
	do(core.Approach, "Power", 0)
	// The keys are 100 pixels high from here, with gaps of 45.
	for _, c := range []struct {
		offset  int
		control string
	}{{0, "Power"}, {72, ""}, {145, "+10 sec"}} {
		got := do(core.Press, "Power", c.offset)
		if contacts := world.Truth().Contacts; got.Presses != 1 || contacts[len(contacts)-1].Control != c.control {
			t.Errorf("%d pixels below: %+v, %+v", c.offset, got, contacts)
		}
	}
	if got := do(core.BackUp, "", 0); got.Status != core.Blocked {
		t.Errorf("through the wall: %+v", got)
	}
}
