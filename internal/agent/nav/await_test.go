package nav

import (
	"context"
	"image"
	"testing"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/perception"
	"tci/scenarios/sim"
)

// hush is a robot and a camera with nothing to say.
type hush struct {
	Robot
	clock   core.Clock
	picture *image.RGBA
}

func (hush) FeedWatchdog(time.Duration) {}

func (h hush) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	err := h.clock.Sleep(ctx, after.Sub(h.clock.Now()))
	return core.Frame{Captured: after, Image: h.picture}, err
}

func TestWhichEventsEndAWaitAndWhen(t *testing.T) {
	for name, c := range map[string]struct {
		kind         perception.EventKind
		every, dated time.Duration
		want         time.Duration
	}{
		"a beep":                   {perception.Beep, 4 * time.Second, 0, 4300 * time.Millisecond},
		"beeps that go on":         {perception.Beep, 200 * time.Millisecond, 0, 500 * time.Millisecond},
		"the room's light":         {perception.Darker, 4 * time.Second, 0, 4300 * time.Millisecond},
		"change that goes on":      {perception.Changed, 200 * time.Millisecond, 0, 10 * time.Second},
		"what the last frame told": {perception.Lit, 4 * time.Second, -time.Hour, 30 * time.Second},
		"a fault":                  {perception.Stalled, 4 * time.Second, 0, 30 * time.Second},
	} {
		clock := sim.NewClock()
		quiet, start := hush{clock: clock, picture: image.NewRGBA(image.Rect(0, 0, 64, 64))}, clock.Now()
		d := NewDriver(Rig{Robot: quiet, Camera: quiet, Clock: clock}, record.Log{Store: record.Discard{}, Say: func(string, string) {}})
		stop := clock.Every(c.every, func() { d.onEvent(perception.Event{Kind: c.kind, Time: clock.Now().Add(c.dated)}) })
		wait := Wait{Frame: core.Frame{Captured: start}, Reread: start.Add(10 * time.Second), Deadline: start.Add(30 * time.Second)}
		_, err := d.Await(t.Context(), wait)
		stop()
		if d.Close(); err != nil || clock.Now().Sub(start) != c.want {
			t.Errorf("%s: it slept %s, %v", name, clock.Now().Sub(start), err)
		}
	}
}
