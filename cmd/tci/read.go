package main

import (
	"cmp"
	"errors"
	"image"

	"github.com/spf13/cobra"

	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/perception"
	"tci/perception/labels"
	"tci/planner"
)

type readFlags struct {
	folderFlags
	place, draw, labels string
	lamps, displays     []string
}

func (a *app) readCommand() *cobra.Command {
	var f readFlags
	cmd := &cobra.Command{
		Use:   "read IMAGE",
		Short: "Read the lamps and displays in a photo: a stored panel's, or those in given boxes",
		Long: `Recognise a stored panel in a photo, and read its lamps and displays. It needs no model.
A value that cannot be read is null. The exit status is 1 if no one panel is recognised.
With --lamp or --display, it reads those boxes and needs no stored panel.`,
		Example: "  tci read now.jpg --panels panels --json\n  tci read hall.jpg --panels panels --place hall --draw seen.jpg\n" +
			"  tci read oven.jpg --display clock=590,60,790,130 --lamp heating=820,80,850,110",
		Args: arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return a.read(f, args[0]) },
	}
	f.add(cmd.Flags())
	cmd.Flags().StringVar(&f.place, "place", "", "where the photo was taken: panels that name another `PLACE` are left out")
	cmd.Flags().StringVar(&f.draw, "draw", "", "save the photo with what was seen, as a .jpg or .png `FILE`")
	cmd.Flags().StringArrayVar(&f.lamps, "lamp", nil, "read this lamp, with no stored panel: `NAME=X1,Y1,X2,Y2`")
	cmd.Flags().StringArrayVar(&f.displays, "display", nil, "read this line of a display, with no stored panel: `NAME=X1,Y1,X2,Y2`")
	cmd.Flags().StringVar(&f.labels, "labels", "", "for --display, "+labelsUsage)
	return cmd
}

func (a *app) read(f readFlags, path string) error {
	byBoxes := len(f.lamps)+len(f.displays) > 0
	if byBoxes && (f.panels != "" || f.place != "") {
		return errors.New("--lamp and --display read boxes with no stored panel; " +
			"leave out --panels and --place, or store the boxes with tci teach")
	}
	config, err := (&modelFlags{config: f.config, labels: f.labels}).load()
	var dir string
	if err == nil && !byBoxes {
		dir, err = panelsFolder(config, f.panels)
	}
	if err = cmp.Or(err, inspect.CheckDrawing(f.draw, path)); err != nil {
		return err
	}
	photo, err := perception.LoadPhoto(path)
	if err != nil {
		return err
	}
	var r inspect.Reading
	if byBoxes {
		r, err = f.readBoxes(photo, config.LabelsDir())
	} else {
		r, err = readStored(photo, dir, cmp.Or(f.place, config.Place))
	}
	if err == nil && f.draw != "" {
		err = inspect.SaveDrawing(f.draw, photo, r.Parts, r.Values, r.Differences)
	}
	if err != nil {
		return err
	}
	var t table
	if !byBoxes {
		t.add("panel", "%s", *cmp.Or(r.Panel, new("none")))
		if r.Panel == nil {
			a.status = statusFailed
		}
	}
	t.addReading(r)
	return a.printEither(r, t.String())
}

func (f readFlags) readBoxes(photo *image.RGBA, labelsDir string) (inspect.Reading, error) {
	parts, err := inspect.ParseParts(photo.Rect, nil, f.lamps, f.displays)
	if err != nil {
		return inspect.Reading{}, err
	}
	if labelsDir == "" || len(f.displays) == 0 {
		return inspect.ReadParts(photo, parts, nil)
	}
	reader, err := labels.Open(labelsDir)
	if err != nil {
		return inspect.Reading{}, err
	}
	defer reader.Close()
	return inspect.ReadParts(photo, parts, reader)
}

func readStored(photo *image.RGBA, dir, place string) (r inspect.Reading, err error) {
	m, err := memory.Open(dir)
	if err == nil {
		r, err = inspect.ReadPanel(m, photo, place)
	}
	if err != nil {
		return r, err
	}
	r.Skipped = inspect.WarnSkipped(m)
	if len(m.Panels()) == 0 {
		r.Note = noPanels(dir)
	}
	return r, nil
}

func (t *table) addReading(r inspect.Reading) {
	if r.Screen != nil {
		t.add("screen", "%s", *r.Screen)
	}
	for _, part := range r.Parts {
		if part.Kind == planner.ControlPart {
			t.add("control", "%s=%s", part.Name, inspect.BoxText(part.Box))
		} else {
			t.add(string(part.Kind), "%s", inspect.Caption(part, r.Values))
		}
	}
	for _, box := range r.Differences {
		t.add("differs", "%s", inspect.BoxText(box))
	}
	if r.Note != "" {
		t.add("note", "%s", r.Note)
	}
}
