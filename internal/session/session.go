// Package session is the one wiring of the loop. tci run, serve, demo and trials all drive a robot through it, under the same limits.
package session

import (
	"context"

	"tci/actuation"
	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/internal/agent"
	"tci/internal/agent/nav"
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
	// Lead, if set, has the armed robot in place of the loop, as a person who shows a goal does.
	Lead func(context.Context, nav.Rig) (record.Result, error)
}

// Run connects the robot and runs the loop. The camera stays the caller's, and the connection is closed at the end.
func (s Session) Run(ctx context.Context, camera perception.Source, lens perception.Lens, dial func(context.Context) (wire.Conn, error)) (record.Result, error) {
	c := s.Config
	var err error
	if s.Armed {
		err = s.Memory.CheckForbidden()
	}
	if err == nil {
		err = s.checkCamera(ctx, camera, lens)
	}
	if err != nil {
		return record.NoResult(), err
	}
	conn, err := dial(ctx)
	if err != nil {
		return record.NoResult(), err
	}
	defer conn.Close()
	gate, err := actuation.Connect(ctx, conn, actuation.Options{
		Limits: c.GateLimits(), Confirm: s.Confirming, Clock: s.Clock, Journal: s.Journal,
		ConnectTimeout: c.Robot.ConnectTimeout, MotionTimeout: c.Robot.MotionTimeout,
	})
	if err != nil {
		return record.NoResult(), err
	}
	defer gate.Close()
	if s.Armed {
		if err := gate.Arm(ctx); err != nil {
			return record.NoResult(), err
		}
	}
	loop := agent.Loop{
		Rig: nav.Rig{
			Robot: gate, Camera: camera, Lens: lens, Clock: s.Clock, Armed: s.Armed, Confirm: s.Confirm,
			CameraTimeout: c.Camera.Timeout + c.Camera.Latency, MaxFrameAge: c.Limits.MaxFrameAge,
		},
		Planner: s.Planner, Memory: s.Memory.Visit(c.Place), Log: s.Log, Ask: s.Ask, MaxSteps: c.Limits.MaxSteps, ArmOut: s.ArmOut, Plain: s.Plain,
	}
	if loop.Memory != nil {
		loop.Memory.ReadOnly = s.NoLearning || !c.MayLearn()
	}
	if s.Observe != nil {
		loop.Robot = s.Observe(gate)
	}
	if s.Lead != nil {
		return s.Lead(ctx, loop.Rig)
	}
	return loop.Run(ctx, s.Goal, s.Task)
}

// checkCamera keeps the robot from being claimed until there is something to see, and a ray to aim by.
func (s Session) checkCamera(ctx context.Context, camera perception.Source, lens perception.Lens) error {
	first, err := camera.Next(ctx, s.Clock.Now())
	if err == nil {
		_, err = lens.Aim(first, core.BoxOf(first.Image.Rect).Centre())
	}
	return err
}
