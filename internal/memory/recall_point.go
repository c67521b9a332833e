package memory

import (
	"image"
	"slices"

	"tci/core"
	"tci/perception/looks"
	"tci/planner"
	"tci/planner/panel"
)

// Control returns a control's box, which is zero if it is not found. If sure is false, something else may be in its
// place, and the box is good only for approaching.
func (v *Visit) Control(frame *image.RGBA, target string) (box core.Box, sure bool, err error) {
	if err := v.selectPanel(frame, target); err != nil {
		return box, false, err
	}
	matches, err := v.deviceMatches(frame)
	if v.Panel == nil {
		return box, false, err
	}
	for _, match := range matches {
		// A key of another screen must not be placed on the screen that is shown.
		otherScreenShown := !match.Same && slices.ContainsFunc(matches, func(other ScreenMatch) bool { return other.Same })
		if otherScreenShown && len(v.Panel.Transitions) > 0 && v.Panel.ThingNamed(target) == nil {
			continue
		}
		if part := panel.Part(match.Screen.Controls, target); part != nil {
			placed, whole := match.Place(part.Box)
			if whole && !slices.ContainsFunc(match.Differences, part.Box.Overlaps) {
				return placed, true, nil
			}
			if whole && box == (core.Box{}) {
				box = placed
			}
		}
	}
	seen, err := v.findControl(v.Panel, target, frame)
	if seen.Found {
		return seen.Box, false, err
	}
	return box, false, err
}

// selectPanel changes the current panel if that lacks the control, and exactly one panel in view has it.
func (v *Visit) selectPanel(frame *image.RGBA, target string) error {
	if v.Panel != nil && hasControl(v.Panel, target) {
		return nil
	}
	matches, err := v.recognise(frame)
	var shown []*panel.Panel
	for _, match := range matches {
		if hasControl(match.Panel, target) && !slices.Contains(shown, match.Panel) {
			shown = append(shown, match.Panel)
		}
	}
	byScreen := len(shown) > 0
	for _, p := range v.Candidates() {
		if byScreen || err != nil || !hasControl(p, target) || !planner.KindNamed(target).TwoEnded() {
			continue
		}
		var seen looks.Sighting
		if seen, err = v.findControl(p, target, frame); seen.Found {
			shown = append(shown, p)
		}
	}
	if len(shown) == 1 {
		v.Panel = shown[0]
	}
	return err
}

func hasControl(p *panel.Panel, target string) bool {
	return slices.ContainsFunc(p.Screens, func(screen panel.Screen) bool { return panel.Part(screen.Controls, target) != nil })
}

// Stores reports whether a panel that could be here has a control.
func (v *Visit) Stores(target string) bool {
	return slices.ContainsFunc(v.Candidates(), func(p *panel.Panel) bool { return hasControl(p, target) })
}

// End returns the half of a rocker, or the way of a lever, that the device's newest route to a goal has. It may be "".
func (v *Visit) End(goal, target string) string {
	if v == nil || v.Panel == nil {
		return ""
	}
	stored, _ := v.Panel.Find(goal)
	for _, route := range slices.Backward(stored.Routes) {
		for _, step := range route.Steps {
			if core.SameName(step.Action.Target, target) && step.Action.Direction != "" {
				return step.Action.Direction
			}
		}
	}
	return ""
}

// CutOff reports whether the frame shows a screen that has a control, but not all of that control.
func (v *Visit) CutOff(frame *image.RGBA, target string) (bool, error) {
	matches, err := v.deviceMatches(frame)
	return slices.ContainsFunc(matches, func(match ScreenMatch) bool {
		part := panel.Part(match.Screen.Controls, target)
		if part == nil || !match.Same {
			return false
		}
		_, whole := match.Place(part.Box)
		return !whole
	}), err
}

// Nearby returns the stored controls that a box touches, and marks the forbidden ones. Every panel that fits the frame
// counts. If the target itself names a forbidden control, the box is marked forbidden wherever it lies.
func (v *Visit) Nearby(frame *image.RGBA, target string, box core.Box) (regions []core.Region, err error) {
	if v == nil {
		return nil, nil
	}
	matches, err := v.recognise(frame)
	for _, match := range matches {
		shown := match.Same || !slices.ContainsFunc(matches, func(other ScreenMatch) bool { return other.Same && other.Panel == match.Panel })
		for _, control := range match.Screen.Controls {
			if placed, _ := match.Place(control.Box); shown && box.Overlaps(placed) {
				regions = append(regions, core.Region{Name: control.Name, Box: placed, Forbidden: match.Panel.Forbids(control.Name)})
			}
		}
	}
	if v.Panel != nil && v.Panel.Forbids(target) {
		regions = append(regions, core.Region{Name: target, Box: box, Forbidden: true})
	}
	return regions, err
}
