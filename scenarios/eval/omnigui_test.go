package eval

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"tci/core/ledger"
	"tci/planner/lmm"
)

// The screenshots are 200 x 100. Each step has its truth, and the reply that it gets.
var omniSteps = []struct{ app, episode, truth, reply string }{
	{"Music", "1", `0, "result_touch_xy": "[[20,10],[60,30]]"`, `{"action_type": 0, "coordinate": [200, 200]}`},
	{"Music", "1", `-1, "result_touch_xy": ""`, `{"action_type": -1}`},
	{"Music", "1", `7, "result_action_text": "晴天 Jay"`, `{"action_type": "7", "text": "晴天 Jay"}`},
	{"Music", "1", `10`, `{"action_type": 10}`},
	{"Maps", "2", `"7", "result_action_text": "Cafe Roma"`, `{"action_type": 7, "text": "cafe"}`},
	{"Maps", "2", `2, "result_touch_xy": "[100, 50]"`, `{"action_type": 2, "coordinate": [600, 590]}`},
	{"Maps", "2", `0, "result_touch_xy": "[[20,10],[60,30]]"`, `{"action_type": 0, "coordinate": [310, 200]}`},
	{"Maps", "2", `3`, `{"action_type": 4}`},
}

func omniTree(t *testing.T, merged bool) string {
	files, lists := map[string]string{}, map[string][]string{}
	for i, step := range omniSteps {
		stem, list, media := fmt.Sprintf("%s/%d", step.episode, i%4+1), step.app+"/dataset_"+step.app+".json", step.app+"/media/"
		if merged {
			list, media = mergedList, "benchmark/"
		}
		files[media+stem+".jpg"], files[media+stem+".mp4"], files[media+stem+".wav"] = "", "", ""
		// The steps are listed backwards.
		row := fmt.Sprintf(`{"episode_id": %s, "episode_length": 4, "step_id": %d, "instruction_en": "Use %s", "image_path": "%[4]s.jpg",
			"video_path": "%[4]s.mp4", "audio_path": "%[4]s.wav", "image_width": 200, "image_height": "100", "result_action_type": %s}`,
			step.episode, i%4, step.app, stem, step.truth)
		lists[list] = append([]string{row}, lists[list]...)
	}
	for name, rows := range lists {
		files[name] = "[" + strings.Join(rows, ",") + "]"
	}
	files["Music/instant_response.jsonl"], files["Maps/localization.jsonl"] = `{"ID": "1", "app": "Music"}`, `{"ID": 2, "app": "Maps"}`+"\r\n"
	return tree(t, files)
}

func scriptedOmniGUI(t *testing.T, merged bool) *scriptedRun {
	s := scripted(t, OmniGUI, omniTree(t, merged), Plain, "")
	s.reply = func(lmm.Request) (string, error) { return omniSteps[(len(s.requests)+3)%8].reply, nil } // Maps goes first.
	return s
}

func TestBothLayoutsAndBothDefinitions(t *testing.T) {
	t.Parallel()
	for _, merged := range []bool{false, true} {
		got := scriptedOmniGUI(t, merged).do()
		music, maps := omniFigures{100, 100, 100, 100}, omniFigures{75, 25, 0, 25}
		// The released scorer takes "cafe" and never a wait, and its progress ends at the first miss.
		if got.omniFigures != (omniFigures{87.5, 62.5, 50, 62.5}) || got.Released != (omniFigures{87.5, 62.5, 0, 37.5}) ||
			!reflect.DeepEqual(got.Apps, map[string]omniFigures{"Music": music, "Maps": maps}) ||
			!reflect.DeepEqual(got.Dimensions, map[string]omniFigures{"instant_response": music, "localization": maps}) {
			t.Errorf("merged %t: got %+v", merged, got)
		}
	}
}

func TestAStepGetsItsPastAndNothingOfItsAnswer(t *testing.T) {
	t.Parallel()
	s := scriptedOmniGUI(t, false)
	s.do()
	typing, last := s.requests[6], s.requests[7].Prompt
	for _, want := range []string{
		"1. The screen two steps ago", "2. Video since the last action, frame 1 of 4", "6. The screen now",
		"1. tap at [200, 200]\n2. wait", "a tone of 2000 Hz at 0.5 s",
	} {
		if !strings.Contains(typing.Prompt, want) {
			t.Errorf("no %q in %s", want, typing.Prompt)
		}
	}
	leaks := strings.Contains(typing.Prompt, "Jay") || strings.Contains(last, ".jpg")
	if leaks || !strings.Contains(last, `3. type text "晴天 Jay"`) || typing.Sound != nil {
		t.Errorf("got %s\nand %s", typing.Prompt, last)
	}
}

func TestAblationsAndAModelThatHears(t *testing.T) {
	t.Parallel()
	s := scriptedOmniGUI(t, false)
	s.Settings.Without, s.Selection.Limit = "audio,video", 1
	if got := s.do(); got.Asked != 4 || len(s.requests[0].Pictures) != 1 || strings.Contains(s.requests[0].Prompt, "tone") {
		t.Errorf("%+v, for %s", got, s.requests[0].Prompt)
	}
	s = scriptedOmniGUI(t, false)
	s.Settings.Hears, s.Selection.Only = true, []string{"localization"}
	got := s.do()
	if got.Asked != 4 || !bytes.HasPrefix(s.requests[0].Sound, []byte("RIFF")) || strings.Contains(s.requests[0].Prompt, "tone") {
		t.Errorf("%+v, for %s", got, s.requests[0].Prompt)
	}
}

func TestTheDefaultStrategyPointsAsTheModelWasTrainedTo(t *testing.T) {
	t.Parallel()
	s := scripted(t, OmniGUI, omniTree(t, false), Default, `{"action_type": 0, "coordinate": [40, 20]}`)
	s.Selection.Only = []string{"Music"}
	if got := s.do(); got.EM != 25 || !strings.Contains(s.requests[3].Prompt, "1. tap at [40, 20]") {
		t.Errorf("%+v, for %s", got, s.requests[3].Prompt)
	}
}

func TestAnEpisodeWithAMissingFileIsNoSuccess(t *testing.T) {
	t.Parallel()
	s := scriptedOmniGUI(t, false)
	must(ledger.WriteBytes(s.Data+"/Music/media/1/4.wav", []byte("version https://git-lfs.github.com/spec/v1")))
	got := s.do()
	if got.Asked != 7 || got.SR != 0 || got.GP != 25 || !strings.Contains(got.skipped("Music/1/3"), "4.wav is a Git LFS pointer") {
		t.Errorf("got %+v", got)
	}
}

func swipeTree(t *testing.T, app string) string {
	const list = `[{"episode_id": 1, "step_id": 0, "image_path": "1.jpg",
		"instruction": "向上滑", "instruction_en": "Scroll on", "image_width": 200, "image_height": 100, "result_action_type": 3,
		"result_touch_xy": "[[80,70],[120,90]]", "result_lift_xy": "[100,20]"}]`
	return tree(t, map[string]string{app + "/media/1.jpg": "", app + "/dataset_" + app + ".json": list})
}

func TestASwipeIsScoredByItsEndsAndAnAppIsAskedInItsOwnLanguage(t *testing.T) {
	t.Parallel()
	for ends, want := range map[string]float64{
		`"start_coordinate": [500, 800], "end_coordinate": [500, 250]`: 100, `"start_coordinate": [500, 800]`: 100,
		`"start_coordinate": [100, 800], "end_coordinate": [500, 200]`: 0,
		`"start_coordinate": [500, 800], "end_coordinate": [500, 600]`: 0, `"text": ""`: 0,
	} {
		s := scripted(t, OmniGUI, swipeTree(t, "bilibili"), Plain, `{"action_type": 3, `+ends+`}`)
		if got := s.do(); got.TM != 100 || got.EM != want || !strings.Contains(s.requests[0].Prompt, "向上滑") {
			t.Errorf("%s: %+v, for %s", ends, got, s.requests[0].Prompt)
		}
	}
	s := scripted(t, OmniGUI, swipeTree(t, "Red_Bull_TV"), Plain, `{"action_type": 3}`)
	if s.do(); !strings.Contains(s.requests[0].Prompt, "Scroll on") {
		t.Error(s.requests[0].Prompt)
	}
}

func TestOlderResultsAreRescoredAndMarked(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(ledger.WriteBytes(dir+"/settings.json",
		[]byte(`{"version": 1, "prompts": 1, "benchmark": "omnigui", "strategy": "plain", "model": "openai:m"}`)))
	must(ledger.WriteBytes(dir+"/results.jsonl",
		[]byte(`{"v":1,"group":"bilibili","id":"1/0","episode":"1","steps":1,"query":"Scroll on","files":["1.jpg"],`+
			`"truth":{"type":3},"reply":"{\"action_type\": 3, \"coordinate\": [0, 0]}","grid":{"width":1000,"height":1000}}`+"\n")))
	for i, data := range []string{"", swipeTree(t, "bilibili")} {
		if got, err := Rescore(dir, data); err != nil || got.figures["outdated"] != true || got.figures["em"] != []float64{100, 0}[i] {
			t.Errorf("with the data %q: %+v, %v", data, got, err)
		}
	}
}

// Stored replies are found by a digest of their prompt, so a new wording needs a new promptRevision.
func TestPromptsAreThoseOfStoredResults(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ benchmark, data, want string }{
		{Switch, fullSwitch(t, 1), "79009633"}, {OmniGUI, swipeTree(t, "bilibili"), "8c4e6c7b"},
	} {
		s := scripted(t, c.benchmark, c.data, Default, "")
		s.Selection.Limit = 1
		s.do()
		request := s.requests[1]
		if got := fmt.Sprintf("%.4x", sha256.Sum256(append([]byte(request.Prompt), request.Schema...))); got != c.want {
			t.Errorf("%s has the digest %s:\n%s\n%s", c.benchmark, got, request.Prompt, request.Schema)
		}
	}
}
