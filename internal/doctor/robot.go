package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"tci/actuation"
	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
)

const (
	pings = 10
	// A command is sent again after this long, and a stop is no quicker than a round trip.
	slowTrip = 200 * time.Millisecond
	lostTrip = time.Second
)

// helloTap passes on the robot's hellos, which the gate would keep to itself.
type helloTap struct {
	wire.Conn
	hellos chan wire.Message
}

func (t helloTap) Listen(handle func(wire.Message)) {
	t.Conn.Listen(func(m wire.Message) {
		if handle(m); m.Type == wire.Hello {
			select {
			case t.hellos <- m:
			default:
			}
		}
	})
}

// next returns a hello that comes within the time.
func (t helloTap) next(ctx context.Context, within time.Duration) (hello wire.Message, came bool) {
	select {
	case hello = <-t.hellos:
		return hello, true
	case <-time.After(within):
	case <-ctx.Done():
	}
	return hello, false
}

type noJournal struct{}

func (noJournal) Write(string, any) error { return nil }

// Robot sends nothing but hi, so it disturbs no run that is under way.
func (d *Doctor) Robot(ctx context.Context, c configs.Config, dial func() (wire.Conn, error)) {
	r := c.Robot
	d.begin("robot", cmp.Or(r.Serial.Device, r.MQTT.Broker+" "+r.MQTT.Topic))
	conn, err := dial()
	var gate *actuation.Gate
	t := helloTap{conn, make(chan wire.Message, 64)}
	if err == nil {
		defer conn.Close()
		gate, err = actuation.Connect(ctx, t, actuation.Options{ConnectTimeout: r.ConnectTimeout, Clock: core.WallClock{}, Journal: noJournal{}})
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		d.fail("handshake", err, "check the robot section of the config, and that the robot's kit is of this release")
		return
	}
	defer gate.Close()
	hello, trips := t.ping(ctx)
	if ctx.Err() == nil {
		d.handshake(hello)
		d.abilities(gate.Abilities())
		d.roundTrip(trips)
	}
}

// ping returns the last hello. A hello does not say which hi it answers, so
// those that are on their way are waited out: at the start, and after a loss.
func (t helloTap) ping(ctx context.Context) (last wire.Message, trips []time.Duration) {
	last, _ = t.next(ctx, lostTrip)
	settled := false
	for range pings {
		for end := time.Now().Add(2 * slowTrip); !settled; {
			_, more := t.next(ctx, time.Until(end))
			settled = !more
		}
		sent := time.Now()
		t.Send(wire.Message{Type: wire.Hi})
		var hello wire.Message
		if hello, settled = t.next(ctx, lostTrip); settled {
			last, trips = hello, append(trips, time.Since(sent))
		}
	}
	return last, trips
}

func (d *Doctor) handshake(hello wire.Message) {
	f := Finding{
		Check: "handshake", Status: Pass, Detail: fmt.Sprintf("%q speaks protocol %d", hello.Name, hello.Version),
		Facts: facts{"robot": hello.Name, "protocol": hello.Version, "latched": hello.Latch, "held": hello.Held},
	}
	switch {
	case hello.Latch:
		d.Unusable = true
		f.Status, f.Detail, f.Fix = Fail, f.Detail+", but a stop is latched", "when all is clear, end it with `tci robot release`"
	case hello.Held:
		f.Status, f.Detail, f.Fix = Warn, f.Detail+", but another runtime is driving it", "wait for that run, or stop it"
	}
	d.add(f)
}

func (d *Doctor) abilities(a core.Abilities) {
	words := core.Map(a.Verbs, func(verb core.Verb) string { return string(verb) })
	f := Finding{
		Check: "abilities", Status: Pass, Detail: cmp.Or(strings.Join(words, ", "), "none"),
		Facts: facts{"actions": a.Verbs, "max_force": a.MaxForce, "max_travel": a.MaxTravel, "reach": a.Reach},
	}
	if a.Reach > 0 {
		f.Detail += fmt.Sprintf("; a reach of %g m", a.Reach)
	}
	if a.MaxForce > 0 {
		f.Detail += fmt.Sprintf("; at most %g N", a.MaxForce)
	}
	switch {
	case !slices.ContainsFunc(a.Verbs, core.Verb.UI):
		f.Status, f.Fix = Fail, "none of these operates a control: give its kit a press"
	case !slices.ContainsFunc(a.Verbs, core.Verb.ChangesView):
		f.Status, f.Fix = Warn, "it cannot move its camera: mount that where it sees both the control and its effect"
	}
	d.add(f)
}

func (d *Doctor) roundTrip(trips []time.Duration) {
	const fix = "check the cable and baud rate, or the network; in Mosquitto, set set_tcp_nodelay true"
	if len(trips) == 0 {
		d.fail("round trip", core.Unusable("it said hello once, and then not within %s in %d tries", lostTrip, pings), fix)
		return
	}
	usual, worst := core.Median(trips), slices.Max(trips)
	d.add(Finding{
		Check: "round trip", Status: unless(usual < slowTrip && len(trips) == pings, Warn), Fix: fix,
		Detail: fmt.Sprintf("%s, and %s at worst; %d of %d answered", formatDuration(usual), formatDuration(worst), len(trips), pings),
		Facts:  facts{"median_s": usual.Seconds(), "worst_s": worst.Seconds(), "lost": pings - len(trips)},
	})
}
