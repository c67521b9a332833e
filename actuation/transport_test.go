package actuation_test

import (
	"strings"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios/sim"
)

var wall = core.WallClock{}

func dial(t *testing.T, broker string, asRobot bool) wire.Conn {
	t.Helper()
	conn := testkit.Must(wire.DialMQTT(t.Context(), wire.MQTTOptions{Broker: "mqtt://" + broker, Topic: "tci/test", AsRobot: asRobot}))
	t.Cleanup(conn.Close)
	return conn
}

var transports = map[string]func(t *testing.T) (ours, robots wire.Conn){
	"pipe": func(t *testing.T) (wire.Conn, wire.Conn) {
		ours, robots := wire.Pipe(wall)
		t.Cleanup(func() { ours.Close(); robots.Close() })
		return ours, robots
	},
	"serial": func(t *testing.T) (wire.Conn, wire.Conn) {
		robots, device, err := sim.OpenTerminal()
		if err != nil {
			t.Fatal(err)
		}
		ours := testkit.Must(wire.OpenSerial(device, 115200))
		t.Cleanup(func() { ours.Close(); robots.Close() })
		return ours, robots
	},
	"mqtt": func(t *testing.T) (wire.Conn, wire.Conn) {
		broker := testkit.FreeAddress(t)
		testkit.Mosquitto(t, broker)
		return dial(t, broker, false), dial(t, broker, true)
	},
}

// live has limits that a busy test machine cannot trip.
func live(t *testing.T, ours, robots wire.Conn, takes time.Duration) (*actuation.Gate, *finger) {
	t.Helper()
	body := &finger{clock: wall, takes: takes}
	t.Cleanup(robot.Serve(robots, body, wall, time.Minute).Close)
	o := options(wall)
	o.Limits.MaxFrameAge = time.Minute
	gate := testkit.Must(actuation.Connect(t.Context(), ours, o))
	t.Cleanup(gate.Close)
	if err := gate.Arm(t.Context()); err != nil {
		t.Fatal(err)
	}
	return gate, body
}

func TestEveryTransportCarriesAPress(t *testing.T) {
	for name, open := range transports {
		t.Run(name, func(t *testing.T) {
			ours, robots := open(t)
			gate, body := live(t, ours, robots, 500*time.Millisecond)
			outcome := testkit.Must(gate.Do(t.Context(), fresh(t, wall, press)))
			started, _ := body.seen()
			if outcome != (core.Outcome{Status: core.Finished, Presses: 1}) || len(started) != 1 {
				t.Fatalf("%+v, after %+v", outcome, started)
			}
			if m := started[0]; *m.Pixel != (core.Point{10, 20}) || m.Camera != "head" || m.Force != 5 {
				t.Errorf("the robot got %+v", m)
			}
		})
	}
}

func TestAStopOvertakesACommandOnEveryTransport(t *testing.T) {
	for name, open := range transports {
		t.Run(name, func(t *testing.T) {
			ours, robots := open(t)
			gate, body := live(t, ours, robots, time.Hour)
			ended := make(chan core.Outcome)
			go func() {
				outcome, _ := gate.Do(t.Context(), fresh(t, wall, press))
				ended <- outcome
			}()
			testkit.Eventually(t, "the press", func() bool { started, _ := body.seen(); return len(started) > 0 })
			if err := gate.Stop(); err != nil {
				t.Error(err)
			}
			if outcome := <-ended; outcome.Status == core.Finished || !outcome.Touched() {
				t.Errorf("a press that was cut short may have landed: %+v", outcome)
			}
			_, err := gate.Do(t.Context(), fresh(t, wall, press))
			if started, halts := body.seen(); err == nil || len(started) != 1 || halts != 1 {
				t.Errorf("after the stop: %v, %d commands, %d halts", err, len(started), halts)
			}
		})
	}
}

func TestTwoRuntimesCannotDriveOneRobot(t *testing.T) {
	broker := testkit.FreeAddress(t)
	testkit.Mosquitto(t, broker)
	first, _ := live(t, dial(t, broker, false), dial(t, broker, true), 0)
	o := options(wall)
	o.ConnectTimeout = 2 * time.Second
	second := testkit.Must(actuation.Connect(t.Context(), dial(t, broker, false), o))
	defer second.Close()
	if err := second.Arm(t.Context()); err == nil || !strings.Contains(err.Error(), "another runtime") {
		t.Errorf("got %v", err)
	}
	if outcome, err := first.Do(t.Context(), fresh(t, wall, press)); outcome.Status != core.Finished {
		t.Errorf("the first was disturbed: %+v, %v", outcome, err)
	}
}

func TestAPressRunsOnceThroughABrokerRestart(t *testing.T) {
	broker := testkit.FreeAddress(t)
	stop := testkit.Mosquitto(t, broker)
	gate, body := live(t, dial(t, broker, false), dial(t, broker, true), 0)
	stop()
	testkit.Mosquitto(t, broker)
	outcome, err := gate.Do(t.Context(), fresh(t, wall, press))
	if started, _ := body.seen(); outcome.Status != core.Finished || len(started) != 1 {
		t.Errorf("%+v, %v, after %d starts", outcome, err, len(started))
	}
}
