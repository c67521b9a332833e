package memory

import (
	"image"
	"slices"

	"tci/core"
	"tci/perception/lamps"
	"tci/perception/nets"
	"tci/perception/recognise"
	"tci/planner/panel"
)

// A lamp or a display is not read if it has fewer of the frame's pixels than these across it. Warping enlarges it, but
// adds no detail.
const leastLamp, leastDisplay = 3, 10

// ScreenMatch is a stored screen that was found in a frame.
type ScreenMatch struct {
	Panel  *panel.Panel
	Screen *panel.Screen
	recognise.Match

	memory *Memory
	frame  *image.RGBA
}

// Values reads each lamp and display: "lit", "unlit", the text, or "" if it cannot be read.
func (v ScreenMatch) Values() (map[string]string, error) {
	values := map[string]string{}
	if len(v.Screen.Lamps)+len(v.Screen.Displays) == 0 {
		return values, nil
	}
	flat := v.Flatten(v.frame)
	if len(v.Screen.Lamps) > 0 {
		taught, err := v.memory.Picture(v.Panel, v.Screen.Picture)
		if err != nil {
			return nil, err
		}
		for i, state := range lamps.Read(taught, flat, boxesOf(v.Screen.Lamps)) {
			lamp := v.Screen.Lamps[i]
			if !v.legible(lamp.Box, leastLamp) {
				state = ""
			}
			values[lamp.Name] = state
		}
	}
	for _, display := range v.Screen.Displays {
		values[display.Name] = ""
		if v.legible(display.Box, leastDisplay) {
			if line := nets.Default().ReadDisplay(flat, display.Box.Rect()); line.Sure {
				values[display.Name] = line.Text
			}
		}
	}
	return values, nil
}

// legible needs all of a box in view, since half of 18 is 8. A box that was
// drawn out to the picture's edge may lose a sliver.
func (v ScreenMatch) legible(box core.Box, least float64) bool {
	side := box.ShortSide()
	_, whole := v.Place(core.BoxOf(box.Rect().Inset(side / 20)))
	return whole && v.Scale(box)*float64(side) >= least
}

// OtherKeys reports whether most of the controls in view differ from the
// picture's: it is another screen, or another device of the same make.
func (v ScreenMatch) OtherKeys() bool {
	const least = 3 // Fewer may be lit, or under a finger.
	var inView, differing int
	for _, control := range v.Screen.Controls {
		if _, whole := v.Place(control.Box); whole {
			inView++
			if slices.ContainsFunc(v.Differences, control.Box.Overlaps) {
				differing++
			}
		}
	}
	return differing >= least && 2*differing > inView
}
