package record

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"time"

	"tci/core/av"
	"tci/perception"
)

const (
	videoFile = "video.mkv"
	// Frames that come sooner than this after the last are left out, so that a fast camera costs no more than one of about 15 Hz.
	videoGap = 50 * time.Millisecond
	// A camera that has failed is asked again after this long.
	videoRetry = 200 * time.Millisecond
)

// Video names the run's video. Its times count from Began, the capture of its first frame.
type Video struct {
	File  string    `json:"file"`
	Began time.Time `json:"began"`
}

// EventName implements Data.
func (Video) EventName() string { return "video" }

// Film records a live camera beside the run, until stop is called. It skips frames rather than hold anything up.
// It ends early if the disk has no room, and stop then says so.
func (j Journal) Film(camera perception.Source) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- j.film(ctx, camera) }()
	return func() error {
		cancel()
		return <-ended
	}
}

func (j Journal) film(ctx context.Context, camera perception.Source) (err error) {
	var video *av.Recording
	var began time.Time
	defer func() {
		if video != nil {
			err = errors.Join(err, video.Close())
		}
	}()
	for after := j.Run.start; ctx.Err() == nil; {
		frame, lost := camera.Next(ctx, after)
		if lost != nil {
			_ = j.Run.clock.Sleep(ctx, videoRetry) // The loop reports the camera's faults.
			continue
		}
		if err := j.Room(); err != nil {
			return err
		}
		if video == nil {
			began = frame.Captured
			if video, err = j.Run.startVideo(frame.Image.Rect.Size(), began); err != nil {
				return err
			}
		}
		if err := video.Add(frame.Image, frame.Captured.Sub(began)); err != nil {
			return err
		}
		after = frame.Captured.Add(videoGap)
	}
	return nil
}

func (r *Run) startVideo(size image.Point, began time.Time) (*av.Recording, error) {
	path := filepath.Join(r.Dir, videoFile)
	if err := os.WriteFile(path, nil, 0o600); err != nil { // FFmpeg would let others read it.
		return nil, failure(r.Dir, err)
	}
	if err := r.Write(Video{}.EventName(), Video{File: videoFile, Began: began}); err != nil {
		return nil, err
	}
	return av.NewRecording(path, size)
}
