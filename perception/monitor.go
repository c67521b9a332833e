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

// MonitorOptions configure a FrameMonitor.
type MonitorOptions struct {
	// Report gets each event, one at a time. It must not call the FrameMonitor.
	Report func(Event)
	// Every, if set, is how often each region reports its place.
	Every time.Duration
	// Timeout is how long Next waits for a fault of the video to pass.
	Timeout time.Duration
	// MaxFrameAge is the gate's limit on a frame's age. Above one second, it lengthens the time that Guard lets a motion
	// go on during a fault.
	MaxFrameAge time.Duration
	Clock       core.Clock
}

// FrameMonitor watches a source. It processes every frame and all the sound of a Camera. Of any other source it
// processes only the frames that are asked for through it.
type FrameMonitor struct {
	options MonitorOptions
	source  Source
	camera  *Camera // The source, if it is one.
	feed    *feed
	// probing is true during MeasureDelay's move, and probed after its first call. Only the loop's goroutine uses them.
	probing, probed bool

	mu            sync.Mutex
	last          *planarFrame
	image         *image.RGBA // The image that last was made from. It is nil for a Camera's frame.
	regions       []*region
	light         lightMeter
	freeze        freezeMeter
	lag           delayMeter
	beeps         beep.Detector
	buffer        frameBuffer
	stroke        *stroke
	reportedFault EventKind // The fault that was reported last.
}

// NewFrameMonitor starts to watch. It must be closed before its source.
func NewFrameMonitor(source Source, options MonitorOptions) *FrameMonitor {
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
func (m *FrameMonitor) Track(name string, frame core.Frame, box core.Box) error {
	first, err := planarOf(frame)
	if err != nil {
		return err
	}
	defer first.close()
	return m.track(name, first, box)
}

func (m *FrameMonitor) track(name string, first *planarFrame, box core.Box) error {
	m.Untrack(name)
	target, err := newTarget(first, box)
	if err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.regions) == maxRegions {
		target.Close()
		return fmt.Errorf("at most %d regions can be tracked", maxRegions)
	}
	m.regions = append(m.regions, newRegion(name, target, m.options.Every, m.options.Report))
	return nil
}

// Untrack ends the following of a region, if there is one of that name.
func (m *FrameMonitor) Untrack(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.regions, func(r *region) bool { return r.name == name }); i >= 0 {
		m.regions[i].Close()
		m.regions = slices.Delete(m.regions, i, i+1)
	}
}

func (m *FrameMonitor) see(next rawFrame) error {
	now, err := newPlanarFrame(next)
	if err == nil {
		m.measure(now, next, nil)
	}
	return err
}

// seeFrame processes a pulled frame. If the source gave the same image again, the measurements are skipped.
func (m *FrameMonitor) seeFrame(frame core.Frame) error {
	m.mu.Lock()
	if same := frame.Image == m.image && !slices.ContainsFunc(m.regions, (*region).isNew); same {
		defer m.mu.Unlock()
		m.last.seq, m.last.captured = frame.Seq, frame.Captured
		for _, r := range m.regions {
			r.seeAgain(frame.Captured)
		}
		m.freeze.see(m.last)
		m.buffer.add(m.last.rawFrame, m.last.sharpness)
		return nil
	}
	m.mu.Unlock()
	now, err := planarOf(frame)
	if err == nil {
		m.measure(now, now.rawFrame, frame.Image)
	}
	return err
}

// measure runs every meter and region on a frame, and takes ownership of now. original goes into the buffer.
func (m *FrameMonitor) measure(now *planarFrame, original rawFrame, from *image.RGBA) {
	m.mu.Lock()
	defer m.mu.Unlock()
	motion := plane.Motion{Step: plane.Identity()}
	if m.last != nil {
		motion = plane.Between(m.last.pyramid, now.pyramid, now.captured.Sub(m.last.captured))
	}
	if kind, began := m.light.see(now, motion); kind != "" {
		m.options.Report(Event{Kind: kind, Time: began})
	}
	for _, r := range m.regions {
		r.see(now, motion)
	}
	m.freeze.see(now)
	m.stroke.see(now)
	m.timeMove(now.captured, m.lag.shifts(motion, now.pyramid.Size))
	m.buffer.add(original, now.sharpness)
	m.last.close()
	m.last, m.image = now, from
}

func (m *FrameMonitor) hear(s soundChunk) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reportBeeps(m.beeps.Hear(s.samples, s.at))
}

func (m *FrameMonitor) reportBeeps(beeps []beep.Beep) {
	for _, b := range beeps {
		m.options.Report(beepEvent(b))
	}
}

// fault returns what is wrong with the video, and reports any change in that.
func (m *FrameMonitor) fault() (kind EventKind) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.camera != nil {
		kind = m.camera.fault()
	}
	if kind == "" && m.freeze.frozen {
		kind = Frozen
	}
	if kind != m.reportedFault {
		event := Event{Kind: kind, Time: m.options.Clock.Now()}
		m.reportedFault = kind
		if kind == "" {
			event.Kind = Resumed
		}
		m.options.Report(event)
	}
	return kind
}

// Close reports a beep that is still sounding, and frees the FrameMonitor.
func (m *FrameMonitor) Close() {
	if m.camera != nil {
		m.camera.attach(nil)
		m.feed.stop()
	}
	m.reportBeeps(m.beeps.End())
	for _, r := range m.regions {
		r.Close()
	}
	m.last.close()
	m.buffer.close()
}
