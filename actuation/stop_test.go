package actuation_test

import (
	"strings"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/internal/testkit"
)

func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

func TestALatchedStopHoldsUntilItIsReleased(t *testing.T) {
	broker := testkit.FreeAddress(t)
	testkit.Mosquitto(t, broker)
	first, body := live(t, dial(t, broker, false), dial(t, broker, true), 0)
	arm := func() error {
		gate := testkit.Must(actuation.Connect(t.Context(), dial(t, broker, false), options(wall)))
		defer gate.Close()
		return gate.Arm(t.Context())
	}
	if err := actuation.Latch(dial(t, broker, false), wall, time.Minute); err != nil {
		t.Fatal(err)
	}
	if err := arm(); !says(err, "tci robot release") {
		t.Errorf("a new run got %v", err)
	}
	if err := actuation.Unlatch(t.Context(), dial(t, broker, false), wall, time.Minute); err != nil {
		t.Fatal(err)
	}
	if outcome, _ := first.Do(t.Context(), fresh(t, wall, press)); len(body.started) > 0 {
		t.Errorf("the release resumed the old run: %+v", outcome)
	}
	if err := arm(); err != nil {
		t.Errorf("after the release: %v", err)
	}
}

func TestARunThatWaitsDoesNotTakeOverAfterAStop(t *testing.T) {
	r := armed(t)
	r.ours.Close() // The same line now leads to a second runtime.
	second := testkit.Must(actuation.Connect(t.Context(), r.ours, options(r.clock)))
	r.clock.Every(300*time.Millisecond, func() { r.ours.Send(wire.Message{Type: wire.Stop, ID: 1}) })
	if err := second.Arm(t.Context()); !says(err, "stopped while this run waited") {
		t.Errorf("got %v", err)
	}
}

// unlatchable is the connection of a robot that knows no latch.
type unlatchable struct{ wire.Conn }

func (u unlatchable) Listen(handle func(wire.Message)) {
	u.Conn.Listen(func(m wire.Message) { m.Latch = false; handle(m) })
}

func TestALatchThatDidNotHoldSaysSo(t *testing.T) {
	r := disarmed(t)
	r.robots.Close()
	if err := actuation.Latch(r.ours, r.clock, time.Second); !says(err, "did not confirm") {
		t.Errorf("with no robot: %v", err)
	}
	ours, robots := wire.Pipe(r.clock)
	robot.Serve(unlatchable{robots}, r.finger, r.clock, time.Second)
	if err := actuation.Latch(ours, r.clock, time.Second); !says(err, "cannot latch") {
		t.Errorf("with an older robot: %v", err)
	}
}
