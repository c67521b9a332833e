package planner

import (
	"strings"
	"testing"
)

func TestALetterIsTakenButNeverGuessed(t *testing.T) {
	for reply, want := range map[string]string{
		`{"why": "not A", "answer": "c"}`: "C", "B": "B", " (d). ": "D", "**Answer: B**": "B", "The answer is C.": "C", "B. The lamp is lit": "B",
		"<think>A or D?</think>D": "D", "```json\n{\"answer\": \"A. on\"}\n```": "A",
		"A lamp is lit": "", "A or B": "", "E": "", "": "", `{"answer": "both"}`: "", `{"why": "A."}`: "",
	} {
		if got, err := ParseLetter(reply); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", reply, got, err)
		}
	}
}

func FuzzBenchmarkReplies(f *testing.F) {
	f.Add(`{"answer": "A", "action_type": 0, "coordinate": [1, 2], "text": ""}`)
	f.Fuzz(func(t *testing.T, reply string) {
		if letter, err := ParseLetter(reply); err == nil && (len(letter) != 1 || !strings.Contains("ABCD", letter)) {
			t.Errorf("got %q", letter)
		}
		if touch, err := PerMille().ParseTouch(reply); err == nil && (PerMille().Describe(touch) == "" || touch.X < 0 || touch.Y > 1000) {
			t.Errorf("got %+v", touch)
		}
	})
}
