package handheld

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/spatial/r3"

	"tci/core/pix"
)

// bones are an arm, a fist, a thumb, curled fingers and the index: from and to, each as millimetres
// back from the fingertip and to its side, and then the breadth.
var bones = [][5]float64{
	{175, 28, 520, 60, 62},
	{112, 26, 155, 27, 76},
	{72, 20, 110, 20, 21},
	{78, 39, 112, 38, 20},
	{88, 56, 118, 52, 18},
	{82, -22, 140, -8, 22},
	{45, -1, 105, 0, 20},
	{4, 0, 45, -1, 16},
}

var skins = [][3]float64{{238, 200, 180}, {224, 172, 145}, {198, 140, 105}, {160, 108, 75}, {112, 74, 54}, {72, 48, 38}}

// waypoint is where the fingertip is at a time.
type waypoint struct {
	t   float64
	tip r3.Vec
}

type hand struct {
	path []waypoint
	// back is the unit vector from the fingertip to the elbow. light is a shadow's offset for each metre above the panel.
	back, aside, light r3.Vec
	size, shadow       float64
	skin, sleeve       [3]float64
}

func (d sampler) hand() *hand {
	side := math.Copysign(1, d.between(-0.3, 1))
	h := &hand{
		back: r3.Unit(r3.Vec{X: side * d.between(0.05, 0.9), Y: -d.between(0.5, 1), Z: d.between(0.35, 0.7)}),
		size: d.between(0.75, 1.2) / 1000, shadow: d.between(0.15, 0.5), light: r3.Vec{X: d.about(0.7), Y: -d.between(0.1, 0.9)},
		skin: skins[d.IntN(len(skins))],
	}
	if d.chance(0.1) {
		h.skin = [][3]float64{{90, 140, 215}, {35, 35, 38}}[d.IntN(2)] // A glove.
	}
	if h.sleeve = h.skin; d.chance(0.5) {
		h.sleeve = [3]float64{d.between(20, 200), d.between(20, 200), d.between(20, 200)}
	}
	h.aside = r3.Scale(side, r3.Unit(r3.Cross(r3.Vec{Z: 1}, h.back)))
	return h
}

// off returns the point that lies some metres back along the arm from another.
func (h *hand) off(from r3.Vec, metres float64) r3.Vec { return r3.Add(from, r3.Scale(metres, h.back)) }

func (h *hand) tip(t float64) r3.Vec {
	tip := h.path[0].tip
	for i, next := range h.path[1:] {
		tip = mix(tip, next.tip, Ramp(t, h.path[i].t, next.t))
	}
	// It trembles, unless it rests on a key.
	return r3.Add(tip, r3.Scale(min(tip.Z, 0.05)/16, r3.Vec{X: math.Sin(5 * t), Y: math.Sin(3.7*t + 1)}))
}

// draw works at half the size, which gives the hand the softness of what is out of focus.
func (h *hand) draw(picture *image.RGBA, c camera, t float64) {
	var s pix.Scope
	defer s.Close()
	half, tip := c.Size.Div(2), h.tip(t)
	blank := func() *gocv.Mat {
		return s.Own(gocv.NewMatWithSizeFromScalar(gocv.Scalar{}, half.Y, half.X, gocv.MatTypeCV8UC4))
	}
	flesh, shadow := blank(), blank()
	stroke := func(on *gocv.Mat, p r3.Vec, breadth float64, ink [3]float64, alpha float64) {
		if x, y, scale := c.project(p); math.Abs(x)+math.Abs(y) < 1e4 && r3.Dot(r3.Sub(p, c.Eye), c.Ahead) > 0.08 {
			// gocv takes a matrix's first channel for blue.
			paint := color.RGBA{B: byte(min(ink[0], 255)), G: byte(min(ink[1], 255)), R: byte(min(ink[2], 255)), A: byte(alpha)}
			gocv.Circle(on, image.Pt(int(x/2), int(y/2)), max(int(breadth*h.size*scale/4), 1), paint, -1)
		}
	}
	for n, b := range bones {
		ink := h.skin
		if n == 0 {
			ink = h.sleeve
		}
		// Narrower and brighter layers make it round.
		for layer, shade := range []float64{0.68, 0.82, 0.94, 1.03} {
			for along := 0.0; along <= 1; along += 1.0 / 24 {
				p := r3.Add(h.off(tip, h.size*(b[0]+along*(b[2]-b[0]))), r3.Scale(h.size*(b[1]+along*(b[3]-b[1])), h.aside))
				crease := shade * (1 - 0.05*math.Sin(17*along+float64(n)))
				stroke(flesh, p, b[4]*(1-0.22*float64(layer)), [3]float64{ink[0] * crease, ink[1] * crease, ink[2] * crease}, 255)
				if layer == 0 {
					stroke(shadow, r3.Add(r3.Vec{X: p.X, Y: p.Y}, r3.Scale(p.Z, h.light)), b[4], [3]float64{}, 255*h.shadow)
				}
			}
		}
	}
	stroke(flesh, h.off(tip, 6*h.size), 9, [3]float64{h.skin[0]*0.7 + 70, h.skin[1]*0.7 + 52, h.skin[2]*0.7 + 50}, 255)
	gocv.Blur(*shadow, shadow, image.Pt(half.Y/40|1, half.Y/40|1))
	gocv.Blur(*flesh, flesh, image.Pt(3, 3))
	for _, layer := range []*gocv.Mat{shadow, flesh} {
		pix.WarpOnto(picture, pix.Image(layer), [9]float64{0.5, 0, 0, 0, 0.5, 0, 0, 0, 1}, pix.Rows(c.Size), false)
	}
}
