package main

import (
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func TestTheDemoNeedsNothingAndRunsOnATaughtPanel(t *testing.T) {
	t.Parallel()
	p := start(t, "demo", "--json").exit(statusFine)
	if got, _ := p.summary(); !*got.Achieved || got.Answers["sim"] != 0 || got.Answers["memory"] == 0 || got.ModelCalls != 0 || !strings.Contains(p.stderr.String(), "runs on a taught panel") {
		t.Errorf("%+v, and it said:\n%s", got, &p.stderr)
	}
	if got, _ := start(t, "demo", "--json", "--dead", "start").exit(statusFailed).summary(); *got.Achieved || got.Verdict != core.Failed {
		t.Errorf("with Start dead: %+v", got)
	}
}

func TestATaughtLampThatIsOffAlreadyIsLeftAlone(t *testing.T) {
	t.Parallel()
	if got, _ := start(t, "demo", "light-switch", "--json", "--set", "lamp=off").exit(statusFine).summary(); !*got.Achieved || got.Steps != 0 || got.Answers["sim"] != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestTheDemoOwnsUpToAStandIn(t *testing.T) {
	t.Parallel()
	p := start(t, "demo", "light-switch", "--json", "--panels", "off").exit(statusFine)
	if got, _ := p.summary(); !*got.Achieved || got.Answers["sim"] == 0 || !strings.Contains(p.stderr.String(), "points  a stand-in") {
		t.Errorf("%+v, and it said:\n%s", got, &p.stderr)
	}
}

func TestTheDemoUsesNoStandInBesideANamedModel(t *testing.T) {
	t.Parallel()
	if got, _ := start(t, "demo", "--json", "--model", "ollama:smolvlm").exit(statusBadInput).summary(); !strings.Contains(got.Error, "nothing here can point") {
		t.Errorf("got %+v", got)
	}
}

func TestTheLabelReaderAloneOrdersFromTheRealCoffeeMachine(t *testing.T) {
	t.Parallel()
	args := []string{"demo", "coffee-machine", "--json", "--labels", testkit.Need(t, "TCI_LABELS"), "--data", testkit.Need(t, "TCI_TESTDATA")}
	if got, _ := start(t, args...).exit(statusFine).summary(); !*got.Achieved || got.Answers["sim"] != 0 || got.Steps != 5 {
		t.Errorf("got %+v", got)
	}
}
