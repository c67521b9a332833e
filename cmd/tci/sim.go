package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/core/progress"
	"tci/core/secret"
	"tci/scenarios"
	"tci/scenarios/sim"
)

type simFlags struct {
	world                                        worldFlags
	rtsp, publish, broker, topic, file, pictures string
	link, panels                                 string
	fps                                          int
	lapse                                        time.Duration
}

func (a *app) simCommand() *cobra.Command {
	var f simFlags
	cmd := &cobra.Command{
		Use:   "sim SCENARIO",
		Short: "Serve a simulated room as an RTSP camera and a serial or MQTT robot",
		Long: `Serve a simulated room as an RTSP camera and a robot on a pseudo-terminal or an MQTT broker.
It prints each contact and, on Ctrl-C, the true state.

SCENARIO is a file, or one of ` + strings.Join(scenarios.Bundled(), ", ") + ".",
		Example: "  tci sim microwave --write-config sim.yaml\n" +
			"  tci sim light-switch --mqtt mqtt://127.0.0.1:1883 --publish rtsp://127.0.0.1:8554/head",
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.simulate(cmd.Context(), args[0], f) },
	}
	flags := cmd.Flags()
	f.world.add(flags)
	flags.StringVar(&f.rtsp, "rtsp", "127.0.0.1:8554", "serve the camera at this `ADDRESS`; port 0 takes a free one")
	flags.StringVar(&f.publish, "publish", "", "send the camera to the RTSP server at this `URL` instead")
	flags.StringVar(&f.broker, "mqtt", "", "put the robot on the broker at this `URL`, and not on a pseudo-terminal")
	flags.StringVar(&f.topic, "topic", "tci/robot", "the robot's MQTT topic")
	flags.StringVar(&f.file, "write-config", "", "write a config `FILE` for tci run")
	flags.StringVar(&f.link, "serial", "", "make this `PATH` a link to the robot's pseudo-terminal, so that a config can keep it")
	flags.StringVar(&f.panels, "write-panels", "", "put the scenario's taught panel in this `DIR`, so that its goal needs no model")
	flags.StringVar(&f.pictures, "pictures", "", "serve nothing, and save pictures of the faces and views in this `DIR`")
	flags.IntVar(&f.fps, "fps", 15, "frames a second, 1 to 60")
	flags.DurationVar(&f.lapse, "lapse", 800*time.Millisecond, "the robot stops after this long without a heartbeat")
	return cmd
}

func (a *app) simulate(ctx context.Context, name string, f simFlags) error {
	if f.fps < 1 || f.fps > 60 || f.lapse < 500*time.Millisecond {
		return errors.New("--fps must be 1 to 60, and --lapse at least 500ms")
	}
	if f.link != "" && f.broker != "" {
		return errors.New("give --serial or --mqtt, not both")
	}
	printer := progress.New(a.narration(), nil)
	f.world.OnContact = func(contact sim.Contact) {
		control := cmp.Or(contact.Control, "(a miss)")
		if contact.Dead {
			control += " (dead)"
		}
		printer.Say(contact.Gesture, control)
	}
	scenario, world, err := f.world.open(name, core.WallClock{})
	if err != nil {
		return err
	}
	defer world.Close()
	if f.pictures != "" {
		return a.savePictures(world, f.pictures, printer)
	}
	if f.panels != "" {
		if err := sim.WritePanel(scenario, f.panels); err != nil {
			return err
		}
	}
	outlet, err := f.outlet()
	if err != nil {
		return err
	}
	defer outlet.Close()
	conn, places, err := f.conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if f.link != "" {
		unlink, err := sim.LinkPort(places.Serial, f.link)
		if err != nil {
			return err
		}
		defer unlink()
		if places.Serial, err = filepath.Abs(f.link); err != nil {
			return err
		}
	}
	defer robot.Serve(conn, world.Body(), core.WallClock{}, f.lapse).Close()

	places.Camera, places.Goal, places.Allow = outlet.URL, scenario.Goal, scenario.Allow
	if f.file != "" {
		if err := places.WriteConfig(f.file); err != nil {
			return err
		}
	}
	printer.Say("goal", places.Goal)
	printer.Say("camera", places.Camera)
	printer.Say("robot", cmp.Or(places.Serial, places.Broker+" "+places.Topic))
	if err := cmp.Or(a.printIfJSON(places), world.Stream(ctx, outlet, f.fps)); err != nil {
		return err
	}
	truth := world.Truth()
	printer.Say("truth", fmt.Sprintf("achieved: %t, in %v", truth.Achieved, truth.State))
	return a.printIfJSON(truth)
}

func (a *app) savePictures(world *sim.World, dir string, printer *progress.Printer) error {
	paths, err := world.SavePictures(dir)
	if err != nil {
		return fmt.Errorf("cannot save the pictures (%w); name another folder with --pictures", err)
	}
	printer.Say("pictures", fmt.Sprintf("%d in %s", len(paths), dir))
	return a.printIfJSON(map[string]any{"pictures": paths})
}

func (f simFlags) outlet() (*sim.Outlet, error) {
	if f.publish != "" {
		return sim.Publish(f.publish)
	}
	return sim.Listen(f.rtsp)
}

func (f simFlags) conn(ctx context.Context) (conn wire.Conn, places sim.Endpoints, err error) {
	if f.broker == "" {
		conn, places.Serial, err = sim.OpenTerminal()
		return conn, places, err
	}
	conn, err = wire.DialMQTT(ctx, wire.MQTTOptions{Broker: f.broker, Topic: f.topic, Password: os.Getenv("TCI_MQTT_PASSWORD"), AsRobot: true})
	return conn, sim.Endpoints{Broker: secret.Mask(f.broker), Topic: f.topic}, err
}
