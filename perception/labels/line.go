package labels

import (
	"image"

	"tci/core"
	"tci/internal/pix"
)

// ReadLine reads a box, which must overlap the picture, as one line of text.
func (r *Reader) ReadLine(picture *image.RGBA, box image.Rectangle) (core.Label, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	characters, err := r.recognise(pix.Crop(picture, box))
	return spell(characters, box), err
}
