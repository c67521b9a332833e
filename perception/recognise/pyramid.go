package recognise

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// leastSide is the smallest picture, in pixels, in which anything is looked for.
const leastSide = 16

// level is a picture at one size.
type level struct {
	raster
	// from takes the full-size picture to it.
	from plane.Homography
}

func (l level) scale() float64 { return l.from.Scale(plane.Point{}) }

// zoomed is for factors above a half, which need no smoothing.
func (l level) zoomed(factor float64) level {
	zoom := plane.Zoom(factor, factor)
	return level{l.warped(zoom.Inverse(), pix.Scaled(l.size(), factor)), l.from.Then(zoom)}
}

func (l level) halved() level {
	var s pix.Scope
	defer s.Close()
	// An even size takes OpenCV's fast path.
	size, half := l.size().Div(2), s.New()
	gocv.Resize(*s.Own(l.mat(&s).Region(image.Rectangle{Max: size.Mul(2)})), half, size, 0, 0, gocv.InterpolationArea)
	return level{rasterOf(half), l.from.Then(plane.Zoom(0.5, 0.5))}
}

// pyramid is a picture at ever smaller sizes, two to each halving.
type pyramid []level

func newPyramid(base level) pyramid {
	p := pyramid{base}
	for last := base; min(last.w, last.h) >= 3*leastSide/2; p = append(p, last) {
		if len(p) == 1 {
			last = base.zoomed(math.Sqrt2 / 2)
		} else {
			last = p[len(p)-2].halved()
		}
	}
	return p
}

// within leaves out the levels that have more pixels, but never the last.
func (p pyramid) within(pixels int) pyramid {
	for len(p) > 1 && len(p[0].pix) > pixels {
		p = p[1:]
	}
	return p
}

// draw makes a raster of the size, whose pixels back takes to the full-size
// picture's. Scale is how many of those there are to one of its own.
func (p pyramid) draw(back plane.Homography, size image.Point, scale float64) raster {
	for len(p) > 1 && p[1].scale()*scale >= 0.95 {
		p = p[1:]
	}
	return p[0].warped(back.Then(p[0].from), size)
}
