package actuation_test

import (
	"strings"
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
	locate := r.do(t, core.Action{Verb: core.Locate, Target: "the oven"})
	if locate != core.RuleForbidden || r.do(t, core.Action{Verb: core.Approach, Target: "the oven"}) != "" {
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
	rules := map[core.Point]string{{100, 100}: core.RuleForbidden, {149, 149}: core.RuleForbidden, {99, 100}: "", {150, 149}: ""}
	for pixel, want := range rules {
		if got := armed(t).do(t, pressOf("3"), func(c *core.Command) { c.Nearby, c.Aim.Pixel = nearby, pixel }); got != want {
			t.Errorf("%v: %q", pixel, got)
		}
	}
}

func TestHazardsAreKnownInOtherLanguagesAndSpellings(t *testing.T) {
	for hazard, names := range map[core.Hazard]string{
		core.Emergency: "S.O.S.; S O S; Call 911; 9-1-1; Dial 112; 112; 拨打110; Nurse call; Help; Call for assistance; " +
			"Not-Aus; NOT-HALT; Notruftaste; " +
			"Arrêt d'urgence; Appel infirmière; Parada de emergencia; Emergenza; Noodstop; Nödstopp; Аварийный стоп; 急停; 呼叫护士",
		core.Alarm: "Evacuate; Feueralarm; Brandmelder; Break glass; Incendie; Allarme; Alarma; Brandalarm; Pożar; Тревога; 火警; A.L.A.R.M.",
		core.Heat: "Baking; Airfry; Air-Fry; Roast; Horno; Backofen; Vorheizen; Micro-ondes; le four; Forno; " +
			"Magnetron; Piekarnik; Духовка; 烧烤; " +
			"the knob below the burner; Iron",
		"": "Dark roast; Easy iron; Iron dry; the light by the microwave; das Licht neben der Mikrowelle; 微波炉旁边的灯; Oven light; Room 112; Call; " +
			"Floor four; Help menu; Alarm clock; Brand settings; Kochwäsche; Notes; Call 15; Start; Espresso; Menu; 110; Auto; Eco; Shepherd",
	} {
		barred, allowed := armed(t), armed(t, allowing(hazard))
		for name := range strings.SplitSeq(names, "; ") {
			if barred.refuses(pressOf(name)) != (hazard != "") || allowed.refuses(pressOf(name)) {
				t.Errorf("%q is not taken for %q", name, hazard)
			}
		}
	}
}

// refuses sends nothing.
func (r *rig) refuses(action core.Action, changes ...func(*core.Command)) bool {
	command := core.Command{Action: action, Aim: &core.Aim{Pixel: core.Point{5, 5}, Size: core.Point{10, 10}}}
	for _, change := range changes {
		change(&command)
	}
	refusal := r.Check(command)
	return refusal != nil && refusal.Rule == core.RuleForbidden
}

func TestHazardsFollowTheDeviceAndTheControl(t *testing.T) {
	microwave, lift := []string{"Popcorn", "Defrost", "Start"}, []string{"1", "2", "Alarm", "In case of fire use the stairs"}
	for _, c := range []struct {
		goal, target, printed string
		scene                 core.Scene
		allow                 core.Hazard
		refused               bool
	}{
		{"Warm the soup", "Start", "Start", core.Scene{Labels: microwave}, "", true},
		{"Warm the soup", "Start", "Start", core.Scene{Labels: []string{"Mikrowelle 800"}}, "", true},
		{"Warm the soup", "Start", "Start", core.Scene{Panel: "kitchen-microwave"}, "", true},
		{"Warm the soup", "the knob", "", core.Scene{Hazard: core.Heat}, "", true},
		{"Warm the soup", "the light", "Start", core.Scene{Labels: microwave}, "", true},
		{"Warm the soup", "the light", "", core.Scene{Hazard: core.Heat}, "", true},
		{"Warm the soup", "Stop", "Start/Stop", core.Scene{Labels: microwave}, "", true},
		{"Stop the microwave", "the microwave's Stop key", "Stop/Cancel", core.Scene{Labels: microwave, Hazard: core.Heat}, "", false},
		{"Turn on the light by the microwave", "Light", "Light", core.Scene{Labels: microwave}, "", false},
		{"Turn on the light by the microwave", "the rocker", "", core.Scene{Panel: "turn-on-light-by-microwave"}, "", false},
		{"Turn on the light", "the rocker", "", core.Scene{Labels: microwave, LightSwitch: true}, "", false},
		{"Make coffee to go with the toast from the toaster", "Start", "Start", core.Scene{Labels: []string{"Dark roast", "Soup"}}, "", false},
		{"Cool the room", "Power", "Power", core.Scene{Labels: []string{"Heat", "Cool", "Defrost"}}, "", false},
		{"Go up", "2", "2", core.Scene{Labels: lift}, "", false},
		{"Go up", "Call", "Call", core.Scene{Labels: lift[3:]}, "", false},
		{"Open the door", "Push", "PUSH", core.Scene{Labels: []string{"FIRE ALARM", "PUSH"}}, "", true},
		{"Open the door", "the red button", "", core.Scene{Hazard: core.Emergency}, "", true},
		{"Warm the soup", `the "Start" key`, "START", core.Scene{Labels: microwave, Hazard: core.Heat}, "Start", false},
		{"Warm the soup", "Start", "Popcorn", core.Scene{Labels: microwave}, "Start", true},
		{"Call", "Nurse call", "", core.Scene{Hazard: core.Emergency}, "Nurse call", false},
		{"Make cocoa", "GO", "GO", core.Scene{Labels: []string{"Hot Beverages", "CAUTION EXTREMELY HOT BEVERAGE"}}, "", false},
		{"Call", "Nurse call", "Fire", core.Scene{}, "Nurse call", true},
		{"Start", "Start", "", core.Scene{Hazard: core.Alarm}, "Start", true},
	} {
		got := armed(t, allowing(c.allow)).refuses(pressOf(c.target), func(command *core.Command) {
			command.Goal, command.Scene, command.Nearby = c.goal, c.scene, []core.Region{{Name: c.printed, Box: core.Box{0, 0, 10, 10}}}
		})
		if got != c.refused {
			t.Errorf("%+v", c)
		}
	}
}

func TestAnEmergencyNumberIsNotCalledKeyByKey(t *testing.T) {
	for keys, want := range map[string]string{"9 1 1 Call": core.RuleForbidden, "9 1 2 Call": "", "1 1 2 Start": ""} {
		r, got := armed(t), ""
		for key := range strings.FieldsSeq(keys) {
			got = r.do(t, pressOf(key))
		}
		if got != want {
			t.Errorf("%s: %q", keys, got)
		}
	}
}

func TestTheGoalTellsOfAHeatSourceWhoseControlHasNoName(t *testing.T) {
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
