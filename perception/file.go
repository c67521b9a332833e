package perception

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"tci/core"
	"tci/internal/av"
	"tci/internal/pix"
)

// File plays a video at its own speed from the first call of Next, or shows a
// photo for ever. It is a recording, so no robot should move by it.
type File struct {
	path  string
	clock core.Clock
	photo *image.RGBA
	video *av.File
	start time.Time
	at    time.Duration // The decoded picture's place in the video.
	seq   uint64
}

// OpenFile opens a photo or a video.
func OpenFile(path string, clock core.Clock) (*File, error) {
	f := &File{path: path, clock: clock, seq: 1}
	var err error
	if f.photo, err = readPhoto(path); errors.Is(err, errNotPhoto) {
		f.video, err = openVideo(path)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// openVideo decodes the first picture too, which proves that there is one.
func openVideo(path string) (*av.File, error) {
	video, err := av.OpenFile(path)
	if err == nil {
		if _, err = video.Next(); err != nil {
			video.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s is no photo or video that can be read (%w); use JPEG, PNG, WebP or MP4", path, err)
	}
	return video, nil
}

func uprightImage(video *av.File) (*image.RGBA, error) {
	picture, err := video.Image()
	if err != nil {
		return nil, err
	}
	return pix.Turn(picture, video.QuarterTurns), nil
}

// Next returns the frame that is due now, and not before the given time.
func (f *File) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	now := f.clock.Now()
	if f.start.IsZero() {
		f.start = now
	}
	if after.Before(now) {
		after = now
	}
	frame := core.Frame{Captured: after.Add(time.Nanosecond), Image: f.photo}
	if f.video != nil {
		var err error
		if frame.Image, err = f.seek(after.Sub(f.start)); err != nil {
			return core.Frame{}, core.Unusable("video %s: %w", f.path, err)
		}
		frame.Captured = f.start.Add(f.at)
	}
	frame.Seq = f.seq
	return frame, f.clock.Sleep(ctx, frame.Captured.Sub(f.clock.Now()))
}

func (f *File) seek(position time.Duration) (*image.RGBA, error) {
	for f.at < position {
		at, err := f.video.Next()
		if errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("it ended after %.1f s", f.at.Seconds())
		}
		if err != nil {
			return nil, err
		}
		f.at = at
		f.seq++
	}
	return uprightImage(f.video)
}

// Close frees the file.
func (f *File) Close() {
	if f.video != nil {
		f.video.Close()
	}
}
