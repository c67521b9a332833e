package perception

import (
	"context"
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/core/av"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

func TestTheDelayIsHowLateAMoveShows(t *testing.T) {
	t.Parallel()
	picture, _ := footage.Keypad(true)
	during := func(from, to float64) func(float64) float64 {
		return func(t float64) float64 { return min(max(t, from), to) - from }
	}
	const unmeasured, fps = -1, 10
	// The robot moves from 0.5 s to 2 s. A case says how far the picture has come by a time.
	for name, c := range map[string]struct {
		travel func(t float64) float64
		want   float64
	}{
		"it shows at once":             {during(0.5, 2), 0},
		"it is 0.8 s late":             {during(1.3, 2.8), 0.8},
		"it is 2 s late":               {during(2.5, 4), 2},
		"the robot is slow to go":      {during(1.5, 2), 0},
		"it sways on afterwards":       {during(0.5, 3.5), 0},
		"it is late and never rests":   {during(2.5, 9), 2},
		"it freezes and thaws":         {func(t float64) float64 { return 1.5 * math.Floor(t/3) }, unmeasured},
		"it was moving before already": {during(0, 4), unmeasured},
	} {
		clock := &stepped{}
		monitor := NewFrameMonitor(nil, MonitorOptions{Clock: clock, Report: func(Event) {}})
		monitor.camera = &Camera{options: CameraOptions{Clock: clock}} // The test gives the frames, in place of a feed.
		var stopped func(bool)
		for i := range 5 * fps {
			pose := footage.Pose{X: 500 + 90*c.travel(float64(i)/fps), Y: 360, Zoom: 1}
			frame := frameAt(i*footage.FPS/fps, footage.Film(picture, small, footage.Shot{Pose: pose, Noise: uint64(i + 1)}))
			clock.now = frame.Captured
			must(monitor.seeFrame(frame))
			switch i {
			case fps / 2:
				stopped = monitor.Moving(true)
			case 2 * fps:
				stopped(true)
			}
		}
		got := monitor.Delay().Seconds()
		if monitor.lag.pending() || monitor.lag.measured != (c.want != unmeasured) || math.Abs(got-max(0, c.want)) > 0.25 {
			t.Errorf("%s: %+v", name, monitor.lag)
		}
		monitor.camera = nil
		monitor.Close()
	}
}

func TestAStalledVideoEndsTheContextOfAMotion(t *testing.T) {
	t.Parallel()
	camera := &Camera{options: CameraOptions{Clock: core.WallClock{}}, changed: make(chan struct{})}
	monitor := NewFrameMonitor(camera, MonitorOptions{Clock: core.WallClock{}, Report: func(Event) {}})
	defer camera.disconnected(nil)
	defer monitor.Close()
	camera.show(testkit.Must(av.PictureOf(image.NewRGBA(image.Rectangle{Max: small}))), time.Now())
	began := time.Now()
	guarded, release := monitor.Guard(t.Context())
	defer release()
	testkit.Eventually(t, "the halt", func() bool { return guarded.Err() != nil })
	if cause := context.Cause(guarded); !strings.Contains(cause.Error(), "the video has stopped") || time.Since(began) < stallTime {
		t.Errorf("after %s: %v", time.Since(began), cause)
	}
}
