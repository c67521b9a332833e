package sim

import (
	"cmp"
	"image"
)

func (p part) button() {
	side, body := p.side(), hex(p.e.Fill, "#d9dbde")
	corner, ink := side/6, body.contrasting()
	if p.e.Shape == "round_button" {
		corner = side / 2
	}
	rim := max(1.5, min(side*0.06, 10))
	p.shadow(p.at(0, 0), p.at(1, 1), corner)
	p.fill(p.inner(0, corner), cmp.Or(hex(p.e.Border), body.times(0.4)))
	if light := hex(p.e.Light, "#ffb030"); p.lit {
		p, body = p.glowing(true), body.mix(light, 0.75)
		p.softRect(p.at(0, 0), p.at(1, 1), corner, min(side/4, 36), light.withAlpha(0.85))
		p.fill(p.inner(0, corner), light.mix(white, 0.55))
		ink = body.contrasting()
	}
	p.fill(p.inner(rim*0.7, corner), p.downwards(body.mix(white, 0.55), body.times(0.6)))
	p.fill(p.inner(rim*1.6, corner), p.downwards(body.mix(white, 0.1), body.times(0.9)))
	p.label(p.box.Inset(int(rim*1.6)), ink)
}

func (p part) key() {
	body, corner := hex(p.e.Fill, "#2a3442"), p.side()/7
	if p.lit {
		p, body = p.glowing(true), hex(p.e.Light, "#58b6ff")
	}
	p.fill(p.inner(0, corner), cmp.Or(hex(p.e.Border), body.mix(body.contrasting(), 0.35)))
	p.fill(p.inner(max(1, p.side()/40), corner), p.downwards(body.mix(white, 0.08), body.times(0.88)))
	p.label(p.box.Inset(int(p.side()/12)), body.contrasting())
}

func (p part) led() {
	side, light := p.side(), hex(p.e.Light, "#38f060")
	lens := cmp.Or(hex(p.e.Fill), light.mix(hex("#808080"), 0.7).times(0.33))
	p.fill(p.inner(0, side/2), hex(p.e.Border, "#26272a"))
	if p.lit {
		p = p.glowing(true)
		p.softRect(p.at(0, 0), p.at(1, 1), side/2, side*0.8, light.withAlpha(0.7))
		p.fill(p.inner(side*0.06, side/2), light)
		p.softRect(p.at(0.25, 0.25), p.at(0.75, 0.75), side/2, side/5, light.mix(white, 0.8))
	} else {
		p.fill(p.inner(side*0.12, side/2), p.downwards(lens.mix(white, 0.14), lens))
		p.softDisc(p.at(0.38, 0.34), side/6, white.withAlpha(0.4))
	}
	p.label(p.box, black)
}

// rocker has the end of its position pressed in, and the other end raised.
func (p part) rocker() {
	side, body, upright := p.side(), hex(p.e.Fill, "#f5f4ef"), p
	p.sideways = p.box.Dx() > p.box.Dy()
	p.fill(p.inner(0, side/14), cmp.Or(hex(p.e.Border), body.times(0.42)))
	if p.lit {
		p, body = p.glowing(true), hex(p.e.Light, "#ff5030")
		p.softRect(p.at(0, 0), p.at(1, 1), side/14, min(side/4, 36), body.withAlpha(0.6))
	}
	// along goes from the pressed end to the raised one.
	along := func(u, v float64) point {
		if p.share() > 0.5 {
			return p.at(u, v)
		}
		return p.at(u, 1-v)
	}
	p.softRect(along(0.06, 0.7), along(0.97, 1.02), side/14, min(side/10, 14), black.withAlpha(0.45))
	p.fill(roundRect(along(0.05, 0.025), along(0.95, 0.52), side/30, side/30),
		gradient(along(0, 0), along(0, 0.5), body.times(0.68), body.times(0.9)))
	p.fill(polygon{along(0.05, 0.5), along(0.95, 0.5), along(0.98, 0.91), along(0.02, 0.91)},
		gradient(along(0, 0.5), along(0, 0.9), body.times(0.96), body.mix(white, 0.3)))
	p.fill(polygon{along(0.02, 0.91), along(0.98, 0.91), along(0.95, 0.98), along(0.05, 0.98)}, body.times(0.62))
	upright.label(p.box.Inset(int(side/10)), body.contrasting())
}

func (p part) lever() {
	side, body := p.side(), hex(p.e.Fill, "#e9e7e0")
	p.sideways = p.box.Dx() > p.box.Dy()
	p.fill(roundRect(p.at(0.14, 0.2), p.at(0.86, 0.8), side/10, side/10), cmp.Or(hex(p.e.Border), body.times(0.72)))
	p.fill(roundRect(p.at(0.24, 0.25), p.at(0.76, 0.75), side/16, side/16), hex("#25262a"))
	if p.lit {
		p, body = p.glowing(true), hex(p.e.Light, warmLight)
	}
	tip := 0.86 - 0.72*p.share()
	p.shadow(p.at(0.24, min(0.45, tip)), p.at(0.78, max(0.55, tip+0.1)), side/8)
	p.fill(roundRect(p.at(0.28, 0.42), p.at(0.72, 0.58), side/6, side/6), body.times(0.6))
	p.fill(polygon{p.at(0.28, 0.5), p.at(0.72, 0.5), p.at(0.79, tip), p.at(0.21, tip)},
		gradient(p.at(0, 0.5), p.at(0, tip), body.times(0.6), body.times(0.92)))
	p.fill(roundRect(p.at(0.19, tip-0.1), p.at(0.81, tip+0.1), side/8, side/8), body.times(0.55))
	p.fill(roundRect(p.at(0.215, tip-0.088), p.at(0.785, tip+0.085), side/9, side/9),
		gradient(p.at(0, tip-0.1), p.at(0, tip+0.1), body.mix(white, 0.6), body.times(0.9)))
}

// ticks returns the positions that get a mark: all of them, or a few of many.
func (p part) ticks() (positions []int) {
	for i := 0; i < p.positions; i += 1 + p.positions/32 {
		positions = append(positions, i)
	}
	return positions
}

// angle is where a knob points at a position, in degrees clockwise from the top.
func (p part) angle(position int) float64 {
	steps := float64(max(p.positions-1, 0))
	sweep := cmp.Or(p.e.Detent*steps, min(270, 270*steps))
	return sweep * (float64(position)/max(steps, 1) - 0.5)
}

func (p part) knob() {
	centre, r, body := p.at(0.5, 0.5), p.side()/2, hex(p.e.Fill, "#c9ccd1")
	ink, outer := hex(p.e.Ink, "#85888e"), r
	if p.e.Values != nil {
		r *= 0.62
	}
	for _, i := range p.ticks() {
		p.fill(polyline(max(1.5, r/22), centre.polar(r*0.86, p.angle(i)), centre.polar(r*0.98, p.angle(i))), ink)
		if p.e.Values != nil {
			at, text := centre.polar(outer*0.81, p.angle(i)), p.e.Values[i]
			size := cmp.Or(p.e.TextSize, fitting(text, int(outer*0.2), int(outer*0.42)))
			p.write(text, image.Rect(int(at.x), int(at.y), int(at.x), int(at.y)), size, false, ink)
		}
	}
	r *= 0.78
	p.shadow(point{centre.x - r, centre.y - r}, point{centre.x + r, centre.y + r}, r)
	top, bottom := centre.polar(r, -20), centre.polar(r, 160)
	p.fill(disc(centre, r), gradient(top, bottom, body.mix(white, 0.45), body.times(0.45)))
	for angle := p.angle(p.position); angle < p.angle(p.position)+360; angle += 15 {
		p.fill(polyline(r/25, centre.polar(r*0.86, angle), centre.polar(r, angle)), black.withAlpha(0.25))
	}
	p.fill(disc(centre, r*0.84), gradient(top, bottom, body.times(0.86), body.mix(white, 0.22)))
	pointer := body.contrasting()
	if p.lit {
		p, pointer = p.glowing(true), hex(p.e.Light, "#ff5030")
	}
	p.fill(polyline(max(2, r/7), centre.polar(r*0.15, p.angle(p.position)), centre.polar(r*0.84, p.angle(p.position))), pointer)
}

func (p part) slider() {
	side, body := p.side(), hex(p.e.Fill, "#dcdee1")
	p.sideways = p.box.Dx() > p.box.Dy()
	half := min(0.2, 0.28*side/float64(max(p.box.Dx(), p.box.Dy())))
	place := func(share float64) float64 { return 1 - half - (1-2*half)*share }
	for _, i := range p.ticks() {
		v := place(appearance{position: i, positions: p.positions}.share())
		p.fill(polyline(max(1.5, side/35), p.at(0.12, v), p.at(0.88, v)), hex(p.e.Ink, "#85888e"))
	}
	v := place(p.share())
	p.fill(roundRect(p.at(0.38, half/2), p.at(0.62, 1-half/2), side/8, side/8), hex(p.e.Border, "#222327"))
	p.fill(roundRect(p.at(0.44, v), p.at(0.56, 1-half*0.75), side/16, side/16), hex(p.e.Light, "#58b6ff"))
	p.shadow(p.at(0.04, v-half), p.at(0.96, v+half), side/8)
	p.fill(roundRect(p.at(0.04, v-half), p.at(0.96, v+half), side/8, side/8), body.times(0.5))
	p.fill(roundRect(p.at(0.07, v-half*0.9), p.at(0.93, v+half*0.9), side/10, side/10),
		gradient(p.at(0, v-half), p.at(0, v+half), body.mix(white, 0.4), body.times(0.8)))
	p.fill(polyline(max(1.5, side/18), p.at(0.2, v), p.at(0.8, v)), body.contrasting())
}
