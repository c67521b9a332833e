package sim

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"tci/scenarios"
)

// part is one element, being painted.
type part struct {
	brush
	appearance
	e *scenarios.Element
	// perMetre is the canvas's resolution in pixels, which scales a finish.
	perMetre float64
	// sideways rotates the part by a quarter turn, so that its own "down" is the canvas's left.
	sideways bool
}

var painters = map[string]func(part){
	"halo": part.halo, "erase": part.erase, "button": part.button, "round_button": part.button, "key": part.key, "led": part.led,
	"rocker": part.rocker, "lever": part.lever, "knob": part.knob, "slider": part.slider, "segments": part.segments, "lcd": part.lcd,
	"water": part.water, "steam": part.steam, "flame": part.flame, "fan": part.fan, "ribbons": part.ribbons,
	"cup": part.cup, "paper": part.paper, "screw": part.screw,
}

// extent holds every pixel that the element may paint, with its shadow, glow and text.
func extent(e *scenarios.Element, l appearance) image.Rectangle {
	if l.box.Empty() {
		return image.Rectangle{}
	}
	side, margin := min(l.box.Dx(), l.box.Dy()), 0
	switch {
	case e.Shape == "led":
		margin = side
	case e.Shadow || painters[e.Shape] != nil:
		margin = min(side/3, 40) + 2
	}
	box := l.box.Inset(-margin)
	if l.text != "" {
		width, middle := len(l.text)*e.TextSize, l.box.Min.Add(l.box.Max).Div(2)
		box = box.Union(image.Rect(middle.X-width/2, middle.Y-e.TextSize, max(middle.X+width/2, l.box.Min.X+width), middle.Y+e.TextSize))
	}
	return box
}

// paint draws a region of the surface's canvas afresh.
func (s *surface) paint(region image.Rectangle) {
	canvas := s.levels[0]
	draw.Draw(canvas, region, image.Transparent, image.Point{}, draw.Src)
	for i, l := range s.appearances {
		e := &s.elements[i]
		clip := extent(e, l).Intersect(region)
		if clip.Empty() {
			continue
		}
		b := brush{canvas.SubImage(clip).(*image.RGBA), s.light * s.shade}
		p := part{brush: b, appearance: l, e: e, perMetre: float64(s.canvas.X) / s.across.length()}.glowing(e.Glow)
		switch painter := painters[e.Shape]; {
		case e.Photo != "":
			draw.Draw(p.canvas, l.box, s.photo(e), image.Point{}, draw.Src)
			p.label(l.box, black)
		case painter != nil:
			painter(p)
		default:
			p.plain()
		}
	}
	if s.grain {
		roughen(canvas)
	}
}

// glowing makes the part self-lit, so that the room's light does not dim it.
func (p part) glowing(glows bool) part {
	if glows {
		p.level = 1
	}
	return p
}

// at takes shares of the box's width and height to the canvas.
func (p part) at(u, v float64) point {
	if p.sideways {
		u, v = 1-v, u
	}
	return point{float64(p.box.Min.X) + u*float64(p.box.Dx()), float64(p.box.Min.Y) + v*float64(p.box.Dy())}
}

// side is the box's shorter one, in pixels.
func (p part) side() float64 { return float64(min(p.box.Dx(), p.box.Dy())) }

// inner returns the box less a margin, with round corners.
func (p part) inner(margin, corner float64) polygon {
	from := point{float64(p.box.Min.X) + margin, float64(p.box.Min.Y) + margin}
	to := point{float64(p.box.Max.X) - margin, float64(p.box.Max.Y) - margin}
	return roundRect(from, to, max(0, corner-margin), max(0, corner-margin))
}

// downwards is a gradient over the box's height.
func (p part) downwards(from, to colour) shader { return gradient(p.at(0, 0), p.at(0, 1), from, to) }

// shadow paints the drop shadow of a rounded rectangle, under a light from above.
func (p part) shadow(from, to point, corner float64) {
	blur := min(p.side()/9, 14)
	p.softRect(point{from.x + blur/3, from.y + blur*0.8}, point{to.x + blur/3, to.y + blur*0.8}, corner, blur, black.withAlpha(0.4))
}

func (p part) plain() {
	const borderWidth, roundCorner = 3, 12
	e, fill := p.e, hex(p.e.Fill)
	if e.Shadow {
		p.shadow(p.at(0, 0), p.at(1, 1), map[string]float64{"round": roundCorner, "ellipse": p.side()}[e.Shape])
	}
	outline := func(inset int) polygon {
		q := p
		q.box = p.box.Inset(inset)
		switch e.Shape {
		case "shade":
			return polygon{q.at(0.25, 0), q.at(0.75, 0), q.at(1, 1), q.at(0, 1)}
		case "ellipse":
			return roundRect(q.at(0, 0), q.at(1, 1), maxSide, maxSide)
		case "round":
			return q.inner(0, min(roundCorner, q.side()/2))
		}
		return q.inner(0, 0)
	}
	var with shader = fill
	if p.lit {
		p, with = p.glowing(true), hex(e.Light, warmLight)
	} else if e.Fade != "" {
		with = p.downwards(fill, hex(e.Fade))
	}
	with = finished(with, e.Finish, p.at(0, 0), p.at(1, 1), p.perMetre)
	spread := func(inset int, with shader) {
		if e.Shape == "" || e.Shape == "rect" {
			p.cover(p.box.Inset(inset), nil, with)
		} else {
			p.fill(outline(inset), with)
		}
	}
	switch filled := e.Fill != "" || e.Fade != "" || p.lit; {
	case e.Border != "" && filled:
		spread(0, hex(e.Border))
		spread(borderWidth, with)
	case e.Border != "":
		p.fill(outline(0).withHole(outline(borderWidth)), hex(e.Border))
	case filled:
		spread(0, with)
	}
	p.label(p.box, black)
}

const (
	warmLight = "#ffe9a8"
	// No canvas has a longer side, in pixels.
	maxSide = 4096
)

// halo is light that fades from the box's centre.
func (p part) halo() {
	box := p.box.Intersect(p.canvas.Rect)
	mask, centre := image.NewAlpha(box), p.at(0.5, 0.5)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			near := max(0, 1-2*math.Hypot((float64(x)-centre.x)/float64(p.box.Dx()), (float64(y)-centre.y)/float64(p.box.Dy())))
			mask.Pix[mask.PixOffset(x, y)] = uint8(255 * min(1, 1.8*near*math.Sqrt(near)))
		}
	}
	p.cover(box, mask, hex(p.e.Fill))
	p.label(p.box, black)
}

// erase blends each column of the box from its top row to its bottom row,
// which takes a line of text off a photo.
func (p part) erase() {
	box := p.box
	for x := box.Min.X; x < box.Max.X; x++ {
		top, bottom := colour(p.canvas.RGBAAt(x, box.Min.Y)), colour(p.canvas.RGBAAt(x, box.Max.Y-1))
		for y := range box.Dy() {
			share := float64(y) / float64(box.Dy())
			a, b := top.times(1-share), bottom.times(share)
			p.canvas.SetRGBA(x, box.Min.Y+y, color.RGBA{R: a.R + b.R, G: a.G + b.G, B: a.B + b.B, A: 255})
		}
	}
	p.label(box, black)
}

func roughen(canvas *image.RGBA) {
	random := rand.New(rand.NewPCG(1, 2))
	for y := range canvas.Rect.Dy() {
		for x := range canvas.Rect.Dx() {
			canvas.SetRGBA(x, y, color.RGBA(colour(canvas.RGBAAt(x, y)).times(0.985+0.03*random.Float64())))
		}
	}
}
