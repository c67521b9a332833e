// Package session is the one wiring of the loop. tci run, serve, demo and trials all drive a robot through it, under the same limits.
package session

import (
	"context"

	"tci/actuation"
	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/internal/agent"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/handeye"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/perception"
	"tci/planner"
)

// Session is one goal, with the parts that pursue it.
type Session struct {
	Config configs.Config
	Goal   string
	// Task is nil for an open goal.
	Task *planner.Task
	// Armed lets the robot move, and Confirming has each control wait for a yes.
	Armed, Confirming bool
	Plain, NoLearning bool
	// ArmOut is true if an earlier run may have left the arm out.
	ArmOut bool
	// GoTo is the request's place, which the robot goes to first. It may be "".
	GoTo string
	// Pointed is a box that a person drew round the first control. Its frame is zero if nobody did.
	Pointed Pointed
	// HandEye is the file that keeps the hand-eye offset between runs, or "".
	HandEye string

	Clock   core.Clock
	Planner *planner.Planner
	// Memory is nil where no panels are kept.
	Memory *memory.Memory
	Log    record.Log
	// Journal takes the gate's events.
	Journal actuation.Journal
	// Ask and Confirm reach the person beside the robot. Either may be nil.
	Ask     func(ctx context.Context, question string) (string, error)
	Confirm func(ctx context.Context, proposal nav.Proposal) bool
	// Observe, if set, wraps the gate, so that a trial can hold each command against the truth.
	Observe func(nav.Robot) nav.Robot
}

// Pointed is a box in a frame of the robot's camera.
type Pointed struct {
	Frame core.Frame
	Box   core.Box
}

// Dialer opens the connection to the robot.
type Dialer = func(context.Context) (wire.Conn, error)

// Run connects the robot and runs the loop. The camera stays the caller's, and the connection is closed at the end.
func (s Session) Run(ctx context.Context, camera perception.Source, lens perception.Lens, dial Dialer) (record.Result, error) {
	result := record.NoResult()
	err := s.WithRobot(ctx, camera, lens, dial, func(rig nav.Rig, handEye *handeye.Record) (err error) {
		c := s.Config
		loop := agent.Loop{
			Rig: rig, Planner: s.Planner, Memory: s.Memory.Visit(c.Place), Log: s.Log, Ask: s.Ask, MaxSteps: c.Limits.MaxSteps,
			ArmOut: s.ArmOut, Plain: s.Plain, Place: c.Place, GoTo: s.GoTo, HandEye: handEye,
			Pointed: aim.Sighting{Shot: nav.Shot{Frame: s.Pointed.Frame}, Box: s.Pointed.Box},
		}
		if loop.Memory != nil {
			loop.Memory.ReadOnly = s.NoLearning || !c.MayLearn()
		}
		result, err = loop.Run(ctx, s.Goal, s.Task)
		return err
	})
	return result, err
}

// WithRobot holds the robot, behind the gate, for as long as use runs. It saves the hand-eye offset if use changes it.
func (s Session) WithRobot(
	ctx context.Context, camera perception.Source, lens perception.Lens, dial Dialer, use func(nav.Rig, *handeye.Record) error,
) error {
	c := s.Config
	stored, err := handeye.Load(s.HandEye)
	if s.Armed && err == nil {
		err = s.Memory.CheckForbidden()
	}
	if err == nil {
		err = s.checkCamera(ctx, camera, lens)
	}
	if err != nil {
		return err
	}
	conn, err := dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	gate, err := actuation.Connect(ctx, conn, actuation.Options{
		Limits: c.GateLimits(), Confirm: s.Confirming, Clock: s.Clock, Journal: s.Journal,
		ConnectTimeout: c.Robot.ConnectTimeout, MotionTimeout: c.Robot.MotionTimeout,
	})
	if err != nil {
		return err
	}
	defer gate.Close()
	if s.Armed {
		if err := gate.Arm(ctx); err != nil {
			return err
		}
	}
	rig := nav.Rig{
		Robot: gate, Camera: camera, Lens: lens, Clock: s.Clock, Armed: s.Armed, Confirm: s.Confirm,
		CameraTimeout: c.Camera.Timeout + c.Camera.Latency, MaxFrameAge: c.Limits.MaxFrameAge,
	}
	if s.Observe != nil {
		rig.Robot = s.Observe(gate)
	}
	if robot := gate.Abilities(); stored.Boot != robot.Boot || stored.Robot != robot.Name {
		stored = handeye.Record{Robot: robot.Name, Boot: robot.Boot}
	}
	handEye := stored
	err = use(rig, &handEye)
	if changed := handEye.Offset != stored.Offset || handEye.Version != stored.Version; changed && s.HandEye != "" {
		if failure := handEye.Save(s.HandEye); failure != nil {
			s.Log.Say("note", "the hand-eye offset was not kept: "+failure.Error())
		}
	}
	return err
}

// checkCamera keeps the robot from being claimed until there is something to see, and a ray to aim by.
func (s Session) checkCamera(ctx context.Context, camera perception.Source, lens perception.Lens) error {
	first, err := camera.Next(ctx, s.Clock.Now())
	if err == nil {
		_, err = lens.Aim(first, first.Bounds().Centre())
	}
	return err
}
