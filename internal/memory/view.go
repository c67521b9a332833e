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

// With fewer of the frame's pixels than these across it, a lamp or a display
// is not read: flattening enlarges it, but cannot give back what was never seen.
const leastLamp, leastDisplay = 3, 10

// View is a stored screen that was found in a frame.
type View struct {
	Panel  *panel.Panel
	Screen *panel.Screen
	recognise.Match

	memory *Memory
	frame  *image.RGBA
}

// Values reads each lamp and display: "lit", "unlit", the text, or "" if it cannot be read.
func (v View) Values() (map[string]string, error) {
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
			if lamp := v.Screen.Lamps[i]; v.legible(lamp.Box, leastLamp) {
				values[lamp.Name] = state
			} else {
				values[lamp.Name] = ""
			}
		}
	}
	for _, display := range v.Screen.Displays {
		if values[display.Name] = ""; v.legible(display.Box, leastDisplay) {
			if line := nets.Default().ReadDisplay(flat, display.Box.Rect()); line.Sure {
				values[display.Name] = line.Text
			}
		}
	}
	return values, nil
}

// legible needs all of a box in view, since half of 18 is 8. A box that was
// drawn out to the picture's edge may lose a sliver.
func (v View) legible(box core.Box, least float64) bool {
	r := box.Rect()
	side := min(r.Dx(), r.Dy())
	_, whole := v.Place(core.BoxOf(r.Inset(side / 20)))
	return whole && v.Scale(box)*float64(side) >= least
}

// OtherKeys reports whether most of the controls in view differ from the
// picture's: it is another screen, or another device of the same make.
func (v View) OtherKeys() bool {
	const least = 3 // Fewer may be lit, or under a finger.
	var inView, differing int
	for _, control := range v.Screen.Controls {
		if _, whole := v.Place(control.Box); whole {
			inView++
			if slices.ContainsFunc(v.Differences, func(box core.Box) bool { return box.Rect().Overlaps(control.Box.Rect()) }) {
				differing++
			}
		}
	}
	return differing >= least && 2*differing > inView
}
