package planner

import (
	"image"

	"tci/core/pix"
	"tci/planner/lmm"
)

// A small crop is enlarged towards this side, but by no more than this factor.
const enlargedSide, maxEnlargement = 768, 4

// query is a Question as it is put to one particular model.
type query struct {
	Question
	profile lmm.Profile
	size    image.Point // Of the picture that is sent.
	// ahead is true if a planner is asked for further steps, and for boxes.
	ahead bool
}

// pictures encodes the pictures to send, and sets the query's size.
func (q *query) pictures() ([][]byte, error) {
	if q.Kind == Restate {
		return nil, nil
	}
	picture := pix.Crop(q.Frame.Image, q.Crop.Rect())
	size := picture.Rect.Size()
	if picture != q.Frame.Image {
		size = pix.Scaled(size, max(1, min(maxEnlargement, enlargedSide/float64(max(size.X, size.Y)))))
	}
	q.size = q.profile.Fit(size)
	// A whole frame has one size for all questions, so that a server can reuse its cached encoding.
	if q.Kind == Point || q.Kind == ListParts || picture == q.Frame.Image {
		q.size = q.profile.FitToPoint(size)
	}
	jpeg, err := pix.JPEG(pix.Resize(picture, q.size))
	return [][]byte{jpeg}, err
}
