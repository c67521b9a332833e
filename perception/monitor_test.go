package perception

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/core/av"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

var small = image.Pt(640, 360)

// take is what is in front of a shaking camera at one moment.
type take struct {
	picture *image.RGBA
	footage.Shot
	// wanted scales the mean that the exposure aims for.
	light, wanted float64
}

// events films for some seconds with automatic exposure, and lists what was seen of the room and a box.
func events(seconds float64, picture *image.RGBA, box image.Rectangle, direct func(t float64, take *take)) (seen []Event) {
	monitor := NewFrameMonitor(nil, MonitorOptions{Report: func(e Event) { seen = append(seen, e) }})
	defer monitor.Close()
	exposure, wanted := 1.0, 0.0
	for i := range int(seconds * footage.FPS) {
		t := float64(i) / footage.FPS
		now := take{picture, footage.Shot{Pose: footage.Pose{X: 640, Y: 360, Zoom: 0.8}.Shake(t, 4, 1), Noise: uint64(i + 1)}, 1, 1}
		direct(t, &now)
		now.Gain = now.light * exposure
		frame := frameAt(i, footage.Film(now.picture, small, now.Shot))
		if i == 0 {
			if wanted = Brightness(frame); !box.Empty() {
				must(monitor.Track("key", frame, core.BoxOf(now.Bounds(small, box))))
			}
		}
		exposure = min(exposure*math.Pow(now.wanted*wanted/Brightness(frame), 0.08), 3)
		must(monitor.seeFrame(frame))
	}
	return seen
}

// expect takes events such as "lit 1.0", and allows a tenth of a second.
func expect(t *testing.T, name string, got []Event, want ...string) {
	t.Helper()
	var said []string
	right := len(got) == len(want)
	for i, e := range got {
		at := e.Time.Sub(epoch).Seconds()
		said = append(said, fmt.Sprintf("%s %.2f", e.Kind, at))
		if right {
			var kind EventKind
			var due float64
			testkit.Must(fmt.Sscan(want[i], &kind, &due))
			right = kind == e.Kind && math.Abs(at-due) <= 0.12
		}
	}
	if !right {
		t.Errorf("%s: got [%s], want %q", name, strings.Join(said, ", "), want)
	}
}

func between(t, from, to float64) bool { return t >= from && t < to }

func TestTheRoomsLightUnderAutomaticExposure(t *testing.T) {
	t.Parallel()
	picture, _ := footage.Keypad(true)
	window := painted(picture, image.Rect(950, 0, 1280, 720), color.Gray{Y: 245})
	lights := func(level func(t float64) float64) func(float64, *take) {
		return func(t float64, now *take) { now.light = level(t) }
	}
	dim := func(from, to, level float64) func(float64, *take) {
		return lights(func(t float64) float64 {
			if between(t, from, to) {
				return level
			}
			return 1
		})
	}
	for name, c := range map[string]struct {
		direct func(float64, *take)
		want   []string
	}{
		"off, and later on":   {dim(0.5, 3, 0.5), []string{"darker 0.5", "brighter 3"}},
		"off, and at once on": {dim(0.5, 1, 0.5), []string{"darker 0.5", "brighter 1"}},
		"with a fixed exposure": {func(t float64, now *take) {
			dim(0.5, 1.5, 0.5)(t, now)
			now.wanted = now.light
		}, []string{"darker 0.5", "brighter 1.5"}},
		"pitch dark":    {dim(0.5, 3, 0.03), []string{"darker 0.5", "brighter 3"}},
		"one more lamp": {dim(0.5, 9, 1.35), []string{"brighter 0.5"}},
		"a soft start":  {lights(func(t float64) float64 { return 1 + min(max(t-1, 0)*2, 1) }), []string{"brighter 1"}},
		"flicker":       {lights(func(t float64) float64 { return 1 + 0.04*math.Sin(t*60) }), nil},
		"a turn to a window and back": {func(t float64, now *take) {
			now.picture, now.X, now.Zoom = window, now.X+400*math.Pow(math.Sin(math.Pi*t/4), 2), 1.3
		}, nil},
		"off during a turn": {func(t float64, now *take) {
			dim(1, 9, 0.6)(t, now)
			now.X += 100 * t
		}, []string{"darker 1"}},
		"the exposure opens up on an approach": {func(t float64, now *take) { now.Zoom, now.wanted = now.Zoom+t/3, now.wanted*(1+t/6) }, nil},
		"the exposure is still settling":       {func(t float64, now *take) { now.wanted *= 1 + min(t, 0.4) }, nil},
		"an arm comes and goes": {func(t float64, now *take) {
			now.Finger, now.Width = image.Pt(250, int(400-500*math.Sin(math.Pi*t/4))), 80
		}, nil},
	} {
		expect(t, name, events(4, picture, image.Rectangle{}, c.direct), c.want...)
	}
}

func TestWhatHappensInARegion(t *testing.T) {
	t.Parallel()
	picture, keys := footage.Keypad(true)
	key, amber := keys[12], color.RGBA{R: 255, G: 170, A: 255}
	lit := painted(picture, key.Inset(8), amber)
	led := painted(picture, image.Rect(0, 0, 8, 8).Add(key.Min).Add(image.Pt(10, 10)), color.RGBA{R: 230, A: 255})
	shows := func(other *image.RGBA, from, to float64) func(float64, *take) {
		return func(t float64, now *take) {
			if between(t, from, to) {
				now.picture = other
			}
		}
	}
	pressing := func(t float64, now *take) {
		at := now.Bounds(small, key)
		now.Finger, now.Width = image.Pt(at.Min.X+20, at.Min.Y+20+int(900*max(0.6-t, t-1.5, 0))), 50
	}
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		direct func(float64, *take)
		want   []string
	}{
		"lit":              {shows(lit, 0.5, 2), []string{"lit 0.5", "unlit 2"}},
		"two frames":       {shows(lit, 1, 1.06), []string{"lit 1", "unlit 1.07"}},
		"a small red lamp": {shows(led, 0.5, 2), []string{"lit 0.5", "unlit 2"}},
		"another label":    {shows(painted(picture, key.Inset(8), color.Gray{Y: 60}), 1, 9), []string{"changed 1"}},
		"its neighbour":    {shows(painted(picture, keys[13].Inset(8), amber), 0.5, 2), nil},
		"a finger":         {pressing, nil},
		"lit under a finger": {func(t float64, now *take) {
			pressing(t, now)
			shows(lit, 1, 9)(t, now)
		}, []string{"lit 1.55"}},
		"an approach":     {func(t float64, now *take) { now.Zoom += t / 2 }, nil},
		"the focus hunts": {func(t float64, now *take) { now.Defocus = 2.5 * max(0, math.Sin(3*t)) }, nil},
		"the room's light": {func(t float64, now *take) {
			now.light = 1
			if t >= 1 {
				now.light = 0.5
			}
		}, []string{"darker 1"}},
		"out of view and back": {func(t float64, now *take) {
			now.X += 550 * math.Pow(math.Sin(math.Pi*t/3), 2)
		}, []string{"lost 0.97", "at 2.05"}},
	} {
		expect(t, name, events(3, picture, key, c.direct), c.want...)
	}
	night := painted(picture, picture.Rect, color.Gray{Y: 10})
	expect(t, "a lamp in the dark", events(2, night, key, func(t float64, now *take) {
		now.Pose, now.wanted = straight, 1.2
		shows(painted(night, key.Inset(18), amber), 1, 1.5)(t, now)
	}), "lit 1", "unlit 1.5")
	var motion []Event
	for _, e := range events(4, picture, key, func(t float64, now *take) {
		for n := 0; n < 3 && between(t, 0.5, 2.5); n++ {
			now.picture = painted(now.picture,
				image.Rect(0, 0, 9, 14).Add(key.Min).Add(image.Pt(random.IntN(40), random.IntN(35))), color.Gray{Y: 130})
		}
	}) {
		if e.Kind != Changed {
			motion = append(motion, e)
		}
	}
	expect(t, "water", motion, "moving 0.6", "still 2.7")
}

// stepped is a clock that stands where the test puts it.
type stepped struct {
	core.WallClock
	now time.Time
}

func (s *stepped) Now() time.Time { return s.now }

func TestFrozenIsAPictureThatStaysWhileTheCameraMoves(t *testing.T) {
	t.Parallel()
	picture, _ := footage.Keypad(true)
	// The camera moves from 0.5 s to 2.5 s. A case says how far the picture has come by a time.
	for name, c := range map[string]struct {
		gain   float64
		travel func(t float64) float64
		surely bool
		want   []string
	}{
		"it moves":                 {1, func(t float64) float64 { return min(max(t, 0.5), 2.5) }, true, nil},
		"frozen from the start":    {1, func(float64) float64 { return 0 }, true, []string{"frozen 1.2"}},
		"frozen on the way":        {1, func(t float64) float64 { return min(max(t, 0.5), 1) }, false, []string{"frozen 1.7"}},
		"the robot is slow to go":  {1, func(t float64) float64 { return min(max(t, 1.5), 2.5) }, true, []string{"frozen 1.2", "resumed 1.53"}},
		"it stops early, smoothly": {1, func(t float64) float64 { return -math.Pow(1.5-min(max(t, 0.5), 1.5), 3) }, true, nil},
		"it was there already":     {1, func(float64) float64 { return 0 }, false, nil},
		"a dark room":              {0.04, func(float64) float64 { return 0 }, true, nil},
	} {
		var seen []Event
		clock := &stepped{}
		monitor := NewFrameMonitor(nil, MonitorOptions{Clock: clock, Report: func(e Event) { seen = append(seen, e) }})
		var stopped func(bool)
		for i := range 4 * footage.FPS {
			pose := footage.Pose{X: 600 + 150*c.travel(float64(i)/footage.FPS), Y: 360, Zoom: 1}
			frame := frameAt(i, footage.Film(picture, small, footage.Shot{Pose: pose, Gain: c.gain, Noise: uint64(i + 1)}))
			// The camera prints its own clock, which goes on.
			frame.Image = painted(frame.Image, image.Rect(10, 10, 20+i, 30), color.White)
			clock.now = frame.Captured
			must(monitor.seeFrame(frame))
			if monitor.fault(); i == 15 {
				stopped = monitor.Moving(c.surely)
			} else if i == 75 {
				stopped(true)
			}
		}
		monitor.Close()
		expect(t, name, seen, c.want...)
	}
}

func TestTheHistoryIsBoundedAndGivesTheSharpestAndTheFramesRoundAnAction(t *testing.T) {
	t.Parallel()
	picture, _ := footage.Keypad(true)
	monitor := NewFrameMonitor(nil, MonitorOptions{Report: func(Event) {}})
	defer monitor.Close()
	for i := range 40 {
		shot := footage.Shot{Pose: straight}
		if i != 10 && i != 35 {
			shot.Smear = image.Pt(7, 0)
		}
		frame := frameAt(i, footage.Film(picture, small, shot))
		next := rawFrame{picture: testkit.Must(av.PictureOf(frame.Image)), seq: uint64(i), captured: frame.Captured}
		must(monitor.see(next))
		if next.close(); i == 3 {
			monitor.Acting(core.Box{})
		}
	}
	before, after, err := monitor.Around(frameAt(30, nil).Captured)
	best := monitor.buffer.sharpest(epoch)
	if best.seq != 35 || len(monitor.buffer.recent) != bufferFrames || before.Seq != 3 || after.Seq != 31 || err != nil {
		t.Errorf("the sharpest of %d is %d; round the action are %d and %d, %v", len(monitor.buffer.recent), best.seq, before.Seq, after.Seq, err)
	}
}
