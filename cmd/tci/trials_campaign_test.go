package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"tci/core"
	"tci/internal/record"
	"tci/internal/replay"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/browser"
	"tci/scenarios/campaign"
)

var consoleLine = regexp.MustCompile(`console  (http\S+)\n`)

// startCampaign starts one armed, and returns once its console is open.
func startCampaign(t *testing.T, args ...string) *server {
	p := start(t, append([]string{"trials", "--json", "--arm", "--listen", "127.0.0.1:0"}, args...)...)
	testkit.Eventually(t, "the console", func() bool { return consoleLine.MatchString(p.stderr.String()) })
	return &server{process: p, url: consoleLine.FindStringSubmatch(p.stderr.String())[1]}
}

// goOn answers the question of a campaign that is paused.
func (s *server) goOn(because string) {
	var now daemon.Status
	testkit.Eventually(s.t, "the pause", func() bool { now = s.status(); return now.Question != nil })
	if now.Armed || now.Running != nil || !strings.Contains(now.Question.Text, because) {
		s.t.Fatalf("it waits as %+v, with %+v", now, now.Question)
	}
	s.call("POST", "/v1/questions/"+now.Question.ID+"/answer", `{"text": "Go on"}`)
}

func TestACampaignIsCheckedFirstAndOutlivesAKill(t *testing.T) {
	t.Parallel()
	broker := testkit.FreeAddress(t)
	testkit.Mosquitto(t, broker) // Its last will frees the robot at once.
	s := simulate(t, "light-switch", "--mqtt", "mqtt://"+broker)
	config := testkit.File(t, "lab.yaml", strings.Replace(s.config, "spin: 120", "spin: 15", 1))
	task := testkit.File(t, "turn.yaml", "goal: Turn aside\nsteps: [{turn: 30}]\nchecks: [{room: darker, within: 100ms}]")
	const rest = "\nrepeats: 1\nreset: echo $TCI_TRIAL >> resets\ntruth: echo failure\nconditions: [{name: a}, {name: b, memory: off}]\n"
	bad := testkit.File(t, "bad.yaml", "goals:\n- task: "+task+"\n- open the door"+rest)
	said := start(t, "trials", "--campaign", bad, "--config", config, "--arm").exit(statusBadInput).stderr.String()
	if !strings.Contains(said, "bad.yaml:3: goals.2") {
		t.Errorf("a goal that nothing can plan: %s", said)
	}
	file := testkit.File(t, "study.yaml", "goals: [{task: "+task+"}]"+rest)
	args, out := []string{"--campaign", file, "--config", config}, strings.TrimSuffix(file, ".yaml")+"-results"
	start(t, append([]string{"trials"}, args...)...).exit(statusFine)
	if _, err := os.Stat(out); err == nil {
		t.Error("a dry run was counted")
	}

	first := startCampaign(t, args...)
	testkit.Eventually(t, "the first trial", func() bool { running := first.status().Running; return running != nil && running.Run != "" })
	first.underWay(filepath.Join(out, "runs"), core.Turn)
	if said := first.call("POST", "/v1/requests", `{"goal": "another"}`); !strings.Contains(said, "busy") {
		t.Errorf("another request got %s", said)
	}
	first.signal(syscall.SIGKILL).exit(-1)
	second := startCampaign(t, args...)
	second.goOn("during trial 1")
	table := decode[campaign.Table](t, second.exit(statusFine).stdout.String())
	resets := string(testkit.Must(os.ReadFile(filepath.Join(filepath.Dir(file), "resets"))))
	if a, b := table.Conditions[0], table.Conditions[1]; table.Done != 2 || a.CutShort+b.CutShort != 1 || resets != "1\n2\n" {
		t.Errorf("got %+v, with the resets %q", table, resets)
	}
	again := decode[replay.Folder](t, start(t, "replay", out, "--json").exit(statusFine).stdout.String())
	if len(again.Runs) != 2 || record.Open(again.Runs[0].Record) {
		t.Errorf("got %+v", again)
	}
}

func TestTheFirstDryRunShowsWhatItWouldPress(t *testing.T) {
	t.Parallel()
	panels := t.TempDir()
	d, b := simulate(t, "light-switch", "--write-panels", panels).serve("", "--panels", panels, "--record-dir", t.TempDir()), browser.Open(t)
	b.Go(d.url)
	b.Fill("#goal", "turn off the lights")
	b.Click("#start", "Dry run")
	b.Sees("#ending", "")
	b.Shot("dry-run")
	if !regexp.MustCompile(`would send\s+press the light switch`).MatchString(browser.Eval[string](b, `$("#steps").innerText`)) {
		t.Errorf("it says:\n%s", &d.stderr)
	}
	b.Sees("#ending", "nothing was sent")
}
