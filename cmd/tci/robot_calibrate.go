package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image/png"
	"io"

	"github.com/spf13/cobra"

	"tci/configs"
	"tci/core"
	"tci/core/ledger"
	"tci/core/progress"
	"tci/internal/agent/nav"
	"tci/internal/calibrate"
	"tci/internal/devices"
	"tci/internal/handeye"
	"tci/internal/record"
	"tci/internal/session"
	"tci/perception/labels"
	"tci/planner"
)

func (a *app) robotCalibrateCommand(f *robotFlags) *cobra.Command {
	var target string
	var millimetres float64
	var armed bool
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Measure how far the finger lands from its aim, on a printed target",
		Long: `Measure how far the finger lands from its aim. Print the target, and hang it flat on a wall at the height of the controls.
The robot goes to it, and presses its middle three times. Runs make up for the error until the robot restarts.`,
		Example: "  tci robot calibrate --target target.png\n  tci robot calibrate --config lab.yaml --size 160 --arm",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case target != "":
				return ledger.WriteFile(target, func(w io.Writer) error { return png.Encode(w, calibrate.Target()) })
			case !armed:
				return errors.New("the robot must press the target, so add --arm; --target FILE writes the picture to print")
			case !(millimetres >= 50 && millimetres <= 500):
				return fmt.Errorf("--size is %g; give the printed target's width, from 50 to 500 mm", millimetres)
			case f.config == "":
				return devices.CheckLive(configs.Config{}, "", armed)
			}
			c, err := configs.Load(f.config)
			if err = cmp.Or(err, devices.CheckLive(c, f.config, armed)); err != nil {
				return err
			}
			return a.calibrate(cmd.Context(), c, millimetres/1000)
		},
	}
	cmd.Flags().StringVar(&target, "target", "", "write the target to a PNG `FILE`, and do nothing else")
	cmd.Flags().Float64Var(&millimetres, "size", 160, "the printed target's width in `MM`")
	cmd.Flags().BoolVar(&armed, "arm", false, "let the robot move")
	return cmd
}

func (a *app) calibrate(ctx context.Context, c configs.Config, width float64) error {
	say := progress.New(a.narration(), c.Secrets()).Say
	lens, err := devices.Lens(c.Camera)
	if err != nil {
		return err
	}
	camera, err := devices.OpenSource(c.Camera, core.WallClock{}, a.logger())
	if err != nil {
		return err
	}
	defer camera.Close()
	s := session.Session{
		Config: c, Armed: true, Clock: core.WallClock{}, Journal: record.Discard{}, Log: record.Log{Store: record.Discard{}, Say: say},
		HandEye: handeye.Path(c.Record.Dir),
	}
	var result calibrate.Result
	err = s.WithRobot(ctx, camera, lens, devices.Dialer(c.Robot), func(rig nav.Rig, kept *handeye.Record) (err error) {
		if result, err = calibrate.Measure(ctx, rig, &planner.Planner{Detector: labels.Embedded()}, s.Log, width); err == nil {
			kept.Version, kept.Offset, kept.Metres = handeye.Version, result.Offset, result.Metres
		}
		return err
	})
	if err != nil {
		return err
	}
	say("hand-eye", fmt.Sprintf("the finger lands %.1f mm from its aim (%+.1f right, %+.1f down); the presses agree within %.1f mm",
		1000*result.Metres, 1000*result.Right, 1000*result.Down, 1000*result.Spread))
	return a.printIfJSON(result)
}
