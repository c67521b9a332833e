package perception

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/core/pix"
	"tci/perception/internal/plane"
)

// patch is a target with a margin round it, rectified so that patches from any two frames are aligned.
type patch struct {
	size image.Point
	rgb  []byte
	// outside marks the pixels that were out of view. It is nil if none were.
	outside []bool
	// sharpness is the ratio of fine detail to coarse. It is zero until sharp is first called.
	sharpness float64
	// shaken is true if the camera moved enough to smear it.
	shaken bool
}

// blurs are Gaussians' widths. Two patches are compared at the least that hides their difference in sharpness.
var blurs = [...]float64{0.8, 2, 4}

// patchOf cuts the target out of a frame. h maps the target's first frame to this one.
func (t *Target) patchOf(now *planarFrame, h plane.Homography) *patch {
	return newPatch(now, h.Inverse().Then(t.toPatch), t.size)
}

// surroundingsOf is a coarse patch of the target and its neighbours, which a hand must cross to reach them.
func (t *Target) surroundingsOf(now *planarFrame, h plane.Homography) *patch {
	const sides, pixels = 3, 5000
	part := t.box.Inset(-sides * min(t.box.Dx(), t.box.Dy()))
	to, size := plane.Onto(part, math.Sqrt(pixels/plane.Area(part)))
	return newPatch(now, h.Inverse().Then(to), size)
}

// newPatch cuts a patch out of a frame. h maps the frame to the patch.
func newPatch(now *planarFrame, h plane.Homography, size image.Point) *patch {
	var s pix.Scope
	defer s.Close()
	p := &patch{size: size, rgb: now.colours(&s, h, size).ToBytes()}
	if !h.Inverse().Bounds(image.Rectangle{Max: size}).In(now.bounds()) {
		p.outside = make([]bool, size.X*size.Y)
		for i, shown := range pix.Data[byte](now.pyramid.Shown(&s, h, size)) {
			p.outside[i] = shown == 0
		}
	}
	return p
}

func (p *patch) mat(s *pix.Scope) *gocv.Mat {
	return s.Own(s.Bytes(p.rgb, 3*p.size.X, image.Pt(3*p.size.X, p.size.Y)).Reshape(3, 0))
}

// clear sets a mask's pixels to zero where the patch was out of view.
func (p *patch) clear(mask *gocv.Mat) {
	marks := pix.Data[byte](mask)
	for i, outside := range p.outside {
		if outside {
			marks[i] = 0
		}
	}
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
func (p *patch) blurFor(other *patch) float64 {
	switch unlike := math.Abs(math.Log(p.sharp() / other.sharp())); {
	case unlike > 0.25:
		return blurs[2]
	case unlike > 0.08 || p.shaken || other.shaken:
		return blurs[1]
	}
	return blurs[0]
}

// towards returns a blend of two patches, with the given share of the other.
func (p *patch) towards(other *patch, share float64) *patch {
	if p.outside != nil {
		return other
	}
	var s pix.Scope
	defer s.Close()
	blend := s.New()
	gocv.AddWeighted(*p.mat(&s), 1-share, *other.mat(&s), share, 0, blend)
	return &patch{size: p.size, rgb: blend.ToBytes(), outside: other.outside}
}
