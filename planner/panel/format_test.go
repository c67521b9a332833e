package panel

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner"
)

func anyPicture(string) error { return nil }

var awkward = []string{
	"0:20", "off", "no", "{drink}", `"`, "'", "\n", "\n\n", "\n  ", "热水", "#", " #", ": ", "- ", ", ", "=",
	"<<", "~", "null", "1.50", "1e3", "*", "&", "!", "|", ">",
	"\\", "\t", "\r", "\u00a0", "\x1b", "\x00", "\u2028", "\ufeff", "\U000e0001", "[", "]", "---", "...",
	"%", "@", "`", "?", " ", "a", "Start", "é", "😀", "(", ")", "/", "+",
}

func text(t *rapid.T) string {
	join := func(parts []string) string { return strings.TrimSpace(strings.Join(parts, "")) }
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(awkward), 1, 4), join).
		Filter(func(s string) bool { return s != "" }).Draw(t, "text")
}

func phrase(t *rapid.T) string {
	return rapid.Custom(text).Filter(func(s string) bool { return len(core.Words(s)) > 0 }).Draw(t, "phrase")
}

func some[T any](t *rapid.T, one func(*rapid.T) T) (all []T) {
	for range rapid.IntRange(0, 2).Draw(t, "count") {
		all = append(all, one(t))
	}
	return all
}

func pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "pick") }

func amount(t *rapid.T) float64 { return float64(rapid.IntRange(1, 5000).Draw(t, "amount")) / 1000 }

func anyBox(t *rapid.T) core.Box {
	x, y := rapid.IntRange(0, 900).Draw(t, "x"), rapid.IntRange(0, 900).Draw(t, "y")
	return core.Box{x, y, x + 1, y + 40}
}

func anyCheck(t *rapid.T) core.Check {
	c := core.Check{
		Cue:     pick(t, core.Text, core.Lamp, core.Appearance, core.Brightness, core.Motion, core.Sound),
		Subject: text(t), Change: pick(t, true, false),
		Surroundings: pick(t, true, false), Everywhere: pick(t, true, false), Within: pick(t, 5, 90, amount(t)),
		View: core.View{BackUp: pick(t, 0, amount(t)), Turn: pick(t, 0, -amount(t)), Tilt: pick(t, 0, 1e-7)},
	}
	switch c.Cue {
	case core.Text:
		c.Expect = append(some(t, phrase), phrase(t))
	case core.Brightness:
		c.Expect, c.Change = []string{pick(t, core.Brighter, core.Darker)}, true
	case core.Sound:
		c.Expect, c.Change = []string{core.Heard}, true
	case core.Motion:
		c.Question, c.Answers = "Is "+c.Subject+" moving or still?", []string{core.Moving, core.Still}
	default:
		c.Question = pick(t, text(t), "Is "+c.Subject+" lit or unlit?")
		c.Answers = pick(t, []string{"lit", "unlit"}, []string{"no", "yes"}, []string{"0:20", "off", "热水"})
	}
	if c.Answers != nil {
		c.Expect = []string{pick(t, c.Answers...)}
	}
	return c
}

func anyStep(t *rapid.T) planner.Step {
	name, x := text(t), amount(t)
	step := planner.Step{Checks: some(t, anyCheck), Action: pick(t, []core.Action{
		{Verb: core.Press, Target: name, Count: 1},
		{Verb: core.Press, Target: name, Count: 3},
		{Verb: core.Hold, Target: name, Seconds: x},
		{Verb: core.Flip, Target: name, Direction: "up"},
		{Verb: core.Rotate, Target: name, Degrees: -x},
		{Verb: core.Rotate, Target: name, Detents: 1},
		{Verb: core.Swipe, Target: name, Direction: "left", Metres: x},
		{Verb: core.Approach, Target: name},
		{Verb: core.BackUp, Metres: x},
		{Verb: core.Strafe, Metres: -x},
		{Verb: core.Turn, Degrees: x},
		{Verb: core.Look},
		{Verb: core.Look, Pan: x, Tilt: -x},
		{Verb: core.Mark, Pose: "no"},
		{Verb: core.ReturnTo, Pose: "1"},
		{Verb: core.Wait, Seconds: x},
		{Verb: core.Ask, Text: name},
	}...)}
	if step.Action.Count+step.Action.Detents == 1 && pick(t, true, false) {
		check := core.Check{Cue: core.Text, Subject: text(t), Expect: []string{"0:20"}, Within: pick(t, 5, x)}
		step.Setting = &planner.Setting{Each: -x, Check: check}
	}
	return step
}

func anyPanel(t *rapid.T) *Panel {
	var taken []string
	name := func(t *rapid.T) string {
		s := text(t)
		if slices.Contains(taken, s) {
			s += fmt.Sprint(len(taken))
		}
		taken = append(taken, s)
		return s
	}
	region := func(t *rapid.T) core.Region { return core.Region{Name: name(t), Box: anyBox(t)} }
	p := &Panel{Place: pick(t, "", text(t)), Notes: text(t) + "\n" + text(t), Forbidden: some(t, text)}
	p.Screens = some(t, func(t *rapid.T) Screen {
		return Screen{name(t), text(t), some(t, text), some(t, region), some(t, region), some(t, region), some(t, anyBox)}
	})
	screens := append(core.Map(p.Screens, func(s Screen) string { return s.Name }), "")
	transition := func(t *rapid.T) Transition { return Transition{pick(t, screens...), pick(t, screens...), anyStep(t)} }
	p.Things = some(t, func(t *rapid.T) Thing {
		return Thing{name(t), some(t, func(t *rapid.T) Look {
			return Look{text(t), anyBox(t), pick(t, "", text(t)), pick(t, "", text(t)), pick(t, "", text(t)), pick(t, false, true)}
		})}
	})
	p.Transitions = some(t, transition)
	p.Goals = some(t, func(t *rapid.T) Goal {
		return Goal{append(some(t, text), text(t)), some(t, anyCheck), some(t, func(t *rapid.T) Route {
			return Route{pick(t, nil, map[string]string{text(t): text(t), text(t): ""}), some(t, transition)}
		})}
	})
	return p
}

func TestEveryValueComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := anyPanel(t)
		written := encode(want, nil)
		if got, err := parse(File, written, anyPicture); !reflect.DeepEqual(got, want) {
			t.Fatalf("%v\n%s\ngot  %+v\nwant %+v", err, written, got, want)
		}
		if again := encode(want, written); string(again) != string(written) {
			t.Fatalf("a rewrite changed\n%s\nto\n%s", written, again)
		}
	})
}

const tidy = `# The one by the window.
version: 1
place: kitchen # Second floor.
notes: | # From the manual.
  Shut the door first.
  # of watts: 800
# Ask first.
forbidden: [Reset]
screens:
  # Seen at night.
  - name: main
    picture: main.jpg
    controls:
      Start: [10, 10, 60, 40] # It sticks.
      # Worn.
      "+10, sec": [70, 10, 120, 40]
    displays:
      clock: [10, 50, 120, 90]
  - {name: busy}
transitions:
  - {on: main, press: Start, to: busy}
  # From the manual.
  - on: main
    press: "+10, sec"
    expect:
      - {look_at: clock, says: ["0:10"], within: 2s} # Measured.
goals:
  - say: [heat the soup]
    checks:
      - {look_at: the lamp, lamp: lit}
    steps:
      - {press: Start}
# The end.
`

func TestCommentsStayWithTheirKeys(t *testing.T) {
	p := testkit.Must(parse(File, []byte(tidy), anyPicture))
	if got := string(encode(p, []byte(tidy))); got != tidy {
		t.Fatal(got)
	}
	p.Transitions, p.Screens[0].Picture, p.Screens[0].Controls = p.Transitions[1:], "new.jpg", p.Screens[0].Controls[:1]
	want := strings.NewReplacer(
		"  - {on: main, press: Start, to: busy}\n", "", "main.jpg", "new.jpg",
		"      # Worn.\n      \"+10, sec\": [70, 10, 120, 40]\n", "", "    controls:", "    # Worn.\n    controls:",
	).Replace(tidy)
	if got := string(encode(p, []byte(tidy))); got != want {
		t.Fatal(got)
	}
}

func TestAFaultNamesTheLineAndTheFix(t *testing.T) {
	for _, c := range [][3]string{
		{"version: 1", "colours: 3\nversion: 2", ":3: version is 2, but this tci reads up to 1; update tci"},
		{"version: 1", "", "start the file with `version: 1`"},
		{"controls:", "contrls:", ":13: unknown key screens.1.contrls; did you mean controls?"},
		{"[10, 10, 60, 40]", "[10, 10, 10, 40]", ":14: screens.1.controls.Start is [10 10 10 40]; give [x1"},
		{"[10, 10, 60, 40]", "[-1, 10, 60, 40]", ":14:"},
		{"[10, 10, 60, 40]", "", ":14:"},
		{"[10, 10, 60, 40]", "[10, 10, 60]", "give 4"},
		{`"+10, sec": [`, "START: [", ":16: screens.1.controls.START repeats the name"},
		{"    displays:", "    lamps: {Clock: [1, 1, 2, 2]}\n    displays:", "repeats the name"},
		{"{name: busy}", "{name: Main}", ":19: screens.2.name repeats"},
		{"    picture: main.jpg\n", "", "has boxes but no picture"},
		{"to: busy", "to: bsy", ":21: transitions.1.to is \"bsy\", which is not among the screens; did you mean busy?"},
		{"press: Start, to", "to", ":21: transitions.1 has 0 actions"},
		{"lamp: lit", "lamp: red", ":30: goals.1.checks.1 expects \"red\""},
		{"say: [heat the soup]", "say: []", "give the goal in words"},
		{"    steps:", "    routes: [{}]\n    steps:", "both set"},
	} {
		if _, err := parse(File, []byte(strings.Replace(tidy, c[0], c[1], 1)), anyPicture); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c[1], err)
		}
	}
}

func FuzzPanel(f *testing.F) {
	f.Add([]byte(tidy))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := parse(File, data, anyPicture)
		if err != nil {
			return
		}
		if again, err := parse(File, encode(p, data), anyPicture); !reflect.DeepEqual(again, p) {
			t.Fatalf("%v\n%s", err, encode(p, data))
		}
	})
}

func TestTheManualsExampleIsAsTciWritesIt(t *testing.T) {
	_, example, _ := strings.Cut(string(testkit.Must(os.ReadFile("../../docs/panels.md"))), "```yaml\nversion: 1\nplace:")
	example, _, _ = strings.Cut("version: 1\nplace:"+example, "```")
	if got := string(encode(testkit.Must(parse(File, []byte(example), anyPicture)), []byte(example))); got != example {
		t.Error(got)
	}
}
