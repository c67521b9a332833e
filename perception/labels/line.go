package labels

import (
	"image"

	"tci/core"
	"tci/core/pix"
)

// ReadLine reads a box, which must overlap the picture, as one line of text. A reader without PP-OCR gives none.
func (r *Reader) ReadLine(picture *image.RGBA, box image.Rectangle) (core.Label, error) {
	if r.recogniser == nil {
		return core.Label{}, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	characters, err := r.recognise(pix.Crop(picture, box))
	return spell(characters, box), err
}
