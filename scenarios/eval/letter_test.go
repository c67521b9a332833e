package eval

import (
	"strings"
	"testing"
)

func TestALetterIsTakenButNeverGuessed(t *testing.T) {
	for reply, want := range map[string]string{
		`{"why": "not A", "answer": "c"}`: "C", "B": "B", " (d). ": "D", "**Answer: B**": "B", "The answer is C.": "C",
		"B. The lamp is lit": "B", "<think>A or D?</think>D": "D", "```json\n{\"answer\": \"A. on\"}\n```": "A",
		"Option A shows a dark lamp, so the best option is **B**": "B", "A. is wrong.\nB. fits.\nFinal answer: B": "B", `So \boxed{D}`: "D",
		"The answer is A because it glows": "A", "I think C is correct.": "C", "答案是B。": "B", "Not (A). It must be (C).": "C",
		"I would choose option D here": "D", "The answer is B or C": "", "**A** and **B** both fit": "", "A. on\nB. off": "",
		"The answer is not B": "", "The answer is A lamp": "", "The answer is B. No, the answer is C.": "", "Option A is wrong": "",
		`{"answer": "A"} {"answer": "B"}`: "", "I would not choose B": "",
		"A lamp is lit": "", "A or B": "", "E": "", "": "", `{"answer": "both"}`: "", `{"why": "A."}`: "",
	} {
		if got, err := parseLetter(reply); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", reply, got, err)
		}
	}
}

func FuzzBenchmarkReplies(f *testing.F) {
	f.Add(`{"answer": "A", "action_type": 0, "coordinate": [1, 2], "text": ""}`)
	f.Fuzz(func(t *testing.T, reply string) {
		if letter, err := parseLetter(reply); err == nil && (len(letter) != 1 || !strings.Contains("ABCD", letter)) {
			t.Errorf("got %q", letter)
		}
		touch, err := perMilleGrid.parseTouch(reply)
		if err == nil && (perMilleGrid.describe(touch) == "" || touch.X < 0 || touch.Y > 1000) {
			t.Errorf("got %+v", touch)
		}
	})
}
