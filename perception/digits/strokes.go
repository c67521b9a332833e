package digits

import (
	"image"
	"slices"
)

// relief is what is as thin as a stroke in one channel of a patch.
type relief struct {
	box         image.Rectangle
	ink, nearby field
	// Noise reaches floor, and the boldest strokes in the middle of the box reach peak.
	floor, peak float64
}

// minContrast is the least that a stroke stands out by, in levels of a channel.
const minContrast = 12

func newRelief(f field, box image.Rectangle) relief {
	h := min(box.Dy(), box.Dx()*2)
	// No digit is as wide as the box is high, but the edge of a window is.
	ink := f.smooth().thinnerThan(h*3/10, h*3/10).thinnerThan(h*9/10, 1)
	middle := image.Rect(box.Min.X+box.Dx()/12, box.Min.Y+box.Dy()/4, box.Max.X-box.Dx()/12, box.Max.Y-box.Dy()/4)
	return relief{box, ink, ink.brightestWithin(h / 5), ink.quantile(middle, 0.3), ink.quantile(middle, 0.985)}
}

func (r relief) contrast() float64 { return r.peak - r.floor }

// strokes returns the blobs that could be parts of digits, down to a share of
// the peak, and their thickness.
func (r relief) strokes(share float64) ([]blob, float64) {
	mask, least, floor := newField(r.ink.w, r.ink.h), byte(r.floor+share*r.contrast()), int(r.floor)
	for i, v := range r.ink.v {
		if v > least && 20*(int(v)-floor) > 11*(int(r.nearby.v[i])-floor) {
			mask.v[i] = 1
		}
	}
	inner := image.Rect(1, 1, mask.w-1, mask.h-1)
	all := slices.DeleteFunc(mask.blobs(), func(b blob) bool {
		t := b.thickness()
		return len(b.pixels) < 8 || !b.In(inner) || !b.In(r.box.Inset(-r.box.Dy()/12)) || float64(b.Dx()) > 30*t || float64(b.Dy()) > 24*t
	})
	kept := slices.DeleteFunc(slices.Clone(all), func(b blob) bool { return frames(b, all) })
	t := r.usualThickness(kept)
	return slices.DeleteFunc(kept, func(b blob) bool { return b.thickness() < 0.5*t || b.thickness() > 2*t }), t
}

// frames reports whether a blob goes round a good deal else, as a bezel does.
func frames(b blob, others []blob) bool {
	inside := 0
	for _, o := range others {
		if o.In(b.Inset(int(b.thickness()) + 1)) {
			inside += len(o.pixels)
		}
	}
	return inside > len(b.pixels)/8
}

// usualThickness is a median that favours what is long, and near the middle of the box.
func (r relief) usualThickness(blobs []blob) float64 {
	var votes []float64
	for _, b := range blobs {
		weight := 1 - clamp(2*abs(float64(b.Min.Y+b.Max.Y-r.box.Min.Y-r.box.Max.Y)/2)/float64(r.box.Dy()), 0, 1)
		for range int(weight * float64(min(b.Dy()*b.Dy(), len(b.pixels))) / 6) {
			votes = append(votes, b.thickness())
		}
	}
	return median(votes)
}
