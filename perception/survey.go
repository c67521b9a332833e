package perception

import (
	"context"
	"time"

	"tci/core"
)

// Survey is what a camera sent in a short while.
type Survey struct {
	// Codec is FFmpeg's name of the video codec.
	Codec string
	// Last is the frame that came after the others.
	Last core.Frame
	// Ages has each frame's age when it could first be used.
	Ages []time.Duration
	// Length is the time that was watched, and Gap the longest part of it with no new frame.
	Length, Gap time.Duration
	// Samples counts the sound's samples, and Peak is the loudest, from 0 to 1.
	Samples int
	Peak    float32
	// Deaf says why a sound track cannot be used.
	Deaf error
}

func (c *Camera) noteCodecs(video string, soundErr error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.codec, c.soundErr = video, soundErr
}

// Survey waits for a first frame, and then watches for the length. No FrameMonitor may watch meanwhile.
func (c *Camera) Survey(ctx context.Context, length time.Duration) (s Survey, err error) {
	clock := c.options.Clock
	if _, err = c.Next(ctx, clock.Now()); err != nil {
		return s, err
	}
	f := newFeed(64)
	c.attach(f)
	s.watch(ctx, f, clock, length)
	c.attach(nil)
	f.stop()

	c.mu.Lock()
	s.Codec, s.Deaf = c.codec, c.soundErr
	c.mu.Unlock()
	s.Last, err = c.Next(ctx, clock.Now())
	return s, err
}

func (s *Survey) watch(ctx context.Context, f *feed, clock core.Clock, length time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, length)
	defer cancel()
	start := clock.Now()
	for last := start; ; {
		select {
		case <-ctx.Done():
			s.Length, s.Gap = clock.Now().Sub(start), max(s.Gap, clock.Now().Sub(last))
			return
		case next := <-f.pictures:
			now := clock.Now()
			s.Ages, s.Gap, last = append(s.Ages, now.Sub(next.captured)), max(s.Gap, now.Sub(last)), now
			next.close()
		case next := <-f.sounds:
			s.Samples += len(next.samples)
			for _, sample := range next.samples {
				s.Peak = max(s.Peak, sample, -sample)
			}
		}
	}
}
