package perception

import (
	"cmp"
	"fmt"
	"image"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// steadied is a take: a frame drawn as the first one's camera would have seen it, and smoothed.
type steadied struct {
	patch
	at time.Duration
	// to takes the first frame to this one. Away is true if that is not known, or too far.
	to   plane.Homography
	away bool
	// differs marks what is not as in the first take, and hand, which is nil
	// between reaches, what a hand may hide.
	differs, hand []byte
}

// steadier takes the camera's motion out of a video.
type steadier struct {
	first, previous *sight
	start           *steadied
	tracker         *plane.Tracker
	small, last     plane.Homography
	size            image.Point
}

func newSteadier(from shot) (*steadier, error) {
	const least = 64
	first, err := newSight(from)
	if err != nil {
		return nil, err
	}
	whole := first.view.Size
	size := pix.Scaled(whole, min(1, storySide/float64(max(whole.X, whole.Y))))
	if min(size.X, size.Y) < least {
		first.close()
		return nil, fmt.Errorf("at %d x %d it is too small or too narrow to judge", whole.X, whole.Y)
	}
	return &steadier{
		first: first, size: size, last: plane.Identity(), small: plane.Zoom(float64(size.X)/float64(whole.X), float64(size.Y)/float64(whole.Y)),
		tracker: plane.NewTracker(first.planes[0], first.quarters, middleOf(whole)),
	}, nil
}

func middleOf(size image.Point) image.Rectangle {
	return image.Rectangle{Min: size.Div(4), Max: size.Mul(3).Div(4)}
}

func (s *steadier) follow(next shot, at time.Duration) (*steadied, error) {
	now, err := newSight(next)
	if err != nil {
		return nil, err
	}
	motion := plane.Motion{Step: plane.Identity(), Seen: true}
	if s.previous != nil {
		motion = plane.Between(s.previous.view, now.view, motionPeriod)
	}
	s.previous.close()
	s.previous = now
	t := s.place(now, s.tracker.Follow(now.view, motion))
	s.start, s.last, t.at = cmp.Or(s.start, t), t.to, at
	return t, nil
}

// still takes a picture of any size, or nil. It must come before the video's frames.
func (s *steadier) still(picture *image.RGBA) (*steadied, error) {
	if picture == nil {
		return nil, nil
	}
	whole := s.first.view.Size
	part := filling(picture.Rect.Size(), whole).Inverse().Bounds(image.Rectangle{Max: whole})
	now, err := sightOf(core.Frame{Image: pix.Resize(pix.Crop(picture, part), whole)})
	if err != nil {
		return nil, err
	}
	defer now.close()
	tracker := plane.NewTracker(s.first.planes[0], s.first.quarters, middleOf(whole))
	defer tracker.Close()
	return s.place(now, tracker.Follow(now.view, plane.Motion{Step: plane.Identity(), Elapsed: time.Hour})), nil
}

// place doubts a fix that is a leap from the last, since a surface that bends, or a large hand, can mislead the tracker.
func (s *steadier) place(now *sight, fix plane.Fix) *steadied {
	const leap = 0.015
	// The middle may have changed beyond knowing, while the rest of the view has not.
	if !fix.Found {
		motion := plane.Between(s.first.view, now.view, 0)
		if fix = (plane.Fix{To: motion.Step, Found: motion.Seen || motion.Calm}); !motion.Seen {
			fix.To = s.last
		}
	}
	t := s.draw(now, fix)
	if s.start != nil && !(displacement(s.last.Inverse().Then(fix.To), s.first.view.Size) < leap) {
		if stayed := s.draw(now, plane.Fix{To: s.last, Found: true}); countOf(stayed.against(s.start)) < countOf(t.against(s.start)) {
			return stayed
		}
	}
	return t
}

func (s *steadier) draw(now *sight, fix plane.Fix) *steadied {
	t := &steadied{to: fix.To, away: !fix.Found || !(displacement(fix.To, s.first.view.Size) < farthest)}
	var scope pix.Scope
	defer scope.Close()
	back, smooth := fix.To.Inverse().Then(s.small), scope.New()
	gocv.GaussianBlur(*now.colours(&scope, back, s.size), smooth, image.Pt(3, 3), blurs[0], blurs[0], gocv.BorderReplicate)
	t.size, t.rgb, t.outside = s.size, smooth.ToBytes(), make([]bool, s.size.X*s.size.Y)
	toFrame, inner := back.Inverse(), now.bounds().Inset(2)
	out := func(x, y int) bool { return !toFrame.Of(plane.Point{X: float64(x), Y: float64(y)}).In(inner) }
	for y := range s.size.Y {
		for x := 0; x < s.size.X && out(x, y); x++ {
			t.outside[y*s.size.X+x] = true
		}
		for x := s.size.X - 1; x >= 0 && !t.outside[y*s.size.X+x] && out(x, y); x-- {
			t.outside[y*s.size.X+x] = true
		}
	}
	return t
}

func (s *steadier) close() {
	s.tracker.Close()
	s.first.close()
	s.previous.close()
}
