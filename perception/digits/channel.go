package digits

import "math"

// A channel is one way in which lit segments may stand out.
type channel int

const (
	// dark is an LCD's ink. Its scale is logarithmic, so that a shadow leaves contrast as it was.
	dark channel = iota
	// bright is the strongest of red, green and blue.
	bright
	// white is the core of an overexposed LED, within its coloured bloom. Its scale is steepest at the top, above ghosts.
	white
	// vivid is an LED's colour, which grey ghosts lack however pale they are.
	vivid
	channels
)

var darkness = func() (table [256]byte) {
	const floor = 30 // Noise would fill the scale below this level.
	for v := range table {
		table[v] = byte(255.5 - 255*math.Log1p(float64(v)/floor)/math.Log1p(255.0/floor))
	}
	return table
}()

func (p patch) split() (fields [channels]field) {
	for c := range fields {
		fields[c] = newField(p.Rect.Dx(), p.Rect.Dy())
	}
	for i := range fields[0].v {
		r, g, b := int(p.Pix[4*i]), int(p.Pix[4*i+1]), int(p.Pix[4*i+2])
		high, low := max(r, g, b), min(r, g, b)
		fields[dark].v[i] = darkness[(2*r+5*g+b)/8]
		fields[bright].v[i] = byte(high)
		rest := (r + g + b - high) / 2
		fields[white].v[i] = byte(rest * (rest + 128) / (255 + 128))
		fields[vivid].v[i] = byte(max(0, high-low*3/4-48*(255-high+low)/255))
	}
	return fields
}

type colour [3]float64

func (p patch) colour(q point) colour {
	x, y := int(clamp(q.x+0.5, 0, float64(p.Rect.Dx()-1))), int(clamp(q.y+0.5, 0, float64(p.Rect.Dy()-1)))
	c := p.Pix[p.PixOffset(x, y):]
	return colour{float64(c[0]), float64(c[1]), float64(c[2])}
}

func (c colour) high() float64 { return max(c[0], c[1], c[2]) }
func (c colour) low() float64  { return min(c[0], c[1], c[2]) }
func (c colour) grey() float64 { return (c[0] + c[1] + c[2]) / 3 }

func (c colour) from(o colour) float64 {
	return max(math.Abs(c[0]-o[0]), math.Abs(c[1]-o[1]), math.Abs(c[2]-o[2]))
}

// tint is how far the colour is from any shade of another.
func (c colour) tint(o colour) float64 {
	k := c.grey() / max(o.grey(), 1)
	return c.from(colour{k * o[0], k * o[1], k * o[2]})
}

func typical(colours []colour) (c colour) {
	values := make([]float64, len(colours))
	for k := range c {
		for i := range colours {
			values[i] = colours[i][k]
		}
		c[k] = median(values)
	}
	return c
}
