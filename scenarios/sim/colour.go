package sim

import (
	"image/color"
	"math"

	"tci/scenarios"
)

// colour is not premultiplied.
type colour color.NRGBA

var white, black = colour{255, 255, 255, 255}, colour{A: 255}

// hex parses the first of the colours that is given. With none, it returns transparent.
func hex(choices ...string) colour {
	for _, text := range choices {
		if c, ok := scenarios.Colour(text); ok {
			return colour(c)
		}
	}
	return colour{}
}

func (c colour) mix(d colour, share float64) colour {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return colour{mix(c.R, d.R), mix(c.G, d.G), mix(c.B, d.B), mix(c.A, d.A)}
}

func (c colour) times(level float64) colour {
	scale := func(channel uint8) uint8 { return uint8(min(255, float64(channel)*level)) }
	return colour{scale(c.R), scale(c.G), scale(c.B), c.A}
}

func (c colour) withAlpha(opacity float64) colour {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// contrasting returns a colour for print on this one.
func (c colour) contrasting() colour {
	if 3*int(c.R)+6*int(c.G)+int(c.B) > 1350 {
		return hex("#1c1d20")
	}
	return hex("#f4f5f7")
}

// shader gives the colour at each pixel.
type shader interface{ at(x, y int) colour }

func (c colour) at(int, int) colour { return c }

type shaderFunc func(x, y int) colour

func (m shaderFunc) at(x, y int) colour { return m(x, y) }

// gradient goes from one colour at a to another at b.
func gradient(a, b point, from, to colour) shaderFunc {
	var steps [65]colour
	for i := range steps {
		steps[i] = from.mix(to, float64(i)/64)
	}
	dx, dy := b.x-a.x, b.y-a.y
	k := 64 / max(dx*dx+dy*dy, 1e-9)
	return func(x, y int) colour { return steps[min(max(int(((float64(x)-a.x)*dx+(float64(y)-a.y)*dy)*k), 0), 64)] }
}

// hashNoise hashes two numbers to a pseudo-random one from 0 to 1.
func hashNoise(a, b int) float64 {
	h := uint32(a)*0x9e3779b1 ^ uint32(b)*0x85ebca77
	h = (h ^ h>>15) * 0x2c1b3c6d
	return float64((h^h>>13)&0xffff) / 0xffff
}

// finished gives a shader the texture of a material. Each piece has its own shade, so that no two places on a wall look the same.
func finished(base shader, finish string, from, to point, perMetre float64) shader {
	// pieces tiles the surface with pieces of a size in metres. Every other row is shifted by a share of the width.
	pieces := func(width, height, shift, joint float64) func(x, y int) float64 {
		w, h, gap := max(4, int(width*perMetre)), max(4, int(height*perMetre)), max(1, int(0.004*perMetre))
		return func(x, y int) float64 {
			x += y / h % 2 * int(shift*float64(w))
			if x%w < gap || y%h < gap {
				return joint
			}
			return 0.93 + 0.1*hashNoise(x/w, y/h)
		}
	}
	var level func(x, y int) float64
	switch finish {
	case "":
		return base
	case "tiles":
		level = pieces(0.15, 0.15, 0, 0.74)
	case "bricks":
		level = pieces(0.22, 0.075, 0.5, 0.76)
	case "planks":
		level = pieces(0.9, 0.12, 0.37, 0.62)
	case "stripes":
		w := max(2, int(0.07*perMetre))
		level = func(x, _ int) float64 { return 0.92 + 0.06*float64(x/w%2) + 0.025*hashNoise(x/w, 0) }
	case "steel":
		level = func(x, y int) float64 {
			across := (float64(x) - from.x) / (to.x - from.x)
			return 0.88 + 0.05*hashNoise((x+y*37)/90, y) + 0.55*across*(1-across)
		}
	case "wood":
		level = func(x, y int) float64 {
			grain := (float64(x)+0.006*perMetre*math.Sin(float64(y)/perMetre*14+float64(x)/perMetre*21))/max(1.5, 0.004*perMetre) + 1000
			return 0.88 + 0.1*hashNoise(int(grain), 0) + 0.1*hashNoise(int(grain/7), 1)
		}
	case "grille":
		pitch := max(4, int(0.008*perMetre))
		level = func(_, y int) float64 { return []float64{0.3, 0.45, 1.08, 0.95}[y%pitch*4/pitch] }
	case "gloss":
		return shaderFunc(func(x, y int) colour {
			if slant := (float64(x)-from.x)/(to.x-from.x) + 0.6*(float64(y)-from.y)/(to.y-from.y); slant < 0.7 {
				return base.at(x, y).mix(white, 0.13-0.11*max(slant, 0))
			}
			return base.at(x, y)
		})
	}
	return shaderFunc(func(x, y int) colour { return base.at(x, y).times(level(x, y)) })
}
