package perception

import (
	"context"
	"time"

	"tci/core"
)

// Source gives the newest frame that was captured after a time.
type Source interface {
	Next(ctx context.Context, after time.Time) (core.Frame, error)
}

// onDemand is a source that makes its frames and its sound on demand, as a simulator does.
type onDemand interface {
	// Glance lets some time pass. Its frame has no image if it would show nothing new.
	Glance(ctx context.Context, d time.Duration) (core.Frame, error)
	// Listen gives hear the 16 kHz sound that has arrived since the last call.
	Listen(hear func(samples []float32, at time.Time))
}

// Next returns the source's next frame. It waits while the video is stalled, late or frozen, and fails if that lasts.
func (m *FrameMonitor) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	return m.nextTrusted(ctx, after, 0)
}

// Sharpest is Next, but returns the sharpest frame of a short burst.
func (m *FrameMonitor) Sharpest(ctx context.Context, after time.Time) (core.Frame, error) {
	return m.nextTrusted(ctx, after, 130*time.Millisecond)
}

func (m *FrameMonitor) nextTrusted(ctx context.Context, after time.Time, spread time.Duration) (core.Frame, error) {
	const retry = 100 * time.Millisecond
	clock := m.options.Clock
	deadline := clock.Now().Add(m.options.Timeout)
	for stamp := after.Add(m.Delay()); ; {
		frame, err := m.pick(ctx, stamp, spread)
		if err != nil {
			return frame, err
		}
		fault := m.fault()
		m.mu.Lock()
		delay, measuring := m.lag.delay, m.lag.pending()
		m.mu.Unlock()
		// If a delay has just been measured, this frame may in truth be older than the caller asked for.
		tooOld := delay > 0 && !frame.Captured.After(after.Add(delay))
		if fault == "" && !measuring && !tooOld {
			frame.Captured = frame.Captured.Add(-delay)
			return frame, nil
		}
		if fault != "" && clock.Now().After(deadline) {
			return core.Frame{}, core.Unusable("camera: %s, so nothing may move", fault.Fault())
		}
		stamp = frame.Captured.Add(retry)
	}
}

func (m *FrameMonitor) pick(ctx context.Context, after time.Time, spread time.Duration) (core.Frame, error) {
	if m.camera == nil {
		frame, err := m.source.Next(ctx, after)
		if err == nil {
			err = m.ingest(frame)
		}
		return frame, err
	}
	newest, err := m.camera.await(ctx, after.Add(spread))
	// Only a frame from after the last move settles whether the picture froze during it.
	for err == nil && m.freezeUndecided() {
		newest.close()
		newest, err = m.camera.await(ctx, newest.captured)
	}
	if err != nil {
		return core.Frame{}, err
	}
	m.mu.Lock()
	if best := m.buffer.sharpest(after); spread > 0 && best.picture != nil {
		newest.close()
		newest = best.clone()
	}
	m.mu.Unlock()
	defer newest.close()
	return newest.frame()
}

// ingest processes a frame that was pulled from the source, with any sound that came with it.
func (m *FrameMonitor) ingest(frame core.Frame) error {
	if source, ok := m.source.(onDemand); ok {
		source.Listen(func(samples []float32, at time.Time) { m.hear(soundChunk{samples, at}) })
		if frame.Image == nil {
			return nil
		}
	}
	return m.seeFrame(frame)
}

// freezeUndecided is true from the end of a move until a frame has shown whether the picture is frozen.
func (m *FrameMonitor) freezeUndecided() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return !m.freeze.ended.IsZero()
}

// Glance returns the frame that comes after some time. A source that draws its frames on demand may repeat a picture that has not changed.
func (m *FrameMonitor) Glance(ctx context.Context, d time.Duration) (core.Frame, error) {
	if source, ok := m.source.(onDemand); ok {
		frame, err := source.Glance(ctx, d)
		if err != nil {
			return frame, err
		}
		if err := m.ingest(frame); err != nil || frame.Image != nil {
			return frame, err
		}
		d = 0
	}
	return m.Next(ctx, m.options.Clock.Now().Add(d))
}

// Idle lets some time pass, while events are still reported.
func (m *FrameMonitor) Idle(ctx context.Context, d time.Duration) error {
	if m.camera != nil {
		return m.options.Clock.Sleep(ctx, d)
	}
	if source, ok := m.source.(onDemand); ok {
		frame, err := source.Glance(ctx, d)
		if err != nil {
			return err
		}
		return m.ingest(frame)
	}
	_, err := m.pick(ctx, m.options.Clock.Now().Add(d), 0)
	return err
}

// Acting says that an action on the control in a box is about to begin.
func (m *FrameMonitor) Acting(control core.Box) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.buffer.pin()
	m.stroke = newStroke(m.last, control.Rect())
}

// Acted says that the action has ended. A source that makes its frames on demand is asked for one, in which the finger may still be out.
func (m *FrameMonitor) Acted(ctx context.Context) error {
	if m.camera != nil {
		return nil
	}
	_, err := m.pick(ctx, m.options.Clock.Now(), 0)
	return err
}

// Fingertip returns where the finger touched in the latest action, if the frames since Acting show that. It can be
// asked once for each action.
func (m *FrameMonitor) Fingertip() (core.Point, bool) {
	m.mu.Lock()
	s := m.stroke
	m.stroke = nil
	m.mu.Unlock()
	return s.fingertip()
}

// Around returns the last frame before the latest action, and the earliest buffered frame from after the action ended.
// If either is missing, both are empty.
func (m *FrameMonitor) Around(ended time.Time) (before, after core.Frame, err error) {
	m.mu.Lock()
	first, second := m.buffer.pinned.clone(), m.buffer.firstAfter(ended.Add(m.lag.delay)).clone()
	first.captured, second.captured = first.captured.Add(-m.lag.delay), second.captured.Add(-m.lag.delay)
	m.mu.Unlock()
	defer first.close()
	defer second.close()
	if first.picture != nil && second.picture != nil {
		if before, err = first.frame(); err == nil {
			after, err = second.frame()
		}
	}
	return before, after, err
}
