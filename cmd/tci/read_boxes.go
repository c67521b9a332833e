package main

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"tci/core"
	"tci/perception"
	"tci/perception/labels"
	"tci/perception/readout"
	"tci/planner"
)

// readBoxes reads the lamps and displays that the flags give, with no stored panel.
func (a *app) readBoxes(f readFlags, path string) error {
	if f.panels != "" || f.place != "" {
		return errors.New("--lamp and --display read boxes with no stored panel; leave out --panels and --place, or store the boxes with tci teach")
	}
	config, err := (&modelFlags{config: f.config, labels: f.labels}).load()
	if err = cmp.Or(err, checkDrawing(f.draw, path)); err != nil {
		return err
	}
	photo, err := perception.LoadPhoto(path)
	if err != nil {
		return err
	}
	parts, err := f.parts(photo)
	if err != nil {
		return err
	}
	var second readout.LineReader
	if dir := config.LabelsDir(); dir != "" && len(f.displays) > 0 {
		reader, err := labels.Open(dir)
		if err != nil {
			return err
		}
		defer reader.Close()
		second = reader
	}
	values := map[string]string{}
	for _, part := range parts {
		if values[part.Name], err = readout.Value(photo, string(part.Kind), part.Box, second); err != nil {
			return err
		}
	}
	r := reading{
		Values: nullIfUnread(values), Controls: map[string]*core.Box{}, Differences: []core.Box{}, Candidates: []string{},
		Skipped: []skippedPanel{}, parts: parts,
	}
	if f.draw != "" {
		if err := saveDrawing(f.draw, photo, parts, r.Values, nil); err != nil {
			return err
		}
	}
	var t table
	for _, part := range parts {
		t.add(string(part.Kind), "%s", caption(part, r.Values))
	}
	return a.printEither(r, t.String())
}

// parts checks the flags' names and boxes as tci teach does.
func (f readFlags) parts(photo *image.RGBA) ([]planner.Part, error) {
	l, kinds := lesson{photo: photo}, []planner.PartKind{planner.LampPart, planner.DisplayPart}
	for i, texts := range [][]string{f.lamps, f.displays} {
		for _, text := range texts {
			if err := l.addPart(kinds[i], text); err != nil {
				return nil, fmt.Errorf("--%s %w", kinds[i], err)
			}
		}
	}
	return l.parts, nil
}
