package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"tci/configs"
	"tci/internal/devices"
	"tci/internal/record"
	"tci/internal/serve"
)

type serveFlags struct {
	modelFlags
	panels                   memoryFlags
	listen, tasks, recordDir string
	armed, confirm           bool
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
			options := a.serveOptions(config, f)
			options.Report = func(s record.Summary) error { return a.printIfJSON(s) }
			return serve.Run(cmd.Context(), options, func(server *serve.Server) error {
				if err := a.printIfJSON(map[string]string{"url": server.URL}); err != nil {
					return err
				}
				return server.Wait(cmd.Context())
			})
		},
	}
	flags := cmd.Flags()
	f.add(flags)
	f.panels.add(flags, "the config's, or $TCI_PANELS")
	flags.StringVar(&f.listen, "listen", "",
		"the `ADDRESS` of the console and the API; port 0 takes a free one (default "+serve.DefaultListen+")")
	flags.StringVar(&f.tasks, "tasks", "", "a `DIR` of task files, which can then be run by name")
	flags.BoolVar(&f.armed, "arm", false, "start armed, so that requests move the robot")
	flags.BoolVar(&f.confirm, "confirm", false, "have every control of every request approved before it is operated")
	flags.StringVar(&f.recordDir, "record-dir", "", "the `DIR` that gets the runs' folders (default runs)")
	return cmd
}

func (a *app) serveOptions(c configs.Config, f serveFlags) serve.Options {
	return serve.Options{
		Config: c, Armed: f.armed, Confirm: f.confirm, NoLearning: f.panels.noLearning, Narration: a.narration(), Log: a.logger(),
	}
}

func (f *serveFlags) configure() (configs.Config, error) {
	c, err := f.load()
	if err = cmp.Or(err, devices.CheckLive(c, f.config, false)); err != nil {
		return c, err
	}
	f.panels.apply(&c)
	c.Record.Dir, c.Serve.Tasks = cmp.Or(f.recordDir, c.Record.Dir), cmp.Or(f.tasks, c.Serve.Tasks)
	c.Serve.Listen = cmp.Or(f.listen, c.Serve.Listen, serve.DefaultListen)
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
