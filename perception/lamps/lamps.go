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
	before, after := newView(taught, lamps), newView(now, lamps)
	gain := before.gainTo(after)
	for i, box := range lamps {
		if min(box.Dx(), box.Dy()) >= 2 {
			states[i] = read(before, after, box, gain)
		}
	}
	return states
}

// read weighs a lamp's change against its looks in both pictures.
func read(taught, now view, box image.Rectangle, gain colour) string {
	c := compare(taught, now, box, gain)
	if c.hidden || c.covered {
		return ""
	}
	before := taught.state(box, taught.look(box))
	is := now.look(box)
	after := now.state(box, is)
	switch {
	case max(c.rise, c.fall) < noticed:
		return steady(before, after, c.gain)
	case before == lit && after == lit, c.cameOn(before, after, is):
		return lit
	case before == unlit && after == unlit && c.rise < marked, c.wentOut(before, after, is):
		return unlit
	}
	return ""
}

// marked is a change that no resampling gives, in levels.
const marked = 30

// cameOn needs new colour, which glare never brings, or else a white that keeps to the lamp's own shape.
func (c change) cameOn(before, after string, is look) bool {
	if c.tinted >= marked && after == lit {
		return true
	}
	if c.rise < marked || c.rise < 2*c.fall || after != lit && skin(c.after, is.white) && c.shaped < 0.8 {
		return false
	}
	return c.tinted >= marked && !is.dull() || c.shaped > 0.6 && before != lit && is.brightest() && is.dull()
}

// wentOut needs the lamp to end up dark, since a brighter room dims a lit lamp too.
func (c change) wentOut(before, after string, is look) bool {
	if c.fall < marked || c.fall < c.rise || after == lit || skin(c.after, is.white) && c.shaped < 0.6 {
		return false
	}
	if after == unlit {
		return true
	}
	return c.fall >= 2*marked && c.rise < noticed && c.shaped > 0.6 && c.after.top() < 0.7*min(is.white, clipped) && is.dull() ||
		before == lit && c.rise < noticed && c.after.mean() < 0.7*c.before.mean() && c.fall >= 2*marked && is.level > 0 && is.core < 20 && is.halo < 4 && c.shaped > 0.6
}

// state is what one picture says.
func (v view) state(box image.Rectangle, l look) string {
	state := l.state()
	if state == "" && v.outshone(box, l) {
		return unlit
	}
	return state
}

// steady is the state of a lamp that has not changed. The taught photo is the sharper, so it decides, and the frame may
// object, unless the exposure explains that: more makes paint look lit, and less makes a lamp look dull.
func steady(before, after string, gain float32) string {
	if after == before || after == "" || after == lit && gain > 1.05 || after == unlit && gain < 0.95 {
		return before
	}
	return ""
}

// skin is true of a colour that may be a fingertip's.
func skin(c colour, white float32) bool {
	saturation := c.chroma() / c.top()
	return c[0] > c[1] && c[1] > c[2] && c[0] > 0.4*white && saturation > 0.2 && saturation < 0.6 && c[1]-c[2] < 0.6*c.chroma()
}
