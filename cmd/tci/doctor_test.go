package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/configs"
	"tci/internal/doctor"
	"tci/internal/testkit"
)

type preflight struct {
	Ready  bool
	Checks []doctor.Finding
}

func (p preflight) find(t *testing.T, part, check string) doctor.Finding {
	t.Helper()
	i := slices.IndexFunc(p.Checks, func(f doctor.Finding) bool { return f.Part == part && f.Check == check })
	if i < 0 {
		t.Fatalf("no %s %s in %+v", part, check, p.Checks)
	}
	return p.Checks[i]
}

func TestTheDoctorMovesNothing(t *testing.T) {
	t.Parallel()
	broker := testkit.FreeAddress(t)
	testkit.Mosquitto(t, broker)
	s := simulate(t, "microwave", "--mqtt", "mqtt://"+broker)
	// With no model, label reader or panel, the devices work and yet nothing can be done.
	p := start(t, "doctor", "--json", "--watch", "1s", "--config", testkit.File(t, "lab.yaml", s.config)).exit(statusFailed)
	got := decode[preflight](t, p.stdout.String())
	video, robot := got.find(t, "camera", "video"), got.find(t, "robot", "abilities")
	if got.Ready || video.Facts["codec"] != "h264" || video.Facts["width"] != 1280.0 || got.find(t, "camera", "sound").Facts["heard"] != true ||
		got.find(t, "camera", "rate").Facts["fps"] == 0.0 || !strings.Contains(robot.Detail, "press") || got.find(t, "runs", "goals").Status != doctor.Fail {
		t.Errorf("got %+v", got)
	}
	if truth, left := s.truth(), testkit.Must(os.ReadDir(p.Dir)); len(truth.Commands) > 0 || len(left) > 0 {
		t.Errorf("the robot was sent %v, and %v was left", truth.Commands, left)
	}
}

func TestTheDoctorNamesEveryFaultWithItsFixAndNoSecret(t *testing.T) {
	t.Parallel()
	login := "me:hunter#2@" + testkit.FreeAddress(t)
	config := testkit.File(t, "lab.yaml", "camera: {url: 'rtsp://"+login+"/x'}\nrobot: {mqtt: {broker: 'mqtt://"+login+"'}}\nlabels: nowhere\nrecord: {dir: lab.yaml/runs}\n"+
		"model: {name: 'ollama:m', url: 'http://"+testkit.FreeAddress(t)+"'}\n")
	p := start(t, "doctor", "--json", "--config", config).exit(statusUnusable)
	got := decode[preflight](t, p.stdout.String())
	for part, check := range map[string]string{"camera": "video", "robot": "handshake", "disk": "write", "model": "server", "labels": "read"} {
		if f := got.find(t, part, check); f.Status != doctor.Fail || f.Fix == "" {
			t.Errorf("got %+v", f)
		}
	}
	if strings.Contains(p.stdout.String()+p.stderr.String(), "hunter") {
		t.Error("a password shows")
	}
	start(t, "doctor", "--config", testkit.File(t, "lab.yaml", "camera: {url: 'rtsp://"+login+"/x'}\n")).exit(statusBadInput)
}

func TestInitKeepsPathsLoginsAndOldFiles(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "lab.yaml")
	p := start(t, "init", path, "--camera", "rtsp://me:hunter2@camera/head", "--panels", "panels", "--serial", "robot.tty").exit(statusFine)
	start(t, "init", path, "--baud", "9600").exit(statusBadInput)
	c := testkit.Must(configs.Load(path))
	if c.Panels != filepath.Join(p.Dir, "panels") || c.Robot.Serial.Device != filepath.Join(p.Dir, "robot.tty") || c.Robot.Serial.Baud != 115200 {
		t.Errorf("got %+v", c)
	}
	if mode := testkit.Must(os.Stat(path)).Mode(); mode != 0o600 || strings.Contains(p.stdout.String(), "hunter") {
		t.Errorf("its mode is %s, and init said:\n%s", mode, &p.stdout)
	}
	if p := start(t, "init", "--baud", "7").exit(statusBadInput); len(testkit.Must(os.ReadDir(p.Dir))) > 0 {
		t.Error("a bad config was written")
	}
}
