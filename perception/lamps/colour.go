package lamps

import "slices"

// colour is red, green and blue, in a picture's levels of 0 to 255.
type colour [3]float32

// clipped is the level from which a channel may have been brighter than it shows.
const clipped = 245

func (c colour) top() float32    { return max(c[0], c[1], c[2]) }
func (c colour) bottom() float32 { return min(c[0], c[1], c[2]) }
func (c colour) mean() float32   { return (c[0] + c[1] + c[2]) / 3 }
func (c colour) chroma() float32 { return c.top() - c.bottom() }

func (c colour) plus(d colour) colour   { return colour{c[0] + d[0], c[1] + d[1], c[2] + d[2]} }
func (c colour) minus(d colour) colour  { return colour{c[0] - d[0], c[1] - d[1], c[2] - d[2]} }
func (c colour) times(k float32) colour { return colour{c[0] * k, c[1] * k, c[2] * k} }
func (c colour) dot(d colour) float32   { return c[0]*d[0] + c[1]*d[1] + c[2]*d[2] }

// apart is the largest difference in any channel.
func (c colour) apart(d colour) float32 {
	return max(abs(c[0]-d[0]), abs(c[1]-d[1]), abs(c[2]-d[2]))
}

// tint is what is left without the grey.
func (c colour) tint() colour {
	grey := c.mean()
	return c.minus(colour{grey, grey, grey})
}

// hue is a direction: a colour's dot product with it is how much of c's chroma that colour has.
func (c colour) hue() colour {
	tint := c.tint()
	return tint.times(c.chroma() / (tint.dot(tint) + 1))
}

func abs(v float32) float32 { return max(v, -v) }

// quantile reorders the values, and is 0 if there are none.
func quantile(values []float32, share float32) float32 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float32(len(values)-1))]
}

// tally counts levels, for quantiles without sorting.
type tally struct {
	counts [256]int32
	n      int
}

func (t *tally) add(level float32) {
	t.counts[min(max(int(level+0.5), 0), 255)]++
	t.n++
}

// highest is the level that n values reach, or 0.
func (t *tally) highest(n int) float32 {
	for level := 255; level > 0; level-- {
		if n -= int(t.counts[level]); n <= 0 {
			return float32(level)
		}
	}
	return 0
}

func (t *tally) median() float32 { return t.highest(t.n/2 + 1) }
