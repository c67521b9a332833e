package robot_test

import (
	"testing"
	"time"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/scenarios/sim"
)

// bench is both the connection and the body of an endpoint.
type bench struct {
	clock       *sim.Clock
	handle      func(wire.Message)
	last        wire.Message
	boot, lease uint32
	starts      int
}

func (b *bench) Listen(handle func(wire.Message)) { b.handle = handle }
func (b *bench) Send(m wire.Message)              { b.last = m }
func (b *bench) Close()                           {}
func (b *bench) Abilities() core.Abilities        { return core.Abilities{Verbs: []core.Verb{core.Press}} }
func (b *bench) Start(wire.Message)               { b.starts++ }
func (b *bench) Halt() int                        { return 0 }

func (b *bench) Poll() (core.Outcome, bool) {
	return core.Outcome{Status: core.Finished, Presses: 1}, true
}

func (b *bench) say(m wire.Message) wire.Message {
	b.last, m.Version = wire.Message{}, wire.Version
	b.handle(m)
	return b.last
}

func (b *bench) press(seq uint32) wire.Message {
	return wire.Message{Type: wire.Command, Boot: b.boot, Lease: b.lease, Seq: seq, By: 900, Do: core.Press, Count: 1}
}

func claimed() *bench {
	b := &bench{clock: sim.NewClock()}
	robot.Serve(b, b, b.clock, time.Second)
	b.boot = b.say(wire.Message{Type: wire.Hi}).Boot
	b.lease = b.say(wire.Message{Type: wire.Claim, Boot: b.boot, ID: 9}).Lease
	return b
}

func TestARepeatGetsTheStoredResult(t *testing.T) {
	b := claimed()
	first, second := b.say(b.press(1)), b.say(b.press(1))
	b.clock.Advance(20 * time.Millisecond)
	if third := b.say(b.press(1)); first.Type != wire.Ack || second.Type != wire.Ack || third.Presses != 1 || b.starts != 1 {
		t.Errorf("%+v, %+v, %+v, after %d starts", first, second, third, b.starts)
	}
}

func TestWhatNeverStarts(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*bench, *wire.Message)
		want  core.Status
	}{
		"another boot":  {func(_ *bench, m *wire.Message) { m.Boot++ }, core.Forgotten},
		"another lease": {func(_ *bench, m *wire.Message) { m.Lease++ }, core.Forgotten},
		"late":          {func(b *bench, _ *wire.Message) { b.clock.Advance(901 * time.Millisecond) }, core.Expired},
		"not offered":   {func(_ *bench, m *wire.Message) { m.Do = core.Turn }, core.Unsupported},
		"after a stop":  {func(b *bench, _ *wire.Message) { b.say(wire.Message{Type: wire.Stop}) }, core.NoLease},
		"after a lapse": {func(b *bench, m *wire.Message) { b.clock.Advance(1001 * time.Millisecond); m.By = 5000 }, core.NoLease},
		"asked about":   {func(b *bench, m *wire.Message) { query := *m; query.Type = wire.Query; b.say(query) }, core.NeverRan},
		"overtaken":     {func(b *bench, m *wire.Message) { query := b.press(6); query.Type = wire.Query; b.say(query) }, core.NeverRan},
	} {
		b := claimed()
		m := b.press(5)
		c.spoil(b, &m)
		if got := b.say(m); got.Status != c.want || b.starts != 0 {
			t.Errorf("%s: %+v, after %d starts", name, got, b.starts)
		}
	}
}

func TestADroppedResultIsForgottenAndNotNeverRan(t *testing.T) {
	b := claimed()
	for seq := range uint32(9) {
		b.say(b.press(seq + 1))
		b.clock.Advance(20 * time.Millisecond)
	}
	first, second := b.say(b.press(1)), b.say(b.press(2))
	if first.Status != core.Forgotten || second.Status != core.Finished || b.starts != 9 {
		t.Errorf("%+v and %+v, after %d starts", first, second, b.starts)
	}
}

func TestARunningCommandIsNeverForgotten(t *testing.T) {
	b := claimed()
	for seq := range uint32(10) {
		b.say(b.press(seq + 1))
	}
	if got := b.say(b.press(1)); got.Type != wire.Ack || b.starts != 1 {
		t.Errorf("%+v, after %d starts", got, b.starts)
	}
}

func TestADelayedClaimCannotUndoAStop(t *testing.T) {
	b := claimed()
	b.say(wire.Message{Type: wire.Stop})
	if got := b.say(wire.Message{Type: wire.Claim, Boot: b.boot, ID: 9}); got.Type == wire.Grant {
		t.Errorf("got %+v", got)
	}
}
