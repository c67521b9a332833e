package perception

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"time"

	"tci/internal/av"
	"tci/internal/pix"
	"tci/perception/internal/beep"
)

// Sampling says how to bring a video down to a few frames.
type Sampling struct {
	// Frames is how many at most, and Side the longest side of each.
	Frames, Side int
	// Telling chooses them by motion and sharpness. Otherwise they are evenly spaced.
	Telling bool
}

// Snapshot is one frame of a clip.
type Snapshot struct {
	At    time.Duration
	Image *image.RGBA
}

// Clip is a video or a sound, brought down to what a model can take.
type Clip struct {
	// Snapshots are in order of worth, so that the first few serve where there is less room.
	Snapshots []Snapshot
	// Sound is the first two minutes as WAV, or nil. Beeps are timed from its start.
	Sound []byte
	Beeps []Event
}

// SampleClip decodes a file once. With no Frames it only listens, and otherwise it only looks.
func SampleClip(ctx context.Context, path string, sampling Sampling) (Clip, error) {
	file, err := av.OpenFile(path, sampling.Frames == 0)
	if err != nil {
		return Clip{}, fmt.Errorf("%s is no video or sound that can be read (%w)", path, err)
	}
	defer file.Close()
	slots := 3 * max(sampling.Frames, 1)
	s := &sampler{Sampling: sampling, quarters: file.QuarterTurns, width: max(file.Length()/time.Duration(slots), time.Millisecond), most: 2 * slots}
	defer s.close()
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
	Sampling
	quarters, most int
	width          time.Duration

	stills           []Snapshot
	best, last       av.Piece
	sharpest         float64
	slotEnd, checked time.Duration
	samples          []float32
}

func (s *sampler) take(piece av.Piece) error {
	const checkPeriod, longestSound = 90 * time.Millisecond, 120 * av.SoundRate
	if piece.Picture == nil || s.Frames == 0 {
		piece.Picture.Close()
		s.samples = append(s.samples, piece.Samples[:min(len(piece.Samples), longestSound-len(s.samples))]...)
		return nil
	}
	s.last.Picture.Close()
	s.last = piece
	opens := piece.At >= s.slotEnd || s.best.Picture == nil
	if opens {
		if err := s.keep(s.best); err != nil {
			return err
		}
		s.slotEnd, s.sharpest = (piece.At/s.width+1)*s.width, 0
	} else if !s.Telling || piece.At-s.checked < checkPeriod {
		return nil
	}
	sharpness := 1.0
	if s.checked = piece.At; s.Telling {
		seen, err := newSight(shot{picture: piece.Picture})
		if err != nil {
			return err
		}
		sharpness = seen.sharpness
		seen.close()
	}
	if sharpness > 1.03*s.sharpest {
		s.best.Picture.Close()
		s.best, s.sharpest = av.Piece{At: piece.At, Picture: piece.Picture.Clone()}, sharpness
	}
	return nil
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
	// The file may be longer than it says.
	if len(s.stills) > s.most {
		odd := true
		s.stills, s.width = slices.DeleteFunc(s.stills, func(Snapshot) bool { odd = !odd; return odd }), 2*s.width
	}
	return nil
}

func (s *sampler) finish() (clip Clip, err error) {
	if len(s.samples) > 0 {
		var detector beep.Detector
		for _, b := range append(detector.Hear(s.samples, time.Time{}), detector.End()...) {
			clip.Beeps = append(clip.Beeps, beepEvent(b))
		}
		slices.SortFunc(clip.Beeps, func(a, b Event) int { return a.Time.Compare(b.Time) })
		clip.Sound = av.WAV(s.samples)
	}
	err = errors.Join(s.keep(s.best), s.keep(s.last))
	if clip.Snapshots = s.stills; !s.Telling {
		clip.Snapshots = Spread(s.stills, s.Frames)
	} else if len(s.stills) > 0 {
		clip.Snapshots = telling(s.stills, s.Frames)
	}
	return clip, err
}

func (s *sampler) close() {
	s.best.Picture.Close()
	s.last.Picture.Close()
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

// telling takes the last and the first, and then each time the still that is
// least like its chosen neighbours. One small lamp counts, as well as a whole move.
func telling(stills []Snapshot, n int) (chosen []Snapshot) {
	thumbnails := make([][]byte, len(stills))
	for i, still := range stills {
		thumbnails[i] = pix.Resize(still.Image, image.Pt(96, 54)).Pix
	}
	unlike := func(i, j int) float64 {
		var squares, most float64
		for k, level := range thumbnails[i] {
			d := math.Abs(float64(level) - float64(thumbnails[j][k]))
			squares, most = squares+d*d, max(most, d)
		}
		// Where nothing happens, time decides.
		return math.Sqrt(squares/float64(len(thumbnails[i]))) + most/8 + 4*math.Abs(float64(i-j))/float64(len(stills))
	}
	order := slices.Compact([]int{len(stills) - 1, 0})
	for len(order) < min(n, len(stills)) {
		sorted, best, most := slices.Sorted(slices.Values(order)), 0, -1.0
		for k, after := range sorted[1:] {
			for i := sorted[k] + 1; i < after; i++ {
				if news := min(unlike(i, sorted[k]), unlike(i, after)); news > most {
					best, most = i, news
				}
			}
		}
		order = append(order, best)
	}
	for _, i := range order[:min(n, len(order))] {
		chosen = append(chosen, stills[i])
	}
	return chosen
}
