package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/devices"
	"tci/internal/inspect"
	"tci/perception"
)

type watchFlags struct {
	config, transport   string
	tracks              []string
	from, every, length seconds
	rotate              int
}

func (a *app) watchCommand() *cobra.Command {
	var f watchFlags
	cmd := &cobra.Command{
		Use:   "watch [SOURCE]",
		Short: "Print the events in a stream, a video or a sound file",
		Long: `Print the events in a stream, a video or a sound file: beeps, changes of the room's light, and what
happens in each tracked box. It needs no model.

SOURCE is an rtsp:// or rtsps:// address, a USB camera such as /dev/video0, or a file. Without it, the
config's camera is watched. Times are seconds from the start of the source.`,
		Example: `  tci watch kitchen.wav
  tci watch clip.mp4 --track power=350,215,400,255 --every 1 --json
  tci watch --config lab.yaml --for 30`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			camera, err := f.camera(strings.Join(args, ""), cmd.Flags().Changed("rotate"))
			if err != nil {
				return err
			}
			return a.watch(cmd.Context(), camera, f)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.tracks, "track", nil, "follow `NAME=X1,Y1,X2,Y2`, a box in the first frame that is watched")
	flags.Var(&f.from, "from", "start at this time")
	flags.Var(&f.every, "every", "print each box's place this often")
	flags.Var(&f.length, "for", "stop after watching this long")
	flags.IntVar(&f.rotate, "rotate", 0, "turn the picture clockwise by 90, 180 or 270 `DEGREES`")
	flags.StringVar(&f.transport, "transport", "", "tcp (the default) or udp")
	flags.StringVar(&f.config, "config", "", "take the camera's settings from this `FILE`")
	return cmd
}

func (f watchFlags) camera(source string, rotated bool) (configs.Camera, error) {
	config := configs.Defaults()
	if f.config != "" {
		var err error
		if config, err = configs.Load(f.config); err != nil {
			return config.Camera, err
		}
	}
	c := config.Camera
	c.URL, c.Transport = cmp.Or(source, c.URL), strings.ToLower(cmp.Or(f.transport, c.Transport))
	if rotated {
		c.Rotate = (f.rotate%360 + 360) % 360
	}
	switch {
	case c.URL == "":
		return c, errors.New("name a stream or a file to watch, or a --config with a camera")
	case c.Mistyped():
		return c, errors.New("the source looks like an address with no scheme; write it like rtsp://user:password@host/path")
	case c.Rotate%90 != 0:
		return c, fmt.Errorf("--rotate is %d; use 90, 180 or 270", f.rotate)
	case c.Transport != configs.TCP && c.Transport != configs.UDP:
		return c, fmt.Errorf("--transport is %q; use tcp or udp", f.transport)
	}
	return c, nil
}

func (a *app) watch(ctx context.Context, c configs.Camera, f watchFlags) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	w := perception.Watch{From: time.Duration(f.from), Every: time.Duration(f.every), For: time.Duration(f.length)}
	w.Report = func(at time.Duration, event perception.Event) {
		if err := a.printEvent(at, event); err != nil {
			stop(err)
		}
	}
	for _, text := range f.tracks {
		name, box, err := inspect.ParseNamedBox(text)
		if err != nil {
			return fmt.Errorf("--track %w", err)
		}
		if slices.ContainsFunc(w.Regions, func(r perception.Region) bool { return r.Name == name }) {
			return fmt.Errorf("--track names %q twice", name)
		}
		w.Regions = append(w.Regions, perception.Region{Name: name, Box: box})
	}
	if !c.Live() {
		return w.File(ctx, c.URL, c.Rotate)
	}
	camera, err := devices.OpenCamera(c, core.WallClock{}, a.logger())
	if err != nil {
		return err
	}
	defer camera.Close()
	// Ctrl-C is how the watching of a camera is meant to end.
	if err = w.Camera(ctx, camera); errors.Is(err, errInterrupted) {
		return nil
	}
	return err
}

func (a *app) printEvent(at time.Duration, e perception.Event) error {
	t := math.Round(at.Seconds()*1000) / 1000
	if a.json {
		return printJSON(struct {
			T float64 `json:"t"`
			perception.Event
		}{t, e})
	}
	details := []string{e.Name, e.Kind.Fault()}
	if e.Box != (core.Box{}) {
		details = append(details, inspect.BoxText(e.Box))
	}
	if e.Kind == perception.Beep {
		details = append(details, fmt.Sprintf("%.0f Hz for %.2f s", e.Hz, e.Seconds))
	}
	for _, flaw := range e.Flaws {
		details = append(details, "("+string(flaw)+")")
	}
	line := fmt.Sprintf("%8.2f  %-8s  %s", t, e.Kind, strings.Join(slices.DeleteFunc(details, func(s string) bool { return s == "" }), " "))
	_, err := fmt.Println(progress.Plain(strings.TrimRight(line, " ")))
	return err
}
