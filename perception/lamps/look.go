package lamps

import (
	"image"
	"slices"

	"tci/internal/pix"
)

// look is how bright a lamp is, in levels of the brightest channel.
type look struct {
	// peak is its brightest part, body its mean, and colour its brightest strong colour, or 0 if it has none.
	peak, body, colour float64
}

// Below this level, nothing gives light: a camera exposes for the panel, and leaves room above it.
const dim = 160

func lookOf(picture *image.RGBA, box image.Rectangle, gain colour) (l look) {
	// Fewer cells than few are a glint. Daylight and filament light tint white by less than strong.
	const side, few, strong = 20, 8, 0.4
	var all, coloured []float64
	panel := meanAt(picture, box.Min, box.Dx()/8).times(gain)
	for pixel := range slices.Chunk(pix.Resize(pix.Crop(picture, box), image.Pt(side, side)).Pix, 4) {
		c := colour{float64(pixel[0]), float64(pixel[1]), float64(pixel[2])}.times(gain)
		top := slices.Max(c[:])
		all, l.body = append(all, top), l.body+top/side/side
		// A loose box takes in some of the panel, which may be coloured too.
		if top-slices.Min(c[:]) > max(40, strong*top) && c.apart(panel) > 30 {
			coloured = append(coloured, top)
		}
	}
	slices.Sort(all)
	slices.Sort(coloured)
	if l.peak = all[len(all)-few]; len(coloured) >= few {
		l.colour = coloured[len(coloured)-few]
	}
	return l
}

// vivid is true of a colour that is bright enough to be light, though it may be paint.
func (l look) vivid() bool { return l.colour >= dim && l.colour >= 0.8*l.peak }

// dull is true where nothing is bright, or a lens is far darker than the white ring or glint on it.
func (l look) dull() bool { return l.peak < dim-40 || (l.colour > 0 && l.colour < 0.75*l.peak) }
