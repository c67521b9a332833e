package perception

import (
	"sync"
	"time"
)

// soundChunk is a run of samples, with the capture time of the first.
type soundChunk struct {
	samples []float32
	at      time.Time
}

// feed passes a camera's pictures and sound to a FrameMonitor on a goroutine of its own, so that monitoring never
// delays the camera. If the monitor falls behind, the oldest pictures and the newest sound are dropped.
type feed struct {
	pictures chan rawFrame
	sounds   chan soundChunk
	quit     chan struct{}
	running  sync.WaitGroup
}

func newFeed(pictures int) *feed {
	return &feed{pictures: make(chan rawFrame, pictures), sounds: make(chan soundChunk, 128), quit: make(chan struct{})}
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
			case next := <-f.pictures:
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
func (f *feed) show(next rawFrame) {
	for {
		select {
		case f.pictures <- next:
			return
		default:
		}
		select {
		case oldest := <-f.pictures:
			oldest.close()
		default:
		}
	}
}

func (f *feed) hear(next soundChunk) {
	select {
	case f.sounds <- next:
	default:
	}
}

// stop ends the feed, which must have been detached from its camera.
func (f *feed) stop() {
	close(f.quit)
	f.running.Wait()
	for len(f.pictures) > 0 {
		(<-f.pictures).close()
	}
}
