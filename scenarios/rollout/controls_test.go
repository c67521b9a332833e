package rollout

import (
	"strings"
	"testing"
)

func TestActionsNameTheirControls(t *testing.T) {
	for action, want := range map[string]string{
		"Press the Start button.":                      "the Start button",
		"press +10 sec twice, then  press Start":       "+10 sec|Start",
		"Press and hold Lock for 3 seconds":            "Lock",
		"rotate the dial clockwise by 90 degrees":      "the dial",
		"tap Menu; tap Menu and then push Start":       "Menu|Start",
		"press the red button to turn on the computer": "the red button",
		"Start":           "Start",
		"press Down":      "Down",
		"press Down key":  "Down key",
		"push down on Go": "Go",
	} {
		if got := strings.Join(targetsOf([]string{action}), "|"); got != want {
			t.Errorf("%q: got %q, want %q", action, got, want)
		}
	}
}
