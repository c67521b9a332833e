package lamps

import (
	"math"
	"slices"
)

// glow describes a lamp's strong colour. It is zero if there is none.
type glow struct {
	// colour is that of the brightest part, and level its brightest channel.
	colour colour
	level  float32
	// body is the level of most of the colour.
	body float32
	// area is the share of the box that has the hue.
	area float32
	// core is how much paler the colour gets in a blob at its centre. Print and glints are too thin to count.
	core float32
	// halo is how much of the hue lies on the panel, all round the lamp.
	halo float32
}

// strong is the least saturation of a lamp's colour. Daylight and filament light tint white by less.
const strong = 0.33

// coloured is true of a strong colour that the panel's own, more brightly lit, would not give.
func coloured(c, panel colour) bool {
	top, chroma := c.top(), c.chroma()
	if chroma < 30 || chroma < strong*top && (top < clipped || chroma < 65) {
		return false
	}
	panel = panel.plus(colour{10, 10, 10}) // The tint of a black panel is noise.
	return chroma > 0.6*top || c.apart(panel.times(top/panel.top())) > 0.15*top
}

func (p *patch) glow(own, lens, rim []int, panel colour, few int) (g glow) {
	if g.level = p.highest(lens, max(few, len(lens)/10), colour.top); g.level == 0 {
		return g
	}
	bright := only(lens, func(i int) bool { return p.cells[i].top() >= 0.92*g.level })
	g.colour, g.body = p.median(bright), p.highest(lens, len(lens)/2+1, colour.top)
	paler := p.paleness(g.colour.hue(), g.level)
	cores := only(own, func(i int) bool { return paler[i] >= 50 })
	area := len(lens) + len(only(cores, func(i int) bool { return !coloured(p.cells[i], panel) }))
	g.area = float32(area) / float32(p.box.Dx()*p.box.Dy())
	g.core = p.thickest(paler, own, int(math.Sqrt(float64(area))/12+0.65))
	g.halo = p.halo(slices.Concat(bright, cores), rim, g.colour, panel)
	return g
}

// halo measures the lamp's hue on the panel, just beyond where blur from the lens could reach. A tint that does not
// fade outwards is paint, and counts for nothing.
func (p *patch) halo(bright, rim []int, glow, panel colour) float32 {
	// Amounts of the hue may be negative, so they are offset to fit a histogram.
	const grey = 100
	hue := glow.hue()
	amount := func(c colour) float32 { return grey + c.dot(hue) }
	// Parts of the panel may have the hue themselves.
	base := p.highest(rim, 1+len(rim)/4, amount)
	if panel.chroma() > 0.25*panel.top() {
		base = max(base, grey) // Beside a blue board, a white ring would pass for red light.
	}
	edge := base + 0.4*(amount(glow)-base)
	lens := slices.Concat(p.spread(bright, featureCells/2, func(i int) bool { return amount(p.cells[i]) > edge })...)
	rings := p.spread(lens, 7, anywhere)
	if len(rings) < 7 || len(rings[6]) == 0 || !p.even(rings, 2, 3) {
		return 0
	}
	near := p.ring(rings, 2, 3, 0.35, amount)
	return min(near-base, 2*(near-p.ring(rings, 6, 7, 0.35, amount)))
}
