package planner

import (
	"strings"
	"testing"

	"tci/internal/testkit"
)

func TestANewWordingIsOneRequestWithNoPicture(t *testing.T) {
	known := []string{"Heat for 20 seconds"}
	p, requests := scripted("openai:any", `{"same_as": "Heat for 20 seconds"}`, `{"same_as": "Heat for 20 seconds"}`)
	got := testkit.Must(p.Restate(t.Context(), blank, "Warm it up, 20 s", known, []string{"Start"}))
	if sent := (*requests)[0]; got != known[0] || len(*requests) != 1 || len(sent.Pictures) != 0 || !strings.Contains(sent.Prompt, `"Warm it up, 20 s"`) {
		t.Errorf("got %q for %+v", got, sent)
	}
	if got := testkit.Must(p.Restate(t.Context(), blank, "Heat for 30 seconds", known, nil)); got != "" {
		t.Errorf("30 seconds passed for %q", got)
	}
}
