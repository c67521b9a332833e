package lamps

import "tci/core"

// colour is red, green and blue, in a picture's levels of 0 to 255.
// It is a struct, since the compiler would keep an array out of registers.
type colour struct{ r, g, b float32 }

func colourOf(c [3]float32) colour    { return colour{c[0], c[1], c[2]} }
func (c colour) channels() [3]float32 { return [3]float32{c.r, c.g, c.b} }

// clipped is the level from which a channel may have been brighter than it shows.
const clipped = 245

func (c colour) top() float32    { return larger(larger(c.r, c.g), c.b) }
func (c colour) bottom() float32 { return smaller(smaller(c.r, c.g), c.b) }
func (c colour) mean() float32   { return (c.r + c.g + c.b) * (1.0 / 3) }
func (c colour) chroma() float32 { return c.top() - c.bottom() }

func (c colour) plus(d colour) colour   { return colour{c.r + d.r, c.g + d.g, c.b + d.b} }
func (c colour) minus(d colour) colour  { return colour{c.r - d.r, c.g - d.g, c.b - d.b} }
func (c colour) times(k float32) colour { return colour{c.r * k, c.g * k, c.b * k} }
func (c colour) dot(d colour) float32   { return c.r*d.r + c.g*d.g + c.b*d.b }

func (c colour) least(d colour) colour {
	return colour{smaller(c.r, d.r), smaller(c.g, d.g), smaller(c.b, d.b)}
}

func (c colour) most(d colour) colour {
	return colour{larger(c.r, d.r), larger(c.g, d.g), larger(c.b, d.b)}
}

// exposed is the colour after a gain in each channel.
func (c colour) exposed(gain colour) colour {
	return colour{c.r * gain.r, c.g * gain.g, c.b * gain.b}.least(colour{255, 255, 255})
}

// apart is the largest difference in any channel.
func (c colour) apart(d colour) float32 {
	return larger(larger(core.Abs(c.r-d.r), core.Abs(c.g-d.g)), core.Abs(c.b-d.b))
}

// tint is what is left without the grey.
func (c colour) tint() colour {
	grey := c.mean()
	return c.minus(colour{grey, grey, grey})
}

// hue returns a direction in colour space. Another colour's dot product with it is that colour's chroma in c's hue.
func (c colour) hue() colour {
	tint := c.tint()
	return tint.times(c.chroma() / (tint.dot(tint) + 1))
}

// larger and smaller are several times quicker than max and min, which allow for NaN.
func larger(a, b float32) float32 {
	if a > b {
		return a
	}
	return b
}

func smaller(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}
