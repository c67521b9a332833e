package daemon

import (
	"context"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/perception"
)

const (
	previewSide   = 960
	previewPeriod = 100 * time.Millisecond
	// After making a picture, the video rests for this many times the processor time that
	// it took. So it takes at most a quarter of a core, however many watch.
	previewRest = 3
	// A camera with no picture at all is waited for this long.
	previewTimeout = 200 * time.Millisecond
	// Looking for a lost target is costly, so it is done this seldom.
	searchPeriod = time.Second
)

// Picture is a camera frame as a JPEG file.
type Picture struct {
	JPEG     []byte
	Captured time.Time
	// Size is the frame's; the file may be smaller. Box is where the Target is in the frame, if Target is set.
	Size   core.Point
	Target string
	Box    core.Box
}

// overlay is the target that is drawn on the video.
type overlay struct {
	name  string
	frame core.Frame
	box   core.Box
}

// video makes pictures only when they are asked for, and shares them.
type video struct {
	camera perception.Source
	wanted atomic.Pointer[overlay]
	// turn is a lock, which a cancelled caller can give up waiting for. It guards the fields below.
	turn      chan struct{}
	shown     Picture
	due       time.Time
	following *overlay
	target    *perception.Target
	lost      time.Time
}

func newVideo(camera perception.Source) *video {
	return &video{camera: camera, turn: make(chan struct{}, 1)}
}

func (v *video) setOverlay(at *overlay) { v.wanted.Store(at) }

// Picture returns the newest frame, however old that is. Unless it is wanted
// in full, it is small, and has the run's target tracked into it.
func (d *Daemon) Picture(ctx context.Context, full bool) (Picture, error) {
	v := d.video
	select {
	case v.turn <- struct{}{}:
		defer func() { <-v.turn }()
	case <-ctx.Done():
		return Picture{}, Refuse(Unavailable, "the picture is no longer wanted")
	}
	start := time.Now()
	if !full && start.Before(v.due) {
		return v.shown.orRefusal()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	used := threadTime()
	waiting, cancel := context.WithTimeout(d.ctx, previewTimeout)
	defer cancel()
	frame, err := v.camera.Next(waiting, time.Time{})
	if err != nil {
		v.shown, v.due = Picture{}, time.Now().Add(previewRest*previewTimeout)
		return v.shown.orRefusal()
	}
	picture := Picture{Captured: frame.Captured, Size: core.Point{frame.Image.Rect.Dx(), frame.Image.Rect.Dy()}}
	if full {
		picture.JPEG, err = pix.JPEG(frame.Image)
		return picture, err
	}
	if picture.JPEG, err = pix.Preview(frame.Image, previewSide); err != nil {
		return picture, err
	}
	picture.Target, picture.Box = v.track(frame)
	v.shown, v.due = picture, start.Add(max(previewPeriod, (1+previewRest)*(threadTime()-used)))
	return picture, nil
}

// threadTime is this thread's processor time. Unlike wall time, it does not grow while a local model takes the cores.
func threadTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_THREAD, &usage) // If this fails, previewPeriod alone limits the rate.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func (p Picture) orRefusal() (Picture, error) {
	if p.JPEG == nil {
		return p, Refuse(Unavailable, "the camera has no picture")
	}
	return p, nil
}

// track has a tracker of its own, so that the loop's aim does not depend on whether anyone watches.
func (v *video) track(frame core.Frame) (string, core.Box) {
	if wanted := v.wanted.Load(); wanted != v.following {
		v.forget()
		v.following = wanted
		if wanted != nil {
			v.target, _ = perception.NewTarget(wanted.frame, wanted.box) // What cannot be tracked is not drawn.
		}
	}
	if v.target == nil || time.Since(v.lost) < searchPeriod {
		return "", core.Box{}
	}
	if now, err := v.target.In(frame); err == nil && now.Found {
		return v.following.name, now.Box
	}
	v.lost = time.Now()
	return "", core.Box{}
}

func (v *video) forget() {
	if v.target != nil {
		v.target.Close()
	}
	v.target, v.lost = nil, time.Time{}
}

func (v *video) close() {
	v.turn <- struct{}{}
	defer func() { <-v.turn }()
	v.setOverlay(nil)
	v.forget()
}
