package video

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// Generated is the history of a video that a world model made from a first frame. That frame is its one surface's
// reference. Besides the touches, it has what no real video could show: a surface that bends, and a hand that jumps.
type Generated struct {
	*Surface
	Length time.Duration
	// Followed is the share of the frames that still show the first one's view.
	Followed float64
	// Starts is true if the video begins as the given first frame does.
	Starts     bool
	Jumps      []Jump
	Departures []Departure
	// Bend is nil if everything kept its shape.
	Bend *Bend
	// Gain is how much brighter the view is at the end.
	Gain float64
	// Ending is nil if no true last frame was given, or it shows another view.
	Ending *Ending

	// given takes the given first frame to the canvas.
	given plane.Homography
	// differs marks, for each sample that was followed, the pixels that are not as in the first and are no hand.
	differs []bitmap
}

// Jump is a hand that appears or vanishes in the middle of the view, from one frame to the next.
type Jump struct {
	Before, After time.Duration
	// Box is round the hand.
	Box core.Box
}

// Generated compares a clip with the frame that it was made from, and with the frame that it should end in, which may be nil.
func (c *Clip) Generated(ctx context.Context, first, last *image.RGBA) (*Generated, error) {
	const fewest = 4
	if len(c.samples) < fewest {
		return nil, fmt.Errorf("it lasts only %.2f s, which shows no interaction", c.Length.Seconds())
	} else if min(c.canvas.X, c.canvas.Y) < leastSide {
		return nil, fmt.Errorf("at %d x %d it is too small or too narrow to judge", c.Original.X, c.Original.Y)
	}
	s, err := c.newSurface(ctx, candidate{}, 0, len(c.samples)-1)
	if err != nil {
		return nil, err
	}
	s.keepNear()
	if err := s.scan(ctx); err != nil {
		return nil, err
	}
	s.touchAtDeepest()
	start, err := s.onCanvas(0)
	if err != nil {
		return nil, err
	}
	g := &Generated{Surface: s, Length: c.Length, Followed: float64(len(s.found())) / float64(len(c.samples))}
	before, to, err := g.alignStill(first)
	if err != nil {
		return nil, err
	}
	g.given = centreCrop(first.Rect.Size(), s.Canvas).Then(to.Inverse())
	g.Starts = before != nil && start.differenceFrom(*before).count() < s.Canvas.X*s.Canvas.Y/5
	after, _, err := g.alignStill(last)
	if err == nil {
		err = g.findDepartures(ctx, start)
	}
	if err == nil {
		err = g.findJumps(start)
	}
	if err == nil {
		err = g.findBend(start, after)
	}
	if err == nil && after != nil && g.Starts {
		err = g.compareEnding(*before, *after)
	}
	return g, err
}

// isNear is false where the view has moved so far that depth makes it differ, though nothing has changed.
func (s *Surface) isNear(to plane.Homography) bool {
	const farthest = 0.15
	middle := plane.Centre(s.bounds())
	return to.Of(middle).To(middle) < farthest*float64(s.Canvas.X) && math.Abs(math.Log(to.Scale(middle))) < 2*farthest
}

func (s *Surface) keepNear() {
	for i, p := range s.poses {
		s.poses[i].found = p.found && s.isNear(p.to)
	}
}

// touchAtDeepest adds a touch at the moment when the hand is largest, if the hand was never seen to rest. The generator
// was told to show a touch, so one is assumed.
func (s *Surface) touchAtDeepest() {
	deepest := slices.MaxFunc(s.found(), func(a, b int) int { return s.poses[a].hand.area - s.poses[b].hand.area })
	if grid := s.grid(); len(s.Touches) == 0 && s.poses[deepest].hand.area > grid.X*grid.Y/50 {
		s.Touches = append(s.Touches, s.touch(deepest, deepest))
	}
}

// centreCrop maps a picture onto one of another size by scaling it to fill and cropping the middle, as video generators do.
func centreCrop(from, to image.Point) plane.Homography {
	scale := max(float64(to.X)/float64(from.X), float64(to.Y)/float64(from.Y))
	spare := pix.Scaled(from, scale).Sub(to)
	return plane.Zoom(scale, scale).Then(plane.Shift(-float64(spare.X)/2, -float64(spare.Y)/2))
}

// alignStill warps a picture of any size onto the canvas. It returns nil for a nil picture, and for one from another viewpoint.
func (g *Generated) alignStill(picture *image.RGBA) (*canvasFrame, plane.Homography, error) {
	if picture == nil {
		return nil, plane.Identity(), nil
	}
	stabiliser, err := g.stabiliser(0)
	if err != nil {
		return nil, plane.Identity(), err
	}
	defer stabiliser.Close()
	part := centreCrop(picture.Rect.Size(), g.Canvas).Inverse().Bounds(g.bounds())
	picture = pix.Resize(pix.Crop(picture, part), g.Canvas)
	grey := plane.PyramidOf(picture)
	defer grey.Close()
	located := stabiliser.Follow(grey, 1, true, plane.Identity())
	if !located.Found() || !g.isNear(located.To) {
		return nil, plane.Identity(), nil
	}
	return new(g.canvasFrameOf(warp(picture, located.To.Inverse(), g.Canvas), located.To)), located.To, nil
}

// FromGiven takes a box of the given first frame to the canvas.
func (g *Generated) FromGiven(box core.Box) core.Box { return core.BoxOf(g.given.Bounds(box.Rect())) }

// Last returns the time of a frame shortly before the end, if possible one with no hand in it, and that of the last frame.
func (g *Generated) Last() [2]time.Duration {
	earlier, latest := g.clip.index(g.Length-400*time.Millisecond), len(g.poses)-2
	for earlier < latest && g.poses[earlier].hand.area > 0 {
		earlier++
	}
	return [2]time.Duration{g.at(min(earlier, latest)), g.Length}
}

// differenceFrom marks each pixel that differs from another frame's by more than noise, the gain and a pixel's
// misalignment explain.
func (v canvasFrame) differenceFrom(other canvasFrame) mask {
	const least, slack = 15, 1.04
	gain := v.gainOver(other.cells)[1]
	low, high := colour{gain / slack, gain / slack, gain / slack}, colour{gain * slack, gain * slack, gain * slack}
	was, is, marks := blur(other.picture, 0.8), blur(v.picture, 0.8), newMask(v.picture.Rect.Size())
	ours, theirs := v.shown.morphed(gocv.MorphErode, 3), other.shown.morphed(gocv.MorphErode, 3)
	for y := 1; y < min(marks.size.Y-1, cell*ours.size.Y); y++ {
		for x := 1; x < min(marks.size.X-1, cell*ours.size.X); x++ {
			i, k := y*marks.size.X+x, y/cell*ours.size.X+x/cell
			if ours.marks[k]&theirs.marks[k] == 0 || colourAt(is, i).distance(colourAt(was, i).times(colour{gain, gain, gain})) <= least {
				continue
			}
			// Blur and the codec take a share of the contrast that both have.
			if excess(was, is, i, low, high) > least+min(gradient(was, i), gradient(is, i))/8 {
				marks.marks[i] = 1
			}
		}
	}
	return marks
}

// countIn counts the marks in a box of the canvas.
func (s *Surface) countIn(marks bitmap, box image.Rectangle) (n int) {
	box = box.Intersect(s.bounds())
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for i := y*s.Canvas.X + box.Min.X; i < y*s.Canvas.X+box.Max.X; i++ {
			if marks.has(i) {
				n++
			}
		}
	}
	return n
}

// findJumps looks for most of a hand coming or going within one frame, with no motion before or after. A hand that is
// merely quick speeds up and slows down.
func (g *Generated) findJumps(start canvasFrame) error {
	const sudden, leastShare = 6, 100
	area := func(n int) int { return g.poses[min(max(n, 0), len(g.poses)-1)].hand.area }
	deepest := slices.MaxFunc(g.poses, func(a, b pose) int { return a.hand.area - b.hand.area }).hand.area
	for n := 1; n < len(g.poses); n++ {
		in, out := n-1, n
		if area(n) > area(n-1) {
			in, out = n, n-1
		}
		calm := sudden*core.Abs(area(in)-area(2*in-out)) < area(in)
		// It may also be there for one frame only, before it blinks out.
		blinks := out > in && 2*max(area(out+1), area(out+2), area(out+3)) > area(in)
		large := 2*area(in) > deepest && area(in) > len(start.cells)/leastShare
		if !calm && !blinks || !large || 2*sudden*area(out) >= area(in) || !g.poses[out].found {
			continue
		}
		// If the hand was there but was not detected, the frame still differs from the first.
		box := g.poses[in].hand.box
		gone, err := g.onCanvas(out)
		there, failure := g.onCanvas(in)
		if err = cmp.Or(err, failure); err != nil {
			return err
		}
		if 4*g.countIn(gone.differenceFrom(start).packed(), box) < g.countIn(there.differenceFrom(start).packed(), box) {
			g.Jumps = append(g.Jumps, Jump{g.at(n - 1), g.at(n), core.BoxOf(box.Intersect(g.bounds().Inset(8)))})
		}
	}
	return nil
}
