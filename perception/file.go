package perception

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"tci/core"
	"tci/core/av"
	"tci/core/pix"
)

// File plays a video at its own speed from the first call of Next, or shows a
// photo for ever. It is a recording, so no robot should move by it.
type File struct {
	path     string
	quarters int
	clock    core.Clock
	photo    *image.RGBA
	video    *av.File
	start    time.Time
	latest   rawFrame
	// first is the first picture's timestamp, and at is the latest picture's position relative to it.
	first, at time.Duration
}

// OpenFile opens a photo or a video. After any turn that the file asks for, it
// is rotated by 0, 90, 180 or 270 degrees clockwise.
func OpenFile(path string, rotate int, clock core.Clock) (*File, error) {
	f := &File{path: path, quarters: rotate / 90, clock: clock}
	photo, err := readPhoto(path)
	if err == nil {
		f.photo, f.latest.seq = pix.Turn(photo, f.quarters), 1
		return f, nil
	}
	if !errors.Is(err, errNotPhoto) {
		return nil, err
	}
	// Decoding the first picture proves that the file has a video track.
	if f.video, err = av.OpenFile(path, false); err == nil {
		f.quarters = (f.quarters + f.video.QuarterTurns) % 4
		if err = f.advance(); err != nil {
			f.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s is no photo or video that can be read (%w); use JPEG, PNG, WebP or MP4", path, err)
	}
	f.first, f.at = f.at, 0
	return f, nil
}

func (f *File) advance() error {
	piece, err := f.video.Next()
	if err == nil {
		f.latest.close()
		f.latest, f.at = rawFrame{picture: piece.Picture, quarters: f.quarters, seq: f.latest.seq + 1}, piece.At-f.first
	}
	return err
}

func (f *File) frame() (core.Frame, error) {
	if f.photo != nil {
		return core.Frame{Seq: f.latest.seq, Captured: f.latest.captured, Image: f.photo}, nil
	}
	return f.latest.frame()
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
	f.latest.captured = after.Add(time.Nanosecond)
	if f.video != nil {
		if err := f.seek(after.Sub(f.start)); err != nil {
			return core.Frame{}, core.Unusable("video %s: %w", f.path, err)
		}
		f.latest.captured = f.start.Add(f.at)
	}
	frame, err := f.frame()
	if err != nil {
		return frame, core.Unusable("video %s: %w", f.path, err)
	}
	return frame, f.clock.Sleep(ctx, frame.Captured.Sub(f.clock.Now()))
}

// At returns the first frame at or after a position in the video, without waiting. Positions must not decrease.
func (f *File) At(position time.Duration) (core.Frame, error) {
	if f.video != nil {
		if err := f.seek(position); err != nil {
			return core.Frame{}, fmt.Errorf("video %s: %w", f.path, err)
		}
	}
	return f.frame()
}

func (f *File) seek(position time.Duration) (err error) {
	for f.at < position && err == nil {
		err = f.advance()
	}
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("it ended after %.1f s", f.at.Seconds())
	}
	return err
}

// Close frees the file.
func (f *File) Close() {
	f.latest.close()
	if f.video != nil {
		f.video.Close()
	}
}
