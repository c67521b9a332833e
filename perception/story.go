package perception

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"tci/core"
	"tci/internal/av"
	"tci/internal/pix"
	"tci/perception/internal/plane"
)

const (
	// A story's frames are all in memory, at storySide pixels, so a long video's are spaced out.
	longestStory, mostTakes, storySide = 30 * time.Second, 150, 640
	// Past this share of the width, depth makes two views differ where nothing has changed.
	farthest = 0.15
)

// Story is what happens in a short video of one view, held against its first
// frame. Every place is in pixels of that frame. One goroutine makes it, so
// its loops over pixels are kept from the race detector, which slows them tenfold.
type Story struct {
	Size   image.Point
	Length time.Duration
	// Followed is the share of the frames that still show the first one's view.
	Followed float64
	// Starts is true if the video begins as the given first frame does.
	Starts  bool
	Reaches []Reach
	Touches []Touch
	Jumps   []Jump
	Changes []Change
	// Bend is nil if everything kept its shape.
	Bend *Bend
	// Gain is how much brighter the view is at the end.
	Gain float64
	// Ending is nil if no true last frame was given, or it shows another view.
	Ending *Ending

	takes []*steadied
	// small takes the first frame to the takes, which are of the size, and given the given first frame to it.
	small, given plane.Homography
	size         image.Point
}

// StoryOf reads a video once. First is the frame that it was made from, and last, which may be nil, the one that it should end in.
func StoryOf(ctx context.Context, path string, first, last *image.RGBA) (*Story, error) {
	file, err := OpenFile(path, 0, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.video == nil {
		return nil, fmt.Errorf("%s is a photo; name a video", path)
	}
	steady, err := newSteadier(file.latest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer steady.close()
	s := &Story{Size: steady.first.view.Size, small: steady.small, size: steady.size}
	before, err := steady.still(first)
	if err != nil {
		return nil, err
	}
	after, err := steady.still(last)
	if err == nil {
		err = s.play(ctx, file, steady)
	}
	if err != nil {
		return nil, err
	}
	s.given = filling(first.Rect.Size(), s.Size).Then(before.to.Inverse())
	s.Starts = !before.away && countOf(s.takes[0].against(before)) < len(before.outside)/5
	s.followHands()
	s.findChanges()
	s.findBend(after)
	if after != nil && s.Starts {
		s.compareEnding(before, after)
	}
	return s, nil
}

func (s *Story) play(ctx context.Context, file *File, steady *steadier) (err error) {
	o := &outliner{stay: -1}
	defer func() { s.Reaches = o.finish(s.Length) }()
	period := max(motionPeriod, file.video.Length()/mostTakes)
	for due, more := time.Duration(0), true; more; {
		if s.Length = file.at; max(s.Length, file.video.Length()) > longestStory+time.Second {
			return fmt.Errorf("%s is over the limit of %.0f s; cut it to one interaction", file.path, longestStory.Seconds())
		}
		current := file.latest.clone()
		if more = file.advance() == nil; s.Length >= due || !more {
			var t *steadied
			if t, err = steady.follow(current, s.Length); err == nil {
				s.takes, due, err = append(s.takes, t), s.Length+period, o.see(current, s.Length)
			}
		}
		if current.close(); err != nil || ctx.Err() != nil {
			return cmp.Or(err, context.Cause(ctx))
		}
	}
	if len(s.takes) < 4 {
		return fmt.Errorf("%s lasts only %.2f s, which shows no interaction", file.path, s.Length.Seconds())
	}
	return av.CheckWhole(file.path, 1, s.Length, file.video.Length())
}

// FromGiven takes a box of the given first frame to the video's own.
func (s *Story) FromGiven(box core.Box) core.Box { return core.BoxOf(s.given.Bounds(box.Rect())) }

// Carry takes a box to where the camera's motion has put it at a time.
func (s *Story) Carry(box core.Box, at time.Duration) core.Box {
	return core.BoxOf(s.takes[s.index(at)].to.Bounds(box.Rect()))
}

// Last returns the times of the last frame and of one a little before it, with no hand in them if the video ends with none.
func (s *Story) Last() [2]time.Duration {
	earlier := s.index(s.Length - 400*time.Millisecond)
	for earlier < len(s.takes)-2 && s.takes[earlier].hand != nil {
		earlier++
	}
	return [2]time.Duration{s.takes[min(earlier, len(s.takes)-2)].at, s.Length}
}

// index is that of the first take from a time on.
func (s *Story) index(at time.Duration) int {
	i, _ := slices.BinarySearchFunc(s.takes, at, func(t *steadied, at time.Duration) int { return cmp.Compare(t.at, at) })
	return min(i, len(s.takes)-1)
}

// large takes a part of the takes to the first frame.
func (s *Story) large(r image.Rectangle) core.Box { return core.BoxOf(s.small.Inverse().Bounds(r)) }

// filling takes a picture to one of another size, which it fills as a generator's middle crop does.
func filling(from, to image.Point) plane.Homography {
	scale := max(float64(to.X)/float64(from.X), float64(to.Y)/float64(from.Y))
	spare := pix.Scaled(from, scale).Sub(to)
	return plane.Zoom(scale, scale).Then(plane.Shift(-float64(spare.X)/2, -float64(spare.Y)/2))
}
