package sim

import (
	"bytes"
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
	"tci/scenarios"
)

// The camera of this seed lags by over a second.
var laggard = Options{Seed: 2, Vary: true, NoFaults: true, Start: map[string]string{"mode": "cool"}}

// differing is the share of values that are further apart than so many levels.
func differing(a, b *image.RGBA, levels int) float64 {
	count := 0
	for i, value := range a.Pix {
		if d := int(value) - int(b.Pix[i]); d > levels || -d > levels {
			count++
		}
	}
	return float64(count) / float64(len(a.Pix))
}

func meanGreen(picture *image.RGBA) (mean float64) {
	for i := 1; i < len(picture.Pix); i += 4 {
		mean += float64(picture.Pix[i])
	}
	return mean / (Width * Height)
}

// watch returns a monitor on a new camera, and the events that it has reported.
func (s stage) watch() (*perception.FrameMonitor, *[]perception.Event) {
	events := new([]perception.Event)
	report := func(e perception.Event) { *events = append(*events, e) }
	monitor := perception.NewFrameMonitor(s.Camera(), perception.MonitorOptions{Clock: s.clock, Report: report})
	s.t.Cleanup(monitor.Close)
	return monitor, events
}

func (s stage) idle(monitor *perception.FrameMonitor, d time.Duration) {
	for end := s.clock.Now().Add(d); s.clock.Now().Before(end); {
		if err := monitor.Idle(s.t.Context(), 100*time.Millisecond); err != nil {
			s.t.Fatal(err)
		}
	}
}

func TestEveryShapeAndIconPaintsWithinItsExtent(t *testing.T) {
	var elements []scenarios.Element
	for _, shape := range scenarios.Shapes {
		elements = append(elements, scenarios.Element{Shape: shape, Fill: "#808080", Shadow: true, Text: "1:0"})
	}
	for _, icon := range scenarios.Icons {
		elements = append(elements, scenarios.Element{Icon: icon})
	}
	for _, e := range elements {
		for _, box := range []image.Rectangle{image.Rect(60, 60, 140, 120), image.Rect(0, 0, 1, 1), image.Rect(-50, 100, 300, 102)} {
			s := &surface{canvas: image.Pt(200, 200), across: vector{x: 0.1}, shade: 1, elements: []scenarios.Element{e}}
			s.refresh([]appearance{{box: box, text: e.Text, lit: true}}, 1)
			painted := slices.ContainsFunc(s.levels[0].Pix, func(value byte) bool { return value > 0 })
			if s.refresh([]appearance{{}}, 1); (!painted && box.Dy() > 2) || slices.Max(s.levels[0].Pix) > 0 {
				t.Errorf("%s%s in %v: painted %t, or left a trace", e.Shape, e.Icon, box, painted)
			}
		}
	}
	for _, name := range scenarios.Furnishings {
		if d := furnish(scenarios.Device{Furnishing: name}, 0); len(d.Face) < 4 {
			t.Errorf("%s has %d elements", name, len(d.Face))
		}
	}
}

func TestDrawingOnlyWhatChangedGivesTheWholePicture(t *testing.T) {
	s, fresh := newStage(t, "parts", Options{}), newStage(t, "parts", Options{})
	for _, s := range []stage{s, fresh} {
		s.history.motions[0].to.at.y = 2.2
	}
	before := s.Picture()
	for _, set := range []map[string]string{{"power": "on"}, {"level": "8", "mode": "high"}, {}} {
		for _, s := range []stage{s, fresh} {
			s.machine.fire(scenarios.Rule{Set: set}, s.clock.Now())
			s.clock.Advance(time.Second)
		}
		after := s.Picture()
		if fresh.Close(); differing(after, fresh.Picture(), 12) > 0 || differing(after, before, 12) < 0.001 {
			t.Errorf("after %v: %f of it is wrong, and %f has changed", set, differing(after, fresh.Picture(), 12), differing(after, before, 12))
		}
		before = after
	}
}

func TestAVariedCameraRepeatsBySeed(t *testing.T) {
	frames := func(seed uint64) (first, second *image.RGBA) {
		camera := newStage(t, "controls", Options{Seed: seed, Vary: true, Start: laggard.Start}).Camera()
		return testkit.Must(camera.Next(t.Context(), time.Time{})).Image, testkit.Must(camera.Next(t.Context(), time.Time{})).Image
	}
	first, second := frames(1)
	_, again := frames(1)
	other, _ := frames(2)
	if !bytes.Equal(second.Pix, again.Pix) || differing(first, other, 20) < 0.05 {
		t.Error("the seed does not decide the picture")
	}
	if differing(first, second, 0) < 0.3 || differing(first, second, 14) > 0 {
		t.Error("two frames of a still scene should differ by noise, and only by that")
	}
}

func TestALaggingFrameShowsThePastAndSaysSo(t *testing.T) {
	s := newStage(t, "controls", laggard)
	camera := s.Camera()
	s.clock.Advance(time.Minute)
	s.do("Lamp", pressing(1))
	ended := s.clock.Now()
	old := testkit.Must(camera.Next(t.Context(), time.Time{}))
	if s.Lag() < MaxLag/2 || s.clock.Now().Sub(old.Captured) != s.Lag() || camera.shown.machine.state["lamp"] != "on" {
		t.Fatalf("with a lag of %s, the frame is %s old", s.Lag(), s.clock.Now().Sub(old.Captured))
	}
	next := testkit.Must(camera.Next(t.Context(), ended))
	if !next.Captured.After(ended) || meanGreen(next.Image) > 0.8*meanGreen(old.Image) {
		t.Errorf("%s after the press, the level went from %.0f to %.0f", next.Captured.Sub(ended), meanGreen(old.Image), meanGreen(next.Image))
	}
}

func TestExposureHidesPartOfAChangeOfLight(t *testing.T) {
	for _, watched := range []bool{true, false} {
		s := newStage(t, "controls", laggard)
		bright := meanGreen(s.Picture())
		s.clock.Advance(time.Minute)
		s.machine.fire(scenarios.Rule{Toggle: []string{"lamp"}}, s.clock.Now())
		if watched {
			if share := meanGreen(s.Picture()) / bright; math.Abs(share-0.45) > 0.05 {
				t.Errorf("at once, %.2f of the light is left", share)
			}
		}
		s.clock.Advance(5 * time.Second)
		if share := meanGreen(s.Picture()) / bright; share < 0.58 || share > 0.75 {
			t.Errorf("watched %t: later, %.2f of the light is left", watched, share)
		}
	}
}

func TestTheArmCoversTheViewUntilItRetracts(t *testing.T) {
	s := newStage(t, "controls", laggard)
	s.do("Alarm", wire.Message{Do: core.Approach})
	s.clock.Advance(time.Minute)
	open := s.Picture()
	s.do("Alarm", pressing(1))
	if covered := differing(open, s.Picture(), 14); covered < 0.15 || !s.visibility("Alarm").box.Empty() {
		t.Errorf("%.2f is covered, and the key is at %v", covered, s.visibility("Alarm").box)
	}
	s.do("", wire.Message{Do: core.Retract})
	s.Picture()
	s.clock.Advance(time.Minute)
	if s.seen("Alarm"); differing(open, s.Picture(), 14) > 0 {
		t.Error("the arm is still there")
	}
}

func TestTheEyeHearsBeepsInTheSamples(t *testing.T) {
	options := laggard
	options.Faults = []string{"beep"}
	s := newStage(t, "controls", options)
	monitor, events := s.watch()
	s.operate("Five", pressing(1))
	s.operate("Start", pressing(1))
	s.idle(monitor, 190*time.Second)
	contacts := s.Truth().Contacts
	done := contacts[1].T + 180
	want := []struct{ t, hz, seconds float64 }{
		{contacts[0].T, 1500, 0.2}, {5, 3100, 0.2}, {done, 2400, 0.3}, {done + 0.6, 2400, 0.3}, {done + 1.2, 2400, 0.3},
	}
	beeps := slices.DeleteFunc(*events, func(e perception.Event) bool { return e.Kind != perception.Beep })
	if len(beeps) != len(want) {
		t.Fatalf("%+v", beeps)
	}
	for i, w := range want {
		if got := beeps[i]; math.Abs(s.seconds(got.Time)-w.t) > 0.05 || math.Abs(got.Hz-w.hz) > 15 || math.Abs(got.Seconds-w.seconds) > 0.08 {
			t.Errorf("%+v at %.2f s, and not %+v", got, s.seconds(got.Time), w)
		}
	}
}

func TestAQuietWaitDrawsNothing(t *testing.T) {
	s := newStage(t, "controls", laggard)
	camera := s.Camera()
	first := testkit.Must(camera.Next(t.Context(), s.clock.Now()))
	s.machine.fire(scenarios.Rule{Set: map[string]string{"timer": "on"}}, s.clock.Now())
	for range 100 {
		frame := testkit.Must(camera.Glance(t.Context(), time.Second))
		if frame.Image != first.Image || s.clock.Now().Sub(frame.Captured) != s.Lag() {
			t.Fatalf("frame %d is new, or has the wrong time", frame.Seq)
		}
	}
}

func TestSteamIsSeenToMoveAndToStopFromFewFrames(t *testing.T) {
	options := laggard
	options.Start = map[string]string{"mode": "heat"}
	s := newStage(t, "controls", options)
	s.do("Lamp", wire.Message{Do: core.Approach})
	monitor, events := s.watch()
	if err := monitor.Track("steam", testkit.Must(monitor.Next(t.Context(), s.clock.Now())), core.BoxOf(s.seen("steam").box)); err != nil {
		t.Fatal(err)
	}
	saw := func(kind perception.EventKind) bool {
		return slices.ContainsFunc(*events, func(e perception.Event) bool { return e.Kind == kind })
	}
	s.idle(monitor, 10*time.Second)
	if drawn := testkit.Must(monitor.Next(t.Context(), time.Time{})).Seq; !saw(perception.Moving) || saw(perception.Still) || drawn > 30 {
		t.Fatalf("from %d frames: %+v", drawn, *events)
	}
	s.machine.fire(scenarios.Rule{Set: map[string]string{"mode": "cool"}}, s.clock.Now())
	if s.idle(monitor, 5*time.Second); !saw(perception.Still) {
		t.Errorf("%+v", *events)
	}
}

func TestPicturesForAScenariosAuthor(t *testing.T) {
	paths := testkit.Must(newStage(t, "parts", Options{}).SavePictures(t.TempDir()))
	if len(paths) != 4 || testkit.Must(perception.LoadPhoto(paths[1])).Rect.Max != image.Pt(1400, 800) {
		t.Errorf("%v", paths)
	}
}

func BenchmarkVariedFrame(b *testing.B) {
	for name, change := range map[string]func(s stage, i int){
		"unchanged": func(stage, int) {},
		"control": func(s stage, _ int) {
			s.machine.fire(scenarios.Rule{Add: map[string]int{"hour": 1}, Cycle: map[string][]string{"level": {"1", "2"}}}, s.clock.Now())
		},
		"steam": func(s stage, _ int) {
			s.machine.fire(scenarios.Rule{Set: map[string]string{"mode": "heat"}}, s.clock.Now())
		},
		"moved": func(s stage, i int) { s.history.motions[0].to.heading = float64(i % 2) },
	} {
		b.Run(name, func(b *testing.B) {
			s := newStage(b, "controls", laggard)
			s.Picture()
			for i := 0; b.Loop(); i++ {
				s.clock.Advance(framePeriod)
				change(s, i)
				s.Picture()
			}
		})
	}
}

func BenchmarkQuietMinute(b *testing.B) {
	s := newStage(b, "controls", laggard)
	monitor, _ := s.watch()
	for b.Loop() {
		s.idle(monitor, time.Minute)
	}
}
