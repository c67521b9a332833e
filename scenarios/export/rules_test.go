package export

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/perception"
	"tci/scenarios/groundtruth"
)

// wordy is a folder of questions whose right option is "right", and whose wrong ones are drawn from some.
func wordy(n int, wrongs ...string) *folder {
	f := &folder{name: "a/img2txt", offered: text}
	for i := range n {
		f.questions = append(f.questions, &question{episode: &episode{held: i%3 > 0}, sets: wordSets(newRand(uint64(i)), "right", wrongs)})
	}
	return f
}

func TestLettersAndLengthsAreBalanced(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(1, 40).Draw(r, "questions")
		f := wordy(n, "a", "bb", "ccc", "dddd", "eeeeee", "fffffff", "gggggggg", "hhhhhhhhh")
		must(f.balance(t.Context(), newRand(rapid.Uint64().Draw(r, "seed"))))
		for name, score := range shortcuts(f.questions) {
			if math.Abs(score.Accuracy-25)*float64(n)/100 > 2 {
				r.Errorf("%s scores %v", name, score)
			}
		}
		for _, q := range f.questions {
			if q.chosen[q.answer].words != "right" {
				r.Errorf("the answer is %v", q.chosen[q.answer])
			}
		}
	})
}

func TestTheReportNamesAShortcutThatWorks(t *testing.T) {
	t.Parallel()
	lengthy, lookalike := wordy(40, "a", "b", "c"), &folder{name: "b/img2img", offered: still}
	tinted := func(level float32) []frame {
		l := &descriptor{}
		l.layout[0], l.colours[0] = level, level
		return []frame{{shot: &shot{episode: &episode{}, descriptor: l}}}
	}
	for range 40 {
		set := options{{frames: tinted(10)}, {frames: tinted(50)}, {frames: tinted(60)}, {frames: tinted(70)}}
		lookalike.questions = append(lookalike.questions, &question{episode: &episode{held: true}, shown: tinted(12), sets: []options{set}})
	}
	must(lengthy.balance(t.Context(), newRand(1)))
	must(lookalike.balance(t.Context(), newRand(1)))
	var s Summary
	s.count(nil, []*folder{lengthy, lookalike})
	for _, want := range []string{
		"a/img2txt: longest scores 100.0% of 40 questions, and chance 12-40%",
		"b/img2img: background scores 100.0%", "b/img2img: border scores 100.0%",
	} {
		if !strings.Contains(strings.Join(s.Outside, "\n"), want) {
			t.Errorf("%q lacks %q", s.Outside, want)
		}
	}
}

func TestThreeScenesInTenAreOpen(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(r *rapid.T) {
		var episodes []*episode
		for i, scene := range rapid.SliceOfN(rapid.IntRange(0, 60), 1, 80).Draw(r, "scenes") {
			episodes = append(episodes, &episode{id: fmt.Sprint(i), scene: fmt.Sprint(scene), goal: fmt.Sprint("goal ", scene%4)})
		}
		newCorpus(episodes, rapid.Uint64().Draw(r, "seed"))
		held, open := map[string]bool{}, 0
		for _, e := range episodes {
			if was, seen := held[e.scene]; seen && was != e.held {
				r.Fatalf("scene %s is on both sides", e.scene)
			} else if held[e.scene] = e.held; !seen && !e.held {
				open++
			}
		}
		if open == 0 || math.Abs(float64(open)-0.3*float64(len(held))) >= 1 {
			r.Errorf("%d of %d are open", open, len(held))
		}
	})
}

func TestCommonKeysDoNotMakeTwoDevicesOne(t *testing.T) {
	t.Parallel()
	var episodes []*episode
	for i, keys := range []string{"cancel start 1 3", "cancel start 1 3 latte large", "large latte", "tea"} {
		e := &episode{goal: fmt.Sprint("goal ", i)}
		for _, key := range strings.Fields(keys) {
			e.steps = append(e.steps, &step{kind: kindUI, control: key})
		}
		episodes = append(episodes, e)
	}
	if devices := devicesOf(episodes); len(devices) != 3 || !slices.Equal(devices[1].episodes, episodes[1:3]) {
		t.Errorf("there are %d devices", len(devices))
	}
}

func TestMarksFollowWhatTheGoalStillTakes(t *testing.T) {
	t.Parallel()
	// Each act is the touches left before it and after it, and its contacts.
	for want, acts := range map[string][][3]int{
		"- - -":                {{3, 2, 1}, {2, 1, 1}, {1, 0, 1}},
		"error corrective - -": {{2, 3, 1}, {3, 2, 1}, {2, 1, 1}, {1, 0, 1}},
		"optional -":           {{1, 1, 1}, {1, 0, 1}},
		"error corrective":     {{2, 1, 3}, {1, 0, 1}},
		"- corrective -":       {{2, 1, 1}, {2, 1, 1}, {1, 0, 1}},
	} {
		e := &episode{truth: &groundtruth.Truth{}}
		for _, a := range acts {
			e.steps = append(e.steps, &step{kind: kindUI, act: &groundtruth.Act{Touched: "key", Before: &a[0], After: &a[1], Contacts: a[2]}})
		}
		e.markByTruth()
		var got []string
		for _, s := range e.steps {
			marker := slices.Index([]bool{s.marks.Error, s.marks.Corrective, s.marks.Optional, true}, true)
			got = append(got, []string{"error", "corrective", "optional", "-"}[marker])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v is marked %v, and not %s", acts, got, want)
		}
	}
}

func TestAValueThatMayAlsoBeTrueIsNoDistractor(t *testing.T) {
	t.Parallel()
	screen := object{Object: groundtruth.Object{Value: "Washing", Text: true}, read: "Washing | Wool 30"}
	lamp := object{Object: groundtruth.Object{Value: "lit"}, answers: []string{"lit", "unlit"}}
	for value, want := range map[string]bool{
		"Spin": true, "Wool 40": true, "wool": false, "WASHING!": false, "Washing done": false, "Wool … 30": false,
	} {
		if screen.excludes(value) != want {
			t.Errorf("%q is excluded: %t", value, !want)
		}
	}
	if !lamp.excludes("unlit") || lamp.excludes("on") {
		t.Error("another run's word for the same state was taken for another state")
	}
}

func TestAnActionThatHelpsInAHiddenStateIsNoDistractor(t *testing.T) {
	t.Parallel()
	d := &device{}
	for _, needed := range []string{"Time", "Start"} {
		e := &episode{goal: "Heat it", device: d}
		s := &step{kind: kindUI, right: true, control: needed, actions: []core.Action{{Verb: core.Press}}, before: &shot{episode: e, whole: true}}
		s.before.objects = []object{{Object: groundtruth.Object{Name: "display", Value: needed}}}
		for _, key := range []string{"Time", "Start", "Stop", "Clock", "Power"} {
			s.choices = append(s.choices, choice{action: core.Action{Verb: core.Press, Target: key}, control: key, helps: key == needed})
			s.before.objects = append(s.before.objects, object{Object: groundtruth.Object{Name: key, Control: true, Clear: true}})
		}
		e.steps, e.shots, d.episodes = []*step{s}, []*shot{s.before}, append(d.episodes, e)
	}
	offersStart := func() bool {
		return slices.ContainsFunc(actionTopics(nil, d.episodes[0], nil)[0].offer(text, newRand(1)), func(set options) bool {
			return slices.ContainsFunc(set[:], func(o option) bool { return o.words == "press Start" })
		})
	}
	if offersStart() {
		t.Error("Start is offered, though the display that rules it out is not in view")
	}
	if d.episodes[0].steps[0].before.objects[0].Clear = true; !offersStart() {
		t.Error("Start is not offered, though the display rules it out")
	}
}

func TestARingIsWhereATurnedCameraAimed(t *testing.T) {
	t.Parallel()
	frame, pixel := core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 60, 100))}, core.Point{10, 25}
	for _, degrees := range []int{0, 90, 180, 270} {
		aim, err := perception.Lens{Rotate: degrees}.Aim(frame, pixel)
		if got, size := upright(aim, degrees); err != nil || got != pixel || size != frame.Image.Rect.Size() {
			t.Errorf("turned by %d°, it is at %v of %v: %v", degrees, got, size, err)
		}
	}
}
