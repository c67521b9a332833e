package console_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/api"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/browser"
	"tci/internal/testkit/served"
	"tci/planner/lmm"
)

// lab is a daemon behind an address that outlives it, as a restarted one's does.
type lab struct {
	*served.Rig
	url     string
	handler atomic.Pointer[http.Handler]
	// hang, while it is held, keeps every call from being answered. With down, none gets through.
	hang sync.RWMutex
	down atomic.Bool
}

func open(t *testing.T, b *browser.Tab, options daemon.Options, routes api.Options) *lab {
	l := &lab{}
	l.restart(t, options, routes)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.hang.RLock()
		defer l.hang.RUnlock()
		if l.down.Load() && strings.HasPrefix(r.URL.Path, "/v1/") {
			panic(http.ErrAbortHandler)
		}
		(*l.handler.Load()).ServeHTTP(w, r)
	}))
	t.Cleanup(func() { b.Go("about:blank"); server.Close() })
	l.url = server.URL
	b.Go(l.url)
	return l
}

func (l *lab) restart(t *testing.T, options daemon.Options, routes api.Options) {
	if l.Rig != nil {
		l.Close()
	}
	l.Rig = served.Start(t, options)
	l.handler.Store(new(api.New(l.Daemon, routes)))
}

// writeRun writes a record with these events after its start and its goal.
func writeRun(t *testing.T, records string, number int, armed bool, events ...record.Data) string {
	dir := filepath.Join(records, fmt.Sprintf("2026-05-04_10-00-%02d_1", number))
	var text []byte
	for _, data := range append([]record.Data{record.Start{Armed: armed}, record.Goal{Goal: fmt.Sprint("goal ", number)}}, events...) {
		line := record.Event{Version: 1, T: 1, Event: data.EventName(), Data: testkit.Must(json.Marshal(data))}
		text = append(append(text, testkit.Must(json.Marshal(line))...), '\n')
	}
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "events.jsonl"), text, 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}

var verified = record.Summary{Result: record.Result{Verdict: core.Verified}}

// One browser serves them all, since it is slow to start. Each has an address, and so a storage, of its own.
func TestTheConsole(t *testing.T) {
	b := browser.Open(t)
	for name, test := range map[string]func(*testing.T, *browser.Tab){
		"keeps labels and notes": labelling, "shows a crash and counts every run": pastRuns, "shows no state that is gone": goneStates,
		"keeps a person's checks": checksForm, "edits panels": editing, "shows a campaign": campaign,
	} {
		t.Run(name, func(t *testing.T) { test(t, b.For(t)) })
	}
}

func labelling(t *testing.T, b *browser.Tab) {
	records := t.TempDir()
	dir := writeRun(t, records, 1, true, verified)
	l := open(t, b, daemon.Options{Records: records, Run: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		_ = job.Recording(dir)
		return served.Verified(ctx, job)
	}}, api.Options{})
	stored := func(outcome, note string) {
		t.Helper()
		testkit.Eventually(t, outcome+" "+note, func() bool {
			label := testkit.Must(record.ReadLabel(dir))
			return label != nil && label.Outcome == outcome && label.Note == note
		})
	}
	b.Fill("#goal", "go")
	b.Reload()
	b.Holds("#goal", "go")
	b.Click("#start", "")
	b.Click("#ending input", "")
	b.Type("slipped") // The field is never left.
	stored("", "slipped")
	b.Click("#ending button", "Success")
	stored("success", "slipped")

	b.Reload()
	b.Sees("#ending [aria-pressed=true]", "Success")
	b.Holds("#ending input", "slipped")
	b.Click("#ending button", "Failure")
	stored("failure", "slipped")
	b.Click("#ending button", "Failure")
	stored("", "slipped")

	second := httptest.NewRequest("PUT", l.url+"/v1/runs/"+filepath.Base(dir)+"/label", strings.NewReader(`{"outcome": "success"}`))
	(*l.handler.Load()).ServeHTTP(httptest.NewRecorder(), second)
	b.Sees("#ending [aria-pressed=true]", "Success")

	l.down.Store(true)
	b.Fill("#ending input", "typed with no network")
	b.Sees("#ending .problem", "not stored yet")
	b.Reload()
	l.down.Store(false)
	stored("success", "typed with no network")
}

func pastRuns(t *testing.T, b *browser.Tab) {
	records := t.TempDir()
	for n := range 22 {
		_ = record.WriteLabel(writeRun(t, records, n, true, verified), record.Label{Outcome: record.Success})
	}
	_ = record.WriteLabel(writeRun(t, records, 30, false, record.Summary{Result: record.NoResult()}), record.Label{Outcome: record.Failure})
	writeRun(t, records, 31, true, record.Summary{Result: record.NoResult(), Error: "it was stopped"})
	start := core.Intent{Command: core.Command{Action: core.Action{Verb: core.Press, Target: "Start"}}, Heat: true}
	writeRun(t, records, 32, true, record.Step{}, record.Step{}, start)
	open(t, b, daemon.Options{Records: records}, api.Options{})
	b.Sees("#run-goal", "goal 32")
	b.Sees("#ending", "interrupted")
	b.Sees("#ending", "heat source may have been left on")
	b.Shot("crashed")
	b.Click("nav a", "Runs")
	b.Sees("#run-list li:nth-child(1)", "2 steps")
	b.Sees("#run-list li:nth-child(1) .outcome", "heat source")
	b.Sees("#run-list li:nth-child(2) .pill", "stopped")
	b.Sees("#run-list li:nth-child(3) .pill", "dry run")
	b.Sees("#tally", "22 success · 0 failure · 2 unlabelled · 1 not counted")
	b.Shot("past-runs")
}

func goneStates(t *testing.T, b *browser.Tab) {
	options := daemon.Options{Armed: true, Run: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		job.Approve(ctx, core.Action{Verb: core.Press, Target: "Start"}, image.NewRGBA(image.Rect(0, 0, 64, 48)), core.Box{1, 1, 9, 9})
		return served.Endless(ctx, job)
	}}
	l := open(t, b, options, api.Options{})
	b.Sees("#parts", "finger")
	b.Fill("#goal", "go")
	b.Click("#start", "Run")
	b.Sees("#question", "press Start?")
	l.Unplug()
	b.Sees("#ending", "the robot went away")
	b.Until(`$("#question").hidden`)

	b.Sees("#arm[aria-checked=true]", "Armed")
	l.restart(t, daemon.Options{}, api.Options{Token: "0123456789abcdef"})
	b.Sees("#login", "needs its token")
	b.Sees("#arm[aria-checked=false]", "Not known")
	b.Fill("#token", "0123456789abcdef")
	b.Click("#login button", "")
	b.Sees("#arm", "Disarmed")

	l.hang.Lock()
	resume := sync.OnceFunc(l.hang.Unlock)
	defer resume()
	if said := browser.Eval[string](b, `{ $("#stop").click(); return $("#stopping").innerText }`); said != "Stopping…" {
		t.Errorf("at once, the page says %q", said)
	}
	b.Sees("#stopping", "own stop button")
	resume()
	b.Sees("#latched", "Stopped")
}

func checksForm(t *testing.T, b *browser.Tab) {
	const (
		prompt = "Fix the checks.\nReply as JSON: {\"checks\": [{...}]}\n\nGoal: \"dim it\""
		repair = "\n\nYour last reply began \"{\" and could not be used: check 1 needs a question. Reply again, with only the JSON."
		schema = `{"type": "object", "properties": {"checks": {"type": "array", "minItems": 1, "items": {"type": "object", "properties":
			{"subject": {"type": "string"}, "question": {"type": "string"}, "turn": {"type": "number"}}}}}}`
	)
	replies := make(chan string, 3)
	open(t, b, daemon.Options{Run: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		model := &lmm.Model{Ask: func(ctx context.Context, _ lmm.Request) (string, error) { <-ctx.Done(); return "", ctx.Err() }}
		job.Offer(model)
		for _, more := range []string{"", repair} {
			reply, _ := model.Ask(ctx, lmm.Request{Kind: "checks", Prompt: prompt + more, Schema: []byte(schema)})
			replies <- reply
		}
		return served.Verified(ctx, job)
	}}, api.Options{})
	send := func(sees string) {
		t.Helper()
		b.Sees("#question", sees)
		b.Holds("#question [name=subject]", "the lamp")
		if text := browser.Eval[string](b, `$("#question").textContent`); strings.Contains(text, "JSON") || strings.Contains(text, "{") {
			t.Errorf("a person is asked: %s", text)
		}
		b.Click("#question button", "Send")
	}
	b.Fill("#goal", "dim it")
	b.Click("#start", "")
	b.Click("#question [name=subject]", "")
	b.Type("the lamp\r")
	b.Fill("#question [name=turn]", 180)
	b.Reload()
	send("dim it")
	send("check 1 needs a question")
	for range 2 {
		if got := <-replies; got != `{"checks":[{"subject":"the lamp","question":"","turn":180}]}` {
			t.Errorf("got %s", got)
		}
	}
}

func campaign(t *testing.T, b *browser.Tab) {
	progress := daemon.Campaign{
		Name: "hall", Done: 3, Total: 8, Phase: "running", Goal: "lights", Condition: "memory",
		Conditions: []daemon.CampaignCount{{Name: "memory", Trials: 2, Successes: 1}},
	}
	l := open(t, b, daemon.Options{Campaign: &progress, Armed: true}, api.Options{})
	b.Sees("#campaign", "3 of 8 trials")
	b.Sees("#campaign", "memory: 1 of 2")

	l.Report(daemon.Campaign{Name: "hall", Done: 3, Total: 8, Phase: "truth", Blind: true})
	trial := func(ctx context.Context, job *daemon.Job) daemon.Outcome {
		l.Say("plans", "a telltale model")
		_ = job.Recording(writeRun(t, l.Records(), 1, true, verified))
		return served.Verified(ctx, job)
	}
	if _, _, err := l.Submit(daemon.Order{Goal: "lights", Mode: daemon.Mode{Trial: trial}}); err != nil {
		t.Fatal(err)
	}
	answers := make(chan string, 1)
	go func() {
		answer, _ := l.Choose(t.Context(), "Was it achieved?", []string{"Yes", "No"})
		answers <- answer
	}()
	b.Sees("#ending", "kept back")
	b.Sees("#question", "achieved")
	b.Shot("blind")
	b.Click("nav a", "Runs")
	b.Sees("#run-list", "kept back")
	text := strings.ToLower(browser.Eval[string](b, "document.body.textContent"))
	if strings.Contains(text, "verified") || strings.Contains(text, "telltale") {
		t.Errorf("the page gives it away: %s", text)
	}
	b.Click("#waiting a", "")
	if b.Click("#question button", "No"); <-answers != "No" {
		t.Error("the answer is another")
	}
}
