package agent_test

import (
	"context"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/agent"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/sim"
)

// listener notes when a stop reaches the robot.
type listener struct {
	wire.Conn
	stops chan time.Time
}

func (l listener) Listen(handle func(wire.Message)) {
	l.Conn.Listen(func(m wire.Message) {
		if m.Type == wire.Stop {
			l.stops <- time.Now()
		}
		handle(m)
	})
}

// idleBody is never commanded.
type idleBody struct{ robot.Body }

func (idleBody) Abilities() core.Abilities { return core.Abilities{} }

// noiseCamera gives a model a new picture each time, so that it has no cache to answer from.
type noiseCamera struct{ picture *image.RGBA }

func (c noiseCamera) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	err := core.WallClock{}.Sleep(ctx, time.Until(after)+time.Second/30)
	return core.Frame{Captured: time.Now(), Image: c.picture}, err
}

// shared gives each run's gate the one connection.
type shared struct {
	wire.Conn
	handle atomic.Value
}

func (s *shared) Listen(handle func(wire.Message)) {
	if s.handle.Swap(handle) == nil {
		s.Conn.Listen(func(m wire.Message) { s.handle.Load().(func(wire.Message))(m) })
	}
}

// stopDuringACall interrupts the loop while its model thinks, and returns how long the stop took to the robot.
func stopDuringACall(t testing.TB, ours wire.Conn, stops chan time.Time, model planner.Answerer, stopped func()) time.Duration {
	wall := core.WallClock{}
	run := testkit.Must(record.Create(t.TempDir(), wall, nil))
	defer func() { _ = run.Close() }()
	gate := testkit.Must(actuation.Connect(t.Context(), ours, actuation.Options{ConnectTimeout: time.Minute, Clock: wall, Journal: run}))
	defer gate.Close()
	testkit.Must(0, gate.Arm(t.Context()))
	picture := image.NewRGBA(image.Rect(0, 0, 320, 180))
	for i := range picture.Pix {
		picture.Pix[i] = byte(rand.Uint32())
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	thinking, ended := make(chan bool, 1), make(chan error)
	source := &planner.Source{Timeout: time.Hour, Answerer: answerFunc(func(q planner.Question) (planner.Answer, error) {
		thinking <- true
		return model.Answer(ctx, q)
	})}
	go func() {
		_, err := agent.Loop{
			Rig:     nav.Rig{Camera: noiseCamera{picture}, CameraTimeout: time.Minute, Robot: gate, Clock: wall, Armed: true},
			Planner: &planner.Planner{Reading: source}, Log: record.Log{Store: run, Say: func(string, string) {}},
		}.Run(ctx, "", &planner.Task{})
		ended <- err
	}()
	<-thinking
	time.Sleep(20*time.Millisecond + rand.N(60*time.Millisecond))
	for len(stops) > 0 {
		<-stops
	}
	start := time.Now()
	interrupt()
	took := (<-stops).Sub(start)
	stopped()
	if err := <-ended; err == nil {
		t.Fatal("the call was over before the stop")
	}
	return took
}

func stoppable(t testing.TB, transport string) (ours wire.Conn, stops chan time.Time) {
	var robots wire.Conn
	if transport == "serial" {
		conn, device, err := sim.OpenTerminal()
		robots, ours = testkit.Must(conn, err), testkit.Must(wire.OpenSerial(device, 115200))
	} else {
		broker := testkit.FreeAddress(t)
		testkit.Mosquitto(t, broker)
		options := wire.MQTTOptions{Broker: "mqtt://" + broker, Topic: "t"}
		ours = testkit.Must(wire.DialMQTT(t.Context(), options))
		options.AsRobot = true
		robots = testkit.Must(wire.DialMQTT(t.Context(), options))
	}
	stops = make(chan time.Time, 100)
	endpoint := robot.Serve(listener{robots, stops}, idleBody{}, core.WallClock{}, time.Minute)
	t.Cleanup(func() { endpoint.Close(); ours.Close(); robots.Close() })
	return &shared{Conn: ours}, stops
}

// This model ignores the interruption, and answers only once the robot has the stop.
func TestAStopDoesNotWaitForTheModel(t *testing.T) {
	ours, stops := stoppable(t, "serial")
	stopped := make(chan bool)
	stopDuringACall(t, ours, stops, answerFunc(func(planner.Question) (planner.Answer, error) {
		select {
		case <-stopped:
		case <-time.After(time.Minute):
			t.Error("the stop waited for the model")
		}
		return planner.Answer{}, nil
	}), func() { close(stopped) })
}

// BenchmarkStop times a stop from the interruption to the robot, while a real model uses this machine's cores.
func BenchmarkStop(b *testing.B) {
	model := testkit.Must(lmm.New(lmm.Options{Name: testkit.Need(b, "TCI_TEST_MODEL"), URL: os.Getenv("TCI_TEST_MODEL_URL")}))
	for _, transport := range []string{"serial", "mqtt"} {
		b.Run(transport, func(b *testing.B) {
			ours, stops := stoppable(b, transport)
			var times []time.Duration
			for b.Loop() {
				times = append(times, stopDuringACall(b, ours, stops, planner.SourceOf(model), func() {}))
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			for unit, percent := range map[string]int{"p50-ms": 50, "p99-ms": 99, "max-ms": 100} {
				b.ReportMetric(times[(len(times)*percent+99)/100-1].Seconds()*1000, unit)
			}
		})
	}
}
