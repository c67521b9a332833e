package sim

import (
	"cmp"
	"strings"
	"unicode"
)

// strokes gives the lit segments of each character: a is the top, b to f go
// clockwise, and g is the middle.
var strokes = map[rune]string{
	'0': "abcdef", '1': "bc", '2': "abdeg", '3': "abcdg", '4': "bcfg", '5': "acdfg", '6': "acdefg", '7': "abc", '8': "abcdefg", '9': "abcdfg",
	'a': "abcefg", 'b': "cdefg", 'c': "adef", 'd': "bcdeg", 'e': "adefg", 'f': "aefg", 'g': "acdef", 'h': "bcefg", 'i': "ef", 'j': "bcde",
	'k': "acefg", 'l': "def", 'm': "abcef", 'n': "ceg", 'o': "abcdef", 'p': "abefg", 'q': "abcfg", 'r': "eg", 's': "acdfg", 't': "defg",
	'u': "bcdef", 'v': "cde", 'w': "bdfg", 'x': "bcefg", 'y': "bcdfg", 'z': "abdeg", '-': "g", '_': "d", '°': "abfg",
}

// segmentEnds are in a digit's width and half its height.
var segmentEnds = [7][2]point{
	{{0, 0}, {1, 0}}, {{1, 0}, {1, 1}}, {{1, 1}, {1, 2}}, {{0, 2}, {1, 2}}, {{0, 1}, {0, 2}}, {{0, 0}, {0, 1}}, {{0, 1}, {1, 1}},
}

func (p part) bezel() {
	p.fill(p.inner(0, p.side()/12), p.downwards(hex(p.e.Border, "#1b1c1f"), hex(p.e.Border, "#55585e")))
}

func (p part) segments() {
	p.bezel()
	back, ink := hex(p.e.Fill, "#0b0d0e"), hex(p.e.Ink, p.e.Light, "#6dffc4")
	p.fill(p.inner(max(1.5, p.side()/28), p.side()/12), back)
	// Lengths are in a digit's widths.
	const pitch, narrow, thickness, slant = 1.62, 0.6, 0.14, 0.07
	advance := func(r rune) float64 {
		if r == ':' || r == '.' {
			return narrow
		}
		return pitch
	}
	total := 1 - pitch
	for _, r := range p.text {
		total += advance(r)
	}
	unit := min(cmp.Or(float64(p.e.TextSize)*0.38, float64(p.box.Dy())*0.3), float64(p.box.Dx())/(max(total, 1)+1))
	centre, x := p.at(0.5, 0.5), -total/2
	place := func(u, v float64) point { return point{centre.x + (x+u-slant*(v-1))*unit, centre.y + (v-1)*unit} }
	p = p.glowing(true)
	for _, r := range p.text {
		for _, v := range map[rune][]float64{':': {0.55, 1.45}, '.': {2}}[r] {
			p.fill(disc(place(0, v), unit*0.15), ink)
		}
		for i, ends := range segmentEnds {
			if advance(r) == narrow {
				break
			}
			a, dx, dy := ends[0], ends[1].x-ends[0].x, ends[1].y-ends[0].y
			at := func(t, aside float64) point { return place(a.x+dx*t+dy*aside, a.y+dy*t+dx*aside) }
			const gap, t = 0.02, thickness
			shape := polygon{at(gap, 0), at(gap+t, t), at(1-gap-t, t), at(1-gap, 0), at(1-gap-t, -t), at(gap+t, -t)}
			opacity := 0.03 // A dark segment shows faintly, as on a real display.
			if strings.ContainsRune(strokes[unicode.ToLower(r)], rune('a'+i)) {
				opacity = 1
			}
			p.fill(shape, ink.withAlpha(opacity))
		}
		x += advance(r)
	}
}

// lcd goes dark while it has nothing to show, or while it is not lit.
func (p part) lcd() {
	p.bezel()
	back, rim := hex(p.e.Fill, p.e.Light, "#b9dcec"), max(2, min(p.side()/16, 10))
	on := p.lit || (p.e.Lit == nil && p.text+p.e.Icon != "")
	p = p.glowing(on)
	if !on {
		back = back.mix(hex("#70786c"), 0.7).times(0.7)
	}
	p.fill(p.inner(rim, p.side()/12), p.downwards(back.times(0.88), back))
	p.label(p.box.Inset(int(rim*2)), back.contrasting())
}

func (p part) cup() {
	body := hex(p.e.Fill, "#f3f1ea")
	p.softRect(p.at(0.15, 0.94), p.at(0.92, 1.01), maxSide, p.side()/16, black.withAlpha(0.4))
	base := curve(func(t float64) point { return p.at(0.83-0.66*t, 0.94+0.24*t*(1-t)) })
	wall := polygon(append(base, p.at(0.03, 0.08), p.at(0.97, 0.08)))
	p.fill(wall, gradient(p.at(0.3, 0), p.at(1, 0), body, body.times(0.68)))
	p.fill(roundRect(p.at(0, 0), p.at(1, 0.16), maxSide, maxSide), body.mix(white, 0.4))
	p.fill(roundRect(p.at(0.05, 0.022), p.at(0.95, 0.135), maxSide, maxSide), cmp.Or(hex(p.e.Light), body.times(0.62)))
	p.label(p.box.Inset(int(p.side()/4)), body.contrasting())
}

// paper has its text, or else lines of print too small to read.
func (p part) paper() {
	sheet, ink := hex(p.e.Fill, "#fbfaf5"), hex(p.e.Ink, "#22252c")
	p.shadow(p.at(0, 0), p.at(1, 1), 0)
	p.cover(p.box, nil, p.downwards(sheet, sheet.times(0.93)))
	if p.text != "" {
		p.paragraph(p.box.Inset(int(p.side()/12)), ink)
		return
	}
	lines := min(max(int(9*float64(p.box.Dy())/float64(p.box.Dx())), 2), 14)
	for i := range lines {
		v := 0.12 + 0.76*(float64(i)+0.5)/float64(lines)
		p.fill(polyline(float64(p.box.Dy())*0.22/float64(lines), p.at(0.12, v), p.at(0.88-0.3*hashNoise(i, 3), v)), ink.withAlpha(0.6))
	}
}

func (p part) screw() {
	centre, r, body := p.at(0.5, 0.5), p.side()/2, hex(p.e.Fill, "#cfd1d2")
	p.fill(disc(centre, r), body.times(0.55))
	p.fill(disc(centre, r*0.85), p.downwards(body.mix(white, 0.4), body.times(0.8)))
	angle := 180 * hashNoise(p.box.Min.X, p.box.Min.Y)
	p.fill(polyline(r/3.5, centre.polar(r*0.8, angle), centre.polar(r*0.8, angle+180)), body.times(0.4))
}
