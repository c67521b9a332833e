// Package calibrate measures a robot's hand-eye error: it presses the middle of a printed target, and sees where the finger lands.
package calibrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/handeye"
	"tci/internal/record"
	"tci/perception/recognise"
	"tci/planner"
)

const (
	presses = 3
	name    = "the calibration target"
)

var errNotInView = core.Unusable("the printed target is not in view; hang it flat on a wall, within a metre of the robot")

// Result is where the finger lands, from where it is aimed.
type Result struct {
	// Right and Down are in metres on the target, as the camera sees it. Metres is the whole error.
	Right  float64 `json:"right"`
	Down   float64 `json:"down"`
	Metres float64 `json:"metres"`
	// Spread is the furthest that any one press landed from the median.
	Spread float64 `json:"spread"`
	// Offset is the correction to add to each aim.
	Offset handeye.Offset `json:"offset"`
}

type calibration struct {
	*aim.Aimer
	index recognise.Index
	match recognise.Match
}

// Measure needs an armed robot. width is the printed target's, in metres. After an error, the robot has been stopped.
func Measure(ctx context.Context, rig nav.Rig, parts *planner.Planner, log record.Log, width float64) (result Result, err error) {
	defer context.AfterFunc(ctx, func() { _ = rig.Robot.Stop() })()
	c := &calibration{Aimer: &aim.Aimer{Driver: nav.NewDriver(rig, log), Planner: parts, Log: log}}
	defer c.Driver.Close()
	if result, err = c.measure(ctx, width); err != nil {
		err = errors.Join(err, rig.Robot.Stop())
	}
	return result, err
}

func (c *calibration) measure(ctx context.Context, width float64) (r Result, err error) {
	if err := c.goClose(ctx); err != nil {
		return r, err
	}
	var misses [2][]float64
	var target aim.Target
	for range presses {
		if target, err = c.find(ctx); err != nil {
			return r, err
		}
		miss, err := c.press(ctx, target)
		if err != nil {
			return r, err
		}
		misses[0], misses[1] = append(misses[0], float64(miss.X)), append(misses[1], float64(miss.Y))
	}
	metres, longer := width/side/c.match.Scale(middle), float64(target.Bounds().LongSide())
	x, y := core.Median(misses[0]), core.Median(misses[1])
	r = Result{Right: x * metres, Down: y * metres, Metres: math.Hypot(x, y) * metres, Offset: handeye.Offset{-x / longer, -y / longer}}
	for i := range presses {
		r.Spread = max(r.Spread, math.Hypot(misses[0][i]-x, misses[1][i]-y)*metres)
	}
	return r, nil
}

func (c *calibration) goClose(ctx context.Context) error {
	picture := Target()
	features, err := recognise.Describe(picture)
	if err == nil {
		_, err = c.index.Add(recognise.Entry{Features: features, Picture: func() (*image.RGBA, error) { return picture, nil }})
	}
	if err != nil {
		return err
	}
	target, err := c.find(ctx)
	if errors.Is(err, errNotInView) {
		if _, err = c.Search(ctx, name, func(shot nav.Shot, _ bool) (bool, error) { return c.shows(shot) }); err == nil {
			target, err = c.find(ctx)
		}
	}
	if err == nil && c.Driver.Can(core.Approach) {
		_, _, err = c.Send(ctx, core.Action{Verb: core.Approach, Target: name}, target)
	}
	if err == nil {
		err = c.Driver.MeasureDelay(ctx)
	}
	return err
}

func (c *calibration) shows(shot nav.Shot) (bool, error) {
	matches, err := c.index.Find(shot.Image)
	if len(matches) == 0 {
		return false, err
	}
	c.match = matches[0]
	_, whole := c.match.Place(middle)
	return whole, err
}

func (c *calibration) find(ctx context.Context) (aim.Target, error) {
	shot, err := c.Driver.Look(ctx)
	if err != nil {
		return aim.Target{}, err
	}
	shown, err := c.shows(shot)
	if !shown {
		return aim.Target{}, cmp.Or(err, errNotInView)
	}
	box, _ := c.match.Place(middle)
	return aim.Target{Name: name, Sighting: aim.Sighting{Shot: shot, Box: box}}, nil
}

// press returns the pixels from the aim to the fingertip.
func (c *calibration) press(ctx context.Context, target aim.Target) (image.Point, error) {
	press := core.Action{Verb: core.Press, Target: name, Count: 1}
	aimed, outcome, err := c.Send(ctx, press, target)
	// White paper is often taken for glare.
	if declined, _ := errors.AsType[aim.DeclinedError](err); declined.Flawed() {
		c.Tolerate(declined)
		aimed, outcome, err = c.Send(ctx, press, target)
	}
	if err != nil {
		return image.Point{}, err
	}
	tip, _, err := c.Driver.Withdraw(ctx)
	switch {
	case err != nil:
		return image.Point{}, err
	case outcome.Status != core.Finished:
		return image.Point{}, core.Unusable("robot: its press of the target ended %s", outcome.Status)
	case tip == nil:
		return image.Point{}, core.Unusable("the fingertip was not seen on the target; this needs a camera that stays still while the arm moves")
	}
	centre := aimed.Box.Centre()
	miss := image.Pt(tip[0]-centre[0], tip[1]-centre[1])
	c.Log.Say("see", fmt.Sprintf("the fingertip landed %v pixels from the aim", miss))
	return miss, nil
}
