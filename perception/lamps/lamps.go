package lamps

import (
	"image"

	"tci/core"
)

const lit, unlit = "lit", "unlit"

// Read returns "lit", "unlit" or "" (cannot tell) for each box.
//
// Taught is the photo that the boxes were drawn on, in which any lamp may be on
// or off. Now is that photo, or a later frame warped onto it, and transparent
// where it is out of view.
func Read(taught, now *image.RGBA, boxes []core.Box) []string {
	states := make([]string, len(boxes))
	if taught == nil || now == nil || taught.Rect != now.Rect {
		return states
	}
	lamps := make([]image.Rectangle, len(boxes))
	for i, box := range boxes {
		lamps[i] = box.Rect().Intersect(taught.Rect)
	}
	before, after := newScene(taught, lamps), newScene(now, lamps)
	gain := before.gainTo(after)
	for i, box := range lamps {
		if min(box.Dx(), box.Dy()) >= 2 {
			states[i] = read(before, after, box, gain)
		}
	}
	return states
}

// State returns "lit", "unlit" or "" (cannot tell) for a lamp or key in one picture.
func State(picture *image.RGBA, box core.Box) string {
	// Blur and a codec take the signs of light from a lamp of fewer pixels across, so it may only seem dark.
	const leastDark = 16
	state := Read(picture, picture, []core.Box{box})[0]
	// A strip light may seem dark too, since its core is not overexposed.
	short, long := min(box.Rect().Dx(), box.Rect().Dy()), max(box.Rect().Dx(), box.Rect().Dy())
	if state == unlit && (short < leastDark || long > 4*short) {
		return ""
	}
	return state
}
