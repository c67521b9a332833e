package lmm_test

import (
	"image"
	"testing"

	"pgregory.net/rapid"

	"tci/internal/testkit"
	"tci/planner/lmm"
)

func TestAMakersModelHasItsProfileWhateverItsName(t *testing.T) {
	for name, want := range map[string]struct {
		family string
		video  bool
	}{
		"gemini:gemini-2.5-pro": {"gemini", true}, "gemini:tunedModels/mine": {"gemini", true}, "gemini:gemma-3-27b-it": {"gemma3", false},
		"openai:gemini-2.5-pro": {"gemini", false}, "anthropic:mine": {"claude", false}, "openai:mine": {"generic", false},
	} {
		if got := testkit.Must(lmm.New(lmm.Options{Name: name})).Profile; got.Family != want.family || got.Video != want.video {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

// A box in pixels is of the picture after the server's resizing, so there must be none.
func TestAServerHasNoReasonToResizeAPicture(t *testing.T) {
	claude := testkit.Must(lmm.New(lmm.Options{Name: "anthropic:m"})).Profile
	qwen := testkit.Must(lmm.New(lmm.Options{Name: "ollama:qwen2.5vl"})).Profile
	patches := func(size image.Point) int { return ((size.X + 27) / 28) * ((size.Y + 27) / 28) }
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(64, 8000).Draw(t, "width")
		size := image.Pt(width, rapid.IntRange(width/4, 4*width).Draw(t, "height"))
		if sent := claude.Fit(size); max(sent.X, sent.Y) > 1568 || patches(sent) > 1568 {
			t.Errorf("Claude is sent %v", sent)
		}
		if sent := qwen.Fit(size); sent.X%28+sent.Y%28 != 0 || patches(sent) < 1024 {
			t.Errorf("Qwen2.5-VL is sent %v", sent)
		}
	})
}
