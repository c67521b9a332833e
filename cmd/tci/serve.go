package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/serve/daemon"
)

type serveFlags struct {
	modelFlags
	panels                   memoryFlags
	listen, tasks, recordDir string
	armed, confirm           bool
	// For a campaign, conduct has the daemon until it returns.
	campaign *daemon.Campaign
	conduct  func(*service, *progress.Printer) error
}

func (a *app) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve --config FILE",
		Short: "Keep camera, model and robot ready, and take goals from the console, HTTP and MQTT",
		Long: `Keep the camera, the models and the robot ready, and run one request at a time. Open the address that it
prints for the console. It starts disarmed. To listen on more than this machine's loopback, set $` + configs.TokenVariable + `.`,
		Example: `  tci serve --config lab.yaml --tasks tasks
  TCI_TOKEN=$(cat token) tci serve --config lab.yaml --listen :8420    # For a phone.
  curl 'localhost:8420/v1/requests?wait=5m' -d '{"id": "trial-1", "goal": "turn off the lights"}'`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := f.configure()
			if err != nil {
				return err
			}
			return a.serve(cmd.Context(), config, f)
		},
	}
	flags := cmd.Flags()
	f.add(flags)
	f.panels.add(flags, "the config's, or $TCI_PANELS")
	flags.StringVar(&f.listen, "listen", "", "the `ADDRESS` of the console and the API; port 0 takes a free one (default "+defaultListen+")")
	flags.StringVar(&f.tasks, "tasks", "", "a `DIR` of task files, which can then be run by name")
	flags.BoolVar(&f.armed, "arm", false, "start armed, so that requests move the robot")
	flags.BoolVar(&f.confirm, "confirm", false, "have every control of every request approved before it is operated")
	flags.StringVar(&f.recordDir, "record-dir", "", "the `DIR` that gets the runs' folders (default runs)")
	return cmd
}

func (f *serveFlags) configure() (configs.Config, error) {
	c, err := f.load()
	if err = cmp.Or(err, (&episode{config: c}).checkLive(f.config)); err != nil {
		return c, err
	}
	f.panels.apply(&c)
	c.Record.Dir, c.Serve.Tasks = cmp.Or(f.recordDir, c.Record.Dir), cmp.Or(f.tasks, c.Serve.Tasks)
	c.Serve.Listen = cmp.Or(f.listen, c.Serve.Listen, defaultListen)
	if _, err := os.ReadDir(c.Serve.Tasks); c.Serve.Tasks != "" && err != nil {
		return c, fmt.Errorf("the folder of tasks cannot be read: %w", err)
	}
	if name := c.Serve.MQTT.PasswordEnv; name != "" && os.Getenv(name) == "" {
		return c, errors.New(f.config + ": serve.mqtt.password_env names a variable that is not set; export it first")
	}
	if !c.Camera.Live() {
		return c, errors.New(f.config + ": camera.url is a file; tci serve needs an rtsp:// or USB camera, and tci replay takes a video")
	}
	return c, nil
}

// serve builds the parts in order, and releases them in reverse.
func (a *app) serve(ctx context.Context, c configs.Config, f serveFlags) error {
	door, err := listen(c.Serve)
	if err != nil {
		return err
	}
	defer door.close()
	printer := progress.New(a.narration(), c.Secrets())
	s := &service{config: c, json: a.json, panels: f.panels}
	if s.lens, err = lensOf(c.Camera); err != nil {
		return err
	}
	modelPrinter := progress.New(a.narration(), c.Secrets())
	modelPrinter.Also = s.say
	if s.parts, err = newAnswerers(c, modelPrinter); err != nil {
		return err
	}
	defer s.parts.close()
	if s.camera, err = openCamera(c.Camera, core.WallClock{}, a.logger()); err != nil {
		return err
	}
	defer s.camera.Close()
	options := s.options()
	options.Armed, options.Confirm, options.Say = f.armed, f.confirm, printer.Say
	options.Campaign = f.campaign
	options.Prune = func() { prune(c.Record, printer.Say) }
	d, err := daemon.Start(ctx, options)
	if err != nil {
		return err
	}
	s.daemon.Store(d)
	leave, err := bridge(d, c.RequestBroker())
	if err != nil {
		d.Close()
		return err
	}
	defer leave()
	defer d.Close() // The robot is stopped before anyone is sent away.
	door.open(d, s.panelFolder())
	if printer.Say("console", door.url); f.conduct != nil {
		return f.conduct(s, printer)
	}
	if a.json {
		if err := printJSON(map[string]string{"url": door.url}); err != nil {
			return err
		}
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-door.failed:
		return err
	}
}

func bridge(d *daemon.Daemon, b configs.MQTT) (leave func(), err error) {
	if b.Broker == "" {
		return func() {}, nil
	}
	return d.Bridge(wire.MQTTOptions{
		Broker: b.Broker, Topic: b.Topic, Username: b.Username, Password: os.Getenv(b.PasswordEnv),
		CA: b.CA, Certificate: b.Certificate, Key: b.Key,
	})
}
