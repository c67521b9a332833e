package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tci/actuation"
	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/conform"
	"tci/internal/devices"
)

// robotFlags say where the robot is. They override the config.
type robotFlags struct {
	config, serial, broker, topic string
	baud                          int
}

func (a *app) robotCommand() *cobra.Command {
	var f robotFlags
	cmd := &cobra.Command{
		Use: "robot", Short: "Check a robot against the protocol, calibrate it, stop it, or release it",
		Example: "  tci robot check --serial /dev/ttyACM0\n  tci robot stop --config lab.yaml",
		Args:    cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := cmd.PersistentFlags()
	flags.StringVar(&f.config, "config", "", "the config `FILE`")
	flags.StringVar(&f.serial, "serial", "", "the robot's serial `DEVICE`")
	flags.IntVar(&f.baud, "baud", 0, "its baud rate (default 115200)")
	flags.StringVar(&f.broker, "mqtt", "", "the broker's `URL`; a password comes from $TCI_MQTT_PASSWORD")
	flags.StringVar(&f.topic, "topic", "", "the robot's MQTT topic (default tci/robot)")
	cmd.AddCommand(a.robotCheckCommand(&f), a.robotCalibrateCommand(&f), &cobra.Command{
		Use: "stop", Short: "Stop the robot, whoever drives it, until `tci robot release`", Args: arguments(0, 0),
		Example: "  tci robot stop --config lab.yaml\n  tci robot stop --mqtt mqtt://127.0.0.1:1883 --topic tci/robot",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.with(context.WithoutCancel(cmd.Context()), wire.ShareSerial, func(c configs.Config, conn wire.Conn) error {
				return a.sayLatched(true, actuation.Latch(conn, core.WallClock{}, c.Robot.ConnectTimeout))
			})
		},
	}, &cobra.Command{
		Use: "release", Short: "End a latched stop. Nothing moves until the next run", Args: arguments(0, 0),
		Example: "  tci robot release --config lab.yaml",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.with(cmd.Context(), wire.OpenSerial, func(c configs.Config, conn wire.Conn) error {
				return a.sayLatched(false, actuation.Unlatch(cmd.Context(), conn, core.WallClock{}, c.Robot.ConnectTimeout))
			})
		},
	})
	return cmd
}

func (a *app) sayLatched(latched bool, err error) error {
	if err != nil {
		return err
	}
	if a.json {
		return printJSON(map[string]bool{"latched": latched})
	}
	state := "released"
	if latched {
		state = "stopped, until `tci robot release`"
	}
	progress.New(os.Stdout, nil).Say("robot", state)
	return nil
}

func (a *app) robotCheckCommand(f *robotFlags) *cobra.Command {
	var options conform.Options
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Test a robot against the protocol, and say which rule it breaks",
		Long: `Test a robot against the protocol, and say which rule it breaks. Without --arm it sends no command.
With it, the robot makes a few small motions, and one that breaks the rules may make more: give it room.`,
		Example: "  tci robot check --serial /dev/ttyACM0\n  tci robot check --config lab.yaml --arm",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.with(cmd.Context(), wire.OpenSerial, func(c configs.Config, conn wire.Conn) error {
				options.Force, options.ConnectTimeout, options.MotionTimeout = c.Limits.Force, c.Robot.ConnectTimeout, c.Robot.MotionTimeout
				options.Say = progress.New(a.narration(), c.Secrets()).Say
				return a.checkRobot(cmd.Context(), conn, options)
			})
		},
	}
	cmd.Flags().BoolVar(&options.Armed, "arm", false, "let the robot move, which the rules about commands need")
	cmd.Flags().StringVar((*string)(&options.Action), "action", "", "the `ACTION` to test with (default: the mildest on offer)")
	return cmd
}

func (a *app) checkRobot(ctx context.Context, conn wire.Conn, options conform.Options) error {
	report, err := conform.Check(ctx, conn, options)
	if err != nil {
		return err
	}
	counts := map[string]int{}
	for _, finding := range report.Rules {
		counts[finding.Status]++
	}
	verdict := "PASSED"
	if !report.Passed {
		verdict, a.status = "FAILED", statusFailed
	}
	if report.Armed {
		options.Say("note", fmt.Sprintf("this hears only what the robot says; you should have seen it start %d motions", report.Motions))
	}
	options.Say(verdict,
		fmt.Sprintf("%d rules kept, %d broken, %d not tried", counts[conform.Pass], counts[conform.Fail], counts[conform.Skip]))
	return a.printIfJSON(report)
}

// with connects to the robot for as long as use runs.
func (f *robotFlags) with(ctx context.Context, open devices.SerialOpener, use func(configs.Config, wire.Conn) error) (err error) {
	c := configs.Defaults()
	if f.config != "" {
		if c, err = configs.LoadRobot(f.config); err != nil {
			return err
		}
	}
	r := &c.Robot
	if f.serial != "" || f.broker != "" {
		r.Serial.Device, r.MQTT.Broker, r.MQTT.PasswordEnv = f.serial, f.broker, cmp.Or(r.MQTT.PasswordEnv, "TCI_MQTT_PASSWORD")
	}
	r.Serial.Baud, r.MQTT.Topic = cmp.Or(f.baud, r.Serial.Baud), cmp.Or(f.topic, r.MQTT.Topic)
	if (r.Serial.Device == "") == (r.MQTT.Broker == "") {
		return errors.New("name one robot, with --serial DEVICE, --mqtt URL, or a --config FILE that has one")
	}
	conn, err := devices.DialRobot(ctx, *r, open)
	if err != nil {
		return err
	}
	defer conn.Close()
	return use(c, conn)
}
