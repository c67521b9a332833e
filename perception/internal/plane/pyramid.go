package plane

import (
	"image"
	"image/draw"
	"math"
	"slices"
	"sync"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

const (
	// The first level and the fine one are halved until their longer sides are at most these.
	fullSide, fineSide = 1920, 720
	// OpenCV needs room for its windows, so a tiny picture is enlarged to this.
	leastSide = 64
)

// layer is a picture at one size. Its matrix is continuous.
type layer struct {
	grey *gocv.Mat
	// from takes the upright, full-size picture to it.
	from Homography
}

func (l layer) scale() float64 { return l.from.Scale(Point{}) }

// exceeds reports whether a layer is longer than a side, and wide enough to be halved.
func (l layer) exceeds(side int) bool {
	return max(l.grey.Cols(), l.grey.Rows()) > side && min(l.grey.Cols(), l.grey.Rows()) >= 2*leastSide
}

func (l layer) halved(s *pix.Scope) layer {
	// An even size takes OpenCV's fast path.
	size, half := pix.Bounds(l.grey).Max.Div(2), s.New()
	gocv.Resize(*s.Own(l.grey.Region(image.Rectangle{Max: size.Mul(2)})), half, size, 0, 0, gocv.InterpolationArea)
	return layer{half, l.from.Then(Zoom(0.5, 0.5))}
}

// Pyramid is a picture's brightness at each halving of its size. Only Guesses is safe for concurrent use.
type Pyramid struct {
	// Size is the upright picture's.
	Size   image.Point
	scope  pix.Scope
	levels []layer
	// fine and coarse are the two levels on which video is followed.
	fine, coarse layer
	// These are made when they are first needed.
	keypointSet func() keypointSet
	flat, mask  *gocv.Mat
}

// NewPyramid takes a frame's brightness, and the quarter turns clockwise that make it upright.
func NewPyramid(grey *gocv.Mat, quarters int) *Pyramid {
	v := &Pyramid{}
	v.keypointSet = sync.OnceValue(v.describe)
	var s pix.Scope
	defer s.Close()
	level := layer{grey, Identity()}
	for level.exceeds(fullSide) {
		level = level.halved(&s)
	}
	level, v.Size = upright(&v.scope, level, pix.Bounds(grey).Max, quarters)
	v.levels = []layer{level}
	for min(level.grey.Cols(), level.grey.Rows()) >= leastSide {
		level = level.halved(&v.scope)
		v.levels = append(v.levels, level)
	}
	fine := slices.IndexFunc(v.levels, func(l layer) bool { return !l.exceeds(fineSide) })
	v.fine, v.coarse = v.levels[fine], v.levels[fine+1]
	return v
}

// PyramidOf takes a picture that is Packed and not empty.
func PyramidOf(picture *image.RGBA) *Pyramid {
	var s pix.Scope
	defer s.Close()
	grey := s.New()
	gocv.CvtColor(*s.View(picture), grey, gocv.ColorRGBAToGray)
	return NewPyramid(grey, 0)
}

// Packed returns a picture with its corner at 0,0 and no gaps between its rows, as OpenCV needs it.
func Packed(picture *image.RGBA) *image.RGBA {
	if picture.Rect.Min == (image.Point{}) && picture.Stride == 4*picture.Rect.Dx() {
		return picture
	}
	packed := image.NewRGBA(image.Rectangle{Max: picture.Rect.Size()})
	draw.Draw(packed, packed.Rect, picture, picture.Rect.Min, draw.Src)
	return packed
}

func (v *Pyramid) bounds() image.Rectangle { return image.Rectangle{Max: v.Size} }

// level returns the smallest level that still has about the resolution of the given scale.
func (v *Pyramid) level(scale float64) layer {
	return v.levels[min(max(0, int(math.Log2(1.35*v.levels[0].scale()/scale))), len(v.levels)-1)]
}

// render warps the picture by h into the given size. scale is h's zoom, and chooses the level.
func (v *Pyramid) render(s *pix.Scope, h Homography, scale float64, size image.Point) *gocv.Mat {
	level := v.level(scale)
	return Warp(s, level.grey, level.from.Inverse().Then(h), size)
}

// Shown returns a mask of the given size, which is 255 where the picture lands under h. The picture's outermost pixels
// are left out.
func (v *Pyramid) Shown(s *pix.Scope, h Homography, size image.Point) *gocv.Mat {
	if v.mask == nil {
		bounds := pix.Bounds(v.fine.grey)
		v.mask = Mask(&v.scope, bounds.Max, bounds.Inset(1))
	}
	shown := Warp(s, v.mask, v.fine.from.Inverse().Then(h), size)
	gocv.Threshold(*shown, shown, 128, 255, gocv.ThresholdBinary)
	return shown
}

// Mask is a matrix of the size, which is 255 in the boxes and 0 elsewhere.
func Mask(s *pix.Scope, size image.Point, boxes ...image.Rectangle) *gocv.Mat {
	mask := s.Own(gocv.NewMatWithSizeFromScalar(gocv.Scalar{}, size.Y, size.X, gocv.MatTypeCV8U))
	Fill(mask, 255, boxes...)
	return mask
}

// Fill sets the boxes of a mask to a level. They may reach past its edges.
func Fill(mask *gocv.Mat, level float64, boxes ...image.Rectangle) {
	var s pix.Scope
	defer s.Close()
	for _, box := range boxes {
		if box = box.Intersect(pix.Bounds(mask)); !box.Empty() {
			s.Own(mask.Region(box)).SetTo(gocv.Scalar{Val1: level})
		}
	}
}

// upright returns a rotated copy of a layer, and the rotated frame's size. size is the frame's before rotation.
func upright(s *pix.Scope, l layer, size image.Point, quarters int) (layer, image.Point) {
	own, out := pix.Bounds(l.grey).Max, s.New()
	turn := Turn(size, quarters)
	from := turn.Inverse().Then(l.from).Then(Turn(own, quarters))
	if quarters == 0 {
		l.grey.CopyTo(out)
	} else {
		gocv.Rotate(*l.grey, out, gocv.RotateFlag(quarters-1))
	}
	if own = pix.Bounds(out).Max; min(own.X, own.Y) < leastSide {
		larger := image.Pt(max(own.X, leastSide), max(own.Y, leastSide))
		gocv.Resize(*out, out, larger, 0, 0, gocv.InterpolationLinear)
		from = from.Then(Zoom(float64(larger.X)/float64(own.X), float64(larger.Y)/float64(own.Y)))
	}
	return layer{out, from}, turn.Bounds(image.Rectangle{Max: size}).Size()
}

// Small returns the picture at about 320 pixels, and the homography from the frame to it.
func (v *Pyramid) Small() (*gocv.Mat, Homography) { return v.coarse.grey, v.coarse.from }

// Sharpness is the ratio of fine detail to coarse, which neither light nor contrast changes. It is comparable only
// between pictures of one scene.
func (v *Pyramid) Sharpness() float64 {
	detail := func(l layer) float64 {
		var s pix.Scope
		defer s.Close()
		inner := pix.Bounds(l.grey).Inset(1)
		energy := func(step image.Point) float64 {
			return gocv.NormWithMats(*s.Own(l.grey.Region(inner)), *s.Own(l.grey.Region(inner.Add(step))), gocv.NormL2)
		}
		// Motion blurs one direction only, which a product shows and a sum hides.
		return (energy(image.Pt(1, 0)) + 1) * (energy(image.Pt(0, 1)) + 1) / float64(inner.Dx()*inner.Dy())
	}
	return detail(v.fine) / detail(v.coarse)
}

// Close frees the view.
func (v *Pyramid) Close() { v.scope.Close() }
