package main

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/record"
	"tci/internal/session"
	"tci/planner"
)

func (a *app) runCommand() *cobra.Command {
	var flags modelFlags
	var taskFile, recordDir string
	e := &episode{clock: core.WallClock{}}
	cmd := &cobra.Command{
		Use:   `run ["GOAL"] --config FILE`,
		Short: "Pursue one goal, or follow a task file, with a camera and a robot",
		Example: `  tci run "turn off the lights" --config lab.yaml          # Shows what it would send.
  tci run "turn off the lights" --config lab.yaml --arm
  tci run --task hot-chocolate.yaml --config lab.yaml --arm
  tci run --goal-sound goal.wav --config lab.yaml --model gemini:gemini-flash-latest`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			config, err := flags.load()
			config.Record.Dir = cmp.Or(recordDir, config.Record.Dir)
			e.panels.apply(&config)
			e.config = config
			return a.recorded(e, func() error {
				if err := cmp.Or(err, e.takeGoal(strings.Join(args, ""), taskFile), e.checkLive(flags.config), e.recallUnfinished()); err != nil {
					return err
				}
				return e.runLive(cmd.Context(), a.logger())
			})
		},
	}
	flags.add(cmd.Flags())
	e.panels.add(cmd.Flags(), "the config's, or $TCI_PANELS")
	e.plain.add(cmd.Flags())
	cmd.Flags().StringVar(&taskFile, "task", "", "a task `FILE`, with the goal's steps and checks")
	cmd.Flags().StringVar(&e.goalSound, "goal-sound", "", "a sound `FILE` with the goal spoken, for a model that hears")
	cmd.Flags().BoolVar(&e.armed, "arm", false, "let the robot move")
	cmd.Flags().BoolVar(&e.confirm, "confirm", false, "show each control before it is operated, and wait for a yes")
	cmd.Flags().StringVar(&recordDir, "record-dir", "", "the `DIR` that gets the run's folder (default runs)")
	return cmd
}

// takeGoal leaves a spoken goal until there are models to hear it.
func (e *episode) takeGoal(goal, taskFile string) error {
	if e.goalSound == "" {
		return e.setGoal(goal, taskFile)
	}
	if goal+taskFile != "" {
		return errors.New("give one of a goal, --task and --goal-sound")
	}
	return nil
}

func (e *episode) setGoal(goal, taskFile string) (err error) {
	if taskFile != "" {
		if goal != "" {
			return errors.New("give a goal or --task, not both; a task file has its own goal")
		}
		if e.task, err = planner.LoadTask(taskFile); err != nil {
			return err
		}
		goal = e.task.Goal
	}
	e.summary.Goal, err = planner.CheckGoal(goal)
	return err
}

func (e *episode) checkLive(configFile string) error {
	switch c := e.config; {
	case configFile == "":
		return errors.New("name the camera and the robot with --config FILE; configs/ has samples, and `tci sim --write-config FILE` writes one")
	case c.Camera.URL == "":
		return errors.New(configFile + ": camera.url is missing; add it, such as rtsp://127.0.0.1:8554/head")
	case c.Robot.Serial.Device == "" && c.Robot.MQTT.Broker == "":
		return errors.New(configFile + ": the robot is missing; add robot.serial.device or robot.mqtt.broker")
	case e.armed && !c.Camera.Live():
		return errors.New(configFile + ": camera.url is a file, and no robot may move by a recording; " +
			"use an rtsp:// or USB camera, or leave out --arm")
	}
	return nil
}

// runLive builds the parts in order, and releases them in reverse.
func (e *episode) runLive(ctx context.Context, log *zap.Logger) error {
	lens, err := lensOf(e.config.Camera)
	if err != nil {
		return err
	}
	parts, err := newAnswerers(e.config, e.printer)
	if err != nil {
		return err
	}
	defer parts.close()
	if e.goalSound != "" {
		if err := e.hearGoal(ctx, parts); err != nil {
			return err
		}
	}
	if err := e.remember(parts); err != nil {
		return err
	}
	if err := e.assign(ctx, parts); err != nil {
		return err
	}
	camera, err := openSource(e.config.Camera, e.clock, log)
	if err != nil {
		return err
	}
	defer camera.Close()
	defer e.film(camera)()
	return e.drive(parts, func(s session.Session) (record.Result, error) {
		return s.Run(ctx, camera, lens, func(ctx context.Context) (wire.Conn, error) { return dialRobot(ctx, e.config.Robot, wire.OpenSerial) })
	})
}
