package serve

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"tci/core"
	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
	"tci/internal/teach"
	"tci/perception/labels"
	"tci/planner"
	"tci/planner/panel"
)

func (r *Runner) storedPanels() ([]*panel.Panel, error) {
	if r.Config.PanelsDir() == "" {
		return nil, nil
	}
	m, err := memory.Open(r.Config.PanelsDir())
	if err != nil {
		return nil, err
	}
	return m.Panels(), nil
}

// survey lists a stored panel's controls under their taught names, and then the other controls that are detected.
func (r *Runner) survey(ctx context.Context, picture *image.RGBA) (scene daemon.Scene, err error) {
	if r.Config.PanelsDir() != "" {
		if scene, err = r.recognise(picture); err != nil {
			return scene, err
		}
	}
	labels, err := cmp.Or(r.Answerers.Labels, r.Answerers.Detector).Read(ctx, picture)
	stored := core.Map(scene.Controls, func(c daemon.Control) core.Box { return c.Box })
	for _, c := range inspect.DetectedControls(labels, stored) {
		scene.Controls = append(scene.Controls, daemon.Control{Name: c.Text, Kind: string(c.Kind), Box: c.Box, Source: core.SourceLabels})
	}
	return scene, err
}

func (r *Runner) recognise(picture *image.RGBA) (scene daemon.Scene, err error) {
	m, err := memory.Open(r.Config.PanelsDir())
	if err != nil {
		return scene, err
	}
	read, err := inspect.ReadPanel(m, picture, r.Config.Place)
	if read.Panel != nil {
		scene.Panel, scene.Values, scene.Note = *read.Panel, read.Values, read.Note
	}
	for _, part := range read.Parts {
		if part.Kind == planner.ControlPart {
			scene.Controls = append(scene.Controls, daemon.Control{Name: part.Name, Box: part.Box, Source: core.SourceMemory})
		}
	}
	return scene, err
}

// panelFolder is for the console's editor. Proposed boxes come from the label reader, or else the detector.
func (r *Runner) panelFolder() paneledit.Folder {
	folder := paneledit.Folder{Dir: r.Config.PanelsDir(), Place: r.Config.Place, Labels: r.Answerers.Labels}
	if folder.Labels == nil {
		folder.Labels = labels.Embedded()
	}
	return folder
}

// teach is tci teach, for boxes that were drawn on a frame.
func (r *Runner) teach(drawn daemon.Annotation) (any, error) {
	dir := r.Config.PanelsDir()
	if _, err := panel.Folder(dir, drawn.Panel); err != nil {
		return nil, err
	}
	photo, err := paneledit.DecodePhoto(drawn.Picture)
	if err != nil {
		return nil, err
	}
	annotation, err := teach.Annotate(photo, teach.Options{
		Screen: cmp.Or(drawn.Screen, "main"), Place: drawn.Place, SetPlace: drawn.Place != "", DefaultPlace: r.Config.Place,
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
