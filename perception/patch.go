package perception

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// patch is a target with a margin round it, straightened so that patches from
// any two frames lie over each other.
type patch struct {
	size image.Point
	rgb  []byte
	// outside marks the pixels that were out of view. It is nil if none were.
	outside []bool
	// sharpness is its frame's, and detail the frame's pixels to one of its own, up to 1.
	sharpness, detail float64
	// shaken is true if the camera moved enough to smear it.
	shaken bool
	// The envelopes, sharp and soft, once they are needed.
	envelopes [2]*envelope
}

// envelope is a smoothed patch, with the least and most near each pixel. What
// lies between those may be only a slight misalignment.
type envelope struct{ middle, low, high []byte }

// patchOf takes h, from the target's first frame to this one.
func (t *Target) patchOf(now *sight, h plane.Homography) *patch {
	var s pix.Scope
	defer s.Close()
	toFrame := t.toPatch.Inverse().Then(h)
	p := &patch{
		size: t.size, rgb: now.colours(&s, toFrame.Inverse(), t.size).ToBytes(),
		sharpness: now.sharpness, detail: min(1, toFrame.Scale(plane.Centre(t.inner))),
	}
	if !toFrame.Bounds(image.Rectangle{Max: t.size}).In(now.bounds()) {
		p.outside = make([]bool, t.size.X*t.size.Y)
		for i := range p.outside {
			p.outside[i] = !toFrame.Of(plane.Point{X: float64(i % t.size.X), Y: float64(i / t.size.X)}).In(now.bounds().Inset(1))
		}
	}
	return p
}

func (p *patch) hides(i int) bool { return p.outside != nil && p.outside[i] }

func (p *patch) envelope(soft bool) *envelope {
	slot, sigma := &p.envelopes[0], 0.8
	if soft {
		slot, sigma = &p.envelopes[1], 2
	}
	if *slot == nil {
		var s pix.Scope
		defer s.Close()
		middle, low, high := s.New(), s.New(), s.New()
		rgb := s.Bytes(p.rgb, 3*p.size.X, image.Pt(3*p.size.X, p.size.Y))
		gocv.GaussianBlur(*s.Own(rgb.Reshape(3, 0)), middle, image.Point{}, sigma, sigma, gocv.BorderReplicate)
		gocv.Erode(*middle, low, *s.New())
		gocv.Dilate(*middle, high, *s.New())
		*slot = &envelope{middle.ToBytes(), low.ToBytes(), high.ToBytes()}
	}
	return *slot
}

// unlike is the factor by which two patches differ in sharpness or detail.
func (p *patch) unlike(other *patch) float64 {
	return math.Exp(max(math.Abs(math.Log(p.sharpness/other.sharpness)), math.Abs(math.Log(p.detail/other.detail))))
}

// towards returns the patch moved part of the way to another.
func (p *patch) towards(other *patch, share float64) *patch {
	mix := func(a, b float64) float64 { return a + share*(b-a) }
	blend := &patch{size: p.size, rgb: make([]byte, len(p.rgb)), outside: other.outside, sharpness: mix(p.sharpness, other.sharpness), detail: mix(p.detail, other.detail)}
	for i, level := range other.rgb {
		if blend.rgb[i] = level; !p.hides(i / 3) {
			blend.rgb[i] = byte(mix(float64(p.rgb[i]), float64(level)) + 0.5)
		}
	}
	return blend
}
