package main

import (
	"context"
	"errors"

	"tci/internal/agent/nav"
	"tci/internal/handeye"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/serve/show"
	"tci/internal/session"
)

// show lets the person at the console lead the robot, and stores the goal that they show.
func (s *service) show(ctx context.Context, e *episode, parts *answerers, job *daemon.Job) error {
	if !e.config.MayLearn() {
		return errors.New("a goal that is shown is stored with whole frames, which record.pictures: panel rules out")
	}
	if err := e.log().Add(record.Goal{Goal: job.Goal}); err != nil {
		return err
	}
	demonstration := &show.Demonstration{
		Goal: job.Goal, Place: e.config.Place, ArmOut: e.armOut,
		Planner: &parts.Planner, Labels: s.panelFolder().Labels, Memory: e.memory, Log: e.log(), Prompt: job.Prompt,
	}
	return e.drive(parts, func(wired session.Session) (record.Result, error) {
		result := record.NoResult()
		err := wired.WithRobot(ctx, s.camera, s.lens, job.Robot, func(rig nav.Rig, handEye *handeye.Record) (err error) {
			result, e.taught, err = demonstration.Run(ctx, rig, *handEye)
			return err
		})
		return result, err
	})
}
