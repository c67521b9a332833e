// Package nav is the loop's interface to the robot and its camera. It sends commands through
// the gate, numbers the viewpoints that they lead to, and takes frames with the robot at rest.
package nav

import (
	"cmp"
	"context"
	"math"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/perception"
)

// Robot is what the loop needs of actuation.Gate.
type Robot interface {
	Abilities() core.Abilities
	// FeedWatchdog keeps the heartbeat going for a phase of the loop.
	FeedWatchdog(phase time.Duration)
	Check(command core.Command) *core.RefusedError
	Forbids(command core.Command) bool
	Do(ctx context.Context, command core.Command) (core.Outcome, error)
	Moved() time.Time
	Heated() string
	Stop() error
}

// Rig is the hardware of a run.
type Rig struct {
	Robot  Robot
	Camera perception.Source
	Lens   perception.Lens
	Clock  core.Clock
	// CameraTimeout is the longest that Camera.Next can take.
	CameraTimeout time.Duration
	// MaxFrameAge is the gate's limit.
	MaxFrameAge time.Duration
	// Armed is the gate's state. If it is false, moves to a view are only announced, and the first action ends the run.
	Armed bool
	// Confirm asks a person for a yes. It is needed where the gate wants one.
	Confirm func(ctx context.Context, proposal Proposal) bool
}

// Shot is a frame with where and when in the run it was taken.
type Shot struct {
	core.Frame
	// Viewpoint is the same for shots from one pose.
	Viewpoint int
	// Heading is how many degrees the camera has turned, since the start or the last approach.
	Heading float64
	// Epoch rises whenever the world may have changed: with each control, wait and request for help.
	Epoch int
}

// Driver is for the loop's goroutine alone.
type Driver struct {
	Rig
	log     record.Log
	monitor *perception.FrameMonitor
	events  inbox
	poses   poses
	epoch   int

	odometer odometer
	// beforeMove, if set, is called once, before the next move that the gate would pass.
	beforeMove func() error
}

// NewDriver starts to watch the camera. It must be closed.
func NewDriver(rig Rig, log record.Log) *Driver {
	d := &Driver{Rig: rig, log: log, poses: newPoses()}
	d.monitor = perception.NewFrameMonitor(rig.Camera, perception.MonitorOptions{
		Report: d.onEvent, Timeout: rig.CameraTimeout, MaxFrameAge: rig.MaxFrameAge, Clock: rig.Clock,
	})
	return d
}

// Close stops watching.
func (d *Driver) Close() { d.monitor.Close() }

// Can reports whether the robot offers all of the verbs.
func (d *Driver) Can(verbs ...core.Verb) bool { return d.Robot.Abilities().Can(verbs...) }

// Viewpoint numbers the present pose.
func (d *Driver) Viewpoint() int { return d.poses.now }

// ViewpointAfter numbers the pose that some moves would lead to from another.
func (d *Driver) ViewpointAfter(from int, moves []core.Action) int {
	return d.poses.after(from, moves...)
}

// Look returns a sharp frame that is captured from now on.
func (d *Driver) Look(ctx context.Context) (Shot, error) {
	frame, err := d.monitor.Sharpest(ctx, d.atRest())
	return d.shot(frame), err
}

// Newest returns the first frame that is captured after a gap. A command uses it, having no time to wait for the sharpest.
func (d *Driver) Newest(ctx context.Context, gap time.Duration) (Shot, error) {
	frame, err := d.monitor.Next(ctx, d.atRest().Add(gap))
	return d.shot(frame), err
}

// Glance is Newest for a caller that takes many frames. While nothing changes, those frames may share one picture.
func (d *Driver) Glance(ctx context.Context, gap time.Duration) (Shot, error) {
	d.allowOneLook()
	frame, err := d.monitor.Glance(ctx, gap)
	return d.shot(frame), err
}

func (d *Driver) shot(frame core.Frame) Shot {
	return Shot{frame, d.poses.now, d.poses.headings[d.poses.now], d.epoch}
}

// allowOneLook keeps the heartbeat going for as long as the camera may take to give a sharp frame.
func (d *Driver) allowOneLook() { d.Robot.FeedWatchdog(3*d.CameraTimeout + time.Second) }

// atRest returns when the camera will have stopped swaying. It also feeds the watchdog for the look that follows.
func (d *Driver) atRest() time.Time {
	const settleTime = 200 * time.Millisecond
	d.allowOneLook()
	now := d.Clock.Now()
	if settled := d.Robot.Moved().Add(settleTime); settled.After(now) {
		return settled
	}
	return now
}

// Sleep lets time pass, in which the world may change.
func (d *Driver) Sleep(ctx context.Context, duration time.Duration) error {
	d.epoch++
	d.Robot.FeedWatchdog(duration + 5*time.Second)
	return d.Clock.Sleep(ctx, duration)
}

// AroundAction returns the frames from just before the last action on a control, and just after the retract. They may be empty.
func (d *Driver) AroundAction() (before, after core.Frame, err error) {
	return d.monitor.Around(d.Robot.Moved())
}

// Withdraw retracts after an action on a control, and looks. tip is where the finger was seen to touch, or nil.
func (d *Driver) Withdraw(ctx context.Context) (tip *core.Point, after Shot, err error) {
	d.allowOneLook()
	if err = cmp.Or(d.monitor.Acted(ctx), d.Retract(ctx)); err == nil {
		after, err = d.Look(ctx)
	}
	if at, seen := d.monitor.Fingertip(); seen {
		tip = &at
	}
	return tip, after, err
}

// FieldOfView is roughly the degrees that a frame spans, across and down.
func (d *Driver) FieldOfView(frame core.Frame) (across, down float64) {
	size, focal := frame.Image.Rect.Size(), d.Focal(frame)
	degrees := func(pixels int) float64 { return math.Atan(float64(pixels)/2/focal) * 360 / math.Pi }
	return degrees(size.X), degrees(size.Y)
}

// Focal is the focal length in pixels, or that of a usual camera where the lens is not configured.
func (d *Driver) Focal(frame core.Frame) float64 {
	const step = 20
	centre := frame.Bounds().Centre()
	a, _ := d.Lens.Aim(frame, centre)
	b, err := d.Lens.Aim(frame, core.Point{centre[0] + step, centre[1]})
	if err != nil || a.Ray == nil {
		return float64(max(a.Size[0], a.Size[1])) / 2 / math.Tan(usualFOV*math.Pi/360)
	}
	return step / math.Hypot(a.Ray[0]-b.Ray[0], a.Ray[1]-b.Ray[1])
}

const usualFOV = 70

// Bearing is roughly how many degrees to the left a box is. It is rounded, so that the same view gives the same moves.
func (d *Driver) Bearing(frame core.Frame, box core.Box) float64 {
	const step = 10
	size := frame.Image.Rect.Size()
	left := float64(size.X/2-box.Centre()[0]) / float64(max(size.X, size.Y))
	return step * math.Round(left*cmp.Or(d.Lens.FOV, usualFOV)/step)
}
