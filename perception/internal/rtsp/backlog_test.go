package rtsp

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const framePeriod = 40 * time.Millisecond

// feed plays a camera at 25 frames a second.
type feed struct {
	meter   backlogMeter
	sent    time.Time
	arrived time.Time
	stamp   uint32
}

// next returns the measured and the true backlog of a frame that takes this long to arrive.
func (f *feed) next(delay time.Duration) (measured, actual time.Duration) {
	f.meter.rate, f.sent, f.stamp = 90000, f.sent.Add(framePeriod), f.stamp+3600
	if due := f.sent.Add(delay); due.After(f.arrived) {
		f.arrived = due // TCP keeps the order.
	}
	return f.meter.measure(f.arrived, f.stamp), f.arrived.Sub(f.sent)
}

func TestBacklogIsMeasuredThroughAnyStalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := &feed{sent: time.Unix(1000, 0), stamp: math.MaxUint32 - rapid.Uint32Range(0, 500000).Draw(t, "ticks before the wrap")}
		f.next(0)
		for _, delay := range rapid.SliceOfN(rapid.IntRange(-20000, 5000), 1, 300).Draw(t, "delays") {
			if measured, actual := f.next(time.Duration(max(delay, 0)) * time.Millisecond); measured != actual {
				t.Fatalf("measured %s, but it was %s", measured, actual)
			}
		}
	})
}

func TestATimestampJumpIsNoBacklog(t *testing.T) {
	for _, jump := range []int32{-90000 * 3600, -90000 * 2, 90000 * 3600} {
		f := &feed{sent: time.Unix(1000, 0)}
		f.next(0)
		f.stamp += uint32(jump)
		if measured, _ := f.next(0); measured != 0 {
			t.Errorf("after a jump of %d, the backlog is %s", jump, measured)
		}
		if measured, actual := f.next(3 * time.Second); measured != actual {
			t.Errorf("after a jump of %d, a stall of %s measures %s", jump, actual, measured)
		}
	}
}

func TestAJumpDoesNotHideABacklog(t *testing.T) {
	f := &feed{sent: time.Unix(1000, 0), stamp: 1 << 30}
	f.next(0)
	f.next(3 * time.Second)
	f.stamp = 0
	if measured, actual := f.next(0); measured < actual {
		t.Fatalf("measured %s, but it was %s", measured, actual)
	}
}

func TestASlowCameraClockDoesNotAddUp(t *testing.T) {
	f := &feed{sent: time.Unix(1000, 0)}
	for range 25 * 3600 {
		f.sent = f.sent.Add(framePeriod / 1000)
		if measured, _ := f.next(0); measured > 100*time.Millisecond {
			t.Fatalf("drift passes for a backlog of %s", measured)
		}
	}
}
