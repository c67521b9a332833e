package export

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/configs"
	"tci/internal/testkit"
	"tci/perception"
	"tci/perception/video/sampling"
	"tci/planner/lmm"
	"tci/scenarios/eval"
	"tci/scenarios/groundtruth"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
	"tci/scenarios/trials"
)

// simulated is three runs of the mixer, of which the last misses its first press of Start.
type simulated struct {
	set
	// frames has each recorded and staged picture's truth, by its digest.
	frames map[[32]byte]groundtruth.Frame
}

func TestASimulatedSet(t *testing.T) {
	t.Parallel()
	perfect, runs := trials.Role{StandIn: standin.Perfect}, t.TempDir()
	run := trials.Run{
		Scenarios: []string{"testdata"}, First: 1, Seeds: 2, Jobs: 2, Records: runs,
		Config: configs.Defaults(), Roles: trials.Roles{Read: perfect, Point: perfect, Plan: perfect},
	}
	testkit.Must(run.Do(t.Context()))
	run.First, run.Seeds, run.World = 3, 1, sim.Options{Faults: []string{"miss"}}
	testkit.Must(run.Do(t.Context()))

	s := simulated{exported(t, 1, runs), map[[32]byte]groundtruth.Frame{}}
	for _, dir := range testkit.Must(findRuns([]string{runs})) {
		for file, frame := range testkit.Must(groundtruth.Read(os.DirFS(dir))).Frames {
			s.frames[digest(dir, file)] = frame
		}
	}
	if len(s.Folders) != 19 || len(s.Missing) > 0 || s.OpenEpisodes != 1 || s.Truth[bySimulator] != s.Questions || s.Swapped == 0 {
		t.Fatalf("got %+v", s.Summary)
	}
	t.Run("states", s.states)
	t.Run("actions", s.actions)
	t.Run("marks on controls", s.marks)
	t.Run("split", s.split)
	t.Run("annotations", s.annotated)
	t.Run("scoring", s.scored)
}

func (s simulated) values(folder, file string) map[string]string {
	values := map[string]string{}
	for _, object := range s.frames[digest(s.dir, folder, file)].Objects {
		values[object.Name] = object.Value
	}
	return values
}

func holdsIn(values map[string]string) func(string) bool {
	return func(statement string) bool {
		return !slices.ContainsFunc(strings.Split(statement, "; "), func(part string) bool {
			name, value, _ := strings.Cut(part, ": ")
			return values[name] != strings.Trim(value, `"`)
		})
	}
}

func (s simulated) states(t *testing.T) {
	for _, r := range s.rows("vqa_state/img2txt") {
		onlyRight(t, r, r.texts(), holdsIn(s.values("vqa_state/img2txt", r.Image)))
	}
	for _, task := range []string{"final_state", "verification_state"} {
		wanted := func(r row) map[string]string {
			motor := "unlit"
			if strings.Contains(r.Query, `"press Start"`) {
				motor = "lit"
			}
			return map[string]string{"display": "3", "bowl lamp": "unlit", "motor lamp": motor}
		}
		for _, r := range s.rows(task + "/img2txt") {
			onlyRight(t, r, r.texts(), holdsIn(wanted(r)))
		}
		for _, r := range s.rows(task + "/img2img") {
			onlyRight(t, r, r.OptionImages, func(file string) bool {
				shown := s.values(task+"/img2img", file)
				bowlRight := task != "final_state" || shown["bowl lamp"] == "unlit"
				return shown["display"] == "3" && shown["motor lamp"] == wanted(r)["motor lamp"] && bowlRight
			})
		}
	}
}

func (s simulated) actions(t *testing.T) {
	for _, r := range s.rows("action/img2txt") {
		needed := map[string]string{"1": "press Faster", "3": "press Start"}[s.values("action/img2txt", r.Image)["display"]]
		onlyRight(t, r, r.texts(), func(option string) bool { return strings.HasPrefix(option, needed) })
	}
	for _, r := range s.rows("verification_action/img2txt") {
		onlyRight(t, r, r.texts(), func(option string) bool {
			return option == `stay there and check "display"` || option == `stay there and check "motor lamp"`
		})
	}
	for _, r := range s.rows("vqa_task/video2txt") {
		onlyRight(t, r, r.texts(), func(option string) bool { return option == "Run the mixer at speed 3" })
	}
}

// marks finds the discs in the written picture. Exactly one must be on the control that is asked for.
func (s simulated) marks(t *testing.T) {
	for _, r := range s.rows("ui_grounding/img2txt") {
		picture, name := testkit.Must(perception.LoadPhoto(filepath.Join(s.dir, "ui_grounding/img2txt", r.Image))), strings.Split(r.Query, `"`)[1]
		marked := map[string]bool{}
		for _, step := range operationsOf(s.annotations()[r.Episode]) {
			home := map[string]string{"open": "annotations", "held": "held/annotations"}[r.Split]
			for _, object := range s.frames[digest(s.dir, home, step.Before.Frame)].Objects {
				m := markerOn(object.Box, picture.Rect.Size())
				if c := picture.RGBAAt(m.at.X-m.radius+2, m.at.Y); object.Control && c.R > 150 && c.G < 90 && c.B > 150 && m.at.In(object.Box.Rect()) {
					marked[object.Name] = true
				}
			}
		}
		if len(marked) != 4 || !marked[name] {
			t.Errorf("%q has its marks on %v", r.Query, marked)
		}
	}
}

func (s simulated) split(t *testing.T) {
	annotations := s.annotations()
	for folder := range s.Folders {
		for _, r := range s.rows(folder) {
			for _, episode := range append(r.OptionEpisodes, r.Episode) {
				if annotations[episode].Split != r.Split {
					t.Errorf("%s/%d is %s, and uses %q, which is not", folder, r.ID, r.Split, episode)
				}
			}
		}
		for _, r := range readJSON[struct{ Data []row }](s.dir, folder, "vqa.json").Data {
			if (r.Split == "held") != (r.GT == "" && r.Episode == "") {
				t.Errorf("%s has the row %+v", folder, r)
			}
		}
	}
	if open := testkit.Must(filepath.Glob(s.dir + "/annotations/*.json")); len(open) != 1 || readJSON[annotation](open[0]).Split != "open" {
		t.Errorf("the open annotations are %v", open)
	}
}

func (s simulated) annotated(t *testing.T) {
	for _, a := range s.annotations() {
		var got []string
		for _, step := range operationsOf(a) {
			shown := func(s *state) string {
				return s.UI[slices.IndexFunc(s.UI, func(f fact) bool { return f.Name == "display" })].Value
			}
			m := step.Action.marks
			got = append(got, fmt.Sprint(shown(step.Before), " ", step.Action.Words, " ", shown(step.After), " ",
				m.Error, m.Corrective, m.Optional, " ", m.Truth))
		}
		want := []string{"1 press Faster 2 times 3 false false false simulator", "3 press Start 3 false false false simulator"}
		if a.Scene == "mixer/3" {
			want = append(want[:1], "3 press Start 3 true false false simulator", "3 press Start 3 false true false simulator")
		}
		endsOnControl := a.Steps[len(a.Steps)-1].Action.Kind == kindUI
		if !slices.Equal(got, want) || a.Outcome.Value != success || a.Outcome.Truth != bySimulator || endsOnControl {
			t.Errorf("%s has %q and the outcome %+v", a.Scene, got, a.Outcome)
		}
	}
}

func (s simulated) scored(t *testing.T) {
	model := testkit.Must(lmm.New(lmm.Options{Name: "manual:" + t.TempDir()}))
	model.Name, model.Ask = "script:a", func(context.Context, lmm.Request) (string, error) { return "A", nil }
	run := eval.Run{
		Data: s.dir, Out: t.TempDir(), Workers: 2, Model: model, Progress: func(int, int) func() { return func() {} },
		Settings: eval.Settings{Benchmark: eval.Switch, Strategy: eval.Plain, Frames: 2, Pictures: 10}, Selection: eval.Selection{Limit: 38},
	}
	type scores struct {
		Asked, Withheld int
		Skipped, Failed []any
	}
	score := func() scores {
		testkit.Must(run.Do(t.Context()))
		return readJSON[scores](run.Out, "summary.json")
	}
	open := score()
	run.Answers = filepath.Join(s.dir, "held/answers.json")
	all := score()
	if open.Withheld == 0 || all.Withheld != 0 || all.Asked != 38 || len(all.Skipped)+len(all.Failed) > 0 {
		t.Errorf("without the held answers: %+v; with them: %+v", open, all)
	}
	path := filepath.Join(s.dir, "action/img2video", s.rows("action/img2video")[0].OptionVideos[0])
	clip := testkit.Must(sampling.Read(t.Context(), path, sampling.Options{Frames: 8, Side: 768}))
	if len(clip.Snapshots) != 5 || clip.Snapshots[0].Image.Rect.Size() != image.Pt(768, 432) {
		t.Errorf("an action's clip has %d frames", len(clip.Snapshots))
	}
}
