// Package sampling reduces a video or a sound file to what a model can take: a few evenly spaced frames, or a WAV file.
package sampling

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"time"

	"tci/core/av"
	"tci/core/pix"
	"tci/perception"
)

// Options say how to bring a video down to a few evenly spaced frames.
type Options struct {
	// Frames is how many at most, and Side the longest side of each.
	Frames, Side int
}

// Snapshot is one frame of a clip.
type Snapshot struct {
	At    time.Duration
	Image *image.RGBA
}

// Clip is a video or a sound, brought down to what a model can take.
type Clip struct {
	// Snapshots are in order of time.
	Snapshots []Snapshot
	// Sound is the first two minutes as WAV, or nil. Beeps are timed from its start.
	Sound []byte
	Beeps []perception.Event
}

// Read decodes a file once. If Frames is zero it reads only the sound, and otherwise only the pictures.
func Read(ctx context.Context, path string, options Options) (Clip, error) {
	file, err := av.OpenFile(path, options.Frames == 0)
	if err != nil {
		return Clip{}, fmt.Errorf("%s is no video or sound that can be read (%w)", path, err)
	}
	defer file.Close()
	slots := 3 * max(options.Frames, 1)
	width := max(file.Length()/time.Duration(slots), time.Millisecond)
	s := &sampler{Options: options, quarters: file.QuarterTurns, width: width, most: 2 * slots}
	defer func() { s.last.Picture.Close() }()
	var reached time.Duration
	for pieces := 0; ctx.Err() == nil; pieces++ {
		piece, err := file.Next()
		if errors.Is(err, io.EOF) {
			if err := av.CheckWhole(path, pieces, reached, file.Length()); err != nil {
				return Clip{}, err
			}
			return s.finish()
		}
		if reached = max(reached, piece.At); err == nil {
			err = s.take(piece)
		}
		if err != nil {
			return Clip{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	return Clip{}, context.Cause(ctx)
}

// sampler keeps one frame of each slot of time, and the very last.
type sampler struct {
	Options
	quarters, most int
	width          time.Duration

	stills  []Snapshot
	last    av.Piece
	slotEnd time.Duration
	samples []float32
}

func (s *sampler) take(piece av.Piece) error {
	const longestSound = 120 * av.SoundRate
	if piece.Picture == nil || s.Frames == 0 {
		piece.Picture.Close()
		s.samples = append(s.samples, piece.Samples[:min(len(piece.Samples), longestSound-len(s.samples))]...)
		return nil
	}
	s.last.Picture.Close()
	s.last = piece
	if piece.At < s.slotEnd {
		return nil
	}
	s.slotEnd = (piece.At/s.width + 1) * s.width
	return s.keep(piece)
}

func (s *sampler) keep(piece av.Piece) error {
	if piece.Picture == nil || (len(s.stills) > 0 && s.stills[len(s.stills)-1].At == piece.At) {
		return nil
	}
	picture, err := piece.Picture.Image()
	if err != nil {
		return err
	}
	s.stills = append(s.stills, Snapshot{piece.At, pix.Turn(pix.Within(picture, s.Side), s.quarters)})
	// The file is longer than its header says, so every second frame is dropped and the slots are widened.
	if len(s.stills) > s.most {
		odd := true
		s.stills, s.width = slices.DeleteFunc(s.stills, func(Snapshot) bool { odd = !odd; return odd }), 2*s.width
	}
	return nil
}

func (s *sampler) finish() (clip Clip, err error) {
	if len(s.samples) > 0 {
		clip.Beeps, clip.Sound = perception.BeepsIn(s.samples), av.WAV(s.samples)
	}
	err = s.keep(s.last)
	clip.Snapshots = Spread(s.stills, s.Frames)
	return clip, err
}

// Spread returns up to n evenly spaced items, with the first and the last.
func Spread[T any](items []T, n int) (spread []T) {
	if len(items) <= n {
		return items
	}
	for i := range n {
		spread = append(spread, items[len(items)-1-int(math.Round(float64((n-1-i)*(len(items)-1))/float64(max(n-1, 1))))])
	}
	return spread
}
