package daemon_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"tci/core"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/served"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

func code(err error) string {
	refusal, _ := errors.AsType[daemon.Refusal](err)
	return refusal.Code
}

func submit(r *served.Rig, id string) error {
	_, _, err := r.Submit(daemon.Order{ID: id, Goal: "turn off the lights"})
	return err
}

func ending(r *served.Rig, id string) daemon.Request {
	return testkit.Must(r.Await(context.Background(), id, time.Minute))
}

func TestARepeatedIDRunsOnceEvenAcrossACrash(t *testing.T) {
	records := t.TempDir()
	r := served.Start(t, daemon.Options{Run: served.Endless, Records: records})
	var senders sync.WaitGroup
	for range 20 {
		senders.Go(func() {
			if err := submit(r, "a"); err != nil {
				t.Error(err)
			}
		})
	}
	senders.Wait()
	_, _, err := r.Submit(daemon.Order{ID: "a", Goal: "turn on the lights"})
	if code(err) != daemon.Conflict || code(submit(r, "b")) != daemon.Busy {
		t.Errorf("another goal under the same id: %v", err)
	}
	_, err = daemon.Start(t.Context(), daemon.Options{Records: records})
	if err == nil || !strings.Contains(err.Error(), "another tci serve") {
		t.Errorf("a second daemon: %v", err)
	}
	// The disk as a power cut would leave it.
	crashed := t.TempDir()
	if err := os.CopyFS(crashed, os.DirFS(records)); err != nil {
		t.Fatal(err)
	}
	if r.Close(); r.Runs.Load() != 1 {
		t.Errorf("it ran %d times", r.Runs.Load())
	}
	damaged := t.TempDir()
	_ = os.CopyFS(damaged, os.DirFS(crashed))
	_ = os.Truncate(testkit.Must(filepath.Glob(damaged + "/.requests/*"))[0], 9)

	for _, dir := range []string{records, crashed, damaged} {
		again := served.Start(t, daemon.Options{Run: served.Verified, Records: dir})
		got, fresh, err := again.Submit(daemon.Order{ID: "a", Goal: " turn off  the lights\n"})
		if err != nil || fresh || got.State != daemon.Interrupted || got.Verdict != core.Unknown || again.Runs.Load() != 0 {
			t.Errorf("after a restart: %+v, %t, %v", got, fresh, err)
		}
		if err := submit(again, "b"); err != nil || ending(again, "b").Verdict != core.Verified {
			t.Errorf("an id that was refused is used up: %v", err)
		}
	}
}

func TestWhateverIsSentNoIDRunsTwiceAndNoTwoAtOnce(t *testing.T) {
	var mu sync.Mutex
	ran, round := map[string]int{}, 0
	r := served.Start(t, daemon.Options{Run: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		if !mu.TryLock() {
			t.Error("two runs overlap")
			return daemon.Outcome{}
		}
		defer mu.Unlock()
		if ran[job.Goal]++; ran[job.Goal] > 1 {
			t.Errorf("%s ran twice", job.Goal)
		}
		return served.Endless(ctx, job)
	}})
	rapid.Check(t, func(t *rapid.T) {
		var callers sync.WaitGroup
		round++
		for _, move := range rapid.SliceOfN(rapid.IntRange(0, 5), 1, 8).Draw(t, "moves") {
			id := fmt.Sprint("r", round/4, "-", move%3)
			callers.Go(func() {
				if _, _, _ = r.Submit(daemon.Order{ID: id, Goal: id}); move > 2 {
					_, _ = r.Cancel(context.Background(), id, time.Minute)
				}
			})
		}
		callers.Wait()
		if running := r.Status().Running; running != nil {
			testkit.Must(r.Cancel(context.Background(), running.ID, time.Minute))
		}
	})
	if r.Runs.Load() < 10 {
		t.Errorf("only %d ran", r.Runs.Load())
	}
}

func TestNothingRunsWhoseIDCannotBeStored(t *testing.T) {
	records := t.TempDir()
	r := served.Start(t, daemon.Options{Run: served.Verified, Records: records})
	_ = os.Remove(records + "/.requests")
	_ = os.Symlink(records+"/gone", records+"/.requests")
	if err := submit(r, "a"); code(err) != daemon.Unavailable || r.Runs.Load() != 0 || r.Status().Running != nil {
		t.Errorf("got %v", err)
	}
	_ = os.Remove(records + "/.requests")
	if err := submit(r, "a"); err != nil {
		t.Error(err)
	}
}

const task = "goal: Heat it\nsteps:\n  - press: Start\nchecks:\n  - says: End\n"

func TestOrdersInEachFormAndBadOnes(t *testing.T) {
	tasks := filepath.Dir(testkit.File(t, "heat.yaml", task))
	r := served.Start(t, daemon.Options{Tasks: tasks, Run: func(_ context.Context, job *daemon.Job) daemon.Outcome {
		if job.Task == nil {
			return daemon.Outcome{Reason: "open: " + job.Goal}
		}
		return daemon.Outcome{Reason: job.Goal + ": " + job.Task.Steps[0].Action.String()}
	}})
	quoted := func(text string) string { return string(testkit.Must(json.Marshal(text))) }
	const pressed = "Heat it: press Start"
	for text, want := range map[string]string{
		"\ufeff{\"goal\": \" Heat\\nit \"}\r\n":                                                                           "open: Heat it",
		`{"task": ` + quoted(task) + `}`:                                                                                  pressed,
		`{"task": ` + quoted("\ufeff"+strings.ReplaceAll(task, "\n", "\r\n")) + `}`:                                       pressed,
		"{\"task\": {\n\t\"goal\": \"Heat \\u0069t\", \"steps\": [{\"press\": \"Start\"}], \"checks\": [{\"says\": 7}]}}": pressed,
		`{"task_name": "heat", "goal": "", "task": null}`:                                                                 pressed,
		`{"task_name": "heat.yaml"}`:                                                                                      pressed,
		`{"task_name": "../` + filepath.Base(tasks) + `/heat"}`:                                                           "there is no task",
		`{"task": "goal: x\nsteps: [{pres: Start}]"}`:                                                                     "task:2: unknown key",
		`{"goal": "a", "task_name": "heat"}`:                                                                              "give one of",
		`{}`:                                                                                                              "give one of",

		`{"goal": "a", "comfirm": true}`:                                      `unknown field "comfirm"`,
		`{"goal": "a", "id": 7}`:                                              "id cannot be a JSON number",
		`{"goal": "a", "id": "../x"}`:                                         "the id must be",
		`{"goal": "a"} {"goal": "b"}`:                                         "more follows",
		"{\"goal\": \"caf\xe9\"}":                                             "not UTF-8",
		`turn off the lights`:                                                 "not the JSON object",
		`{"goal": "` + strings.Repeat("a", 5000) + `"}`:                       "over the limit",
		`{"task": ` + strings.Repeat("[", 99) + strings.Repeat("]", 99) + `}`: "nested",
	} {
		var order daemon.Order
		var request daemon.Request
		err := daemon.Decode([]byte(text), &order)
		if err == nil {
			request, _, err = r.Submit(order)
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = ending(r, request.ID).Reason
		}
		if !strings.Contains(got, want) || (err != nil && code(err) != daemon.Invalid) {
			t.Errorf("%.80s: got %q, want %q", text, got, want)
		}
	}
}
