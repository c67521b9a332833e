package perception

import (
	"image"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/av"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// rawFrame is a frame as the decoder left it. Whoever holds one closes it.
type shot struct {
	picture *av.Picture
	// quarters are the turns clockwise that make it upright.
	quarters int
	seq      uint64
	captured time.Time
}

func (s shot) clone() shot {
	if s.picture != nil {
		s.picture = s.picture.Clone()
	}
	return s
}

func (s shot) close() { s.picture.Close() }

func (s shot) frame() (core.Frame, error) {
	img, err := s.picture.Image()
	if err != nil {
		return core.Frame{}, err
	}
	return core.Frame{Seq: s.seq, Captured: s.captured, Image: pix.Turn(img, s.quarters)}, nil
}

// planarFrame is a frame as Y, U and V planes with a pyramid of its brightness, ready to be measured.
type sight struct {
	shot
	scope     pix.Scope
	planes    [3]*gocv.Mat
	view      *plane.View
	sharpness float64
}

// newPlanarFrame makes a reference of its own to the picture, so the caller still closes from.
func newSight(from shot) (*sight, error) {
	s := &sight{shot: from}
	var err error
	if s.picture, err = from.picture.Planar(); err != nil {
		return nil, err
	}
	for i, p := range s.picture.Planes() {
		s.planes[i] = s.scope.Bytes(p.Pix, p.Stride, p.Size)
	}
	s.view = plane.NewView(s.planes[0], s.quarters)
	s.sharpness = s.view.Sharpness()
	return s, nil
}

func sightOf(frame core.Frame) (*sight, error) {
	picture, err := av.PictureOf(frame.Image)
	if err != nil {
		return nil, err
	}
	defer picture.Close()
	return newSight(shot{picture: picture, seq: frame.Seq, captured: frame.Captured})
}

func (s *sight) bounds() image.Rectangle { return image.Rectangle{Max: s.view.Size} }

// colours warps part of the frame into an RGB matrix of the given size. h maps the upright frame to that matrix.
func (s *sight) colours(scope *pix.Scope, h plane.Homography, size image.Point) *gocv.Mat {
	full := s.picture.Size()
	h = plane.Turn(full, s.quarters).Then(h)
	channels := make([]gocv.Mat, len(s.planes))
	for i, source := range s.planes {
		fromPlane := plane.Zoom(float64(full.X)/float64(source.Cols()), float64(full.Y)/float64(source.Rows())).Then(h)
		channels[i] = *plane.Sample(scope, source, fromPlane, size)
	}
	matrix, rgb := scope.Own(gocv.NewMatWithSize(3, 4, gocv.MatTypeCV64F)), scope.New()
	for i, row := range s.picture.ToRGB() {
		copy(pix.Data[float64](matrix)[4*i:], row[:])
	}
	gocv.Merge(channels, rgb)
	gocv.Transform(*rgb, rgb, *matrix)
	return rgb
}

func (s *sight) close() {
	if s != nil {
		s.view.Close()
		s.scope.Close()
		s.shot.close()
	}
}
