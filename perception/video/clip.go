package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"time"

	"gocv.io/x/gocv"
	"golang.org/x/sync/errgroup"

	"tci/core"
	"tci/core/av"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

const (
	// Frames are kept one period apart on average, with their longer side at most frameSide. They are tracked at canvasSide.
	period                = 90 * time.Millisecond
	frameSide, canvasSide = 1440, 720
	// Longest is the limit on a video's length. Its frames then take up to about 2 GB of temporary space.
	Longest = 20 * time.Minute
)

// Clip is a video whose frames can be had in any order. It must be closed.
type Clip struct {
	Length time.Duration
	// Size is that of the frames that it gives, and Original that of the upright video.
	Size, Original image.Point

	// canvas is the size at which frames are followed.
	canvas  image.Point
	samples []sample
	spool   *os.File
	spooled int64
}

// sample is a frame that was kept.
type sample struct {
	at             time.Duration
	offset, length int64
	// step takes the sample before to this one, at the canvas's size.
	step      plane.Homography
	sharpness float64
	level     float64
	novelty   float32
}

// Open decodes a video of up to some length. A photo gives a clip with no length.
func Open(ctx context.Context, path string, longest time.Duration) (_ *Clip, err error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	file, err := av.OpenFile(path, false)
	if err != nil {
		return nil, fmt.Errorf("%s is no video that can be read (%w); use MP4, MOV, WebM or GIF", path, err)
	}
	defer file.Close()
	c := &Clip{}
	if c.spool, err = os.CreateTemp("", "tci-frames-"); err != nil {
		return nil, fmt.Errorf("the video's frames need a temporary file: %w", err)
	}
	// Once unlinked, the file is freed however the process ends.
	_ = os.Remove(c.spool.Name())
	pieces := make(chan av.Piece, 2)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(pieces)
		return decode(ctx, file, path, longest, pieces)
	})
	group.Go(func() error { return c.keepAll(pieces, file.QuarterTurns) })
	err = group.Wait()
	for piece := range pieces {
		piece.Picture.Close()
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	c.Length = c.samples[len(c.samples)-1].at
	return c, nil
}

// decode sends one frame for each period, and the very last frame. Times count from the first frame.
func decode(ctx context.Context, file *av.File, path string, longest time.Duration, out chan<- av.Piece) error {
	var last av.Piece
	defer func() { last.Picture.Close() }()
	var first, due time.Duration
	sent, count := -period, 0
	send := func(at time.Duration) {
		piece := av.Piece{At: at, Picture: last.Picture.Clone()}
		select {
		case out <- piece:
			sent = at
		case <-ctx.Done():
			piece.Picture.Close()
		}
	}
	// A GIF holds one picture for as long as nothing changes.
	hold := func(until time.Duration) {
		for file.IsGIF() && count > 0 && sent+2*period <= min(until, longest) && ctx.Err() == nil {
			send(sent + period)
		}
	}
	for ; ctx.Err() == nil; count++ {
		piece, err := file.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if count == 0 {
			first = piece.At
		}
		piece.At -= first
		hold(piece.At)
		last.Picture.Close()
		last = piece
		if max(last.At, file.Length()) > longest+time.Second {
			return fmt.Errorf("%s is over the limit of %.0f s; cut it to one interaction", path, longest.Seconds())
		}
		if last.At >= due && last.At > sent {
			due = max(due, last.At-period/2) + period
			send(last.At)
		}
	}
	if last.At > sent && count > 0 {
		send(last.At)
	}
	if count > 1 {
		hold(file.Length())
	}
	return cmp.Or(context.Cause(ctx), av.CheckWhole(path, count, max(sent, 0)+first, file.Length()))
}

func (c *Clip) keepAll(pieces <-chan av.Piece, quarters int) error {
	const thumbnailSide = 90
	var previous *plane.Pyramid
	var last *image.RGBA
	defer func() {
		if previous != nil {
			previous.Close()
		}
	}()
	for piece := range pieces {
		picture, err := piece.Picture.Image()
		piece.Picture.Close()
		if err != nil {
			return err
		}
		if previous == nil {
			c.Original = plane.Turn(picture.Rect.Size(), quarters).Bounds(picture.Rect).Size()
			c.Size, c.canvas = within(c.Original, frameSide), within(c.Original, canvasSide)
		}
		stored := c.Size
		if quarters%2 == 1 {
			stored = image.Pt(stored.Y, stored.X)
		}
		picture = pix.Turn(shrink(picture, stored), quarters)
		small := shrink(picture, c.canvas)
		pyramid, thumbnail := plane.PyramidOf(small), shrink(small, within(c.canvas, thumbnailSide))
		s := sample{at: piece.At, step: plane.Identity(), sharpness: pyramid.Sharpness(), level: meanLevel(small)}
		if previous != nil {
			s.step = plane.Between(previous, pyramid, period).Step
			to := zoom(c.canvas, thumbnail.Rect.Size())
			s.novelty = novelty(last, thumbnail, to.Inverse().Then(s.step).Then(to))
			previous.Close()
		}
		previous, last = pyramid, thumbnail
		if err := c.store(s, picture); err != nil {
			return err
		}
	}
	return nil
}

func (c *Clip) store(s sample, picture *image.RGBA) error {
	jpeg, err := pix.JPEG(picture)
	if err != nil {
		return err
	}
	if _, err := c.spool.Write(jpeg); err != nil {
		return fmt.Errorf("the video's frames do not fit in %s; free some space there, or set TMPDIR: %w", os.TempDir(), err)
	}
	s.offset, s.length = c.spooled, int64(len(jpeg))
	c.samples, c.spooled = append(c.samples, s), c.spooled+s.length
	return nil
}

// Close frees the frames.
func (c *Clip) Close() { _ = c.spool.Close() }

// index is that of the first sample from a time on, or else the last.
func (c *Clip) index(at time.Duration) int {
	i, _ := slices.BinarySearchFunc(c.samples, at, func(s sample, at time.Duration) int { return cmp.Compare(s.at, at) })
	return min(i, len(c.samples)-1)
}

// Frame returns the first frame from a time on.
func (c *Clip) Frame(at time.Duration) (*image.RGBA, error) { return c.load(c.index(at), c.Size) }

// InOriginal takes a box of a frame to the video's own pixels.
func (c *Clip) InOriginal(box core.Box) core.Box {
	if box == (core.Box{}) {
		return box
	}
	return core.BoxOf(zoom(c.Size, c.Original).Bounds(box.Rect()))
}

func (c *Clip) load(i int, size image.Point) (*image.RGBA, error) {
	jpeg := make([]byte, c.samples[i].length)
	if _, err := c.spool.ReadAt(jpeg, c.samples[i].offset); err != nil {
		return nil, fmt.Errorf("reading a stored frame: %w", err)
	}
	mode := gocv.IMReadColor
	if 2*size.X <= c.Size.X+1 {
		mode = gocv.IMReadReducedColor2
	}
	bgr, err := gocv.IMDecode(jpeg, mode)
	if err != nil {
		return nil, err
	}
	var s pix.Scope
	defer s.Close()
	if s.Own(bgr).Empty() {
		return nil, errors.New("a stored frame cannot be decoded")
	}
	rgba := s.New()
	gocv.CvtColor(bgr, rgba, gocv.ColorBGRToRGBA)
	return shrink(pix.Image(rgba), size), nil
}

// pipeline gives use what prepare makes of each index, in order. prepare runs ahead on another core.
func pipeline[T any](ctx context.Context, indexes []int, prepare func(i int) (T, error), use func(i int, item T)) error {
	items := make(chan T, 2)
	var err error
	go func() {
		defer close(items)
		for _, i := range indexes {
			item, failure := prepare(i)
			if err = cmp.Or(failure, context.Cause(ctx)); err != nil {
				return
			}
			items <- item
		}
	}()
	n := 0
	for item := range items {
		use(indexes[n], item)
		n++
	}
	return err
}
