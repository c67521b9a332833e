package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/devices"
	"tci/internal/doctor"
	"tci/perception"
)

func (a *app) doctorCommand() *cobra.Command {
	var flags modelFlags
	var watch time.Duration
	var states int
	cmd := &cobra.Command{
		Use:   "doctor --config FILE",
		Short: "Check the camera, models, label reader, robot and disk, and say what to mend",
		Long: `Check the camera, models, label reader, robot and disk, and say what to do about each fault.
Nothing moves. Each model gets a dozen or two questions on drawn pictures, and none from the camera.
With no config, only the models that flags name are checked.

Exit status: 0 ready, perhaps with warnings; 1 a check failed; 2 bad usage or config;
4 a camera, model or robot could not be used.`,
		Example: "  tci doctor --config tci.yaml\n  tci doctor --config tci.yaml --json\n  tci doctor --model ollama:qwen3-vl:4b-instruct",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if watch < 500*time.Millisecond || watch > 10*time.Minute {
				return fmt.Errorf("--watch is %s; use 500ms to 10m", watch)
			}
			if states < 0 || states > 1000 {
				return fmt.Errorf("--states is %d; use 0 to 1000", states)
			}
			return a.preflight(cmd.Context(), flags, watch, states)
		},
	}
	flags.add(cmd.Flags())
	cmd.Flags().DurationVar(&watch, "watch", 3*time.Second, "how long to watch the camera")
	cmd.Flags().IntVar(&states, "states", 0, "estimate each reader's error rates from `N` drawn states, at three calls each")
	return cmd
}

func (a *app) preflight(ctx context.Context, flags modelFlags, watch time.Duration, states int) error {
	c, err := flags.load()
	if err != nil {
		return err
	}
	d := &doctor.Doctor{Printer: progress.New(a.narration(), c.Secrets()), Secrets: c.Secrets(), States: states}
	models, err := candidates(c, d.Printer)
	if err != nil {
		return err
	}
	if flags.config != "" {
		err = a.checkDevices(ctx, d, flags.config, c, watch)
	} else if len(models) == 0 {
		err = errors.New("name a --config FILE, which `tci init` writes, or a --model to check")
	}
	if err != nil {
		return err
	}
	var able doctor.Abilities
	for _, model := range models {
		if ctx.Err() == nil {
			found := d.Model(ctx, model)
			able.Points, able.Plans = able.Points || found.Points, able.Plans || found.Plans
		}
	}
	if flags.config != "" && ctx.Err() == nil {
		if len(models) == 0 {
			d.Missing("model", doctor.Skip, "")
		}
		d.Scope(able, d.Labels(ctx, c), c.PanelsDir() != "" && d.Panels(c.PanelsDir()))
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return a.sayReadiness(d)
}

func (a *app) checkDevices(ctx context.Context, d *doctor.Doctor, file string, c configs.Config, watch time.Duration) error {
	lens, err := devices.Lens(c.Camera)
	if err = cmp.Or(err, devices.CheckLive(c, file, false)); err != nil {
		return err
	}
	log := zap.NewNop() // The findings say the same.
	if a.verbose {
		log = a.logger()
	}
	d.Camera(ctx, c, lens, func() (*perception.Camera, error) { return devices.OpenCamera(c.Camera, core.WallClock{}, log) }, watch)
	if ctx.Err() == nil {
		d.Robot(ctx, c, func() (wire.Conn, error) { return devices.DialRobot(ctx, c.Robot, wire.OpenSerial) })
	}
	if ctx.Err() == nil {
		d.HandEye(c)
		d.Disk(c)
	}
	return nil
}

func (a *app) sayReadiness(d *doctor.Doctor) error {
	failures, warnings, verdict := d.Count(doctor.Fail), d.Count(doctor.Warn), "READY"
	if failures > 0 {
		verdict, a.status = "NOT READY", statusFailed
		if d.Unusable {
			a.status = statusUnusable
		}
	}
	d.Printer.Say(verdict, fmt.Sprintf("%d passed, %d warned, %d failed", d.Count(doctor.Pass), warnings, failures))
	if a.json {
		return printJSON(map[string]any{"ready": failures == 0, "warnings": warnings, "failures": failures, "checks": d.Findings})
	}
	return nil
}
