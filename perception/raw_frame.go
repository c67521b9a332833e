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
type rawFrame struct {
	picture *av.Picture
	// quarters are the turns clockwise that make it upright.
	quarters int
	seq      uint64
	captured time.Time
}

func (s rawFrame) clone() rawFrame {
	if s.picture != nil {
		s.picture = s.picture.Clone()
	}
	return s
}

func (s rawFrame) close() { s.picture.Close() }

func (s rawFrame) frame() (core.Frame, error) {
	img, err := s.picture.Image()
	if err != nil {
		return core.Frame{}, err
	}
	return core.Frame{Seq: s.seq, Captured: s.captured, Image: pix.Turn(img, s.quarters)}, nil
}

// planarFrame is a frame as Y, U and V planes with a pyramid of its brightness, ready to be measured.
type planarFrame struct {
	rawFrame
	scope     pix.Scope
	planes    [3]*gocv.Mat
	pyramid   *plane.Pyramid
	sharpness float64
}

// newPlanarFrame makes a reference of its own to the picture, so the caller still closes from.
func newPlanarFrame(from rawFrame) (*planarFrame, error) {
	s := &planarFrame{rawFrame: from}
	var err error
	if s.picture, err = from.picture.Planar(); err != nil {
		return nil, err
	}
	for i, p := range s.picture.Planes() {
		s.planes[i] = s.scope.Bytes(p.Pix, p.Stride, p.Size)
	}
	s.pyramid = plane.NewPyramid(s.planes[0], s.quarters)
	s.sharpness = s.pyramid.Sharpness()
	return s, nil
}

func planarOf(frame core.Frame) (*planarFrame, error) {
	picture, err := av.PictureOf(frame.Image)
	if err != nil {
		return nil, err
	}
	defer picture.Close()
	return newPlanarFrame(rawFrame{picture: picture, seq: frame.Seq, captured: frame.Captured})
}

func (s *planarFrame) bounds() image.Rectangle { return image.Rectangle{Max: s.pyramid.Size} }

// colours warps part of the frame into an RGB matrix of the given size. h maps the upright frame to that matrix.
func (s *planarFrame) colours(scope *pix.Scope, h plane.Homography, size image.Point) *gocv.Mat {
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

func (s *planarFrame) close() {
	if s != nil {
		s.pyramid.Close()
		s.scope.Close()
		s.rawFrame.close()
	}
}
