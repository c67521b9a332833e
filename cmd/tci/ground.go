package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tci/core"
	"tci/core/progress"
	"tci/internal/episode"
	"tci/internal/inspect"
	"tci/perception"
	"tci/planner"
)

func (a *app) groundCommand() *cobra.Command {
	var flags modelFlags
	cmd := &cobra.Command{
		Use:     `ground IMAGE "TARGET"`,
		Short:   "Say where a control is in a photo",
		Long:    "Say where a control is, in pixels of the upright photo. The exit status is 1 if it is not found.",
		Example: "  tci ground panel.jpg 'the \"Start\" button'\n  tci ground hall.jpg \"the light switch\" --model ollama:qwen3-vl:4b-instruct",
		Args:    arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := ground(cmd.Context(), flags, args[0], args[1])
			if err != nil {
				return err
			}
			return a.printGrounding(found)
		},
	}
	flags.add(cmd.Flags())
	return cmd
}

func ground(ctx context.Context, flags modelFlags, path, target string) (found planner.Grounding, err error) {
	if strings.TrimSpace(target) == "" {
		return found, errors.New(`the target is empty; name a control, such as "Start"`)
	}
	config, err := flags.load()
	if err != nil {
		return found, err
	}
	photo, err := perception.LoadPhoto(path)
	if err != nil {
		return found, err
	}
	parts, err := episode.NewAnswerers(config, progress.New(os.Stderr, config.Secrets()))
	if err != nil {
		return found, err
	}
	defer parts.Close()
	if err := parts.Probe(ctx); err != nil {
		return found, err
	}
	return parts.Ground(ctx, core.Frame{Image: photo}, target)
}

func (a *app) printGrounding(found planner.Grounding) error {
	// The point and the box are null when nothing was found.
	result := struct {
		planner.Grounding
		Point *core.Point `json:"point"`
		Box   *core.Box   `json:"box"`
	}{Grounding: found}
	line := "not found, by " + found.Source
	a.status = statusFailed
	if found.Found {
		point, box := found.Box.Centre(), found.Box
		a.status, result.Point, result.Box = statusFine, &point, &box
		line = fmt.Sprintf("point %d,%d, box %s, by %s", point[0], point[1], inspect.BoxText(box), found.Source)
	}
	if found.Note != "" {
		line += " (" + found.Note + ")"
	}
	return a.printEither(result, progress.Plain(line)+"\n")
}
