package main

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"tci/core"
	"tci/internal/memory"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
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
func (s *service) teach(drawn daemon.Lesson) (any, error) {
	dir := s.config.PanelsDir()
	if _, err := panel.Folder(dir, drawn.Panel); err != nil {
		return nil, err
	}
	photo, err := paneledit.DecodePhoto(drawn.Picture)
	if err != nil {
		return nil, err
	}
	f := teachFlags{screen: cmp.Or(drawn.Screen, "main"), place: drawn.Place, given: func(flag string) bool { return flag == "place" && drawn.Place != "" }}
	l, err := f.lesson(photo, s.config.Place)
	if err != nil {
		return nil, err
	}
	var allowed []string
	for _, part := range drawn.Parts {
		kind := planner.PartKind(part.Kind)
		if !slices.Contains(partKinds, kind) {
			return nil, fmt.Errorf("a part's kind is %.40q; use control, lamp or display", kind)
		}
		if err := l.addPart(kind, part.Name+"="+boxText(part.Box)); err != nil {
			return nil, fmt.Errorf("a %s %w", kind, err)
		}
		switch {
		case part.Forbidden == nil:
		case *part.Forbidden:
			l.forbid = append(l.forbid, part.Name)
		case kind == planner.ControlPart:
			allowed = append(allowed, part.Name)
		}
	}
	if err := l.prepare(); err != nil {
		return nil, err
	}
	m, err := memory.Open(dir)
	if err == nil {
		err = m.Update(drawn.Panel, func(p *panel.Panel, keep func(*image.RGBA) (string, error)) error {
			for _, control := range allowed {
				p.Forbidden = slices.DeleteFunc(p.Forbidden, func(name string) bool { return core.SameName(name, control) })
			}
			return l.apply(p, keep)
		})
	}
	if err != nil {
		return nil, err
	}
	result, err := l.review(m, dir, "")
	if err != nil {
		return nil, fmt.Errorf("the panel is stored, but cannot be checked: %w", err)
	}
	return result, nil
}
