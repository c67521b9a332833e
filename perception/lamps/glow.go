package lamps

import (
	"image"
	"math"
	"slices"
)

// glow describes a lamp's strong colour. It is zero if there is none.
type glow struct {
	// colour is that of the brightest part, and level its brightest channel.
	colour colour
	level  float32
	// area is the share of the box that has the hue.
	area float32
	// core is how much paler the colour gets in a blob at its heart. Print and glints are too thin to count.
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

func (p *patch) glow(own, rim []int, panel colour, few int) (g glow) {
	lens := only(own, func(i int) bool { return coloured(p.cells[i], panel) })
	if g.level = p.highest(lens, max(few, len(lens)/10), colour.top); g.level == 0 {
		return g
	}
	bright := only(lens, func(i int) bool { return p.cells[i].top() >= 0.92*g.level })
	g.colour = p.median(bright)
	hue, paler := g.colour.hue(), make([]float32, len(p.cells))
	hearts := only(own, func(i int) bool {
		if p.cells[i].top() >= 0.95*g.level {
			paler[i] = p.enclosed(i, hue, g.level)
		}
		return paler[i] >= 50
	})
	area := len(lens) + len(only(hearts, func(i int) bool { return !coloured(p.cells[i], panel) }))
	g.area = float32(area) / float32(p.box.Dx()*p.box.Dy())
	g.core = p.thickest(paler, int(math.Sqrt(float64(area))/12+0.65))
	g.halo = p.halo(slices.Concat(bright, hearts), rim, g.colour, panel)
	return g
}

var ways = [4]image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// enclosed is how much paler a cell is than the bright colour that lies on at least three sides of it.
func (p *patch) enclosed(i int, hue colour, level float32) float32 {
	var sides [4]float32
	from, pale, bounds := p.at(i), p.cells[i].mean(), p.box.Inset(-3)
	for side, way := range ways {
		for at := from.Add(way); at.In(bounds); at = at.Add(way) {
			c := p.cells[at.Y*p.size.X+at.X]
			if c.dot(hue) > strong*c.top() && c.top() >= 0.6*level {
				sides[side] = max(sides[side], pale-c.mean()*max(1, level/c.top()))
			}
			if c.top() < 0.75*level {
				break
			}
		}
	}
	return quantile(sides[:], 0.4)
}

// thickest is the highest value in the box that holds for a radius all round.
func (p *patch) thickest(values []float32, radius int) (best float32) {
	for _, i := range p.within(p.box) {
		least := values[i]
		for _, way := range ways {
			least = min(least, values[i+radius*(way.Y*p.size.X+way.X)])
		}
		best = max(best, least)
	}
	return best
}

// halo looks a little further than blur reaches from where the lens ends. What does not fade outwards is paint.
func (p *patch) halo(bright, rim []int, glow, panel colour) float32 {
	hue := glow.hue()
	// The panel may have some of the hue, in places.
	base := p.highest(rim, len(rim)/4, func(c colour) float32 { return 128 + c.dot(hue)/2 })*2 - 256
	if panel.chroma() > 0.25*panel.top() {
		base = max(base, 0) // Beside a blue board, a white ring would pass for red light.
	}
	edge := base + 0.4*(glow.dot(hue)-base)
	lens := slices.Concat(p.spread(bright, lookCells/2, func(i int) bool { return p.cells[i].dot(hue) > edge })...)
	rings := p.spread(lens, 7, anywhere)
	if !p.even(rings, 2, 3) {
return 0
}
	near := p.ring(rings, 2, 3, 0.35, hue.dot)
	return min(near-base, 2*(near-p.ring(rings, 6, 7, 0.35, hue.dot)))
}
