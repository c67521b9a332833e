package aim

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/handeye"
)

// After this many corrections, a fingertip that still seems off is more likely to be misdetected.
const maxTipCorrections = 2

// pattern has the offsets to try if the fingertip was not seen. Together they cover an error of up to the key's size.
var pattern = []controlPoint{{0.5, 0.5}, {-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}}

// Execution is an operation that was carried out.
type Execution struct {
	Operation
	Aimed nav.Aimed
	// Tip is where the finger was seen to touch, or nil.
	Tip *core.Point
}

// corrections is what has been tried on a control that did nothing.
type corrections struct {
	// otherEnd is set once one end has done nothing, until the other has been tried.
	otherEnd      string
	bothEnds      bool
	tips, pattern int
	// centre is the offset that the pattern lies round.
	centre image.Point
	// before is the hand-eye offset from before any correction, or nil.
	before *handeye.Offset
}

// Correct reports whether there is a better aim for an operation that had no effect. If not, it restores the hand-eye offset.
func (a *Aimer) Correct(ctx context.Context, s Execution) (bool, error) {
	c := a.control(s.Name, s.Aimed.Shot.Epoch)
	if c.before == nil {
		c.before = new(a.HandEye.Offset)
	}
	explanation, err := a.correct(ctx, c, s)
	if explanation == "" {
		a.HandEye.Offset, c.otherEnd = *c.before, ""
		c.tips, c.pattern = maxTipCorrections, len(pattern)
		return false, err
	}
	a.Log.Say("recover", explanation)
	return true, err
}

func (a *Aimer) correct(ctx context.Context, c *control, s Execution) (explanation string, err error) {
	box, frame := s.Aimed.Box, s.Aimed.Shot.Frame
	meant, size := s.at.in(box.Centre(), box), box.Rect().Size()
	if miss, missed := s.miss(meant); missed && c.tips < maxTipCorrections {
		c.tips++
		if moved, err := a.shift(ctx, s, a.offsetIn(frame).Sub(miss), image.Point{}); moved || err != nil {
			return fmt.Sprintf("the fingertip was seen %v pixels off, so the aim is corrected", miss), err
		}
		if !box.Contains(*s.Tip) {
			return "", nil // The other end would be missed too.
		}
	}
	axis, sign := axisOf(s.Action.Direction)
	twoEnded := s.Action.Direction != "" && s.Kind.TwoEnded()
	if twoEnded && !c.bothEnds && !s.certain && !s.given {
		c.otherEnd, c.bothEnds = OppositeEnd(s.Action.Direction), true
		return "that did nothing, so the " + string(s.Kind) + " is tried the other way", nil
	}
	var steps []controlPoint
	switch {
	case s.Tip == nil && !twoEnded:
		steps = pattern
	case s.Action.Verb == core.Flip && s.certain:
		steps = make([]controlPoint, 2)
		steps[0][axis], steps[1][axis] = sign/2, -sign/2
	}
	if c.pattern == 0 {
		c.centre = a.offsetIn(frame)
	}
	for c.pattern < len(steps) {
		step := steps[c.pattern].in(core.Point{}, box)
		c.pattern++
		// Any of these offsets may add to the error, so the other controls must be a whole key away from the new point.
		if moved, err := a.shift(ctx, s, c.centre.Add(image.Pt(step[0], step[1])), size); moved || err != nil {
			return fmt.Sprintf("that did nothing, so the aim is moved by %v pixels", step), err
		}
	}
	return "", nil
}

// miss returns how far the fingertip was from where it was meant to be, if that could be why nothing happened.
func (s Execution) miss(meant core.Point) (image.Point, bool) {
	if s.Tip == nil || s.Action.Verb == core.Swipe {
		return image.Point{}, false
	}
	miss, size := image.Pt(s.Tip[0]-meant[0], s.Tip[1]-meant[1]), s.Aimed.Box.Rect().Size()
	unsure := s.Aimed.Shot.Frame.Bounds().LongSide() / 100
	slack := image.Pt(max(unsure, size.X*35/100), max(unsure, size.Y*35/100))
	if s.Action.Direction != "" {
		// A rocker's half is short, so less slack is allowed along it. A flip starts beside its lever, so only a sideways miss counts.
		axis, _ := axisOf(s.Action.Direction)
		along, allowed := []*int{&miss.X, &miss.Y}[axis], []*int{&slack.X, &slack.Y}[axis]
		if *allowed = max(unsure, *allowed*2/5); s.Action.Verb == core.Flip {
			*along = 0
		}
	}
	return miss, core.Abs(miss.X) > slack.X || core.Abs(miss.Y) > slack.Y
}

// shift sets the offset, unless a finger that truly went to the new pixel would come within a margin of another control.
func (a *Aimer) shift(ctx context.Context, s Execution, offset, margin image.Point) (bool, error) {
	box, frame := s.Aimed.Box, s.Aimed.Shot.Frame
	a.Driver.Robot.FeedWatchdog(a.Planner.Timeout())
	others, known, err := a.Planner.OtherControls(ctx, frame, box)
	if err != nil {
		return false, err
	}
	stored, err := a.Memory.Nearby(frame.Image, s.Name, frame.Bounds())
	for _, control := range stored {
		known = true
		if !control.Box.Contains(box.Centre()) {
			others = append(others, control.Box.Rect())
		}
	}
	meant := s.at.in(box.Centre(), box)
	before := pixelsOf(*a.control(s.Name, s.Aimed.Shot.Epoch).before, frame)
	at := image.Pt(meant[0], meant[1]).Add(offset).Sub(before)
	finger := image.Rectangle{Min: at.Sub(margin), Max: at.Add(margin)}.Inset(-frame.Bounds().LongSide() / 200)
	if err != nil || !known {
		return false, err
	}
	if slices.ContainsFunc(others, finger.Overlaps) {
		a.Log.Say("recover", "a correction is left out, since it could land on another control")
		return false, nil
	}
	ranges, err := a.Driver.Ranges(ctx, box.Centre())
	if err == nil {
		side := float64(frame.Bounds().LongSide())
		a.HandEye.Offset = handeye.Offset{float64(offset.X) / side, float64(offset.Y) / side}
		a.HandEye.Metres = math.Hypot(float64(offset.X), float64(offset.Y)) * ranges[0] / a.Driver.Focal(frame)
	}
	return err == nil, err
}

func (a *Aimer) offsetIn(frame core.Frame) image.Point { return pixelsOf(a.HandEye.Offset, frame) }

func pixelsOf(offset handeye.Offset, frame core.Frame) image.Point {
	side := float64(frame.Bounds().LongSide())
	return image.Pt(int(math.Round(offset[0]*side)), int(math.Round(offset[1]*side)))
}
