package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tci/internal/testkit"
)

func TestTheDrawnScenariosAndEveryTaskLoad(t *testing.T) {
	for name, control := range map[string]string{"light-switch": "light switch", "microwave": "Start"} {
		if controls := testkit.Must(Load(name, "")).Controls(); !slices.Contains(controls, control) {
			t.Errorf("%s has %v", name, controls)
		}
	}
	for _, entry := range testkit.Must(bundled.ReadDir("tasks")) {
		if _, err := (&Scenario{Task: "tasks/" + entry.Name(), read: bundled.ReadFile}).LoadTask(); err != nil {
			t.Error(err)
		}
	}
}

func TestThePhotographedScenarioLoads(t *testing.T) {
	if _, err := Load("coffee-machine", ""); err == nil || !strings.Contains(err.Error(), "TCI_TESTDATA") {
		t.Errorf("without its photos: %v", err)
	}
	coffee := testkit.Must(Load("coffee-machine", testkit.Need(t, "TCI_TESTDATA")))
	if controls := coffee.Controls(); !slices.Contains(controls, "hot chocolate") {
		t.Errorf("it has %v", controls)
	}
}

func TestABadScenarioNamesItsLine(t *testing.T) {
	clean := string(testkit.Must(bundled.ReadFile("light-switch.yaml")))
	for _, c := range [][2]string{
		{"success: {lamp: off}", "success: {lmap: off}"},
		{"size: [4, 4, 2.6]", "size: [4, 0, 2.6]"},
		{"at: [2, 3.1, 1.2]", "at: [2, 9, 1.2]"},
		{"wall: north", "wall: up"},
		{"canvas: [380, 824]", "canvas: [380000, 824000]"},
		{`"#eeeae0"`, "beige"},
	} {
		before, _, _ := strings.Cut(clean, c[0])
		line := fmt.Sprintf("mine.yaml:%d:", strings.Count(before, "\n")+1)
		_, err := Load(testkit.File(t, "mine.yaml", strings.Replace(clean, c[0], c[1], 1)), "")
		if err == nil || !strings.Contains(err.Error(), line) {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}
