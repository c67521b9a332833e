package trials

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"tci/configs"
	"tci/core/ledger"
	"tci/internal/testkit"
	"tci/planner/lmm"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

func lampTrials(seeds int) Run {
	perfect := Role{StandIn: standin.Perfect}
	return Run{
		Scenarios: []string{"testdata"}, First: 1, Seeds: seeds, Jobs: 2, Config: configs.Defaults(),
		Roles: Roles{Read: perfect, Point: perfect, Plan: perfect},
	}
}

func do(t *testing.T, r Run) *Summary {
	t.Helper()
	s, err := r.Do(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestShardsResumeAndMerge(t *testing.T) {
	t.Parallel()
	r, dirs := lampTrials(2), []string{t.TempDir(), t.TempDir()}
	for i, dir := range dirs {
		r.Out, r.Shard = dir, ledger.Shard{Number: i + 1, Of: 2}
		if s := do(t, r); s.Episodes != 1 {
			t.Fatalf("shard %d has %d episodes", i+1, s.Episodes)
		}
	}
	r.Out, r.Shard = t.TempDir(), ledger.Shard{}
	merged := testkit.Must(Merge(r.Out, append(dirs, dirs...)))
	if merged.Episodes != 2 || merged.AchievedAndVerified != 2 || merged.Presses != 2 || *merged.WrongPresses+*merged.NeedlessPresses != 0 ||
		merged.ModelCalls != merged.Answers["sim"] || !merged.StandIn {
		t.Errorf("got %+v", merged)
	}

	// A crash has cut the last line short.
	journal := filepath.Join(r.Out, "results.jsonl")
	if err := os.Truncate(journal, testkit.Must(os.Stat(journal)).Size()-5); err != nil {
		t.Fatal(err)
	}
	var left int
	r.Begin = func(n, _ int) (func(), error) { left = n; return func() {}, nil }
	resumed := do(t, r)
	if resumed.SecondsPerEpisode = merged.SecondsPerEpisode; left != 1 || !reflect.DeepEqual(resumed.Tally, merged.Tally) {
		t.Errorf("with %d left, got %+v", left, resumed.Tally)
	}

	changed := filepath.Join(t.TempDir(), "lamp.yaml")
	switchedOn := bytes.Replace(testkit.Must(os.ReadFile("testdata/lamp.yaml")), []byte("power: off"), []byte("power: on"), 1)
	if err := os.WriteFile(changed, switchedOn, 0o644); err != nil {
		t.Fatal(err)
	}
	for want, change := range map[string]func(*Run){
		"strategy was":         func(r *Run) { r.Plain = true },
		`is "sim:noisy"`:       func(r *Run) { r.Roles.Read.StandIn = standin.Noisy },
		"--dead all":           func(r *Run) { r.World.Dead = []string{"all"} },
		"--no-starts":          func(r *Run) { r.NoStarts = true },
		"has changed since":    func(r *Run) { r.Scenarios = []string{changed} },
		"two scenarios are":    func(r *Run) { r.Scenarios = []string{"testdata", changed} },
		"no scenario can be":   func(r *Run) { r.Scenarios = []string{"coffee-machine"} },
		"has no scenario; nam": func(r *Run) { r.Scenarios = []string{"../tasks"} },
	} {
		other := r
		change(&other)
		if _, err := other.Do(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGoalsThatFaultsPutBeyondReachAreNotPossible(t *testing.T) {
	t.Parallel()
	for name, world := range map[string]sim.Options{"dead": {Dead: []string{"all"}}, "person": {Faults: []string{"person"}}} {
		r := lampTrials(1)
		r.World, r.Scenarios = world, []string{"testdata", "coffee-machine"}
		if s := do(t, r); s.Episodes != 1 || s.Possible+s.Achieved != 0 || s.Presses == 0 || len(s.Skipped) != 1 {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

// scripted is a model with one reply to each kind of question.
func scripted(replies map[string]string) Role {
	model := testkit.Must(lmm.New(lmm.Options{Name: "manual:script"}))
	model.Ask = func(_ context.Context, request lmm.Request) (string, error) {
		return cmp.Or(replies[request.Kind], `{"text": ""}`), nil
	}
	return Role{Model: model}
}

func TestAFailureIsLaidAtTheStageWhereItBegan(t *testing.T) {
	t.Parallel()
	for stage, change := range map[Stage]func(*Run){
		Device: func(r *Run) { r.World.Faults, r.Config.Limits.MaxSteps = []string{"miss"}, 1 },
		Read: func(r *Run) {
			r.World.Start = map[string]string{"power": "on"} // Pixels would see a lamp that came on.
			r.Roles.Read = scripted(map[string]string{"choose": `{"answer": "unlit"}`, "exclude": `{"answer": "lit"}`})
		},
		Point: func(r *Run) {
			r.Roles.Point, r.Config.Limits.MaxSteps = scripted(map[string]string{"point": `{"found": true, "box": [600, 320, 680, 400]}`}), 2
		},
		Plan: func(r *Run) { r.Config.Limits.MaxPresses, r.Config.Limits.MaxSteps = 0, 1 },
	} {
		t.Run(string(stage), func(t *testing.T) {
			t.Parallel()
			r := lampTrials(1)
			change(&r)
			if s := do(t, r); s.Stages[stage] != 1 || s.Errors != 0 {
				t.Errorf("got %+v", s.Failures)
			}
		})
	}
}

func TestARecordOfAnEpisodeServesAsAFieldTrial(t *testing.T) {
	t.Parallel()
	r := lampTrials(1)
	r.Records = t.TempDir()
	simulated := do(t, r)
	runs := testkit.Must(filepath.Glob(filepath.Join(r.Records, "lamp", "1", "*")))
	field := testkit.Must(Field([]string{r.Records}, write(t, "run,outcome\n"+runs[0]+",success\n")))
	sameEffort := field.ModelCalls == simulated.ModelCalls && field.Steps == simulated.Steps
	if field.AchievedAndVerified != 1 || !sameEffort || field.Presses != 1 || !field.StandIn {
		t.Errorf("got %+v, from %+v", field.Tally, simulated.Tally)
	}
}

// It weighs the whole heap, so it runs alone.
func TestAFinishedEpisodeLetsGoOfItsWorld(t *testing.T) {
	r := lampTrials(3)
	do(t, r) // The simulator makes its noise on first use, and keeps it.
	var heaps []uint64
	r.Jobs, r.Begin = 1, func(int, int) (func(), error) {
		return func() {
			// The second collection empties the pools.
			runtime.GC()
			runtime.GC()
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			heaps = append(heaps, stats.HeapAlloc)
		}, nil
	}
	if do(t, r); heaps[2] > heaps[0]+2<<20 {
		t.Errorf("the heap grew by each episode: %d bytes", heaps)
	}
}
