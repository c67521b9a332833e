package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/browser"
	"tci/planner/panel"
)

// look checks that STOP can be hit, and that nothing is wider than the screen.
func look(t *testing.T, b *browser.Tab, name string) {
	t.Helper()
	b.Shot(name)
	if !browser.Eval[bool](b, `{
		$("main").scrollBy(0, 9999);
		const r = $("#stop").getBoundingClientRect(), fits = $("main").scrollWidth <= $("main").clientWidth && r.right <= innerWidth;
		const hit = document.elementFromPoint(r.x + r.width / 2, r.y + r.height / 2) === $("#stop");
		$("main").scrollTop = 0;
		return fits && hit && r.height >= 44 }`) {
		t.Errorf("%s: STOP is out of view, or the page is too wide", name)
	}
}

func lookTwice(t *testing.T, b *browser.Tab, name string) {
	t.Helper()
	look(t, b, name)
	b.Phone()
	look(t, b, name)
	b.Desktop()
}

// fill puts a reply into the console's form.
func fill(b *browser.Tab, reply map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(reply)) {
		list, isList := reply[name].([]any)
		if !isList {
			b.Fill(fmt.Sprintf("#question [name=%s]", name), reply[name])
		}
		for i, item := range list {
			if fields, ok := item.(map[string]any); ok {
				fill(b, fields)
				continue
			}
			field := fmt.Sprintf("#question fieldset fieldset .list .list label:nth-child(%d) input", i+1)
			if !browser.Eval[bool](b, "!!$(%q)", field) {
				b.Click("#question fieldset fieldset button", "Add one")
			}
			b.Fill(field, item)
		}
	}
}

func tap(b *browser.Tab, selector string, at core.Point) {
	b.Draw(selector, [4]int{at[0], at[1], at[0], at[1]})
}

// answer gives the script's reply to a question, as a person would.
func (s *server) answer(b *browser.Tab, q *daemon.Question) {
	if q.Kind == "approve" {
		b.Click("#question button", "Approve")
		return
	}
	picture := s.call("GET", "/v1/questions/"+q.ID+"/pictures/1", "")
	line := testkit.Must(lightSwitchReply(q.Manual.Kind, q.Text, []byte(picture)))
	switch reply := decode[map[string]any](s.t, line); q.Manual.Kind {
	case "point":
		box := decode[struct{ Box core.Box }](s.t, line).Box
		if strings.Contains(q.Text, "floor lamp") {
			tap(b, "#question img", box.Centre())
		} else {
			b.Draw("#question img", box)
		}
		b.Click("#question button", "It is here")
	case "control", "choose", "exclude":
		b.Click("#question button", fmt.Sprint(reply["answer"]))
	default:
		fill(b, reply)
		b.Click("#question button", "Send")
	}
}

func TestTheConsoleRunsAGoalThatAPersonAnswersAndLabels(t *testing.T) {
	t.Parallel()
	s, records := simulate(t, "light-switch"), t.TempDir()
	d := s.serve("", "--model", "manual:"+t.TempDir(), "--record-dir", records, "--tasks", testkit.Must(filepath.Abs("../../scenarios/tasks")))
	b := browser.Open(t)
	tryOtherPages(t, b, d)
	b.Go(d.url)
	b.Sees("#age", "s old")
	b.Sees("#task", "heat-soup")
	lookTwice(t, b, "idle")
	b.Click("#arm", "Disarmed")
	b.Sees("#arm[aria-checked=true]", "Armed")
	b.Click("#goal", "")
	b.Type(s.Goal + "\r")

	seen := map[string]bool{}
	b.Sees("#cancel", "Cancel")
	for q := d.nextQuestion(""); q != nil; q = d.nextQuestion(q.ID) {
		b.Until(`$("#question img")?.src.includes(%q) && $("#question img").naturalWidth`, q.ID)
		kind := q.Kind
		if q.Manual != nil {
			kind = q.Manual.Kind
		} else {
			b.Sees("#target", "rocker switch") // On the live video too.
		}
		if !seen[kind] {
			lookTwice(t, b, kind)
		}
		seen[kind] = true
		d.answer(b, q)
	}
	b.Sees("#ending", "verified")
	b.Sees("#steps", "approved")
	b.Click("#ending button", "Success")
	b.Sees("#ending [aria-pressed=true]", "Success")
	b.Click("#ending input", "")
	b.Type("<b>first</b> try\r")
	dir := filepath.Join(records, d.status().Last.Run)
	testkit.Eventually(t, "the note", func() bool { return testkit.Must(record.ReadLabel(dir)).Note == "<b>first</b> try" })
	lookTwice(t, b, "verified")

	b.Click("nav a", "Runs")
	b.Click("#run-list button", "Failure")
	b.Sees("#tally", "0 success · 1 failure")
	lookTwice(t, b, "runs")
	if label := testkit.Must(record.ReadLabel(dir)); label.Outcome != record.Failure || label.Note != "<b>first</b> try" {
		t.Errorf("got %+v", label)
	}
	outside := browser.Eval[[]string](b,
		`performance.getEntriesByType("resource").map((e) => e.name).filter((name) => !name.startsWith(origin))`)
	if len(outside) > 0 {
		t.Errorf("the page loaded %v", outside)
	}
	b.Go(browser.Eval[string](b, `$("#run-list a").href`))
	b.Sees("body", s.Goal)
	b.Until(`[...document.querySelectorAll("svg use")].some((picture) => picture.getBBox().width)`)
	b.Shot("report")
	if truth := s.truth(); !truth.Achieved || len(truth.Contacts) != 1 || !seen["approve"] {
		t.Errorf("the truth is %+v", truth)
	}
}

// answerUntil finds everything in the middle of the picture, until a question of another kind comes.
func (s *server) answerUntil(b *browser.Tab, kind string) {
	b.Sees("#cancel", "Cancel")
	for q := s.nextQuestion(""); q == nil || q.Kind != kind; q = s.nextQuestion(q.ID) {
		if q == nil {
			s.t.Fatalf("the run ended with no %s:\n%s", kind, &s.stderr)
		}
		s.call("POST", "/v1/questions/"+q.ID+"/answer", `{"reply": {"text": "a microwave", "found": true, "box": [600, 330, 680, 390]}}`)
	}
}

// nextQuestion returns nil once the run has ended.
func (s *server) nextQuestion(answered string) *daemon.Question {
	var now daemon.Status
	testkit.Eventually(s.t, "a question", func() bool {
		now = s.status()
		return now.Running == nil || (now.Question != nil && now.Question.ID != answered)
	})
	return now.Question
}

func TestTheConsoleOnAPhoneRejectsStopsAMotionAndTeaches(t *testing.T) {
	t.Parallel()
	const token = "0123456789abcdef"
	_ = os.Setenv("TCI_TEST_TOKEN", token) // Only this test names it.
	s, records, panels := simulate(t, "microwave"), t.TempDir(), t.TempDir()
	s.config = strings.Replace(s.config, "spin: 120", "spin: 5", 1)
	d := s.serve("serve: {token_env: TCI_TEST_TOKEN}\n", "--model", "manual:"+t.TempDir(),
		"--record-dir", records, "--panels", panels, "--arm")
	b := browser.Open(t)
	d.token = token
	b.Phone()
	b.Go(browser.Elsewhere(d.url, "robot"))
	for _, typed := range []string{"wrong", token} {
		complaint := "needs its token"
		if typed == token {
			complaint = "not the token"
		}
		b.Sees("#login", complaint)
		look(t, b, "login")
		b.Fill("#token", typed)
		b.Click("#login button", "")
	}
	b.Sees("#age", "s old")

	b.Fill("#goal", "{goal: Press it, steps: [{press: Power}], checks: [{room: darker}]}")
	b.Click("#start", "Run")
	d.answerUntil(b, "approve")
	b.Click("#question button", "Reject")
	b.Sees("#ending", "did not say yes")

	// Its words are markup, if anything takes them for that.
	const markup = `<img src=x onerror=alert(1)>`
	b.Fill("#goal", "goal: '"+markup+"'\nsteps:\n  - ask: '"+markup+" Is the way clear?'\n  - turn: 170\nchecks: [{room: darker}]")
	b.Click("#start", "Run")
	d.answerUntil(b, "ask")
	b.Sees("#question", markup+" Is the way clear?")
	look(t, b, "ask")
	b.Click("#question button", "Yes")
	d.underWay(records, core.Turn)
	b.Sees("#steps", "turn 170")
	b.Sees("#run-goal", markup)
	look(t, b, "running")
	b.Click("#stop", "")
	b.Sees("#ending", "it was stopped")
	b.Sees("#arm", "Disarmed")
	look(t, b, "stopped")
	b.Click("#release", "")
	b.Until(`!$("#latched")?.checkVisibility()`) // The page moves up when this banner goes, which must not be in the middle of a drag.

	b.Click("nav a", "Teach")
	b.Click("#teach a", "New panel")
	b.Click("#sheet button", "Add a frame")
	b.Draw("#sheet img", [4]int{640, 360, 640, 360})
	b.Fill("#part-list input", "Start")
	b.Desktop()
	b.Draw("#sheet img", [4]int{700, 300, 800, 340})
	b.Type("clock")
	b.Fill("#part-list li:last-child select", "display")
	b.Fill("#lesson [name=name]", "microwave")
	b.Click("#store", "")
	b.Sees("#stored .outcome", "clock")
	lookTwice(t, b, "teach")
	screen := testkit.Must(panel.Load(filepath.Join(panels, "microwave"))).Screens[0]
	control, display := screen.Controls[0].Box.Centre(), screen.Displays[0].Box.Centre()
	if !(core.Box{634, 354, 646, 366}).Contains(control) || !(core.Box{747, 317, 753, 323}).Contains(display) {
		t.Errorf("got %+v", screen)
	}

	b.Click("nav a", "Live")
	b.Click("#arm", "Disarmed")
	b.Sees("#arm[aria-checked=true]", "Armed")
	b.Type(browser.Escape)
	b.Sees("#latched", "Stopped")

	if truth := s.truth(); truth.Halts != 1 || len(truth.Contacts) > 0 || !slices.Contains(truth.Commands, core.Turn) {
		t.Errorf("the truth is %+v", truth)
	}
	b.Sees("#down", "robot")
	b.Until(`$("#video").classList.contains("stale")`)
	lookTwice(t, b, "down")
	_ = d.Process.Kill()
	b.Sees("#offline", "own stop button")
}

// tryOtherPages checks that they can neither command nor watch.
func tryOtherPages(t *testing.T, b *browser.Tab, d *server) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "<html><body>another page")
	}))
	defer other.Close()
	d.await("every part", true)
	for _, page := range []string{other.URL, browser.Elsewhere(other.URL, "other")} {
		b.Go(page)
		if seen := browser.Eval[bool](b, `{
			await fetch(%[1]q + "/v1/arm", {method: "POST", mode: "no-cors"}).catch(() => {});
			return Object.assign(new Image(), {src: %[1]q + "/v1/frame"}).decode().then(() => true, () => false) }`, d.url); seen {
			t.Errorf("%s can show the camera", page)
		}
	}
	// After a rebinding, a page's own name leads to the daemon.
	b.Go(browser.Elsewhere(d.url, "rebound"))
	status := browser.Eval[int](b, `(await fetch("/v1/arm", {method: "POST"})).status`)
	if status != http.StatusForbidden || d.status().Armed {
		t.Errorf("got %d, and %+v", status, d.status())
	}
}
