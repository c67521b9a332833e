package lamps

import "image"

// A change of this many levels cannot come from resampling.
const marked = 30

// read combines a lamp's change with its features in both pictures.
func read(taught, now scene, box image.Rectangle, gain colour) string {
	c := compare(taught, now, box, gain)
	if c.hidden {
		return ""
	}
	before, was := taught.state(box)
	unchanged := max(c.rise, c.fall) < noticed
	after, is := now.state(box)
	switch {
	case c.obscured(before, after):
		return ""
	case unchanged && before == "":
		if before = taught.withKeyReader(box, was, ""); after != "" && after != before {
			return ""
		}
		return before
	case unchanged:
		return taught.withKeyReader(box, was, steady(before, after, c.gain))
	case before == lit && after == lit && !c.bleached(is), c.gainedColour(after, is), before != lit && c.whitened(is):
		return lit
	case before == unlit && after == unlit && c.rise < marked, c.wentOut(before, after, is):
		return unlit
	}
	return ""
}

// state is what one picture says.
func (s scene) state(box image.Rectangle) (string, features) {
	f := s.features(box)
	state := f.state()
	if state == "" && s.outshone(box, f) {
		return unlit, f
	}
	return state, f
}

// steady is the state of a lamp that has not changed. The taught photo is the sharper, so it decides. A frame that
// disagrees cancels the reading, unless the exposure explains why: more exposure makes paint look lit, and less makes a
// lamp look dull.
func steady(before, after string, gain float32) string {
	if after == before || after == "" || after == lit && gain > 1.05 || after == unlit && gain < 0.95 {
		return before
	}
	return ""
}

// fits is true of a change that keeps to the lamp's own shape.
func (c change) fits() bool { return c.shaped > 0.6 }

// obscured reports whether something hides the lamp. It allows for a lit lamp's glow reaching out of its box, and for
// lamps that are invisible while off.
func (c change) obscured(before, after string) bool {
	if after == lit {
		return c.covered && !c.fits()
	}
	return c.covered || c.vanished && (before != lit || c.altered)
}

// bleached is true of a lens that got brighter and lost colour, which glare does whether the lamp is lit or not.
func (c change) bleached(is features) bool {
	return c.rise >= marked && c.tinted < marked && (c.faded > 3*marked || c.faded > marked && is.level == 0)
}

// gainedColour is true of new colour, which glare never brings. Unless the features say "lit" too, the colour must also
// be bright, and not that of skin.
func (c change) gainedColour(after string, is features) bool {
	switch {
	case c.tinted < marked || c.tinted < c.faded/3:
		return false
	case after == lit:
		return c.rise >= noticed || c.fall >= 2*marked
	}
	rose := c.rise >= marked && c.rise > 2*c.fall || c.rise >= 2*marked && c.tinted >= 2*marked
	return rose && !is.dull() && !skin(c.after, is.white)
}

// whitened is a white lamp coming on. A coloured lens cannot give white light.
func (c change) whitened(is features) bool {
	return c.rise >= marked && c.rise > 2*c.fall && c.faded < marked && c.fits() && is.brightest() && c.after.top() >= is.white
}

// wentOut needs the lamp to end up dark, since a shorter exposure dims a lit lamp too.
func (c change) wentOut(before, after string, is features) bool {
	switch {
	case c.fall < marked || c.fall < c.rise || after == lit || skin(c.after, is.white) && !c.fits():
		return false
	case after == unlit:
		return true
	case c.fall < 2*marked || c.rise >= noticed || !c.fits():
		return false
	case is.dull():
		return c.after.top() < 0.7*min(is.white, clipped)
	}
	// The lens is still bright, but has lost its overexposed core and its halo.
	return before == lit && c.after.mean() < 0.7*c.before.mean() && is.core < 20 && is.halo < 4
}

// skin is true of a colour that may be a fingertip's.
func skin(c colour, white float32) bool {
	saturation := c.chroma() / c.top()
	return c.r > c.g && c.g > c.b && c.r > 0.4*white && saturation > 0.2 && saturation < 0.6 && c.g-c.b < 0.6*c.chroma()
}
