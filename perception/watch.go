package perception

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/core/av"
	"tci/core/pix"
)

// Watch says what to report of a source, from beginning to end.
type Watch struct {
	// Regions are boxes in the first frame at or after From.
	Regions []Region
	// Nothing before From is reported. Every, if set, is how often each region reports its place.
	From, Every time.Duration
	// For, if set, ends the watch that long after From.
	For time.Duration
	// Report gets each event, with its time from the start of the source.
	Report func(at time.Duration, event Event)
}

// Region is a box with a name.
type Region struct {
	Name string
	Box  core.Box
}

func (w Watch) begin(monitor *FrameMonitor, first *planarFrame) error {
	for _, region := range w.Regions {
		if err := monitor.track(region.Name, first, region.Box); err != nil {
			return fmt.Errorf("%s: %w", region.Name, err)
		}
	}
	return nil
}

// Camera watches until its time or ctx ends. It waits out any fault after the first frame.
func (w Watch) Camera(ctx context.Context, camera *Camera) error {
	first, err := camera.await(ctx, time.Time{})
	start := first.captured
	if err == nil && w.From > 0 {
		first.close()
		first, err = camera.await(ctx, start.Add(w.From))
	}
	if err != nil {
		return err
	}
	monitor := NewFrameMonitor(camera, MonitorOptions{Every: w.Every, Clock: camera.options.Clock, Report: func(event Event) {
		w.Report(max(event.Time.Sub(start), w.From), event)
	}})
	defer monitor.Close()
	seen, err := newPlanarFrame(first)
	first.close()
	if err == nil {
		err = w.begin(monitor, seen)
		seen.close()
	}
	if err != nil {
		return err
	}
	return camera.options.Clock.Sleep(ctx, cmp.Or(w.For, math.MaxInt64))
}

// File watches a video, a sound or a photo as fast as it can, and reports in
// order of time. Rotate is as for OpenFile.
func (w Watch) File(ctx context.Context, path string, rotate int) error {
	r := &filePlayback{Watch: w, start: time.Unix(0, 0)}
	r.monitor = NewFrameMonitor(nil, MonitorOptions{Every: w.Every, Report: func(event Event) { r.events = append(r.events, event) }})
	err := r.play(ctx, path, rotate/90)
	r.monitor.Close()
	r.flush(r.reached + time.Hour)
	switch {
	case err != nil:
		return err
	case r.reached < w.From:
		return fmt.Errorf("%s ends at %.2f s, before the time to start from", path, r.reached.Seconds())
	case len(w.Regions) > 0 && !r.begun:
		return fmt.Errorf("%s has no picture to track anything in", path)
	}
	return nil
}

// filePlayback is a file being watched.
type filePlayback struct {
	Watch
	monitor *FrameMonitor
	start   time.Time
	reached time.Duration
	begun   bool
	events  []Event // Not yet reported.
}

func (r *filePlayback) play(ctx context.Context, path string, quarters int) error {
	photo, err := readPhoto(path)
	if err == nil {
		var piece av.Piece
		if piece.Picture, err = av.PictureOf(pix.Turn(photo, quarters)); err == nil {
			err = r.take(piece, 0)
		}
	}
	if !errors.Is(err, errNotPhoto) {
		return err
	}
	file, err := av.OpenFile(path, true)
	if err != nil {
		return fmt.Errorf("%s is no video, sound or photo that can be read (%w)", path, err)
	}
	defer file.Close()
	for pieces := 0; ctx.Err() == nil; pieces++ {
		piece, err := file.Next()
		if errors.Is(err, io.EOF) {
			return av.CheckWhole(path, pieces, r.reached, file.Length())
		}
		if err == nil {
			err = r.take(piece, (quarters+file.QuarterTurns)%4)
		}
		// A file's tracks are a little out of step, so reading goes on for a second past the end of the watch.
		if err != nil || r.past(r.reached-time.Second) {
			return err
		}
	}
	return context.Cause(ctx)
}

func (r *filePlayback) take(piece av.Piece, quarters int) error {
	// No event is dated further back than this.
	const lookBack = 5 * time.Second
	r.reached = max(r.reached, piece.At)
	defer r.flush(r.reached - lookBack)
	if piece.Picture == nil {
		r.monitor.hear(soundChunk{piece.Samples, r.start.Add(piece.At)})
		return nil
	}
	next := rawFrame{picture: piece.Picture, quarters: quarters, captured: r.start.Add(piece.At)}
	defer next.close()
	if piece.At < r.From-time.Millisecond {
		return nil
	}
	now, err := newPlanarFrame(next)
	if err == nil && !r.begun {
		r.begun, err = true, r.begin(r.monitor, now)
	}
	if err != nil {
		now.close()
		return err
	}
	r.monitor.measure(now, next, nil)
	return nil
}

func (r *filePlayback) past(at time.Duration) bool { return r.For > 0 && at > r.From+r.For }

func (r *filePlayback) flush(until time.Duration) {
	slices.SortStableFunc(r.events, func(a, b Event) int { return cmp.Compare(a.Time.UnixNano(), b.Time.UnixNano()) })
	for len(r.events) > 0 && r.events[0].Time.Sub(r.start) <= until {
		if at := max(r.events[0].Time.Sub(r.start), 0); at >= r.From-time.Millisecond && !r.past(at) {
			r.Report(at, r.events[0])
		}
		r.events = r.events[1:]
	}
}
