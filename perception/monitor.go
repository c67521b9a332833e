package perception

import (
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"tci/core"
	"tci/perception/internal/beep"
	"tci/perception/internal/plane"
)

// maxRegions bounds the work on each frame.
const maxRegions = 16

// EyeOptions configure a FrameMonitor.
type EyeOptions struct {
	// Report gets each event, one at a time. It must not call the FrameMonitor.
	Report func(Event)
	// Every, if set, is how often each region reports its place.
	Every time.Duration
	// Patience is how long Next waits for a fault of the video to pass.
	Patience time.Duration
	// MaxFrameAge is the gate's limit on a frame's age. Above one second, it lengthens the time that Guard lets a motion
	// go on during a fault.
	MaxFrameAge time.Duration
	Clock       core.Clock
}

// FrameMonitor watches a source. It processes every frame and all the sound of a Camera. Of any other source it
// processes only the frames that are asked for through it.
type FrameMonitor struct {
	options EyeOptions
	source  Source
	camera  *Camera // The source, if it is one.
	feed    *feed
	// probing is true during MeasureDelay's move, and probed after its first call. Only the loop's goroutine uses them.
	probing, probed bool

	mu      sync.Mutex
	last    *sight
	image   *image.RGBA // The image that last was made from. It is nil for a Camera's frame.
	regions []*region
	light   lightMeter
	freeze  freezeMeter
	lag     delayMeter
	beeps   beep.Detector
	history history
	stroke  *stroke
	ailing  EventKind // The fault that was reported last.
}

// NewFrameMonitor starts to watch. It must be closed before its source.
func NewFrameMonitor(source Source, options EyeOptions) *FrameMonitor {
	e := &FrameMonitor{options: options, source: source}
	e.options.Report = func(event Event) {
		if event.Kind.Fault() == "" && event.Kind != Resumed && event.Kind != Delayed {
			event.Time = event.Time.Add(-e.lag.delay)
		}
		options.Report(event)
	}
	if e.camera, _ = source.(*Camera); e.camera != nil {
		e.feed = startFeed(e)
		e.camera.attach(e.feed)
	}
	return e
}

// Track follows a box of a frame, and reports what happens in it since that
// frame. It replaces a region of the same name.
func (e *FrameMonitor) Track(name string, frame core.Frame, box core.Box) error {
	first, err := sightOf(frame)
	if err != nil {
		return err
	}
	defer first.close()
	return e.track(name, first, box)
}

func (e *FrameMonitor) track(name string, first *sight, box core.Box) error {
	e.Untrack(name)
	target, err := newTarget(first, box)
	if err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.regions) == maxRegions {
		target.Close()
		return fmt.Errorf("at most %d regions can be tracked", maxRegions)
	}
	e.regions = append(e.regions, newRegion(name, target, e.options.Every, e.options.Report))
	return nil
}

// Untrack ends the following of a region, if there is one of that name.
func (e *FrameMonitor) Untrack(name string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if i := slices.IndexFunc(e.regions, func(r *region) bool { return r.name == name }); i >= 0 {
		e.regions[i].Close()
		e.regions = slices.Delete(e.regions, i, i+1)
	}
}

func (e *FrameMonitor) see(next shot) error {
	now, err := newSight(next)
	if err == nil {
		e.measure(now, next, nil)
	}
	return err
}

// seeFrame processes a pulled frame. If the source gave the same image again, the measurements are skipped.
func (e *FrameMonitor) seeFrame(frame core.Frame) error {
	e.mu.Lock()
	if same := frame.Image == e.image && !slices.ContainsFunc(e.regions, (*region).isNew); same {
		defer e.mu.Unlock()
		e.last.seq, e.last.captured = frame.Seq, frame.Captured
		for _, r := range e.regions {
			r.seeAgain(frame.Captured)
		}
		e.freeze.see(e.last)
		e.history.add(e.last.shot, e.last.sharpness)
		return nil
	}
	e.mu.Unlock()
	now, err := sightOf(frame)
	if err == nil {
		e.measure(now, now.shot, frame.Image)
	}
	return err
}

// measure runs every meter and region on a frame, and takes ownership of now. original goes into the buffer.
func (e *FrameMonitor) measure(now *sight, original shot, from *image.RGBA) {
	e.mu.Lock()
	defer e.mu.Unlock()
	motion := plane.Motion{Step: plane.Identity()}
	if e.last != nil {
		motion = plane.Between(e.last.view, now.view, now.captured.Sub(e.last.captured))
	}
	if kind, began := e.light.see(now, motion); kind != "" {
		e.options.Report(Event{Kind: kind, Time: began})
	}
	for _, r := range e.regions {
		r.see(now, motion)
	}
	e.freeze.see(now)
	e.stroke.see(now)
	e.timeMove(now.captured, e.lag.shifts(motion, now.view.Size))
	e.history.add(original, now.sharpness)
	e.last.close()
	e.last, e.image = now, from
}

func (e *FrameMonitor) hear(s sound) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.reportBeeps(e.beeps.Hear(s.samples, s.at))
}

func (e *FrameMonitor) reportBeeps(beeps []beep.Beep) {
	for _, b := range beeps {
		e.options.Report(beepEvent(b))
	}
}

// fault returns what is wrong with the video, and reports any change in that.
func (e *FrameMonitor) fault() (kind EventKind) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.camera != nil {
		kind = e.camera.fault()
	}
	if kind == "" && e.freeze.frozen {
		kind = Frozen
	}
	if kind != e.ailing {
		event := Event{Kind: kind, Time: e.options.Clock.Now()}
		e.ailing = kind
		if kind == "" {
			event.Kind = Resumed
		}
		e.options.Report(event)
	}
	return kind
}

// Close reports a beep that is still sounding, and frees the FrameMonitor.
func (e *FrameMonitor) Close() {
	if e.camera != nil {
		e.camera.attach(nil)
		e.feed.stop()
	}
	e.reportBeeps(e.beeps.End())
	for _, r := range e.regions {
		r.Close()
	}
	e.last.close()
	e.history.close()
}
