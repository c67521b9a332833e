//go:build physics

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/internal/testkit/browser"
	"tci/scenarios/campaign"
)

// These take the MuJoCo robot through a field study, in real time. `make field-study` runs them.

var (
	roomSeed = flag.Int("room", 9000, "the physics room's `SEED`")
	studyDir = flag.String("study", "", "keep the panels, the records and the tables in this `DIR`")
	repeats  = flag.Int("repeats", 20, "trials under each of the campaign's two conditions")
)

type room struct {
	t   *testing.T
	dir string
	pid int
}

func startRoom(t *testing.T, name string) room {
	dir := t.TempDir()
	if *studyDir != "" {
		dir = filepath.Join(*studyDir, name)
	}
	said := &output{}
	robot := testkit.Command("python", "-m", "tci_robot.physics", "--untaught", "--dir", dir, "--seed", fmt.Sprint(*roomSeed))
	if robot.Stdout, robot.Stderr = said, said; robot.Start() != nil {
		t.Fatal("there is no Python with the kit; use `make field-study`")
	}
	t.Cleanup(func() { _ = robot.Process.Signal(syscall.SIGTERM); _ = robot.Wait() })
	testkit.Eventually(t, "the physics robot", func() bool { return strings.Contains(said.String(), "Ready") })
	// On a busy machine, the renderer stalls for longer than a camera may.
	config := filepath.Join(dir, "tci.yaml")
	patient := strings.Replace(string(testkit.Must(os.ReadFile(config))), `"limits": {`, `"limits": {"max_frame_age": "5s",`, 1)
	if err := os.WriteFile(config, []byte(patient), 0o600); err != nil {
		t.Fatal(err)
	}
	return room{t, dir, robot.Process.Pid}
}

func (r room) lit() bool {
	var truth struct{ State struct{ Lamp bool } }
	_ = json.Unmarshal(testkit.Must(os.ReadFile(filepath.Join(r.dir, "truth.json"))), &truth)
	return truth.State.Lamp
}

// findLamp does what a person's eyes would. The shade is on the one tall, thin, dark pole.
func (p *teacher) findLamp() core.Point {
	for turns := []string{"Turn round", "Left 45°", "Right 45°", "Right 45°"}; len(turns) > 0; turns = turns[1:] {
		p.do(turns[0])
		p.b.Shot("show-steered")
		at := browser.Eval[core.Point](p.b, `{
			const image = $("#question img"), [w, h] = [image.naturalWidth, image.naturalHeight];
			const context = new OffscreenCanvas(w, h).getContext("2d");
			context.drawImage(image, 0, 0);
			const { data } = context.getImageData(0, 0, w, h), level = (x, y) => data[4 * (y * w + x) + 1];
			let best = [0, 0, 0];
			for (let x = 120; x < w - 120; x++) {
				const pole = [...Array(h).keys()].filter((y) => level(x, y) + 15 < Math.min(level(x - 12, y), level(x + 12, y)));
				const top = pole.find((y, i) => pole[i + 40] === y + 40);
				if (top && pole.length > best[2]) best = [x, top - 35, pole.length];
			}
			return best[2] > 200 ? best.slice(0, 2) : [0, 0] }`)
		switch {
		case at == core.Point{}:
		case at[0] < 400:
			turns = []string{"", "Left 15°"}
		case at[0] > 880:
			turns = []string{"", "Right 15°"}
		default:
			return at
		}
	}
	p.t.Fatal("the lamp was not found")
	return core.Point{}
}

func teachIn(t *testing.T, name string, size func(*browser.Tab)) room {
	r := startRoom(t, name)
	daemon := start(t, "serve", "--listen", "127.0.0.1:0", "--config", filepath.Join(r.dir, "tci.yaml"))
	testkit.Eventually(t, "the console", func() bool { return consoleLine.MatchString(daemon.stdout.String()) })
	defer func() { t.Log(&daemon.signal(syscall.SIGTERM).exit(statusFine).stdout) }()
	p := &teacher{server: &server{process: daemon, url: consoleLine.FindStringSubmatch(daemon.stdout.String())[1]}, b: browser.Open(t)}
	size(p.b)
	p.b.Go(p.url)
	p.await("every part", true)
	p.teachLights(p.findLamp)

	_ = syscall.Kill(r.pid, syscall.SIGUSR1) // The robot is put somewhere else.
	testkit.Eventually(t, "the reset", r.lit)
	time.Sleep(time.Second)
	p.b.Fill("#goal", "turn off the lights")
	p.b.Click("#confirm", "")
	p.b.Click("#start", "Run")
	p.b.Sees("#cancel", "Cancel")
	if p.tried(); r.lit() {
		t.Error("it is verified, and the lamp is lit")
	}
	p.b.Go("about:blank")
	return r
}

// attendUntil waits for the start of a trial after so many. A pause fails the test, which still goes on to its table.
func (s *server) attendUntil(done int) {
	for now := s.status(); now.Campaign.Done < done || now.Running == nil; now = s.status() {
		if time.Sleep(time.Second); now.Question != nil {
			s.t.Errorf("it needed a person: %s", now.Question.Text)
			s.goOn("Paused")
		}
	}
}

func TestPhysicsOnAPhone(t *testing.T) { teachIn(t, "phone", (*browser.Tab).Phone) }

func TestPhysicsOnADesktopAndThenACampaign(t *testing.T) {
	r := teachIn(t, "desktop", (*browser.Tab).Desktop)
	file := filepath.Join(r.dir, "study.yaml")
	text := fmt.Sprintf(`seed: %d
repeats: %d
reset: kill -USR1 %d && sleep 1
truth: python -c "import json; print(not json.load(open('truth.json'))['state']['lamp'])"
goals: [turn off the lights]
conditions: [{name: as taught, memory: on}, {name: learning, memory: learn}]
`, *roomSeed, *repeats, r.pid)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{"--campaign", file, "--config", filepath.Join(r.dir, "tci.yaml")}
	first := startCampaign(t, args...)
	first.attendUntil(*repeats / 2)
	time.Sleep(3 * time.Second)
	first.signal(syscall.SIGKILL).exit(-1)

	second, b := startCampaign(t, args...), browser.Open(t)
	b.Go(second.url)
	b.Sees("#question", "is not repeated")
	lookTwice(t, b, "campaign-paused")
	b.Click("#question button", "Go on")
	b.Sees("#campaign", "Running")
	lookTwice(t, b, "campaign")
	b.Go("about:blank")
	second.attendUntil(2**repeats - 1)
	table := decode[campaign.Table](t, second.exit(statusFine).stdout.String())
	t.Log(&first.stderr, &second.stderr)
	b.Go("file://" + filepath.Join(r.dir, "study-results", "table.html"))
	b.Shot("table")
	one, two := table.Conditions[0], table.Conditions[1]
	if table.Done != 2**repeats || one.CutShort+two.CutShort != 1 || one.FalseVerified.Count+two.FalseVerified.Count > 0 {
		t.Errorf("got %+v", table)
	}
}
