package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tci/internal/inspect"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
	"tci/internal/teach"
	"tci/perception/labels"
	"tci/planner"
	"tci/planner/panel"
)

// panelFolder is for the console's editor. Its boxes come from the label reader, or else the detector.
func (s *service) panelFolder() paneledit.Folder {
	folder := paneledit.Folder{Dir: s.config.PanelsDir(), Place: s.config.Place, Labels: s.parts.Labels}
	if folder.Labels == nil {
		folder.Labels = labels.Embedded()
	}
	return folder
}

// teach is tci teach, for boxes that were drawn on a frame.
func (s *service) teach(drawn daemon.Annotation) (any, error) {
	dir := s.config.PanelsDir()
	if _, err := panel.Folder(dir, drawn.Panel); err != nil {
		return nil, err
	}
	photo, err := paneledit.DecodePhoto(drawn.Picture)
	if err != nil {
		return nil, err
	}
	annotation, err := teach.Annotate(photo, teach.Options{
		Screen: cmp.Or(drawn.Screen, "main"), Place: drawn.Place, SetPlace: drawn.Place != "", DefaultPlace: s.config.Place,
	})
	if err != nil {
		return nil, err
	}
	for _, part := range drawn.Parts {
		kind := planner.PartKind(part.Kind)
		if !slices.Contains(inspect.Kinds, kind) {
			return nil, fmt.Errorf("a part's kind is %.40q; use control, lamp or display", kind)
		}
		if annotation.Parts, err = inspect.AddPart(annotation.Parts, photo.Rect, kind, part.Name+"="+inspect.BoxText(part.Box)); err != nil {
			return nil, fmt.Errorf("a %s %w", kind, err)
		}
		switch {
		case part.Forbidden == nil:
		case *part.Forbidden:
			annotation.Forbid = append(annotation.Forbid, part.Name)
		case kind == planner.ControlPart:
			annotation.Allow = append(annotation.Allow, part.Name)
		}
	}
	return annotation.Store(context.Background(), dir, drawn.Panel)
}
