package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/core/secret"
	"tci/planner/lmm"
)

func (a *app) initCommand() *cobra.Command {
	c := configs.Defaults()
	var allow []string
	cmd := &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented config",
		Long: `Write a commented config to FILE, which is tci.yaml by default and must not exist yet.
Unless flags name them, it takes the best model in a running Ollama, and a serial port if there is just one.`,
		Example: `  tci init
  tci init --camera rtsp://127.0.0.1:8554/head --fov 69 --serial /dev/ttyACM0
  tci init lab.yaml --mqtt mqtt://127.0.0.1:1883 --model ollama:qwen3-vl:4b-instruct`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, hazard := range allow {
				c.Allow = append(c.Allow, core.Hazard(strings.TrimSpace(hazard)))
			}
			return a.writeStarter(cmd.Context(), cmp.Or(strings.Join(args, ""), "tci.yaml"), c)
		},
	}
	flags, r := cmd.Flags(), &c.Robot
	flags.StringVar(&c.Camera.URL, "camera", "rtsp://127.0.0.1:8554/head", "the camera's `URL`, or its USB device")
	flags.Float64Var(&c.Camera.FOV, "fov", 0, "its horizontal field of view, in `DEGREES`")
	flags.StringVar(&c.Model.Name, "model", "", "the model, as `PROVIDER:NAME`")
	flags.StringVar(&c.Model.URL, "model-url", "", "the model server's `URL`")
	flags.StringVar(&r.Serial.Device, "serial", "", "the robot's serial `DEVICE`")
	flags.IntVar(&r.Serial.Baud, "baud", r.Serial.Baud, "its baud rate")
	flags.StringVar(&r.MQTT.Broker, "mqtt", "", "the broker's `URL`, for a robot on MQTT")
	flags.StringVar(&r.MQTT.Topic, "topic", r.MQTT.Topic, "the robot's MQTT topic")
	flags.StringVar(&c.Panels, "panels", "", "the `DIR` of taught and learned panels")
	flags.StringSliceVar(&allow, "allow", nil, "a control's name, or a `HAZARD`, that may be operated: "+strings.Join(core.Hazards(), ", "))
	return cmd
}

func (a *app) writeStarter(ctx context.Context, path string, c configs.Config) error {
	serial := &c.Robot.Serial.Device
	if *serial != "" && c.Robot.MQTT.Broker != "" {
		return errors.New("give --serial or --mqtt, not both")
	}
	if ports, _ := filepath.Glob("/dev/serial/by-id/*"); len(ports) == 1 {
		*serial = cmp.Or(*serial, ports[0])
	}
	*serial = fromFolderOf(path, cmp.Or(*serial, "/dev/ttyACM0"))
	if c.Panels != configs.PanelsOff {
		c.Panels = fromFolderOf(path, c.Panels)
	}
	if !strings.Contains(c.Camera.URL, "://") && !c.Camera.Mistyped() {
		c.Camera.URL = fromFolderOf(path, c.Camera.URL)
	}
	if c.Model.Name == "" {
		c.Model.Name = lmm.BestInOllama(ctx, c.Model.URL)
	}
	text, err := configs.Starter(c)
	if err != nil {
		return fmt.Errorf("nothing was written, since %w", err)
	}
	private := len(secret.InURL(c.Camera.URL))+len(secret.InURL(c.Robot.MQTT.Broker))+len(secret.InURL(c.Model.URL)) > 0
	if err := writeNew(path, text, private); err != nil {
		return err
	}
	say := progress.New(a.narration(), c.Secrets()).Say
	say("camera", secret.Mask(c.Camera.URL))
	say("robot", cmp.Or(secret.Mask(c.Robot.MQTT.Broker), *serial))
	say("model", cmp.Or(c.Model.Name, "none, since no Ollama here has one with vision"))
	if private {
		say("note", "a URL holds a login, so only you may read the file; password_env keeps a password out of it")
	}
	say("wrote", fmt.Sprintf("%s; correct what is wrong there, and run `tci doctor --config %[1]s`", path))
	return a.printIfJSON(map[string]string{"config": path})
}

// fromFolderOf keeps a path's meaning in a config, whose relative paths are from its own folder.
func fromFolderOf(config, path string) string {
	if path == "" || filepath.Dir(config) == "." || strings.HasPrefix(path, "~/") {
		return path
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func writeNew(path string, text []byte, private bool) error {
	mode := fs.FileMode(0o644)
	if private {
		mode = 0o600
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is left as it is; name another file", path)
	}
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // Half a config would pass for a whole one.
	}
	return err
}
