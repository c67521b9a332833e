package panel

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/planner"
)

func pressing(control string) Transition {
	return Transition{Step: planner.Step{Action: core.Action{Verb: core.Press, Target: control, Count: 1}}}
}

// menus makes a panel of lines such as "home Tea size".
func menus(lines ...string) *Panel {
	p := &Panel{}
	for _, line := range lines {
		words := strings.Fields(line)
		for _, name := range []string{words[0], words[2]} {
			if p.ScreenNamed(name) == nil {
				p.Screens = append(p.Screens, Screen{Name: name, Says: []string{name}})
			}
		}
		on, t := p.ScreenNamed(words[0]), pressing(words[1])
		t.On, t.To = words[0], words[2]
		on.Controls, p.Transitions = append(on.Controls, core.Region{Name: words[1]}), append(p.Transitions, t)
	}
	return p
}

func drinks() *Panel {
	return menus("home Drinks list", "list Tea size", "list Cocoa size", "list Back home", "size Small confirm", "size Large confirm",
		"size Back list", "confirm Go pouring", "confirm Cancel home", "pouring Again list")
}

func wayOf(p *Panel, screen, end string, controls ...string) string {
	var steps []Transition
	for _, control := range controls {
		steps = append(steps, pressing(control))
	}
	way, found := p.Way(screen, steps, []core.Check{{Cue: core.Text, Expect: []string{end}}})
	if !found {
		return "none"
	}
	var names []string
	for _, leg := range way {
		names = append(names, leg.Action.Target)
	}
	return strings.Join(names, " ")
}

func TestAWayFillsGapsAndMakesNoChoice(t *testing.T) {
	for _, c := range []struct{ from, steps, want string }{
		{"home", "Tea Large", "Drinks Tea Large Go"},
		{"size", "Tea Large", "Back Tea Large Go"},
		// Go and Again are as short a way to the list, and would pour someone else's drink.
		{"confirm", "Tea Large", "Cancel Drinks Tea Large Go"},
		{"home", "Tea", "none"},
		{"home", "Large", "none"},
		{"home", "Large Tea", "none"},
		{"home", "Tea Cocoa Large", "none"},
		{"home", "Soup Large", "none"},
	} {
		if got := wayOf(drinks(), c.from, "pouring", strings.Fields(c.steps)...); got != c.want {
			t.Errorf("%s from %s: %s, and not %s", c.steps, c.from, got, c.want)
		}
	}
}

func TestAWayAvoidsWhatIsForbiddenOrHasAnEffect(t *testing.T) {
	p := drinks()
	p.Transitions[0].Checks = []core.Check{{Cue: core.Lamp, Subject: "the boiler", Expect: []string{"lit"}}}
	if got := wayOf(p, "home", "pouring", "Tea", "Large"); got != "none" {
		t.Errorf("an effect was taken on the way: %s", got)
	}
	for _, forbidden := range []string{"drinks", `the "Tea" button`} {
		p = drinks()
		if p.Forbidden = []string{forbidden}; wayOf(p, "home", "pouring", "Tea", "Large") != "none" {
			t.Errorf("%s was pressed", forbidden)
		}
	}
}

func TestEveryWayIsAChainOfStoredTransitions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []string
		for screen := range 5 {
			for key := range 3 {
				lines = append(lines, fmt.Sprintf("s%d k%d s%d", screen, rapid.IntRange(0, 1).Draw(t, "key")+2*key, rapid.IntRange(0, 4).Draw(t, "to")))
			}
		}
		p := menus(lines...)
		var steps, own []Transition
		for _, key := range rapid.SliceOfN(rapid.IntRange(0, 5), 0, 3).Draw(t, "keys") {
			steps = append(steps, pressing(fmt.Sprint("k", key)))
		}
		way, found := p.Way("s0", steps, []core.Check{{Cue: core.Text, Expect: []string{"s4"}}})
		at := "s0"
		for _, leg := range way {
			if !slices.Contains(lines, at+" "+leg.Action.Target+" "+leg.To) {
				t.Fatalf("%+v is not stored for %s", leg, at)
			}
			if at = leg.To; leg.Own {
				own = append(own, pressing(leg.Action.Target))
			}
		}
		if found && (at != "s4" || !slices.EqualFunc(own, steps, Transition.Repeats)) {
			t.Fatalf("it ends at %s, after %v", at, own)
		}
	})
}

func TestAGoalIsFoundOnlyInItsOwnWords(t *testing.T) {
	p := drinks()
	p.Forbidden = []string{"Cocoa"}
	p.Goals = []Goal{
		{Say: []string{"Make a {size} {drink}"}, Routes: []Route{{Steps: []Transition{pressing("{drink}"), pressing("{size}")}}}},
		{Say: []string{"Turn off the lights", "Set the freezer to -5", "Run programme A"}},
		{Say: []string{"Make a small tea"}},
	}
	for words, want := range map[string]int{
		"please make a LARGE tea!": 0, "turn off lights": 1, "Set the freezer to −5": 1, "make a small tea": 2, "run programme a": 1,
		"Turn on the lights": -1, "Don't turn off the lights": -1, "Set the freezer to 5": -1, "Run programme": -1,
		"Make a large cocoa": -1, "Make a large soup": -1, "Make a tea": -1, "Make a large tea and a small tea": -1, "": -1,
	} {
		if _, got := p.Find(words); got != want {
			t.Errorf("%q is goal %d, and not %d", words, got, want)
		}
	}
	goal, _ := p.Find("make a large tea")
	steps, stored := goal.Routes[0].Steps, p.Goals[0].Routes[0].Steps
	if steps[0].Action.Target != "Tea" || steps[1].Action.Target != "Large" || stored[0].Action.Target != "{drink}" {
		t.Errorf("got %+v, and left %+v", steps, p.Goals[0])
	}
}

func FuzzFind(f *testing.F) {
	f.Add("Make a {size} {drink}", "make a large tea")
	f.Add("{a}{b}{c} }{", "tea tea tea")
	f.Fuzz(func(t *testing.T, wording, asked string) {
		p := drinks()
		p.Goals = []Goal{{Say: []string{wording}}}
		p.Find(asked)
		if _, i := p.Find(wording); i != 0 && !p.Goals[0].HasBlanks() {
			t.Errorf("%q is not itself", wording)
		}
	})
}
