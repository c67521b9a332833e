package planner

import (
	"image"

	"tci/core/pix"
	"tci/planner/lmm"
)

// A small crop is enlarged towards this side, but by no more than this factor.
const enlargedSide, maxEnlargement = 768, 4

// sheet is a question as one model gets it.
type sheet struct {
	Question
	profile lmm.Profile
	size    image.Point // Of the picture that is sent.
	// ahead is true if a planner is asked for further steps, and for boxes.
	ahead bool
}

// pictures also sets the size.
func (s *sheet) pictures() ([][]byte, error) {
	if s.Kind == Restate {
		return nil, nil
	}
	picture := pix.Crop(s.Frame.Image, s.Crop.Rect())
	size := picture.Rect.Size()
	if picture != s.Frame.Image {
		size = pix.Scaled(size, max(1, min(maxEnlargement, enlargedSide/float64(max(size.X, size.Y)))))
	}
	// A whole frame has one size for all questions, so that a server's cache serves the next.
	if s.size = s.profile.Fit(size); s.Kind == Point || s.Kind == ListParts || picture == s.Frame.Image {
		s.size = s.profile.FitToPoint(size)
	}
	jpeg, err := pix.JPEG(pix.Resize(picture, s.size))
	return [][]byte{jpeg}, err
}
