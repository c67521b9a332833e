package planner

import (
	"strings"
	"testing"

	"tci/internal/testkit"
)

func TestANewWordingIsOneRequestWithNoPicture(t *testing.T) {
	known := []string{"Heat for 20 seconds"}
	p, requests := scripted("openai:any", `{"same_as": "Heat for 20 seconds"}`, `{"same_as": "Heat for 20 seconds"}`)
	got := testkit.Must(p.Restate(t.Context(), blank, "Warm it up, 20 s", known, []string{"Start"}))
	sent := (*requests)[0]
	if got != known[0] || len(*requests) != 1 || len(sent.Pictures) != 0 || !strings.Contains(sent.Prompt, `"Warm it up, 20 s"`) {
		t.Errorf("got %q for %+v", got, sent)
	}
	if got := testkit.Must(p.Restate(t.Context(), blank, "Heat for 30 seconds", known, nil)); got != "" {
		t.Errorf("30 seconds passed for %q", got)
	}
}

func TestARestatementKeepsQuantitiesAndPolarity(t *testing.T) {
	for stored, asked := range map[string]struct{ same, other string }{
		"Heat for 20 seconds": {
			"Warm it up for twenty seconds; Heat it for 0:20; 20s please; Zwanzig Sekunden erhitzen; 加热二十秒",
			"Heat for thirty seconds; Heat for 20 minutes; Heat for twenty five seconds; Heat it; Heat for a minute; Heat for half a minute; " +
				"Heat for 2 minutes 20 seconds; Heat for 20; Dreißig Sekunden erhitzen; 加热三十秒; Podgrzej przez trzydzieści sekund; Cool for 20 seconds",
		},
		"Run for 1 minute 30 seconds": {
			"Run for 90 s; Run for a minute and a half; Run for one and a half minutes; Run 1:30; Run for 1,5 min", "Run for 30 minutes 1 second",
		},
		"Set it to 18 °C": {
			"Make it eighteen degrees",
			"Set it to -18 °C; Set it to minus 18; Set it to 18 degrees Fahrenheit; Set it to 18.5",
		},
		"Bake at 220":   {"Bake at two hundred and twenty", "Bake at two hundred"},
		"Go to floor 2": {"Take me to the second floor; The 2nd floor; Floor two", "Go to floor B2; Go to the third floor; Go to floor -2"},
		"Turn on the light": {
			"Light on; Let there be light; Mach das Licht an; 开灯",
			"Turn off the light; Lights out; Licht aus; 关灯; Don't turn on the light",
		},
		"Turn the light off":  {"Switch off the light on the wall; Make it dark", "Turn the light on; Let there be light; Allume la lumière"},
		"Light on, fan off":   {"light on fan off", "Fan on, light off"},
		"Turn the volume up":  {"Louder", "Turn the volume down; Quieter"},
		"Lock the door":       {"Have the door locked", "Unlock the door; Open the door"},
		"Make a large latte":  {"A big latte", "Make a small latte; Make a latte; Make a large latte without sugar; Make two large lattes"},
		"Light the left lamp": {"Turn on the left one", "Light the right lamp"},
	} {
		for goal := range strings.SplitSeq(asked.same, "; ") {
			if !mayMeanTheSame(goal, stored) {
				t.Errorf("%q cannot mean %q", goal, stored)
			}
		}
		for goal := range strings.SplitSeq(asked.other, "; ") {
			if mayMeanTheSame(goal, stored) || mayMeanTheSame(stored, goal) {
				t.Errorf("%q passes for %q", goal, stored)
			}
		}
	}
}
