package digits

import (
	"image"
	"math"
	"strings"

	"tci/core"
)

// A flaw makes a scene unreadable.
type flaw string

const (
	sound    flaw = "sound"
	off      flaw = "off"
	fingered flaw = "finger"
	glaring  flaw = "glare"
	cut      flaw = "cut"
	printed  flaw = "print"
	dotted   flaw = "dots"
)

// scene is a drawn photo of a display.
type scene struct {
	picture *image.RGBA
	box     core.Box
	text    string
	// size is the digits' height in pixels.
	size float64
}

// stage is a scene while it is drawn.
type stage struct {
	dice
	canvas
	face
	pieces []piece
	cells  []float64
	// length is that of the row, and rim is the window's room round it.
	size, length float64
	rim          point
	led          bool
	ground, ink  colour
}

func drawScene(seed int, flaw flaw, largest float64) scene {
	s := stage{dice: newDice(seed)}
	text := randomText(s.dice)
	s.face = newFace(s.dice)
	s.pieces, s.cells = s.layOut(text)
	s.length, s.size = s.cells[len(s.cells)-1]+s.width, 12*math.Pow(largest/12, math.Sqrt(s.Float64()))
	s.aim()
	s.drawWindow()
	var inked []shape
	switch flaw {
	case printed:
		text = pick(s.dice, text, text, "START", "Stop", "Menu", "OK", "B", "SO", "Door", "TIME", "100", "OFF", "ON")
		inked = []shape{s.print(pick(s.dice, fonts...), strings.TrimSpace(text), point{0, 1}, min(1, (s.length+0.5)/0.8/float64(len(text))), s.ink)}
	case dotted:
		inked = s.drawMatrix()
	default:
		inked = s.drawDigits(flaw == off)
	}
	s.drawLegends()
	box := s.frame(inked)
	s.spoil(flaw, &box)
	blur := max(0.5, s.size*s.in(0.004, 0.028))
	return scene{s.photograph(s.dice, blur, 0.6), core.BoxOf(box.Intersect(image.Rect(0, 0, s.w, s.h))), strings.TrimSpace(text), s.size}
}

func (s *stage) aim() {
	sin, cos := math.Sincos(s.in(-15, 15) * pick(s.dice, 0.2, 0.5, 1) * math.Pi / 180)
	squeeze, yaw, pitch, shear := s.in(0.8, 1.05), s.in(-0.14, 0.14)/max(s.length, 2), s.in(-0.04, 0.04), s.in(-0.06, 0.06)
	s.w, s.h = int(s.size*(s.length+3)), int(s.size*(3+s.length*abs(sin)))
	s.pixels = make([]colour, s.w*s.h)
	s.view = func(p point) point {
		x, y := (p.x-s.length/2)*squeeze+shear*(p.y-0.5), p.y-0.5
		k := s.size / (1 + yaw*x + pitch*y)
		return point{float64(s.w)/2 + k*(x*cos-y*sin), float64(s.h)/2 + k*(x*sin+y*cos)}
	}
}

func (s *stage) drawWindow() {
	grey := colour{1, 1, 1}
	switch s.IntN(10) {
	case 0, 1, 2:
		s.ground = pick(s.dice, colour{160, 172, 150}, colour{185, 188, 185}, colour{120, 130, 105}).times(s.in(0.6, 1.25))
		s.ink = s.ground.times(s.in(0.12, 0.5))
	case 3:
		s.ground = pick(s.dice, colour{90, 160, 255}, colour{255, 170, 50}, colour{140, 230, 70}).times(s.in(0.7, 1))
		s.ink = s.ground.times(s.in(0.12, 0.4))
	case 4:
		s.ground, s.ink = pick(s.dice, colour{20, 40, 150}, colour{25, 28, 32}), colour{235, 242, 255}.times(s.in(0.7, 1))
	default:
		s.led = true
		s.ink = pick(s.dice, colour{255, 30, 25}, colour{255, 30, 25}, colour{60, 255, 70}, colour{40, 90, 255}, colour{240, 245, 255}, colour{255, 150, 20}, colour{90, 255, 220})
		s.ground = grey.times(s.in(5, 55)).plus(s.ink.times(s.in(0, 0.08)))
	}
	for i, panel := 0, pick(s.dice, grey.times(s.in(15, 235)), grey.times(s.in(15, 235)), colour{150, 40, 40}, colour{215, 205, 180}); i < len(s.pixels); i++ {
		s.pixels[i] = panel
	}
	s.rim = point{s.in(0.35, 1), s.in(0.22, 0.6)}
	window := func(by float64) shape { return rectangle(-s.rim.x-by, -s.rim.y-by, s.length+s.rim.x+by, 1+s.rim.y+by) }
	s.fill(window(s.in(0, 0.2)), grey.times(s.in(10, 220)))
	s.fill(window(0), s.ground)
	if !s.led && s.chance(0.5) {
		// The bezel's shadow.
		s.fill(rectangle(-s.rim.x, -s.rim.y, s.length+s.rim.x, -s.rim.y+s.in(0.05, 0.3)), s.ground.times(s.in(0.6, 0.85)))
		s.fill(rectangle(-s.rim.x, -s.rim.y, -s.rim.x+s.in(0.03, 0.2), 1+s.rim.y), s.ground.times(s.in(0.6, 0.85)))
	}
}

// drawDigits returns the shapes that a box must take in.
func (s *stage) drawDigits(off bool) (inked []shape) {
	ghost, dim := s.ground.mix(s.ink, pick(s.dice, 0, s.in(0, 0.15))), map[int]float64{}
	if s.led && s.chance(0.5) {
		ghost = s.ground.plus(colour{1, 1, 1}.times(s.in(10, 0.45*(255-s.ink.low())+40)))
	}
	if s.led && s.chance(0.3) {
		dim[s.IntN(len(s.cells))] = s.in(0.1, 0.5)
	}
	glow := make([]float64, len(s.pixels))
	for _, p := range s.pieces {
		if p.lit || off {
			inked = append(inked, p.shape)
		}
		switch {
		case !p.lit || off:
			s.fill(p.shape, ghost)
		case s.led:
			s.cover(p.shape, func(i int, share float64) { glow[i] += share * (1 - dim[p.cell]) })
		default:
			s.fill(p.shape, s.ink)
		}
	}
	if s.led {
		s.shine(glow)
	}
	return inked
}

// shine adds an LED's light, which may overexpose and bloom.
func (s *stage) shine(glow []float64) {
	exposure := pick(s.dice, s.in(0.75, 1.1), s.in(1, 2), s.in(2, 4))
	light := s.picture(func(i int) colour { return colour{255 * glow[i]} })
	core, halo, bloom := blurred(light, max(0.4, 0.008*s.size)), blurred(light, s.size*s.in(0.05, 0.14)), s.in(0, 0.3)
	for i := range s.pixels {
		k := exposure * (float64(core.Pix[4*i]) + bloom*float64(halo.Pix[4*i])) / 255
		s.pixels[i] = s.pixels[i].plus(s.ink.times(k)).plus(colour{35, 35, 35}.times(max(0, k-1)))
	}
}

func (s *stage) drawMatrix() (inked []shape) {
	characters := []string{
		"01110100011000110001100011000101110", "00100011000010000100001000010001110", "01110100010000100010001000100011111",
		"11111000100010000010000011000101110", "11111100001111000001000011000101110", "01110100011000101110100011000101110",
		"11110100011000111110100011000111110", "11111100001000011110100001000010000", "10000100001000010000100001000011111",
	}
	step, radius := min(1.0/6, s.pitch/6), s.in(0.3, 0.48)
	for _, x := range s.cells {
		for i, on := range pick(s.dice, characters...) {
			if dot := ellipse(x+step*float64(i%5), step*float64(i/5), step*radius, step*radius); on == '1' {
				s.fill(dot, s.ink)
				inked = append(inked, dot)
			}
		}
	}
	return inked
}

func (s *stage) drawLegends() {
	if room := s.rim.x - 0.3; room > 0.3 && s.chance(0.6) {
		size := min(s.in(0.2, 0.4), room/1.4)
		s.print(pick(s.dice, fonts...), pick(s.dice, "°C", "kg", "g", "V", "%", "PM", "lb"), point{s.length + 0.33, pick(s.dice, size, 1)}, size, s.ink)
	}
	if s.rim.y > 0.42 && s.chance(0.6) {
		s.print(pick(s.dice, fonts...), pick(s.dice, "AUTO", "SET", "MAX", "Timer"), point{s.in(0, s.length/2), pick(s.dice, -0.2, 1.38)}, 0.17, s.ink)
	}
	if s.rim.x > 0.6 && s.chance(0.4) {
		s.fill(ellipse(-0.45, pick(s.dice, 0.1, 0.9), 0.09, 0.09), s.ink)
	}
}

// frame draws a box as a person might: tight round the digits, round the window, or looser.
func (s *stage) frame(inked []shape) image.Rectangle {
	box := s.bounds(inked...)
	if s.chance(0.6) {
		box = box.Union(s.bounds(rectangle(-s.rim.x, -s.rim.y, s.length+s.rim.x, 1+s.rim.y)))
	}
	slip := func() int { return int(s.size * s.in(0, 0.25)) }
	return image.Rect(box.Min.X-slip(), box.Min.Y-slip(), box.Max.X+slip(), box.Max.Y+slip())
}

func (s *stage) spoil(flaw flaw, box *image.Rectangle) {
	var lit []piece
	for _, p := range s.pieces {
		if p.lit {
			lit = append(lit, p)
		}
	}
	x := s.cells[pick(s.dice, lit...).cell] + s.width*s.in(0.3, 0.7)
	switch flaw {
	case fingered:
		skin := pick(s.dice, colour{225, 172, 145}, colour{190, 130, 100}, colour{120, 78, 55})
		s.fill(ellipse(x, s.in(-0.3, 0.6)+2.5, s.in(0.4, 0.7), 2.5), skin.times(s.in(0.7, 1.05)))
	case glaring:
		y, radius := s.in(0.1, 0.9), s.in(0.3, 0.55)
		for k := 1.3; k > 0.7; k -= 0.1 {
			s.cover(ellipse(x, y, k*radius, k*radius), func(i int, share float64) { s.pixels[i] = s.pixels[i].mix(colour{300, 300, 300}, 0.35*share) })
		}
	case cut:
		at := s.view(point{s.cells[lit[len(lit)-1].cell] + s.width*0.3, s.in(0.25, 0.75)})
		*pick(s.dice, &box.Max, &box.Max) = pick(s.dice, image.Pt(int(at.x), box.Max.Y), image.Pt(box.Max.X, int(at.y)))
	}
}
