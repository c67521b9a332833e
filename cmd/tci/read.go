package main

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tci/core"
	"tci/internal/memory"
	"tci/perception"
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

// reading is what is seen in a photo. Boxes are in its pixels, and null when they are not wholly in view.
type reading struct {
	Panel    *string              `json:"panel"`
	Screen   *string              `json:"screen"`
	Values   map[string]*string   `json:"values"`
	Controls map[string]*core.Box `json:"controls"`
	// Differences are where the photo is unlike the stored picture.
	Differences []core.Box `json:"differences"`
	// Candidates are the panels that match equally.
	Candidates []string       `json:"candidates"`
	Note       string         `json:"note,omitempty"`
	Skipped    []skippedPanel `json:"skipped"`

	// parts are placed in the photo.
	parts []planner.Part
}

func (a *app) read(f readFlags, path string) error {
	if len(f.lamps)+len(f.displays) > 0 {
		return a.readBoxes(f, path)
	}
	dir, place, err := f.load()
	if err = cmp.Or(err, checkDrawing(f.draw, path)); err != nil {
		return err
	}
	photo, err := perception.LoadPhoto(path)
	if err != nil {
		return err
	}
	m, err := memory.Open(dir)
	if err != nil {
		return err
	}
	r, err := readPanel(m, photo, cmp.Or(f.place, place))
	if err != nil {
		return err
	}
	if r.Skipped = nameSkipped(m); len(m.Panels()) == 0 {
		r.Note = noPanels(dir)
	}
	if f.draw != "" {
		if err := saveDrawing(f.draw, photo, r.parts, r.Values, r.Differences); err != nil {
			return err
		}
	}
	if r.Panel == nil {
		a.status = statusFailed
	}
	return a.printEither(r, r.text())
}

func readPanel(m *memory.Memory, photo *image.RGBA, place string) (reading, error) {
	r := reading{Values: map[string]*string{}, Controls: map[string]*core.Box{}, Differences: []core.Box{}, Candidates: []string{}}
	views, err := m.Recognise(photo, place)
	if views = bestViews(slices.DeleteFunc(views, anotherDevice), place); err != nil || len(views) == 0 {
		r.Note = "no stored panel is in the picture"
		return r, err
	}
	best := views[0]
	if slices.ContainsFunc(views, func(v memory.ScreenMatch) bool { return v.Panel != best.Panel }) {
		r.Candidates = slices.Compact(slices.Sorted(slices.Values(listOf(views, func(v memory.ScreenMatch) string { return v.Panel.Name }))))
		r.Note = "these match equally: " + strings.Join(r.Candidates, ", ") + "; give each its own place, and name one with --place"
		return r, nil
	}
	r.Panel = &best.Panel.Name
	for _, box := range best.Differences {
		placed, _ := best.Place(box)
		r.Differences = append(r.Differences, placed)
	}
	switch {
	case !best.Same && len(best.Panel.Screens) > 1:
		r.Note = "it shows none of its stored screens; the nearest is " + best.Screen.Name
		return r, nil
	case !best.Same:
		r.Note = "it does not look quite as it was taught"
	case len(views) > 1:
		r.Note = "in this view it also looks like screen " + views[1].Screen.Name
	}
	return r, r.take(best)
}

// anotherDevice is true of a panel that has only one look, where other keys stand in its keys' places.
func anotherDevice(v memory.ScreenMatch) bool { return len(v.Panel.Screens) == 1 && v.OtherKeys() }

// bestViews keeps those that match equally well: the ones that look the same
// as their pictures if there are any, and of those the ones that name the place.
func bestViews(views []memory.ScreenMatch, place string) []memory.ScreenMatch {
	for _, better := range []func(memory.ScreenMatch) bool{
		func(v memory.ScreenMatch) bool { return v.Same },
		func(v memory.ScreenMatch) bool { return place != "" && v.Panel.Place != "" },
	} {
		if slices.ContainsFunc(views, better) {
			views = slices.DeleteFunc(views, func(v memory.ScreenMatch) bool { return !better(v) })
		}
	}
	return views
}

func (r *reading) take(view memory.ScreenMatch) error {
	values, err := view.Values()
	r.Screen, r.Values = &view.Screen.Name, nullIfUnread(values)
	for _, part := range partsOf(view.Screen) {
		var whole bool
		if part.Box, whole = view.Place(part.Box); whole || part.Kind != planner.ControlPart {
			r.parts = append(r.parts, part)
		}
		if part.Kind == planner.ControlPart {
			if r.Controls[part.Name] = nil; whole {
				r.Controls[part.Name] = &part.Box
			}
		}
	}
	return err
}

func nullIfUnread(values map[string]string) map[string]*string {
	nullable := map[string]*string{}
	for name, value := range values {
		if nullable[name] = nil; value != "" {
			nullable[name] = &value
		}
	}
	return nullable
}

func (r *reading) text() string {
	var t table
	t.add("panel", "%s", *cmp.Or(r.Panel, new("none")))
	if r.Screen != nil {
		t.add("screen", "%s", *r.Screen)
	}
	for _, part := range r.parts {
		if part.Kind == planner.ControlPart {
			t.add("control", "%s=%s", part.Name, boxText(part.Box))
		} else {
			t.add(string(part.Kind), "%s", caption(part, r.Values))
		}
	}
	for _, box := range r.Differences {
		t.add("differs", "%s", boxText(box))
	}
	if r.Note != "" {
		t.add("note", "%s", r.Note)
	}
	return t.String()
}
