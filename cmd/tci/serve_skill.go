package main

import (
	"cmp"
	"context"
	"image"

	"tci/configs"
	"tci/core"
	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/internal/serve/daemon"
	"tci/planner"
	"tci/planner/panel"
)

func (s *service) storedPanels() ([]*panel.Panel, error) {
	if s.config.PanelsDir() == "" {
		return nil, nil
	}
	m, err := memory.Open(s.config.PanelsDir())
	if err != nil {
		return nil, err
	}
	return m.Panels(), nil
}

// survey lists a stored panel's controls under their taught names, and then the other controls that are detected.
func (s *service) survey(ctx context.Context, picture *image.RGBA) (scene daemon.Scene, err error) {
	if s.config.PanelsDir() != "" {
		if scene, err = s.recognise(picture); err != nil {
			return scene, err
		}
	}
	labels, err := cmp.Or(s.parts.Labels, s.parts.Detector).Read(ctx, picture)
	stored := core.Map(scene.Controls, func(c daemon.Control) core.Box { return c.Box })
	for _, c := range inspect.DetectedControls(labels, stored) {
		scene.Controls = append(scene.Controls, daemon.Control{Name: c.Text, Kind: string(c.Kind), Box: c.Box, Source: planner.SourceLabels})
	}
	return scene, err
}

func (s *service) recognise(picture *image.RGBA) (scene daemon.Scene, err error) {
	m, err := memory.Open(s.config.PanelsDir())
	if err != nil {
		return scene, err
	}
	read, err := inspect.ReadPanel(m, picture, s.config.Place)
	if read.Panel != nil {
		scene.Panel, scene.Values, scene.Note = *read.Panel, read.Values, read.Note
	}
	for _, part := range read.Parts {
		if part.Kind == planner.ControlPart {
			scene.Controls = append(scene.Controls, daemon.Control{Name: part.Name, Box: part.Box, Source: planner.SourceMemory})
		}
	}
	return scene, err
}

// answerersFor returns the parts for one run. A request's own model shares the daemon's label reader.
func (s *service) answerersFor(c configs.Config) (answerers, error) {
	if c.Model == s.config.Model {
		return *s.parts, nil // The planner is copied before its first use.
	}
	c.Labels = configs.LabelsOff
	parts, err := newAnswerers(c, s.parts.printer)
	if err != nil {
		return answerers{}, err
	}
	parts.Labels = s.parts.Labels
	return *parts, nil
}
