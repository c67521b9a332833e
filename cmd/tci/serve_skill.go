package main

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"tci/configs"
	"tci/core"
	"tci/internal/memory"
	"tci/internal/serve/daemon"
	"tci/planner"
	"tci/planner/panel"
)

func (s *service) skill() daemon.Skill {
	return daemon.Skill{Survey: s.survey, Panels: s.storedPanels, ModelNames: s.config.ModelNames()}
}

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
	scene.Controls = append(scene.Controls, detectedControls(labels, scene.Controls)...)
	return scene, err
}

func (s *service) recognise(picture *image.RGBA) (scene daemon.Scene, err error) {
	m, err := memory.Open(s.config.PanelsDir())
	if err != nil {
		return scene, err
	}
	read, err := readPanel(m, picture, s.config.Place)
	if read.Panel != nil {
		scene.Panel, scene.Values, scene.Note = *read.Panel, read.Values, read.Note
	}
	for _, part := range read.parts {
		if part.Kind == planner.ControlPart {
			scene.Controls = append(scene.Controls, daemon.Control{Name: part.Name, Box: part.Box, Source: planner.SourceMemory})
		}
	}
	return scene, err
}

// detectedControls gives each control once, with the lines that are printed on it, or else those beside it.
func detectedControls(labels []core.Label, stored []daemon.Control) (controls []daemon.Control) {
	for _, part := range labels {
		box := cmp.Or(part.Outline, part.Box)
		covers := func(c daemon.Control) bool { return c.Box.Contains(box.Centre()) }
		if !part.Kind.Control() || part.Faint || slices.ContainsFunc(stored, covers) || slices.ContainsFunc(controls, covers) {
			continue
		}
		name := cmp.Or(joinText(labels, func(l core.Label) bool { return l.Outline == box }),
			joinText(labels, func(l core.Label) bool { return l.Button == box }))
		controls = append(controls, daemon.Control{Name: name, Kind: string(part.Kind), Box: box, Source: planner.SourceLabels})
	}
	return controls
}

func joinText(labels []core.Label, belongs func(core.Label) bool) string {
	var lines []string
	for _, label := range labels {
		if line := cmp.Or(string(label.Symbol), label.Text); line != "" && belongs(label) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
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
