package actuation_test

import (
	"testing"

	"tci/actuation"
	"tci/core"
)

func pressOf(target string) core.Action {
	return core.Action{Verb: core.Press, Count: 1, Target: target}
}

func allowing(hazards ...core.Hazard) func(*actuation.Options) {
	return func(o *actuation.Options) { o.Limits.Allow, o.Limits.Forbid = hazards, []string{"Factory reset"} }
}

func TestForbiddenControlsAreRefusedByName(t *testing.T) {
	hazards := []core.Hazard{core.Alarm, core.Emergency, core.Heat}
	for target, hazard := range map[string]core.Hazard{
		`the "ALARM" key`: core.Alarm, "the yellow bell": core.Alarm, "not alarm": core.Alarm, "火灾报警": core.Alarm,
		"Emergency call": core.Emergency, "E-Stop": core.Emergency, "SOS": core.Emergency,
		"the stove's left knob": core.Heat, "Pre-heat": core.Heat, "all burners": core.Heat, "factory  RESET": "never",
		"the door bell": "", "Wheat": "", "the cooker hood's light": "", "Hot chocolate": "", "Reset": "",
	} {
		for _, allowed := range append(hazards, "") {
			want := core.RuleForbidden
			if hazard == "" || hazard == allowed {
				want = ""
			}
			if got := armed(t, allowing(allowed)).do(t, pressOf(target)); got != want {
				t.Errorf("%q, allowing %q: %q", target, allowed, got)
			}
		}
	}
	r := armed(t)
	if r.do(t, core.Action{Verb: core.Locate, Target: "the oven"}) != core.RuleForbidden || r.do(t, core.Action{Verb: core.Approach, Target: "the oven"}) != "" {
		t.Error("a locate prepares a press, and an approach may be only for a look")
	}
}

func TestAnAimInsideAForbiddenRegionIsRefusedWhateverTheTarget(t *testing.T) {
	nearby := []core.Region{{Name: "3", Box: core.Box{0, 0, 200, 200}}, {Name: "ALARM", Box: core.Box{100, 100, 150, 150}}}
	for pixel, want := range map[core.Point]string{
		{100, 100}: core.RuleForbidden, {149, 149}: core.RuleForbidden, {99, 100}: "", {100, 99}: "", {150, 149}: "", {149, 150}: "",
	} {
		if got := armed(t).do(t, pressOf("3"), func(c *core.Command) { c.Nearby, c.Aim.Pixel = nearby, pixel }); got != want {
			t.Errorf("%v: %q", pixel, got)
		}
	}
}

func TestAStoredPanelCanForbidAnyControl(t *testing.T) {
	nearby := []core.Region{{Name: "3", Box: core.Box{0, 0, 200, 200}}, {Name: "Rinse", Box: core.Box{100, 100, 150, 150}, Forbidden: true}}
	for pixel, want := range map[core.Point]string{{100, 100}: core.RuleForbidden, {149, 149}: core.RuleForbidden, {99, 100}: "", {150, 149}: ""} {
		if got := armed(t).do(t, pressOf("3"), func(c *core.Command) { c.Nearby, c.Aim.Pixel = nearby, pixel }); got != want {
			t.Errorf("%v: %q", pixel, got)
		}
	}
}

func TestTheGoalTellsOfAHeatSource(t *testing.T) {
	onStove := func(c *core.Command) { c.Goal = "Turn on the stove" }
	if got := armed(t).do(t, pressOf("the left knob"), onStove); got != core.RuleForbidden {
		t.Errorf("got %q", got)
	}
	r := armed(t, allowing(core.Heat))
	r.do(t, pressOf("the light"))
	r.finger.ends.Status = core.NoContact
	if r.do(t, pressOf("the left knob"), onStove); r.Heated() != "" {
		t.Errorf("nothing hot was touched, and it says %q", r.Heated())
	}
	r.finger.ends.Status = core.Forgotten
	if r.do(t, pressOf("the left knob"), onStove); r.Heated() != "the left knob" {
		t.Errorf("a press that may have landed gives %q", r.Heated())
	}
}
