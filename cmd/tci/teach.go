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
	"tci/internal/episode"
	"tci/internal/inspect"
	"tci/internal/teach"
	"tci/perception"
	"tci/planner"
	"tci/planner/panel"
)

type teachFlags struct {
	modelFlags
	teach.Options
	panels string
	// propose adds proposed boxes to those given. If its flag is left out, boxes are proposed where none is given.
	propose, proposeGiven bool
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
		RunE: func(cmd *cobra.Command, args []string) error {
			given := cmd.Flags().Changed
			f.SetPlace, f.SetNotes, f.proposeGiven = given("place"), given("notes") || given("notes-file"), given("propose")
			return a.teach(cmd.Context(), f, args[0], args[1])
		},
	}
	flags := cmd.Flags()
	f.addMain(flags)
	flags.StringVar(&f.point, "point-model", "", "`PROVIDER:NAME` for proposing boxes")
	flags.StringVar(&f.panels, "panels", "", panelsUsage)
	flags.StringArrayVar(&f.Controls, "control", nil, "a key, switch or knob: `NAME=X1,Y1,X2,Y2`")
	flags.StringArrayVar(&f.Lamps, "lamp", nil, "a lamp, lit or not: `NAME=X1,Y1,X2,Y2`")
	flags.StringArrayVar(&f.Displays, "display", nil, "one line of a display: `NAME=X1,Y1,X2,Y2`")
	flags.StringArrayVar(&f.Varies, "varies", nil, "another part that may look different on this screen: `X1,Y1,X2,Y2`")
	flags.BoolVar(&f.propose, "propose", false, "propose more boxes beside those given; =false stores a screen that has none")
	flags.StringVar(&f.Screen, "screen", "main", "the `NAME` of the screen to add or replace")
	flags.StringArrayVar(&f.Says, "says", nil, "a `PHRASE` that is on this screen")
	flags.StringArrayVar(&f.Leads, "leads", nil, "where a press leads: `CONTROL=SCREEN`; that screen may be taught later")
	flags.StringArrayVar(&f.Forbid, "forbid", nil, "a `CONTROL` that is never to be operated")
	flags.StringVar(&f.Place, "place", "", "the `PLACE` that tells this panel from others like it (default for a new one: the config's)")
	flags.StringVar(&f.Notes, "notes", "", "`TEXT` from the manual, for a model that plans")
	flags.StringVar(&f.NotesFile, "notes-file", "", "take the notes from this `FILE`")
	flags.StringVar(&f.Drawing, "draw", "", "the .jpg or .png `FILE` to check (default: in the panel's folder)")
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
	if err = cmp.Or(err, inspect.CheckDrawing(f.Drawing, path)); err != nil {
		return err
	}
	f.DefaultPlace = config.Place
	annotation, err := teach.Annotate(photo, f.Options)
	if err == nil && (f.propose || (len(annotation.Parts) == 0 && !f.proposeGiven)) {
		annotation.Parts, err = propose(ctx, config, photo, annotation.Parts)
	}
	if err != nil {
		return err
	}
	result, err := annotation.Store(ctx, dir, name)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, "tci: warning:", progress.Plain(warning))
	}
	return a.printEither(result, taughtText(result))
}

func taughtText(result teach.Result) string {
	var t table
	t.add("panel", "%s, in %s", result.Panel, result.File)
	t.add("screen", "%s", result.Screen)
	for _, part := range result.Parts {
		text := part.Name + "=" + inspect.BoxText(part.Box)
		if part.Kind != planner.ControlPart {
			text += ", " + *cmp.Or(result.Values[part.Name], new("unreadable"))
		}
		if part.Source != inspect.SourceFlag {
			text += ", proposed by " + part.Source
		}
		t.add(string(part.Kind), "%s", text)
	}
	t.add("check", "%s", result.Picture)
	return t.String()
}

func propose(ctx context.Context, config configs.Config, photo *image.RGBA, given []planner.Part) ([]planner.Part, error) {
	const byFlag = "give boxes with --control, --lamp and --display, or store a screen that has none with --propose=false"
	config.ReadModel, config.PlanModel = configs.Model{}, configs.Model{}
	if config.PointModel.Name != "" {
		config.Model = configs.Model{}
	}
	answerers, err := episode.NewAnswerers(config, progress.New(os.Stderr, config.Secrets()))
	if err != nil {
		return nil, err
	}
	defer answerers.Close()
	if answerers.Pointing == nil && answerers.Labels == nil {
		return nil, errors.New("nothing here can propose boxes; load the label reader with --labels DIR, " +
			"name a model that points with --model, " + byFlag)
	}
	if answerers.Pointing != nil {
		if err := answerers.Probe(ctx); err != nil {
			return nil, err
		}
	}
	parts, err := answerers.ProposeParts(ctx, core.Frame{Image: photo}, given)
	if err == nil && len(parts) == 0 {
		err = errors.New("no control, lamp or display was found in the photo; " + byFlag)
	}
	return parts, err
}
