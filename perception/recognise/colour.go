package recognise

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// white is the level from which a channel may have been overexposed.
const white = 246

// colours are a picture's red, green and blue.
type colours [3]raster

// channels takes a part that lies within a packed image.
func channels(img *image.RGBA, part image.Rectangle) (each [3]pyramid) {
	var s pix.Scope
	defer s.Close()
	for i, m := range gocv.Split(*s.Own(s.View(img).Region(part))) {
		if s.Own(m); i < len(each) {
			each[i] = newPyramid(level{rasterOf(&m), plane.Into(part)})
		}
	}
	return each
}

func coloursAt(rgb [3]pyramid, i int) colours {
	return colours{rgb[0][i].raster, rgb[1][i].raster, rgb[2][i].raster}
}

// tone brings one channel of one picture to the exposure of the other.
type tone [256]uint8

func newTone(gain float64, ceiling int) (t tone) {
	for i := range t {
		t[i] = uint8(gain*float64(min(i, ceiling)) + 0.5)
	}
	return t
}

// tones dims the brighter of two channels, and overexposes each as much as the
// other is, so that neither has detail merely because the other lost it.
func (c *comparison) tones(a, b raster) (tone, tone) {
	const slack = 0.8
	var as, bs []byte
	for i, w := range c.windows {
		if at := c.centre(i); w.inView && !w.varies && (at.In(c.face) || w.correlation() > 0.9) {
			as, bs = append(as, a.pix[at.Y*a.w+at.X]), append(bs, b.pix[at.Y*b.w+at.X])
		}
	}
	as, bs = thinned(as, 2000), thinned(bs, 2000)
	slices.Sort(as)
	slices.Sort(bs)
	soundA, _ := slices.BinarySearch(as, white)
	soundB, _ := slices.BinarySearch(bs, white)
	sound, gain := min(soundA, soundB), 1.0
	if bright := sound * 19 / 20; sound > 0 {
		gain = min(max((float64(bs[bright])+4)/(float64(as[bright])+4), 0.25), 4)
	}
	ceilingA, ceilingB := 255, 255
	if sound < len(as) {
		ceilingA, ceilingB = max(int(as[sound]), int(slack*white/max(gain, 1))), max(int(bs[sound]), int(slack*white*min(gain, 1)))
	}
	return newTone(min(gain, 1), ceilingA), newTone(min(1/gain, 1), ceilingB)
}

// hue is red less green, blue less green, and the pixels with an overexposed channel, summed over a cell.
type hue [3]int32

// develop returns the brightness after the tones, and each cell's hue.
//
//go:norace
func (p colours) develop(tones *[3]tone) (raster, []hue) {
	w, h := p[0].w, p[0].h
	out, columns := raster{make([]byte, w*h), w, h}, w/cell+1
	hues := make([]hue, columns*(h/cell+1))
	for y := range h {
		row, cells := out.pix[y*w:][:w], hues[y/cell*columns:]
		reds, greens, blues := p[0].pix[y*w:][:w], p[1].pix[y*w:][:w], p[2].pix[y*w:][:w]
		for x := range row {
			r, g, b := int32(tones[0][reds[x]]), int32(tones[1][greens[x]]), int32(tones[2][blues[x]])
			row[x] = uint8((77*r + 150*g + 29*b) >> 8)
			sum := &cells[uint(x)/cell]
			sum[0], sum[1], sum[2] = sum[0]+r-g, sum[1]+b-g, sum[2]+(int32(max(reds[x], greens[x], blues[x]))+256-white)>>8
		}
	}
	return out, hues
}

// inColour repeats a comparison with more care: for overexposure, and for a lamp that changes only its colour.
func (v *view) inColour(c *comparison, g guess) {
	var seen colours
	var tonesA, tonesB [3]tone
	for i, channel := range v.channels() {
		seen[i], _ = channel.seen(c.sheet, g)
		tonesA[i], tonesB[i] = c.tones(c.colours[i], seen[i])
	}
	a, huesA := c.colours.develop(&tonesA)
	b, huesB := seen.develop(&tonesB)
	c.measure(a, b)
	columns := c.w/cell + 1
	for i := range c.windows {
		k := i/c.grid.X*columns + i%c.grid.X
		mean := func(hues []hue, n int) float64 {
			return float64(hues[k][n]+hues[k+1][n]+hues[k+columns][n]+hues[k+columns+1][n]) / (4 * cell * cell)
		}
		blown := max(mean(huesA, 2), mean(huesB, 2))
		c.windows[i].blown = float32(blown)
		c.windows[i].recoloured = recoloured(complex(mean(huesA, 0), mean(huesA, 1)), complex(mean(huesB, 0), mean(huesB, 1)), blown)
	}
}

// recoloured is true if two hues differ by more than glare, which only pales them, can explain.
// Overexposure shifts them too.
func recoloured(a, b complex128, blown float64) bool {
	const paled = 0.36
	clear := 40 + 50*blown // Levels.
	if squared(a) < squared(b) {
		a, b = b, a
	}
	if squared(a-b) < clear*clear {
		return false
	}
	share := math.Max(paled, (real(a)*real(b)+imag(a)*imag(b))/squared(a))
	return squared(a*complex(share, 0)-b) > clear*clear*(1+share)/2
}
