package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"

	"tci/internal/daemon"
	"tci/internal/memory"
	"tci/planner"
	"tci/planner/panel"
)

// teach is tci teach, for boxes that were drawn on a frame.
func (s *service) teach(drawn daemon.Lesson) (any, error) {
	dir := s.config.PanelsDir()
	if _, err := panel.Folder(dir, drawn.Panel); err != nil {
		return nil, err
	}
	photo, err := decodeFrame(drawn.Picture)
	if err != nil {
		return nil, err
	}
	f := teachFlags{screen: cmp.Or(drawn.Screen, "main"), place: drawn.Place, given: func(flag string) bool { return flag == "place" && drawn.Place != "" }}
	l, err := f.lesson(photo, s.config.Place)
	if err != nil {
		return nil, err
	}
	for _, part := range drawn.Parts {
		kind := planner.PartKind(part.Kind)
		if !slices.Contains(partKinds, kind) {
			return nil, fmt.Errorf("a part's kind is %.40q; use control, lamp or display", kind)
		}
		if err := l.addPart(kind, part.Name+"="+boxText(part.Box)); err != nil {
			return nil, fmt.Errorf("a %s %w", kind, err)
		}
		if part.Forbidden {
			l.forbid = append(l.forbid, part.Name)
		}
	}
	if err := l.prepare(); err != nil {
		return nil, err
	}
	m, err := memory.Open(dir)
	if err == nil {
		err = m.Update(drawn.Panel, l.apply)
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

func decodeFrame(data []byte) (*image.RGBA, error) {
	const maxPixels = 20_000_000
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err == nil && config.Width*config.Height > maxPixels {
		return nil, errors.New("the picture is over the limit of 20 megapixels; use tci teach for a large photo")
	}
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil || decoded.Bounds().Empty() {
		return nil, errors.New("the picture must be a whole JPEG file, in base64")
	}
	photo := image.NewRGBA(decoded.Bounds())
	draw.Draw(photo, photo.Rect, decoded, image.Point{}, draw.Src)
	return photo, nil
}
