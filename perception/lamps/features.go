package lamps

import (
	"image"
	"math"
)

// features are what one picture shows of a lamp. Levels are of the brightest channel.
type features struct {
	glow
	fringe
	// panel is the colour round the lamp, and white the level of the picture's palest things.
	panel colour
	white float32
	// peak is the level of the lamp's brightest part, and face the level that a tenth of the box reaches.
	peak, face float32
	// burnt is the share of the box that is overexposed to white, and bloom how much that lightens the panel beside it.
	burnt, bloom float32
	// spot is true if the burnt part is one round blob near the middle, as a white LED is.
	spot bool
	// pool is true if the brightest thing in sight also lights what lies round it.
	pool bool
	// rival is the level of pale things nearby that are no taught lamp.
	rival float32
}

// This many cells across a box are fine enough to keep the stroke of a numeral.
const featureCells = 36

func (s scene) features(box image.Rectangle) features {
	p := gridOver(box, featureCells).cut(s.picture)
	inside, rim := p.within(p.box), p.rim()
	f := features{panel: p.median(rim), white: s.white}
	own := p.foreground(inside, rim)
	// Fewer cells are a glint, or noise.
	few := max(2, len(inside)/80)
	f.peak, f.face = p.highest(own, few, colour.top), p.highest(own, max(few, len(inside)/10), colour.top)
	if burnt := only(own, func(i int) bool { return p.cells[i].bottom() >= clipped-10 }); len(burnt) >= few {
		f.burnt = float32(len(burnt)) / float32(len(inside))
		f.spot = p.isSpot(burnt)
		f.bloom = p.ring(p.spread(burnt, 4, anywhere), 3, 4, 0.5, colour.mean) - f.panel.mean()
	}
	lens := only(own, func(i int) bool { return coloured(p.cells[i], f.panel) })
	if len(lens) > few/2 {
		f.glow, f.fringe = p.glow(own, lens, rim, f.panel, few), p.fringe(own, lens, f.peak, few)
	}
	// Pale things nearby matter only for a lamp that its colour does not settle.
	if f.peak > dim && !f.glowing() {
		f.rival = s.rival(box)
	}
	if f.face > max(dim, f.white, f.rival) {
		f.pool = p.inPool(only(own, func(i int) bool { return p.cells[i].top() >= 0.95*f.face }), f.face, f.panel.top())
	}
	return f
}

func (p *patch) isSpot(cells []int) bool {
	middle := p.middle(cells)
	radius := p.radius(cells, middle)
	central := image.Pt(int(middle.x+0.5), int(middle.y+0.5)).In(p.box.Inset(min(p.box.Dx(), p.box.Dy()) / 4))
	return central && float32(len(cells)) >= 0.5*2*math.Pi*radius*radius
}

// inPool is true if a sharp face has an even light round it, which fades gently outwards.
func (p *patch) inPool(face []int, level, panel float32) bool {
	if len(face) < 100 {
		return false // Too small for its edge to be sharp.
	}
	rings := p.spread(face, 10, anywhere)
	near, middle, far := p.ring(rings, 3, 4, 0.5, colour.top), p.ring(rings, 6, 7, 0.5, colour.top), p.ring(rings, 9, 10, 0.5, colour.top)
	gentle := near-middle >= 2 && middle-far >= 2 && near-middle < 3*(middle-far)
	return gentle && far >= panel && level-p.ring(rings, 2, 2, 0.5, colour.top) > near-far && p.even(rings, 3, 7)
}
