package lamps_test

import (
	"image"
	"math"
	"math/rand/v2"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
)

type rgb [3]float64

func (c rgb) times(k float64) rgb { return rgb{c[0] * k, c[1] * k, c[2] * k} }

func (c rgb) mix(d rgb, share float64) rgb {
	for i := range c {
		c[i] += share * (d[i] - c[i])
	}
	return c
}

var (
	white   = rgb{235, 235, 235}
	colours = []rgb{{235, 30, 25}, {40, 220, 60}, {240, 160, 20}, {40, 110, 240}, {235, 215, 30}}
	boards  = []rgb{{25, 26, 30}, {70, 70, 72}, {140, 140, 145}, {220, 218, 212}, {25, 50, 95}, {170, 35, 35}}
	skins   = []rgb{{232, 180, 150}, {205, 145, 110}, {130, 85, 60}, {60, 62, 66}}
)

// A layer gives the colour at a point, from the one beneath. The lamp is at 0,0 and has a radius of 1.
type layer func(x, y float64, under rgb) rgb

func disc(radius float64, c rgb) layer {
	return func(x, y float64, under rgb) rgb {
		if x*x+y*y < radius*radius {
			return c
		}
		return under
	}
}

// numeral is an 11.
func numeral(c rgb) layer {
	return func(x, y float64, under rgb) rgb {
		if math.Abs(math.Abs(x)-0.25) < 0.09 && math.Abs(y) < 0.5 {
			return c
		}
		return under
	}
}

func glare(atX, atY, radius, opacity float64) layer {
	return func(x, y float64, under rgb) rgb {
		return under.mix(rgb{255, 255, 255}, min(1, opacity*math.Exp(-((x-atX)*(x-atX)+(y-atY)*(y-atY))/(radius*radius))))
	}
}

// light adds to the lens and the panel, as light does. What one channel cannot hold spills into the others.
func light(c rgb, strength float64) layer {
	return func(x, y float64, under rgb) rgb {
		r := math.Hypot(x, y)
		power := 0.12 * strength * math.Exp(2.5*(1-r))
		if r < 1 {
			power = strength * (0.7 + 2.5*math.Exp(-4*r*r))
		}
		for i := range under {
			under[i] = 255 * math.Sqrt(under[i]*under[i]/255/255+power*(c[i]*c[i]/255/255+0.04*power))
		}
		return under
	}
}

// finger covers the lamp from a direction, in radians.
func finger(c rgb, width, from float64) layer {
	sin, cos := math.Sincos(from)
	return func(x, y float64, under rgb) rgb {
		if off := math.Hypot(min(x*cos+y*sin, 0), y*cos-x*sin) / width; off < 1 {
			return c.times(1 - 0.25*off*off)
		}
		return under
	}
}

// paint lays layers over a lamp's surroundings, in a copy of the picture.
func paint(picture *image.RGBA, box core.Box, layers ...layer) *image.RGBA {
	out := *picture
	out.Pix = append([]byte(nil), picture.Pix...)
	r := box.Rect()
	radius := float64(max(r.Dx(), r.Dy())) / 2
	around := r.Inset(-max(24, int(3*radius))).Intersect(out.Rect)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			pixel := out.Pix[out.PixOffset(x, y):]
			c := rgb{float64(pixel[0]), float64(pixel[1]), float64(pixel[2])}
			for _, l := range layers {
				c = l(float64(2*x+1-r.Min.X-r.Max.X)/2/radius, float64(2*y+1-r.Min.Y-r.Max.Y)/2/radius, c)
			}
			pixel[0], pixel[1], pixel[2] = byte(min(c[0], 255)), byte(min(c[1], 255)), byte(min(c[2], 255))
		}
	}
	return &out
}

// bench is a board with a strip of white label, and a place for one lamp.
type bench struct {
	board, colour rgb
	radius        int
	blur          float64
}

func newBench(dice *rand.Rand) bench {
	return bench{boards[dice.IntN(len(boards))], colours[dice.IntN(len(colours))], 3 + dice.IntN(16), between(dice, 0.4, 1)}
}

func (b bench) shows(state string, layers ...layer) panel {
	picture := image.NewRGBA(image.Rect(0, 0, 128, 128))
	for i := 0; i < len(picture.Pix); i += 4 {
		c := b.board
		if i < 6*picture.Stride {
			c = white
		}
		copy(picture.Pix[i:], []byte{byte(c[0]), byte(c[1]), byte(c[2]), 255})
	}
	p := panel{}.with(state, [3]int{64, 68, b.radius})
	p.picture = paint(picture, p.boxes[0], layers...)
	var s pix.Scope
	defer s.Close()
	gocv.GaussianBlur(*s.View(p.picture), s.View(p.picture), image.Pt(5, 5), b.blur, b.blur, gocv.BorderReplicate)
	return p
}
