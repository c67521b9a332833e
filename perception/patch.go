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
	// sharpness is its fine detail against its coarse, or zero until it is needed.
	sharpness float64
	// shaken is true if the camera moved enough to smear it.
	shaken bool
	// The envelopes for each of the blurs, once they are needed.
	envelopes [len(blurs)]*envelope
}

// blurs are Gaussians' widths. Two patches are compared at the least that hides their difference in sharpness.
var blurs = [...]float64{0.8, 2, 4}

// envelope is a smoothed patch, with the least and most near each pixel. What
// lies between those may be only a slight misalignment.
type envelope struct{ middle, low, high []byte }

// patchOf takes h, from the target's first frame to this one.
func (t *Target) patchOf(now *sight, h plane.Homography) *patch {
	var s pix.Scope
	defer s.Close()
	toFrame := t.toPatch.Inverse().Then(h)
	p := &patch{size: t.size, rgb: now.colours(&s, toFrame.Inverse(), t.size).ToBytes()}
	if !toFrame.Bounds(image.Rectangle{Max: t.size}).In(now.bounds()) {
		p.outside = make([]bool, t.size.X*t.size.Y)
		for i := range p.outside {
			p.outside[i] = !toFrame.Of(plane.Point{X: float64(i % t.size.X), Y: float64(i / t.size.X)}).In(now.bounds().Inset(1))
		}
	}
	return p
}

func (p *patch) hides(i int) bool { return p.outside != nil && p.outside[i] }

func (p *patch) mat(s *pix.Scope) *gocv.Mat {
	return s.Own(s.Bytes(p.rgb, 3*p.size.X, image.Pt(3*p.size.X, p.size.Y)).Reshape(3, 0))
}

func (p *patch) envelope(blur int) *envelope {
	if p.envelopes[blur] == nil {
		var s pix.Scope
		defer s.Close()
		middle, low, high := s.New(), s.New(), s.New()
		gocv.GaussianBlur(*p.mat(&s), middle, image.Point{}, blurs[blur], blurs[blur], gocv.BorderReplicate)
		gocv.Erode(*middle, low, *s.New())
		gocv.Dilate(*middle, high, *s.New())
		p.envelopes[blur] = &envelope{middle.ToBytes(), low.ToBytes(), high.ToBytes()}
	}
	return p.envelopes[blur]
}

func (p *patch) sharp() float64 {
	if p.sharpness == 0 {
		var s pix.Scope
		defer s.Close()
		levels := [4]*gocv.Mat{s.New(), s.New(), s.New(), s.New()}
		gocv.CvtColor(*p.mat(&s), levels[0], gocv.ColorRGBToGray)
		for i, side := range []int{3, 5, 11} {
			gocv.Blur(*levels[i], levels[i+1], image.Pt(side, side))
		}
		// The finest band is mostly noise. The floor keeps a blank patch steady.
		band := func(i int) float64 {
			return gocv.NormWithMats(*levels[i], *levels[i+1], gocv.NormL2) + math.Sqrt(float64(p.size.X*p.size.Y))
		}
		p.sharpness = band(1) / band(2)
	}
	return p.sharpness
}

// blurFor returns the blur at which to compare two patches.
func (p *patch) blurFor(other *patch) int {
	switch unlike := math.Abs(math.Log(p.sharp() / other.sharp())); {
	case unlike > 0.25:
		return 2
	case unlike > 0.08 || p.shaken || other.shaken:
		return 1
	}
	return 0
}

// towards returns the patch moved part of the way to another.
func (p *patch) towards(other *patch, share float64) *patch {
	blend := &patch{size: p.size, rgb: make([]byte, len(p.rgb)), outside: other.outside}
	for i, level := range other.rgb {
		if blend.rgb[i] = level; !p.hides(i / 3) {
			blend.rgb[i] = byte((1-share)*float64(p.rgb[i]) + share*float64(level) + 0.5)
		}
	}
	return blend
}
