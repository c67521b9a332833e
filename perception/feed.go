package perception

import (
	"sync"
	"time"
)

// sound is samples, with the capture time of the first.
type sound struct {
	samples []float32
	at      time.Time
}

// feed takes a camera's pictures and sound to an FrameMonitor on its own goroutine, so
// that watching never makes a frame older. An FrameMonitor that falls behind skips.
type feed struct {
	shots   chan shot
	sounds  chan sound
	quit    chan struct{}
	running sync.WaitGroup
}

func startFeed(e *FrameMonitor) *feed {
	f := &feed{shots: make(chan shot, 3), sounds: make(chan sound, 128), quit: make(chan struct{})}
	f.running.Go(func() {
		ticker := time.NewTicker(100 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-f.quit:
				return
			case next := <-f.shots:
				_ = e.see(next) // Whoever asks for this frame hears what is wrong with it.
				next.close()
			case next := <-f.sounds:
				e.hear(next)
			case <-ticker.C:
				e.fault()
			}
		}
	})
	return f
}

// show is called from one goroutine at a time.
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

// stop is for a feed that its camera has let go of.
func (f *feed) stop() {
	close(f.quit)
	f.running.Wait()
	for len(f.shots) > 0 {
		(<-f.shots).close()
	}
}
