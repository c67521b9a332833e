package rollout_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/perception"
	"tci/planner"
	"tci/scenarios/planted"
	"tci/scenarios/rollout"
)

// plant makes cases on a stage that the judge was developed on.
func plant(t *testing.T, stage planted.Stage, plants ...string) map[string]rollout.Case {
	dir, cases := t.TempDir(), map[string]rollout.Case{}
	if err := planted.Write(dir, stage, 1, plants...); err != nil {
		t.Fatal(err)
	}
	for _, name := range plants {
		home := filepath.Join(dir, stage.Scenario, "1-"+name)
		first := "1-first.jpg"
		if name == planted.DrumOpen {
			first = "1-open-first.jpg"
		}
		cases[name] = rollout.Case{
			Actions: []string{"press " + stage.Control}, Video: home + "/video.mp4",
			First: testkit.Must(perception.LoadPhoto(filepath.Join(home, "..", first))),
			Last:  testkit.Must(perception.LoadPhoto(home + "/last.jpg")),
		}
	}
	return cases
}

type answerer func(planner.Question) planner.Answer

func (a answerer) Answer(_ context.Context, q planner.Question) (planner.Answer, error) {
	return a(q), nil
}

// pointer knows where the air conditioner's parts are in the first frame of seed 1.
var pointer = &planner.Source{Name: "script", Answerer: answerer(func(q planner.Question) planner.Answer {
	box := map[string]core.Box{"Mode": {416, 340, 512, 396}, "Fan": {416, 422, 512, 478}, "the display": {416, 160, 734, 300}}[q.Subject]
	scale := float64(q.Frame.Image.Rect.Dx()) / 1152
	return planner.Answer{Box: core.BoxOf(image.Rectangle{Min: pix.Scaled(box.Rect().Min, scale), Max: pix.Scaled(box.Rect().Max, scale)})}
})}

func outcome(r *rollout.Ruling) string {
	words := []string{string(r.Reached)}
	for _, f := range r.Errors {
		words = append(words, fmt.Sprint(f.Kind, f.Sources))
	}
	return strings.Join(words, " ")
}

func TestAPanelsVideos(t *testing.T) {
	t.Parallel()
	stage := planted.Development()[1]
	cases := plant(t, stage, stage.Plants()...)
	judge := func(t *testing.T, c rollout.Case, p planner.Planner) *rollout.Ruling {
		p.Plain = true
		return testkit.Must(rollout.Judge(t.Context(), c, &p))
	}
	for name, want := range map[string]string{
		planted.Clean: "yes", planted.NoEffect: "no", planted.Wrong: "no wrong_control[pixels script]",
		planted.Deform:  "unknown common_sense[pixels]",
		planted.Marking: "yes hallucination[pixels]", planted.Early: "yes wrong_order[pixels]", planted.Vanish: "yes unnatural[pixels]",
	} {
		t.Run(name, func(t *testing.T) {
			r := judge(t, cases[name], planner.Planner{Pointing: pointer})
			if outcome(r) != want {
				t.Errorf("got %s, want %s", outcome(r), want)
			}
			for _, f := range r.Errors {
				unshown := func(e rollout.EvidenceFrame) bool { return e.Picture == nil || e.Box == core.Box{} }
				if len(f.Frames) < 2 || slices.ContainsFunc(f.Frames, unshown) {
					t.Errorf("%s is not shown: %+v", f.What, f.Frames)
				}
			}
		})
	}
	t.Run("a step is left out", func(t *testing.T) {
		c := cases[planted.Clean]
		c.Actions = []string{"Press Fan twice, and then press Mode."}
		if got := outcome(judge(t, c, planner.Planner{Pointing: pointer})); got != "yes wrong_order[pixels script]" {
			t.Error(got)
		}
	})
	t.Run("with nothing to go by, it says so", func(t *testing.T) {
		c := cases[planted.Wrong]
		c.Last = nil
		if r := judge(t, c, planner.Planner{}); outcome(r) != "unknown" || r.Unjudged[rollout.WrongControl] == "" {
			t.Errorf("got %+v", r)
		}
	})
	t.Run("checks are read blind", func(t *testing.T) {
		check := core.Check{
			Cue: core.Appearance, Subject: "the display", Question: "Which mode?",
			Answers: []string{"cool", "dry"}, Expect: []string{"dry"}, Change: true,
		}
		planning := &planner.Source{Name: "planner", Answerer: answerer(func(planner.Question) planner.Answer {
			return planner.Answer{Checks: []core.Check{check}}
		})}
		// It sees the hoped-for change whether or not there is one.
		hopeful := &planner.Source{Name: "reader", Answerer: answerer(func(q planner.Question) planner.Answer {
			if q.Brief != nil || strings.Contains(fmt.Sprint(q.Subject, q.Text), "Dehumidify") {
				t.Errorf("the reader was told the goal: %+v", q)
			}
			if atEnd := q.Frame.Captured.Unix() > 0; atEnd == (q.Kind == planner.Choose) {
				return planner.Answer{Text: "dry"}
			}
			return planner.Answer{Text: "cool"}
		})}
		for name, want := range map[string]rollout.Answer{planted.Clean: rollout.Yes, planted.NoEffect: rollout.Unknown} {
			c := cases[name]
			c.Actions, c.Goal, c.Last = nil, "Dehumidify the room", nil
			r := judge(t, c, planner.Planner{Pointing: pointer, Reading: hopeful, Planning: planning})
			if r.Reached != want || !slices.Equal(r.State.Sources, []string{"planner", "reader"}) {
				t.Errorf("%s: got %s: %+v", name, r.Reached, r.State.What)
			}
		}
	})
	t.Run("a file that is cut off", func(t *testing.T) {
		c := cases[planted.Clean]
		c.Video = testkit.File(t, "cut.mp4", string(testkit.Must(os.ReadFile(c.Video))[:5000]))
		if _, err := rollout.Judge(t.Context(), c, &planner.Planner{}); !errors.As(err, &rollout.CaseError{}) {
			t.Errorf("got %v", err)
		}
	})
}

func TestADrumMayTurnOnlyBehindItsDoor(t *testing.T) {
	t.Parallel()
	cases := plant(t, planted.Development()[4], planted.DrumShut, planted.DrumOpen)
	judge := func(name string, reader *planner.Source) *rollout.Ruling {
		return testkit.Must(rollout.Judge(t.Context(), cases[name], &planner.Planner{Reading: reader}))
	}
	for name, want := range map[string]string{planted.DrumShut: "yes", planted.DrumOpen: "no common_sense[pixels sim]"} {
		if got := outcome(judge(name, testkit.Must(planted.StandIn(cases[name].Video)))); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	leaning := &planner.Source{Name: "script", Answerer: answerer(func(q planner.Question) planner.Answer {
		return planner.Answer{Text: q.Options[1]}
	})}
	if r := judge(planted.DrumShut, leaning); len(r.Errors) > 0 || r.Unjudged[rollout.CommonSense] == "" {
		t.Errorf("with a reader that always takes the second answer, got %+v", r)
	}
}
