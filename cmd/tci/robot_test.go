package main

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tci/core"
	"tci/internal/conform"
	"tci/internal/testkit"
	"tci/scenarios/sim"
)

// holding starts a run whose one step is a long hold, and waits until its intent is on the disk.
func (s *simulator) holding(runs string) *process {
	task := testkit.File(s.t, "task.yaml", "{goal: Keep the microwave's key down, steps: [{hold: Power, for: 10s}], checks: [{room: darker}]}")
	p := s.run(centreModel(s.t), "--task", task, "--record-dir", runs)
	testkit.Eventually(s.t, "the hold", func() bool {
		files, _ := filepath.Glob(filepath.Join(runs, "*/events.jsonl"))
		intent := `"event":"command","data":{"command":{"do":"hold"`
		return len(files) == 1 && strings.Contains(string(testkit.Must(os.ReadFile(files[0]))), intent)
	})
	return p
}

// centreModel finds everything in the middle of the picture.
func centreModel(t *testing.T) string {
	return serveModel(t, func(_, _ string, picture []byte) (string, error) {
		size, err := jpeg.DecodeConfig(bytes.NewReader(picture))
		x, y, unit := size.Width/2, size.Height/2, 10
		if size.Width == size.Height { // A closer look, at five times the box's width.
			unit = size.Width / 40
		}
		return fmt.Sprintf(`{"text": "a microwave", "found": true, "box": [%d, %d, %d, %d]}`, x-4*unit, y-3*unit, x+4*unit, y+3*unit), err
	})
}

func holds(truth sim.Truth) int {
	return len(slices.DeleteFunc(truth.Commands, func(verb core.Verb) bool { return verb != core.Hold }))
}

func TestAfterKill9TheRobotHaltsAndNothingResumes(t *testing.T) {
	t.Parallel()
	broker, runs := testkit.FreeAddress(t), t.TempDir()
	testkit.Mosquitto(t, broker)
	s := simulate(t, "microwave", "--mqtt", "mqtt://"+broker)
	s.holding(runs).signal(syscall.SIGKILL).exit(-1)

	task := testkit.File(t, "task.yaml", "{goal: Wait, steps: [{wait: 1s}], checks: [{room: darker, within: 1s}]}")
	said := s.run("", "--task", task, "--record-dir", runs).exit(statusUnknown).stderr.String()
	for _, want := range []string{"is not resumed", "hold Power 10 s, which may or may not have run", "heat source on"} {
		if !strings.Contains(said, want) {
			t.Errorf("it did not say %q:\n%s", want, said)
		}
	}
	// The kill may come between the intent and the sending.
	if truth := s.truth(); len(truth.Contacts) > 0 || truth.Halts > 1 || holds(truth) != truth.Halts {
		t.Errorf("the truth is %+v", truth)
	}
}

func TestAStopFromAnotherTerminalEndsARunAndBarsTheNext(t *testing.T) {
	t.Parallel()
	s := simulate(t, "microwave")
	p := s.holding(t.TempDir())
	config := testkit.File(t, "lab.yaml", "camera: {password_env: TCI_UNSET}\nrobot: {connect_timeout: 1m}")
	start(t, "robot", "stop", "--config", config, "--serial", s.Serial).exit(statusFine)
	if got := decode[summary](t, p.exit(statusUnusable).stdout.String()); !strings.Contains(got.Error, "stopped") {
		t.Errorf("got %+v", got)
	}
	next := func(status int) string {
		task := testkit.File(t, "task.yaml", "{goal: Wait, steps: [{wait: 1s}], checks: [{room: darker, within: 1s}]}")
		return s.run("", "--task", task).exit(status).stderr.String()
	}
	if said := next(statusUnusable); !strings.Contains(said, "tci robot release") {
		t.Errorf("it said:\n%s", said)
	}
	start(t, "robot", "release", "--serial", s.Serial).exit(statusFine)
	if next(statusUnknown); len(s.truth().Contacts) > 0 {
		t.Error("the hold went on")
	}
}

func TestConfirmWithNobodyThereIsNo(t *testing.T) {
	t.Parallel()
	got, events := start(t, "demo", "light-switch", "--confirm", "--json").exit(statusUnknown).summary()
	if *got.Achieved || !has(events, "confirm") || !strings.Contains(got.Reason, "did not say yes") {
		t.Errorf("got %+v", got)
	}
}

func passesTheCheck(t *testing.T, robot ...string) {
	t.Helper()
	p := start(t, append([]string{"robot", "check", "--arm", "--json"}, robot...)...).exit(statusFine)
	report := decode[conform.Report](t, p.stdout.String())
	if len(report.Rules) == 0 || slices.ContainsFunc(report.Rules, func(f conform.Finding) bool { return f.Status != conform.Pass }) {
		t.Errorf("got %+v", report)
	}
}

func TestTheGoAndPythonKitsPassTheCheck(t *testing.T) {
	python, broker := testkit.Must(filepath.Abs("../../.tools/venv/bin/python")), testkit.FreeAddress(t)
	testkit.Mosquitto(t, broker)
	onBroker := func(topic string) []string { return []string{"--mqtt", "mqtt://" + broker, "--topic", topic} }
	for name, serve := range map[string]func(t *testing.T) []string{
		"Go on serial": func(t *testing.T) []string {
			return []string{"--serial", simulate(t, "light-switch", "--lapse", "1s", "--fps", "1").Serial}
		},
		"Go on MQTT": func(t *testing.T) []string {
			simulate(t, append(onBroker("go"), "light-switch", "--lapse", "1s", "--fps", "1")...)
			return onBroker("go")
		},
		"Python on serial": func(t *testing.T) []string {
			var out output
			cmd := testkit.Command(python, "-u", "-m", "tci_robot.example", "--pty")
			cmd.Stdout = &out
			testkit.Must(0, cmd.Start())
			t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
			testkit.Eventually(t, "the port", func() bool { return strings.Contains(out.String(), "\n") })
			return []string{"--serial", strings.Fields(out.String())[0]}
		},
		"Python on MQTT": func(t *testing.T) []string {
			testkit.Start(t, python, append([]string{"-m", "tci_robot.example"}, onBroker("python")...)...)
			return append(onBroker("python"), "--config", testkit.File(t, "lab.yaml", "robot: {connect_timeout: 1m}"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			passesTheCheck(t, serve(t)...)
		})
	}
}

func TestARobotThatBreaksARuleFailsTheCheck(t *testing.T) {
	t.Parallel()
	s := simulate(t, "light-switch", "--fps", "1")
	said := start(t, "robot", "check", "--serial", s.Serial).exit(statusFailed).stdout.String()
	if !strings.Contains(said, "its lapse is 30s") {
		t.Errorf("it said:\n%s", said)
	}
	if commands := s.truth().Commands; len(commands) > 0 {
		t.Errorf("without --arm, the robot started %v", commands)
	}
}
