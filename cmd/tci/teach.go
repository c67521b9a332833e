package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"

	"github.com/spf13/cobra"

	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/memory"
	"tci/perception"
	"tci/planner"
	"tci/planner/panel"
)

type teachFlags struct {
	modelFlags
	panels, screen, place, notes, notesFile, draw string
	controls, lamps, displays, varies             []string
	says, leads, forbid                           []string
	propose                                       bool
	// given reports whether a flag was on the command line.
	given func(flag string) bool
}

func (a *app) teachCommand() *cobra.Command {
	var f teachFlags
	cmd := &cobra.Command{
		Use:   "teach NAME IMAGE",
		Short: "Store a panel from a photo",
		Long: `Store a panel, or one screen of it, from a photo. Boxes are in pixels of the upright photo.

With no boxes, or with --propose, the label reader and a model that points propose them. Look at
the picture that is written. Teaching a screen again replaces it, and keeps the rest of the panel.`,
		Example: `  tci teach microwave door.jpg --panels panels --control Start=610,420,700,470 --display clock=590,60,790,130
  tci teach coffee sizes.jpg --panels panels --screen size --says "Select size" --leads Medium=strength`,
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return a.teach(cmd.Context(), f, args[0], args[1]) },
	}
	flags := cmd.Flags()
	f.addMain(flags)
	f.given = flags.Changed
	flags.StringVar(&f.point, "point-model", "", "`PROVIDER:NAME` for proposing boxes")
	flags.StringVar(&f.panels, "panels", "", panelsUsage)
	flags.StringArrayVar(&f.controls, "control", nil, "a key, switch or knob: `NAME=X1,Y1,X2,Y2`")
	flags.StringArrayVar(&f.lamps, "lamp", nil, "a lamp, lit or not: `NAME=X1,Y1,X2,Y2`")
	flags.StringArrayVar(&f.displays, "display", nil, "one line of a display: `NAME=X1,Y1,X2,Y2`")
	flags.StringArrayVar(&f.varies, "varies", nil, "another part that may look different on this screen: `X1,Y1,X2,Y2`")
	flags.BoolVar(&f.propose, "propose", false, "propose more boxes beside those given; =false stores a screen that has none")
	flags.StringVar(&f.screen, "screen", "main", "the `NAME` of the screen to add or replace")
	flags.StringArrayVar(&f.says, "says", nil, "a `PHRASE` that is on this screen")
	flags.StringArrayVar(&f.leads, "leads", nil, "where a press leads: `CONTROL=SCREEN`; that screen may be taught later")
	flags.StringArrayVar(&f.forbid, "forbid", nil, "a `CONTROL` that is never to be operated")
	flags.StringVar(&f.place, "place", "", "the `PLACE` that tells this panel from others like it (default for a new one: the config's)")
	flags.StringVar(&f.notes, "notes", "", "`TEXT` from the manual, for a model that plans")
	flags.StringVar(&f.notesFile, "notes-file", "", "take the notes from this `FILE`")
	flags.StringVar(&f.draw, "draw", "", "the .jpg or .png `FILE` to check (default: in the panel's folder)")
	cmd.MarkFlagsMutuallyExclusive("notes", "notes-file")
	return cmd
}

func (a *app) teach(ctx context.Context, f teachFlags, name, path string) error {
	config, err := f.load()
	if err != nil {
		return err
	}
	dir, err := panelsFolder(config, f.panels)
	if err != nil {
		return err
	}
	if _, err := panel.Folder(dir, name); err != nil {
		return err
	}
	photo, err := perception.LoadPhoto(path)
	if err = cmp.Or(err, checkDrawing(f.draw, path)); err != nil {
		return err
	}
	l, err := f.lesson(photo, config.Place)
	if err == nil && (f.propose || len(l.parts) == 0 && !f.given("propose")) {
		l.parts, err = propose(ctx, config, photo, l.parts)
	}
	if err == nil {
		err = l.prepare()
	}
	if err != nil {
		return err
	}
	m, err := memory.Open(dir)
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	if err := m.Update(name, l.apply); err != nil {
		return err
	}
	result, err := l.review(m, dir, f.draw)
	if err != nil {
		return fmt.Errorf("the panel is stored, but cannot be checked: %w", err)
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, "tci: warning:", progress.Plain(warning))
	}
	return a.printEither(result, result.text())
}

func propose(ctx context.Context, config configs.Config, photo *image.RGBA, given []planner.Part) ([]planner.Part, error) {
	const byFlag = "give boxes with --control, --lamp and --display, or store a screen that has none with --propose=false"
	config.ReadModel, config.PlanModel = configs.Model{}, configs.Model{}
	if config.PointModel.Name != "" {
		config.Model = configs.Model{}
	}
	answerers, err := newAnswerers(config, progress.New(os.Stderr, config.Secrets()))
	if err != nil {
		return nil, err
	}
	defer answerers.close()
	if answerers.Pointing == nil && answerers.Labels == nil {
		return nil, errors.New("nothing here can propose boxes; load the label reader with --labels DIR, name a model that points with --model, " + byFlag)
	}
	if answerers.Pointing != nil {
		if err := answerers.probe(ctx); err != nil {
			return nil, err
		}
	}
	parts, err := answerers.ProposeParts(ctx, core.Frame{Image: photo}, given)
	if err == nil && len(parts) == 0 {
		err = errors.New("no control, lamp or display was found in the photo; " + byFlag)
	}
	return parts, err
}
