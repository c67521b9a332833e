package planner

import (
	"cmp"
	"context"
	"image"
	"slices"

	"tci/core"
)

// KindNamed returns the kind of control that a target's words imply. A plain "switch" is taken for a rocker. Words that
// pick an end, as "the top half of the switch" does, give KindKey, since that end is simply pressed.
func KindNamed(target string) core.LabelKind {
	target = quotedOwner.ReplaceAllString(target, "")
	d := describe(target)
	switch {
	case hasWord(target, "half", "end"):
		return core.KindKey
	case d.noun == "lever", d.noun == "toggle", d.noun == "switch" && hasWord(target, "lever", "toggle"):
		return core.KindLever
	case len(d.kinds) > 0 && d.kinds[0].Control():
		return d.kinds[0]
	}
	return core.KindText
}

// KindAt returns the kind of the control that the detector finds in a box, if any.
func (p *Planner) KindAt(ctx context.Context, frame core.Frame, box core.Box) (core.LabelKind, error) {
	if p.Detector == nil {
		return core.KindText, nil
	}
	parts, err := p.Detector.Read(ctx, frame.Image)
	for _, part := range parts {
		if part.Kind.Control() && !part.Faint && part.Outline.IoU(box) > 0.4 {
			return part.Kind, err
		}
	}
	return core.KindText, err
}

// FindPanels returns a box round each group of parts in a frame, which may be a panel. able is false if there is no on-board network.
func (p *Planner) FindPanels(ctx context.Context, frame core.Frame) (panels []core.Box, able bool, err error) {
	if p.onBoardReader() == nil {
		return nil, false, nil
	}
	// The detector takes a tenth of the label reader's time, and most views of a search are of bare walls.
	labels, err := cmp.Or(p.Detector, p.Labels).Read(ctx, frame.Image)
	near := frame.Image.Rect.Dx() / 16
	for _, label := range labels {
		if label.Faint || (label.Kind == core.KindText && !isSure(label)) {
			continue
		}
		group := label.Box.Rect().Union(label.Outline.Rect())
		panels = slices.DeleteFunc(panels, func(panel core.Box) bool {
			joins := panel.Gap(label.Box) < near
			if joins {
				group = group.Union(panel.Rect())
			}
			return joins
		})
		panels = append(panels, core.BoxOf(group))
	}
	return panels, true, err
}

// OtherControls returns the boxes of all that a finger could operate in a frame, other than the
// control in box. Text on no detected control counts too, since it may be a flat key.
func (p *Planner) OtherControls(ctx context.Context, frame core.Frame, box core.Box) (others []image.Rectangle, able bool, err error) {
	if p.onBoardReader() == nil {
		return nil, false, nil
	}
	seen, err := p.scan(ctx, frame, box)
	for _, c := range seen.all {
		if !coincide(c.Box, box) && (c.onControl() || (c.Text != "" && c.Kind != core.KindDisplay)) {
			others = append(others, c.Box.Rect())
		}
	}
	return others, true, err
}
