package main

import (
	"path/filepath"
	"strings"
	"testing"

	"tci/internal/testkit"
)

func smallScenario() string {
	return testkit.Must(filepath.Abs("../../scenarios/trials/testdata/lamp.yaml"))
}

func TestTrialsGiveTheFixedKeysAndOwnUpToTheStandIn(t *testing.T) {
	t.Parallel()
	args := []string{"trials", smallScenario(), "--seeds", "1", "--out", t.TempDir()}
	got := decode[map[string]any](t, start(t, append(args, "--json")...).exit(statusFine).stdout.String())
	for key, want := range map[string]any{"episodes": 1.0, "possible": 1.0, "achieved": 1.0, "verified": 1.0, "false_verified": 0.0, "unknown": 0.0} {
		if got[key] != want {
			t.Errorf("%s is %v", key, got[key])
		}
	}
	p := start(t, args...).exit(statusFine)
	if calls, _ := got["model_calls"].(float64); calls == 0 || !strings.Contains(p.stdout.String(), "measure the loop, and not a model") || !strings.Contains(p.stderr.String(), "0 are left") {
		t.Errorf("after %g calls it said:\n%s%s", calls, &p.stderr, &p.stdout)
	}
}

func TestOneSeedIsNarrated(t *testing.T) {
	t.Parallel()
	if got := start(t, "trials", smallScenario(), "--seed", "4").exit(statusFine).stdout.String(); !strings.Contains(got, "lamp/4") || !strings.Contains(got, "contact  press Power") {
		t.Errorf("it said:\n%s", got)
	}
}

func TestTheDemoTakesAStandInByName(t *testing.T) {
	t.Parallel()
	got, _ := start(t, "demo", smallScenario(), "--json", "--model", "sim:perfect").exit(statusFine).summary()
	if !*got.Achieved || got.Roles.Plan != "sim" || got.ModelCalls != got.Answers["sim"] {
		t.Errorf("got %+v", got)
	}
}

func TestBadTrialsAreRefused(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"trials":                                     "name a scenario",
		"trials microwave --seeds 0":                 "--seeds must be",
		"trials microwave --seed 2 --seeds 3":        "use --first-seed",
		"trials microwave --shard 3/2":               "write it like",
		"trials microwave --strategy fast":           "default or plain",
		"trials microwave --model sim:clever":        "use sim:perfect or sim:noisy",
		"trials microwave --dead Lid":                "has no control",
		"trials --outcomes a.csv":                    "needs --runs",
		"trials --runs . --outcomes a.csv --seeds 2": "no use with --runs",
		"trials merge . --out joined":                "holds no trials",
	} {
		if got := start(t, strings.Fields(args)...).exit(statusBadInput).stderr.String(); !strings.Contains(got, want) {
			t.Errorf("%s: it said %s", args, got)
		}
	}
}
