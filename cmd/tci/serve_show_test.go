package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/serve/daemon"
	"tci/internal/serve/show"
	"tci/internal/testkit"
	"tci/internal/testkit/browser"
	"tci/planner"
	"tci/planner/panel"
)

// teacher is a person who shows a goal in the console.
type teacher struct {
	*server
	b     *browser.Tab
	id    string
	state show.State
}

// next waits for the page to have the demonstration's next picture.
func (p *teacher) next() {
	p.t.Helper()
	type status struct {
		Running  *daemon.Request
		Question struct {
			ID   string
			Show show.State
		}
	}
	var now status
	testkit.Eventually(p.t, "the next picture", func() bool {
		now = decode[status](p.t, p.call("GET", "/v1/status", ""))
		return now.Running == nil || (now.Question.ID != "" && now.Question.ID != p.id)
	})
	if p.id, p.state = now.Question.ID, now.Question.Show; now.Running == nil {
		p.t.Fatalf("the demonstration has ended:\n%s", &p.stderr)
	}
	p.b.Until(`$("#question img")?.src.includes(%q) && $("#question img").naturalWidth`, p.id)
}

func (p *teacher) do(button string) {
	p.t.Helper()
	p.b.Click("#question button", button)
	if p.next(); p.state.Problem != "" {
		p.b.Shot("problem")
		p.t.Fatalf("%s: %s\n%s", button, p.state.Problem, &p.stderr)
	}
}

// press taps the proposed control that is nearest the middle, or else the middle, and presses it once the robot has come close.
func (p *teacher) press(name string) {
	p.t.Helper()
	for steps, tries := len(p.state.Steps), 0; len(p.state.Steps) == steps; tries++ {
		if chosen := p.state.Chosen; chosen == nil || chosen.Box == (core.Box{}) {
			nearest, middle := core.Box{}, core.Box{640, 360, 640, 360}
			for _, part := range p.state.Parts {
				if part.Kind == planner.ControlPart && part.Box.Gap(middle) < nearest.Gap(middle) {
					nearest = part.Box
				}
			}
			tap(p.b, "#question img", cmp.Or(nearest, middle).Centre())
			p.b.Fill("#question [name=control]", name)
		}
		if look(p.t, p.b, "show-control"); tries > 3 {
			p.t.Fatalf("it is never pressed: %+v", p.state)
		}
		p.do("Press it")
	}
}

// teachLights shows "turn off the lights" and its reverse. steer brings the lamp into view, and returns a point on it.
func (p *teacher) teachLights(steer func() core.Point) {
	b := p.b
	b.Click("nav a", "Teach")
	b.Sees("#teach-lacking", "Arm the robot")
	b.Click("#arm", "Disarmed")
	b.Fill("#teach-goal", "turn off the lights")
	look(p.t, b, "show-start")
	b.Click("#teach-start", "")
	b.Sees("#cancel", "Cancel")
	p.next()
	p.press("light switch")
	tap(b, "#question img", steer())
	b.Click("#question button", "It shows success")
	b.Fill("#question [name=subject]", "the lamp")
	b.Fill("#question [name=within]", 2)
	look(p.t, b, "show-mark")
	p.do("Mark it")

	b.Reload() // The daemon holds the demonstration.
	b.Sees("#question", "put things back")
	p.press("light switch")
	look(p.t, b, "show-undo")
	if p.do("It is put back"); p.state.Stage == "find" {
		look(p.t, b, "show-find")
		p.do("It is here")
	}
	b.Holds("#question [name=reverse]", "turn on the lights")
	look(p.t, b, "show-review")
	b.Click("#question button", "Store and try it")
	p.tried()
}

// tried waits for a run that is no demonstration, which must be verified.
func (p *teacher) tried() {
	p.t.Helper()
	p.b.Until(`$("#ending .label")?.checkVisibility()`)
	if last := p.status().Last; last.Verdict != core.Verified {
		p.t.Fatalf("the trial ended as %+v:\n%s", last, &p.stderr)
	}
	p.b.Sees("#ending", "verified")
	look(p.t, p.b, "show-tried")
}

func TestAGoalIsTaughtByShowingItAndThenRunsWithNoModel(t *testing.T) {
	t.Parallel()
	s, panels := simulate(t, "light-switch"), t.TempDir()
	s.config = strings.Replace(s.config, "spin: 120", "spin: 360", 1)
	p := &teacher{server: s.serve("", "--record-dir", t.TempDir(), "--panels", panels), b: browser.Open(t)}
	p.b.Phone()
	p.b.Go(p.url)
	p.teachLights(func() core.Point {
		p.do("Turn round")
		p.b.Shot("show-steered")
		return core.Point{705, 240}
	})
	stored := testkit.Must(panel.Load(filepath.Join(panels, "light-switch")))
	for goal, state := range map[string]string{"turn off the lights": "unlit", "turn on the lights": "lit"} {
		if got, _ := stored.Find(goal); len(got.Routes) != 1 || got.Checks[0].Expect[0] != state || !got.Checks[0].Surroundings {
			t.Errorf("%s is stored as %+v", goal, got)
		}
	}
	p.b.Click("nav a", "Runs")
	p.b.Sees("#tally", "1 unlabelled · 1 not counted")
	p.b.Click("nav a", "Panels")
	p.b.Sees("#panel-list", "turn on the lights")
	lookTwice(t, p.b, "panels")
	p.b.Click("#panel-list a", "Open")
	p.b.Sees("#goal-list", "press light switch")
	lookTwice(t, p.b, "panel")
	if truth := s.truth(); !truth.Achieved || len(truth.Contacts) != 3 {
		t.Errorf("the truth is %+v", truth)
	}
}
