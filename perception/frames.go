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
func (e *FrameMonitor) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	return e.trusted(ctx, after, 0)
}

// Sharpest is Next, but returns the sharpest frame of a short burst.
func (e *FrameMonitor) Sharpest(ctx context.Context, after time.Time) (core.Frame, error) {
	return e.trusted(ctx, after, 130*time.Millisecond)
}

func (e *FrameMonitor) trusted(ctx context.Context, after time.Time, spread time.Duration) (core.Frame, error) {
	const retry = 100 * time.Millisecond
	clock := e.options.Clock
	deadline := clock.Now().Add(e.options.Patience)
	for stamp := after.Add(e.Delay()); ; {
		frame, err := e.pick(ctx, stamp, spread)
		if err != nil {
			return frame, err
		}
		fault := e.fault()
		e.mu.Lock()
		delay, measuring := e.lag.delay, e.lag.pending()
		e.mu.Unlock()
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

func (e *FrameMonitor) pick(ctx context.Context, after time.Time, spread time.Duration) (core.Frame, error) {
	if e.camera == nil {
		frame, err := e.source.Next(ctx, after)
		if err == nil {
			err = e.takeIn(frame)
		}
		return frame, err
	}
	newest, err := e.camera.await(ctx, after.Add(spread))
	// Only a frame from after the last move settles whether the picture froze during it.
	for err == nil && e.undecided() {
		newest.close()
		newest, err = e.camera.await(ctx, newest.captured)
	}
	if err != nil {
		return core.Frame{}, err
	}
	e.mu.Lock()
	if best := e.history.sharpest(after); spread > 0 && best.picture != nil {
		newest.close()
		newest = best.clone()
	}
	e.mu.Unlock()
	defer newest.close()
	return newest.frame()
}

// ingest processes a frame that was pulled from the source, with any sound that came with it.
func (e *FrameMonitor) takeIn(frame core.Frame) error {
	if source, ok := e.source.(onDemand); ok {
		source.Listen(func(samples []float32, at time.Time) { e.hear(sound{samples, at}) })
		if frame.Image == nil {
			return nil
		}
	}
	return e.seeFrame(frame)
}

// freezeUndecided is true from the end of a move until a frame has shown whether the picture is frozen.
func (e *FrameMonitor) undecided() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !e.freeze.ended.IsZero()
}

// Glance returns the frame that comes after some time. A source that draws its frames on demand may repeat a picture that has not changed.
func (e *FrameMonitor) Glance(ctx context.Context, d time.Duration) (core.Frame, error) {
	if source, ok := e.source.(onDemand); ok {
		frame, err := source.Glance(ctx, d)
		if err != nil {
			return frame, err
		}
		if err := e.takeIn(frame); err != nil || frame.Image != nil {
			return frame, err
		}
		d = 0
	}
	return e.Next(ctx, e.options.Clock.Now().Add(d))
}

// Idle lets some time pass, while events are still reported.
func (e *FrameMonitor) Idle(ctx context.Context, d time.Duration) error {
	if e.camera != nil {
		return e.options.Clock.Sleep(ctx, d)
	}
	if source, ok := e.source.(onDemand); ok {
		frame, err := source.Glance(ctx, d)
		if err != nil {
			return err
		}
		return e.takeIn(frame)
	}
	_, err := e.pick(ctx, e.options.Clock.Now().Add(d), 0)
	return err
}

// Acting says that an action on the control in a box is about to begin.
func (e *FrameMonitor) Acting(control core.Box) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.history.pin()
	e.stroke = newStroke(e.last, control.Rect())
}

// Acted says that the action has ended. A source that makes its frames on demand is asked for one, in which the finger may still be out.
func (e *FrameMonitor) Acted(ctx context.Context) error {
	if e.camera != nil {
		return nil
	}
	_, err := e.pick(ctx, e.options.Clock.Now(), 0)
	return err
}

// Fingertip returns where the finger touched in the latest action, if the frames since Acting show that. It can be
// asked once for each action.
func (e *FrameMonitor) Fingertip() (core.Point, bool) {
	e.mu.Lock()
	s := e.stroke
	e.stroke = nil
	e.mu.Unlock()
	return s.fingertip()
}

// Around returns the last frame before the latest action, and the earliest buffered frame from after the action ended.
// If either is missing, both are empty.
func (e *FrameMonitor) Around(ended time.Time) (before, after core.Frame, err error) {
	e.mu.Lock()
	first, second := e.history.pinned.clone(), e.history.firstAfter(ended.Add(e.lag.delay)).clone()
	first.captured, second.captured = first.captured.Add(-e.lag.delay), second.captured.Add(-e.lag.delay)
	e.mu.Unlock()
	defer first.close()
	defer second.close()
	if first.picture != nil && second.picture != nil {
		if before, err = first.frame(); err == nil {
			after, err = second.frame()
		}
	}
	return before, after, err
}
