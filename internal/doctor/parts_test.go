package doctor

import (
	"image"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
)

func TestACameraIsJudgedAtEachLimit(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		frames        int
		age, gap      time.Duration
		check, status string
	}{
		{5, 10 * ms, 699 * ms, "rate", Pass},
		{4, 10 * ms, 250 * ms, "rate", Warn},
		{30, 10 * ms, 700 * ms, "rate", Warn},
		{30, 499 * ms, 0, "frame age", Pass},
		{30, 500 * ms, 0, "frame age", Warn},
		{30, 1000 * ms, 0, "frame age", Fail},
		{0, 0, time.Second, "frame age", Skip},
	} {
		d, s := newDoctor(), perception.Survey{Length: time.Second, Gap: c.gap}
		for range c.frames {
			s.Ages = append(s.Ages, c.age)
		}
		d.pace(s, configs.Defaults())
		d.want(t, c.check, c.status, "")
	}
}

func TestACoveredLensAndAMuteMicrophone(t *testing.T) {
	d := newDoctor()
	d.video(perception.Survey{Last: core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 1280, 720))}})
	d.sound(perception.Survey{Samples: 100})
	d.want(t, "video", Warn, "blank")
	d.want(t, "sound", Warn, "unmute")
}

// greeter is a robot that only says hello, and leaves out one answer if it is lossy.
type greeter struct {
	hello  wire.Message
	lossy  bool
	mu     sync.Mutex
	heard  []wire.Type
	handle func(wire.Message)
}

func (g *greeter) Listen(handle func(wire.Message)) { g.handle = handle }
func (g *greeter) Close()                           {}

func (g *greeter) Send(m wire.Message) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.heard = append(g.heard, m.Type); !g.lossy || len(g.heard) != 8 {
		go g.handle(g.hello)
	}
}

func TestARobotIsOnlyGreeted(t *testing.T) {
	press := []core.Verb{core.Press}
	for words, c := range map[string]struct {
		robot         *greeter
		check, status string
	}{
		"tci robot release": {&greeter{hello: wire.Message{Actions: press, Latch: true}}, "handshake", Fail},
		"another runtime":   {&greeter{hello: wire.Message{Actions: press, Held: true}}, "handshake", Warn},
		"give its kit":      {&greeter{hello: wire.Message{Actions: []core.Verb{core.Turn}}}, "abilities", Fail},
		"cannot move":       {&greeter{hello: wire.Message{Actions: press}}, "abilities", Warn},
		"9 of 10":           {&greeter{hello: wire.Message{Actions: press}, lossy: true}, "round trip", Warn},
	} {
		t.Run(words, func(t *testing.T) {
			t.Parallel()
			d, hello := newDoctor(), &c.robot.hello
			hello.Type, hello.Version, hello.Boot = wire.Hello, wire.Version, 1
			d.Robot(t.Context(), configs.Defaults(), func() (wire.Conn, error) { return c.robot, nil })
			d.want(t, c.check, c.status, words)
			for _, kind := range c.robot.heard {
				if kind != wire.Hi {
					t.Errorf("it was sent a %s", kind)
				}
			}
		})
	}
}

func TestTheDiskIsTriedAndLeftAsItWas(t *testing.T) {
	c, dir := configs.Defaults(), t.TempDir()
	c.Record.Dir = filepath.Join(dir, "not", "yet")
	d := newDoctor()
	if d.Disk(c); d.Findings[0].Facts["free_bytes"] == nil || len(testkit.Must(os.ReadDir(dir))) > 0 {
		t.Errorf("got %+v", d.Findings)
	}
	c.Record.Dir = filepath.Join(testkit.File(t, "a file", ""), "runs")
	d.Disk(c)
	d.want(t, "write", Fail, "not a directory")
	for free, status := range map[uint64]string{noRoom - 1: Fail, noRoom: Warn, littleRoom: Pass} {
		d := newDoctor()
		d.space(free)
		d.want(t, "space", status, "")
	}
}
