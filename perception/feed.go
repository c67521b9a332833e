package perception

import (
	"sync"
	"time"
)

// soundChunk is a run of samples, with the capture time of the first.
type sound struct {
	samples []float32
	at      time.Time
}

// feed passes a camera's pictures and sound to a FrameMonitor on a goroutine of its own, so that monitoring never
// delays the camera. If the monitor falls behind, the oldest pictures and the newest sound are dropped.
type feed struct {
	shots   chan shot
	sounds  chan sound
	quit    chan struct{}
	running sync.WaitGroup
}

func newFeed(pictures int) *feed {
	return &feed{shots: make(chan shot, pictures), sounds: make(chan sound, 128), quit: make(chan struct{})}
}

func startFeed(monitor *FrameMonitor) *feed {
	f := newFeed(3)
	f.running.Go(func() {
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-f.quit:
				return
			case next := <-f.shots:
				_ = monitor.see(next) // A caller of Next gets the same error for this frame.
				next.close()
			case next := <-f.sounds:
				monitor.hear(next)
			case <-ticker.C:
				monitor.fault()
			}
		}
	})
	return f
}

// show queues a picture. It is called from one goroutine at a time.
func (f *feed) show(next shot) {
	for {
		select {
		case f.shots <- next:
			return
		default:
		}
		select {
		case oldest := <-f.shots:
			oldest.close()
		default:
		}
	}
}

func (f *feed) hear(next sound) {
	select {
	case f.sounds <- next:
	default:
	}
}

// stop ends the feed, which must have been detached from its camera.
func (f *feed) stop() {
	close(f.quit)
	f.running.Wait()
	for len(f.shots) > 0 {
		(<-f.shots).close()
	}
}
