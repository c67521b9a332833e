// Package lamps tells whether a lamp or a key is lit, by the key reader.
//
// A wrong reading costs far more than none, so the lamp's colour can withhold the key reader's answer. On a stored
// panel, the taught photo also shows when a lamp is covered, and when its colour has come or gone.
package lamps

import (
	"image"
	"slices"

	"tci/core"
	"tci/perception/nets"
)

const lit, unlit = "lit", "unlit"

const (
	// Between these probabilities of being lit, a lamp cannot be told.
	mostUnlit, leastLit = 0.2, 0.8
	// Blur and a codec take the signs of light from a lamp of fewer pixels across, so it may only seem dark.
	leastDark = 16
)

// State returns "lit", "unlit" or "" (cannot tell) for a lamp or key in one picture.
func State(picture *image.RGBA, box core.Box) string {
	state := read(picture, box.Rect())
	if state == unlit && min(box.Rect().Dx(), box.Rect().Dy()) < leastDark {
		return ""
	}
	return state
}

// Read is State for the lamps of a stored panel, whose photo shows when something covers one.
//
// Taught is the photo that the boxes were drawn on, in which any lamp may be on or off. Now is that photo, or a later
// frame warped onto it, and transparent where it is out of view.
func Read(taught, now *image.RGBA, boxes []core.Box) []string {
	states := make([]string, len(boxes))
	if taught == nil || now == nil || taught.Rect != now.Rect {
		return states
	}
	for i, box := range boxes {
		if inView(now, box.Rect()) {
			states[i] = readAgainst(taught, now, box.Rect())
		}
	}
	return states
}

func readAgainst(taught, now *image.RGBA, box image.Rectangle) string {
	// In levels of 255. No resampling changes a lamp by this much.
	const marked = 45
	round := surroundings(taught, now, box)
	state, was, is := read(now, box), lookOf(taught, box, round.gain), lookOf(now, box, noGain)
	switch {
	case round.covers(taught, now, box):
		return ""
	case state == lit && was.colour > 0 && is.colour == 0:
		return "" // Glare bleaches a lens, lit or not.
	case state != "":
		return state
	case is.vivid() && is.colour > was.colour+marked:
		return lit
	case was.vivid() && is.colour < was.colour-marked && is.body < was.body-marked/2:
		return unlit
	}
	return ""
}

// read tries the box as it is, tighter and looser, since a box may come from a person, a model or the tracker.
func read(picture *image.RGBA, box image.Rectangle) string {
	if !inView(picture, box) {
		return ""
	}
	step := min(box.Dx(), box.Dy()) / 8
	var chances []float64
	for _, reading := range nets.Default().ReadKeys(picture, []image.Rectangle{box, box.Inset(step), box.Inset(-step)}) {
		chances = append(chances, reading.Lit)
	}
	slices.Sort(chances)
	look := lookOf(picture, box, noGain)
	switch least, median, most := chances[0], chances[1], chances[2]; {
	case median >= leastLit && least > 0.5 && !look.dull():
		return lit
	case median <= mostUnlit && most < 0.5 && !look.vivid():
		return unlit
	}
	return ""
}

// inView allows a box that was drawn out to the picture's edge to lose a sliver.
func inView(picture *image.RGBA, box image.Rectangle) bool {
	side := min(box.Dx(), box.Dy())
	inner := box.Inset(side / 8)
	if side < 3 || !inner.In(picture.Rect) {
		return false
	}
	corners := []image.Point{inner.Min, {inner.Max.X - 1, inner.Min.Y}, {inner.Min.X, inner.Max.Y - 1}, inner.Max.Sub(image.Pt(1, 1))}
	return !slices.ContainsFunc(corners, func(at image.Point) bool { return picture.RGBAAt(at.X, at.Y).A < 255 })
}
