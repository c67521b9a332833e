package memory

import (
	"image"
	"slices"

	"tci/core"
	"tci/planner/panel"
)

// Control returns where a control is, which is zero if that is not known. Unless
// it is sure, something else may be in its place, and the box is only to approach.
func (v *Visit) Control(frame *image.RGBA, target string) (box core.Box, sure bool, err error) {
	views, err := v.views(frame)
	if v.Panel == nil {
		return box, false, err
	}
	for _, view := range views {
		// Another screen's key is not on the one that is shown.
		if !view.Same && slices.ContainsFunc(views, func(other View) bool { return other.Same }) && len(v.Panel.Transitions) > 0 && v.Panel.ThingNamed(target) == nil {
			continue
		}
		if part := panel.Part(view.Screen.Controls, target); part != nil {
			placed, whole := view.Place(part.Box)
			if whole && !slices.ContainsFunc(view.Differences, overlaps(part.Box)) {
				return placed, true, nil
			}
			if whole && box == (core.Box{}) {
				box = placed
			}
		}
	}
	seen, err := v.find(v.Panel, v.Panel.ThingNamed(target), frame)
	if seen.Found {
		return seen.Box, false, err
	}
	return box, false, err
}

// CutOff reports whether the frame shows a screen that has a control, but not all of that control.
func (v *Visit) CutOff(frame *image.RGBA, target string) (bool, error) {
	views, err := v.views(frame)
	return slices.ContainsFunc(views, func(view View) bool {
		part := panel.Part(view.Screen.Controls, target)
		if part == nil || !view.Same {
			return false
		}
		_, whole := view.Place(part.Box)
		return !whole
	}), err
}

// Nearby returns the stored controls that a box touches, with those that are forbidden marked. A target
// that names a forbidden control is so wherever it was put. Any panel that fits the frame is heeded.
func (v *Visit) Nearby(frame *image.RGBA, target string, box core.Box) (regions []core.Region, err error) {
	if v == nil {
		return nil, nil
	}
	views, err := v.recognise(frame)
	for _, view := range views {
		shown := view.Same || !slices.ContainsFunc(views, func(other View) bool { return other.Same && other.Panel == view.Panel })
		for _, control := range view.Screen.Controls {
			if placed, _ := view.Place(control.Box); shown && overlaps(box)(placed) {
				regions = append(regions, core.Region{Name: control.Name, Box: placed, Forbidden: view.Panel.Forbids(control.Name)})
			}
		}
	}
	if v.Panel != nil && v.Panel.Forbids(target) {
		regions = append(regions, core.Region{Name: target, Box: box, Forbidden: true})
	}
	return regions, err
}
