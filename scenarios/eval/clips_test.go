package eval

import (
	"fmt"
	"strings"
	"testing"

	"tci/planner"
	"tci/planner/lmm"
)

func TestAModelThatTakesVideoGetsClipsWholeWhileTheyFit(t *testing.T) {
	t.Parallel()
	clip := samples()["mp4"]
	// An MP4 may end with a box of free space.
	padded := func(size int) string {
		n := size - len(clip)
		return clip + string([]byte{byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}) + "free" + strings.Repeat("\x00", n-8)
	}
	const row = `{"id": %q, "query": "q", "GT": "A", "img_path": "a.jpg", "option_videos_path": ["a.mp4", "a.mp4", "a.mp4", %[1]q]}`
	root := tree(t, map[string]string{
		"action/img2video/vqa.json": "[" + fmt.Sprintf(row, "fits.mp4") + "," + fmt.Sprintf(row, "over.mp4") + "]",
		"action/img2video/a.jpg":    "", "action/img2video/a.mp4": "",
		"action/img2video/fits.mp4": padded(maxClipBytes - 3*len(clip)), "action/img2video/over.mp4": padded(maxClipBytes - 3*len(clip) + 1),
	})
	for _, video := range []bool{true, false} {
		s := scripted(t, Switch, root, Plain, "A")
		s.Settings.WholeVideo, s.Model.Profile.Video = true, video
		got := s.do()
		if got.Forms["action/img2video"].Correct != 2 || strings.Contains(s.file("settings.json"), `"whole_video": true`) != video {
			t.Fatalf("got %+v under %s", got, s.file("settings.json"))
		}
		fits, over := s.requests[0], s.requests[1]
		if len(over.Clips) > 0 || len(over.Pictures) != 9 || (len(fits.Clips) > 0) != video {
			t.Errorf("sent %d clips, and then %d with %d pictures", len(fits.Clips), len(over.Clips), len(over.Pictures))
		}
		whole := len(fits.Clips) == 4 && len(fits.Pictures) == 1 && string(fits.Clips[0].Data) == clip && fits.Clips[3].After == 1
		if video && (!whole || !strings.Contains(fits.Prompt, "5. Option D, the whole clip")) {
			t.Errorf("sent %d clips and %d pictures with %s", len(fits.Clips), len(fits.Pictures), fits.Prompt)
		}
	}
}

func TestTokensAreSummedAndOwnPromptsAreASetting(t *testing.T) {
	t.Parallel()
	s := scripted(t, Switch, fullSwitch(t, 2), Default, "")
	s.Selection.Only, s.Prompts = []string{"vqa_state"}, planner.Prompts{planner.Describe: "Say what you see."}
	s.reply = func(request lmm.Request) (string, error) {
		request.Receipt.Tokens = lmm.Tokens{Input: 100, Output: 1}
		return saying("A")(request)
	}
	if s.do(); s.requests[0].Prompt != "Say what you see." || !strings.Contains(s.file("summary.json"), `"input": 400`) {
		t.Errorf("asked %q, and got %s", s.requests[0].Prompt, s.file("summary.json"))
	}
	s.Prompts[planner.Describe] += " Briefly."
	if _, err := s.Do(t.Context()); err == nil || !strings.Contains(err.Error(), "own_prompts") {
		t.Errorf("got %v", err)
	}
}
