package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/conform"
	"tci/internal/testkit"
)

const arduinoKit = "../../actuation/robot/arduino"

// TestArduino runs the servo finger's firmware under simavr.
func TestArduino(t *testing.T) {
	out := t.TempDir()
	build := func(name string, settings ...string) string {
		args := append([]string{"-j2", "-C", arduinoKit, "OUT=" + out, "NAME=" + name}, settings...)
		said, err := testkit.Command("make", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v; `make test` installs what the tests need\n%s", err, said)
		}
		return filepath.Join(out, name+".elf")
	}
	// Only the check needs the sketch's own lapse. The rest have one that a busy machine cannot trip.
	const longLapse = "SETTINGS=-DLAPSE_MS=60000"
	plain, patient, feeling := build("plain"), build("patient", longLapse), build("feeling", longLapse+" -DCONTACT_SWITCH=1")
	hanging := build("hanging", longLapse, "SKETCH="+testkit.File(t, "hanging.ino", fmt.Sprintf(
		"#define loop sketchLoop\n#include %q\n#undef loop\nvoid loop() { sketchLoop(); while (phase == PRESSING) delay(1); }\n",
		testkit.Must(filepath.Abs(arduinoKit+"/examples/ServoFinger/ServoFinger.ino")))))

	t.Run("passes the check", func(t *testing.T) { unoPassesTheCheck(t, plain) })
	for name, c := range map[string]struct {
		test     func(*testing.T, string)
		firmware string
	}{
		"a run presses once":       {unoPressesOnceInARun, patient},
		"a reset forgets":          {unoForgetsOnReset, patient},
		"counts and holds":         {unoCountsAndHolds, patient},
		"stops in a flood":         {unoStopsInAFlood, patient},
		"the button latches":       {unoButtonLatches, patient},
		"feels contact":            {unoFeelsContact, feeling},
		"the watchdog ends a hang": {unoWatchdogEndsAHang, hanging},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.test(t, c.firmware)
		})
	}
}

func unoPassesTheCheck(t *testing.T, firmware string) {
	for tries := 1; ; tries++ {
		u := startUno(t, firmware, "")
		p := start(t, "robot", "check", "--serial", u.port, "--arm", "--json")
		whole := p.Wait() == nil && !strings.Contains(p.stdout.String(), strconv.Quote(conform.Skip))
		u.powerOff()
		// A machine that starves the emulator holds back the heartbeat, and the firmware is then right to lapse.
		if !whole && tries < 3 && u.count("lag") > 0 {
			t.Logf("the emulator fell behind:\n%s", &u.stdout)
			continue
		}
		report := decode[conform.Report](t, p.exit(statusFine).stdout.String())
		// A motion that is stopped at once may never leave its rest.
		if strokes := u.count("stroke"); !report.Passed || !whole || strokes == 0 || strokes > report.Motions {
			t.Errorf("%+v, and the servo did:\n%s", report, &u.stdout)
		}
		return
	}
}

func unoPressesOnceInARun(t *testing.T, firmware string) {
	u, s := startUno(t, firmware, ""), simulate(t, "microwave")
	s.config = strings.Replace(s.config, s.Serial, u.port, 1)
	model := serveModel(t, func(string, string, []byte) (string, error) {
		return `{"text": "a microwave", "found": true, "box": [600, 330, 680, 390]}`, nil
	})
	task := testkit.File(t, "task.yaml", "{goal: Press it, steps: [{press: Power}], checks: [{room: darker, within: 1s}]}")
	p := s.run(model, "--task", task)
	_ = p.Wait()
	got, events := p.summary()
	u.powerOff()
	// The simulated room does not feel this finger.
	if got.Verdict == core.Verified || got.Error != "" || !has(events, "result") || u.count("stroke") != 1 || u.count("rest") != 1 {
		t.Errorf("%+v, and the servo did:\n%s", got, &u.stdout)
	}
}

func unoForgetsOnReset(t *testing.T, firmware string) {
	u := startUno(t, firmware, "").claim()
	old, first := u.command(wire.Message{Do: core.Press}), u.boot
	u.signal(syscall.SIGUSR1)
	u.await("reset")
	// The lease and the number are the same as before, and its time has not passed.
	if u.claim(); u.boot <= first || u.lease != old.Lease || u.result(old).Status != core.Forgotten {
		t.Errorf("boot %d followed %d, with lease %d, and the old command got %+v", u.boot, first, u.lease, u.result(old))
	}
	u.want(wire.Message{Do: core.Press}, core.Finished, 1)
	if u.powerOff(); u.count("stroke") != 1 {
		t.Errorf("the servo did:\n%s", &u.stdout)
	}
	if again := startUno(t, firmware, u.eeprom).claim(); again.boot <= u.boot {
		t.Errorf("boot %d followed %d and a power cut", again.boot, u.boot)
	}
}

func unoCountsAndHolds(t *testing.T, firmware string) {
	u := startUno(t, firmware, "").claim()
	u.want(wire.Message{Do: core.Press, Count: 2, Camera: "head", Ray: &[3]float64{0.01664, -0.00161, 0.99986}}, core.Finished, 2)
	u.want(wire.Message{Do: core.Press, Count: 101}, core.Blocked, 0)
	u.want(wire.Message{Do: core.Retract}, core.Finished, 0)
	u.want(wire.Message{Do: core.Hold, Seconds: 0.75}, core.Finished, 1)
	u.powerOff()
	// The chip's own time, with the way there. An Uno has 2048 bytes, and the variables take under 1300.
	if ms := u.last(`rest after (\d+) ms`); u.count("stroke") != 3 || ms < 900 || ms > 1050 || u.last(`stack (\d+)`) > 400 {
		t.Errorf("the servo did:\n%s", &u.stdout)
	}
}

func unoStopsInAFlood(t *testing.T, firmware string) {
	u := startUno(t, firmware, "").claim()
	hold := u.holding()
	// Each hi asks for many times its own length. The stop is sent once, and in the same write, so it cannot overtake.
	wire.SendAltered(u.conn, wire.Message{Type: wire.Stop, ID: 5}, func(stop []byte) []byte {
		return append([]byte(strings.Repeat(`@{"t":"hi"}*E63F`+"\n", 100)), stop...)
	})
	u.ask(func(m wire.Message) bool { return m.Type == wire.Hello })
	u.ask(func(m wire.Message) bool { return m.Type == wire.Stopped && m.ID == 5 })
	u.await("rest")
	if got := u.result(hold); got.Status != core.Runstopped {
		t.Errorf("got %+v", got)
	}
}

func unoButtonLatches(t *testing.T, firmware string) {
	u := startUno(t, firmware, "").claim()
	hold := u.holding()
	u.signal(syscall.SIGUSR2)
	u.await("rest")
	if got, hello := u.result(hold), u.hello(); got.Status != core.Runstopped || !hello.Latch || hello.Held {
		t.Errorf("got %+v and %+v", got, hello)
	}
}

func unoFeelsContact(t *testing.T, firmware string) {
	u := startUno(t, firmware, "", "1500").claim()
	u.want(wire.Message{Do: core.Press}, core.Finished, 1)
	if u.powerOff(); u.count("stroke") != 1 {
		t.Errorf("the servo did:\n%s", &u.stdout)
	}
	startUno(t, firmware, "").claim().want(wire.Message{Do: core.Press, Count: 3}, core.NoContact, 0)
	startUno(t, firmware, "", "1000").claim().want(wire.Message{Do: core.Press}, core.Blocked, 0)
}

func unoWatchdogEndsAHang(t *testing.T, firmware string) {
	u := startUno(t, firmware, "").claim()
	u.holding()
	u.await("rest")
	u.ask(func(m wire.Message) bool { return m.Boot > u.boot })
}

// uno is the emulator, and a runtime that speaks to it without the gate.
type uno struct {
	*process
	port, eeprom     string
	powerOff         func()
	conn             wire.Conn
	heard            chan wire.Message
	boot, lease, seq uint32
}

// startUno has an erased EEPROM, unless it is given a file.
func startUno(t *testing.T, firmware, eeprom string, more ...string) *uno {
	t.Helper()
	if eeprom == "" {
		eeprom = filepath.Join(t.TempDir(), "eeprom")
	}
	emulator := filepath.Join(filepath.Dir(firmware), "emulator")
	p := &process{Cmd: testkit.Command(emulator, append([]string{firmware, eeprom}, more...)...), t: t}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	u := &uno{process: p, eeprom: eeprom, powerOff: sync.OnceFunc(func() { p.signal(syscall.SIGTERM).exit(0) })}
	t.Cleanup(u.powerOff)
	testkit.Eventually(t, "the emulator", func() (ready bool) {
		u.port, _, ready = strings.Cut(p.stdout.String(), "\n")
		return ready
	})
	return u
}

func (u *uno) count(word string) int { return strings.Count(u.stdout.String(), "\n"+word) }

func (u *uno) await(word string) {
	u.t.Helper()
	testkit.Eventually(u.t, "the emulator to say "+word, func() bool { return u.count(word) > 0 })
}

// last returns the number in the emulator's last line of that form.
func (u *uno) last(pattern string) int {
	u.t.Helper()
	found := regexp.MustCompile(`(?s).*` + pattern).FindStringSubmatch(u.stdout.String())
	if found == nil {
		u.t.Fatalf("no %q in:\n%s", pattern, &u.stdout)
	}
	return testkit.Must(strconv.Atoi(found[1]))
}

// ask repeats the messages until there is such an answer.
func (u *uno) ask(match func(wire.Message) bool, messages ...wire.Message) (answer wire.Message) {
	u.t.Helper()
	var sent time.Time
	testkit.Eventually(u.t, fmt.Sprintf("an answer to %+v", messages), func() bool {
		if time.Since(sent) > 200*time.Millisecond {
			sent = time.Now()
			for _, m := range messages {
				u.conn.Send(m)
			}
		}
		for len(u.heard) > 0 {
			if answer = <-u.heard; match(answer) {
				return true
			}
		}
		return false
	})
	return answer
}

func (u *uno) hello() wire.Message {
	u.t.Helper()
	return u.ask(func(m wire.Message) bool { return m.Type == wire.Hello && m.Boot >= u.boot }, wire.Message{Type: wire.Hi})
}

// claim takes the first lease of a boot that it has not met yet.
func (u *uno) claim() *uno {
	u.t.Helper()
	if u.conn == nil {
		u.conn, u.heard = testkit.Must(wire.OpenSerial(u.port, 115200)), make(chan wire.Message, 10_000)
		u.conn.Listen(func(m wire.Message) { u.heard <- m })
		u.t.Cleanup(u.conn.Close)
	}
	u.boot++
	u.boot, u.seq = u.hello().Boot, 0
	u.lease = u.ask(func(m wire.Message) bool { return m.Type == wire.Grant }, wire.Message{Type: wire.Claim, Boot: u.boot, ID: 9}).Lease
	return u
}

// command numbers an action, which may start within an hour of the boot.
func (u *uno) command(m wire.Message) wire.Message {
	u.seq++
	m.Type, m.Boot, m.Lease, m.Seq, m.By = wire.Command, u.boot, u.lease, u.seq, 3_600_000
	return m
}

func (u *uno) result(command wire.Message) core.Outcome {
	u.t.Helper()
	return u.ask(func(m wire.Message) bool { return m.Type == wire.Result && m.Seq == command.Seq }, command).Outcome
}

func (u *uno) want(action wire.Message, status core.Status, presses int) {
	u.t.Helper()
	if got := u.result(u.command(action)); got.Status != status || got.Presses != presses {
		u.t.Errorf("a %s got %+v, not %s with %d", action.Do, got, status, presses)
	}
}

// holding returns a long hold, once the finger is on its way.
func (u *uno) holding() wire.Message {
	u.t.Helper()
	hold := u.command(wire.Message{Do: core.Hold, Seconds: 60})
	u.ask(func(m wire.Message) bool { return m.Type == wire.Ack }, hold)
	u.await("stroke")
	return hold
}
