package conform_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/conform"
	"tci/internal/testkit"
	"tci/scenarios/sim"
)

// wheel turns for as long as it is told.
type wheel struct {
	until  time.Time
	starts atomic.Int32
}

func (*wheel) Abilities() core.Abilities {
	return core.Abilities{Verbs: []core.Verb{core.Press, core.Turn}}
}
func (*wheel) Halt() int { return 0 }

func (w *wheel) Start(m wire.Message) {
	w.starts.Add(1)
	w.until = time.Now().Add(core.Seconds(max(m.Degrees, -m.Degrees) / m.Spin))
}

func (w *wheel) Poll() (core.Outcome, bool) {
	return core.Outcome{Status: core.Finished}, time.Now().After(w.until)
}

// flaw makes a sound endpoint behave as a broken one, by changing what it hears and says.
type flaw struct {
	wire.Conn
	hear func(*wire.Message)
	say  func(*wire.Message)
}

func (f flaw) Listen(handle func(wire.Message)) {
	f.Conn.Listen(func(m wire.Message) { f.hear(&m); handle(m) })
}

func (f flaw) Send(m wire.Message) {
	if f.say != nil {
		f.say(&m)
	}
	f.Conn.Send(m)
}

func on(kind wire.Type, change func(*wire.Message)) flaw {
	return flaw{hear: func(m *wire.Message) {
		if m.Type == kind {
			change(m)
		}
	}}
}

// repeating takes a command that it has finished for a new one.
func repeating() flaw {
	const offset = 1000
	var ended sync.Map
	f := on(wire.Command, func(m *wire.Message) {
		if _, again := ended.Load([2]uint32{m.Lease, m.Seq}); again {
			m.Seq += offset
		}
	})
	f.say = func(m *wire.Message) {
		if m.Seq %= offset; m.Status == core.Finished {
			ended.Store([2]uint32{m.Lease, m.Seq}, true)
		}
	}
	return f
}

func check(t *testing.T, f flaw, lapse time.Duration, armed bool) (failed []string, report conform.Report, starts int) {
	conn, device, err := sim.OpenTerminal()
	f.Conn = testkit.Must(conn, err)
	defer conn.Close()
	body, ours := &wheel{}, testkit.Must(wire.OpenSerial(device, 115200))
	defer ours.Close()
	defer robot.Serve(f, body, core.WallClock{}, lapse).Close()
	options := conform.Options{Armed: armed, ConnectTimeout: time.Minute, MotionTimeout: time.Minute, Say: func(string, string) {}}
	report, err = conform.Check(t.Context(), ours, options)
	if err != nil {
		t.Error(err)
	}
	for _, finding := range report.Rules {
		if finding.Status == conform.Fail {
			failed = append(failed, finding.Rule)
		}
	}
	return failed, report, int(body.starts.Load())
}

func TestTheCheckNamesTheRulesThatARobotBreaks(t *testing.T) {
	const lapse = time.Second
	deaf := func(m *wire.Message) { m.Type = "nothing" }
	sound := on("", nil)
	slow := flaw{hear: sound.hear, say: func(m *wire.Message) { m.Now /= 2 }}
	var running sync.WaitGroup // They only wait, so all can run at once.
	defer running.Wait()
	for name, c := range map[string]struct {
		flaw
		lapse time.Duration
		want  []string
	}{
		"is sound":          {sound, lapse, nil},
		"repeats a command": {repeating(), lapse, []string{"once"}},
		"ignores expiry":    {on(wire.Command, func(m *wire.Message) { m.By += 1e6 }), lapse, []string{"expiry"}},
		"ignores stop":      {on(wire.Stop, deaf), lapse, []string{"stop", "latch", "stop-in-motion"}},
		"only says that it stopped": {flaw{
			hear: on(wire.Stop, func(m *wire.Message) { m.Type, m.Seq = wire.Query, m.ID }).hear,
			say: func(m *wire.Message) {
				if m.Type == wire.Result && m.Lease == 0 {
					*m = wire.Message{Type: wire.Stopped, Boot: m.Boot, ID: m.Seq}
				}
			},
		}, lapse, []string{"stop", "latch", "stop-in-motion"}},
		"does not latch":   {on(wire.Stop, func(m *wire.Message) { m.Latch = false }), lapse, []string{"latch"}},
		"ignores a will":   {on(wire.Bye, deaf), lapse, []string{"bye"}},
		"has a slow clock": {slow, lapse, []string{"clock"}},
		"hides a long lapse": {
			flaw{hear: sound.hear, say: func(m *wire.Message) { m.Lapse = 0 }}, time.Minute, []string{"heartbeat", "lapse-in-motion"},
		},
	} {
		running.Go(func() {
			failed, report, starts := check(t, c.flaw, c.lapse, true)
			if !slices.Equal(failed, c.want) || report.Passed != (c.want == nil) || (c.want == nil && starts != report.Motions) {
				t.Errorf("a robot that %s broke %v, after %d starts: %+v", name, failed, starts, report)
			}
		})
	}
}

func TestWithoutArmTheCheckSendsNoCommand(t *testing.T) {
	_, report, _ := check(t, on(wire.Command, func(m *wire.Message) { t.Errorf("the robot got %+v", m) }), time.Second, false)
	i := slices.IndexFunc(report.Rules, func(f conform.Finding) bool { return f.Rule == "once" })
	if !report.Passed || report.Rules[i].Status != conform.Skip {
		t.Errorf("got %+v", report)
	}
}
