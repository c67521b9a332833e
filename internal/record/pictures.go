package record

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"

	"tci/core"
	"tci/core/pix"
)

// Frame saves a camera frame, and returns its file's name within the record. panel is the part
// that shows a device's controls, or zero if none is known.
func (r *Run) Frame(frame core.Frame, panel core.Box) (string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if frame.Image == r.frame && (!r.PanelsOnly || panel == r.panel) {
		return r.frameFile, nil
	}
	picture := frame.Image
	if r.PanelsOnly {
		picture = onlyPart(picture, panel.Rect())
	}
	jpeg, err := pix.JPEG(picture)
	if err != nil {
		return "", err
	}
	file, err := r.save("frame.jpg", jpeg)
	if err == nil {
		r.frame, r.panel, r.frameFile = frame.Image, panel, file
	}
	return file, err
}

// onlyPart greys all but a part of a picture, so that every box in the record still holds. A part over half of it is greyed too.
func onlyPart(picture *image.RGBA, part image.Rectangle) *image.RGBA {
	out := image.NewRGBA(picture.Rect)
	draw.Draw(out, out.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	if part = part.Intersect(out.Rect); 2*part.Dx()*part.Dy() <= out.Rect.Dx()*out.Rect.Dy() {
		draw.Draw(out, part, picture, part.Min, draw.Src)
	}
	return out
}

func (r *Run) save(ending string, data []byte) (string, error) {
	r.pictures++
	name := fmt.Sprintf("frames/%04d-%s", r.pictures, ending)
	if err := os.WriteFile(filepath.Join(r.Dir, name), data, 0o600); err != nil {
		_ = os.Remove(filepath.Join(r.Dir, name)) // Half a picture would take the room of the last lines.
		return "", failure(r.Dir, err)
	}
	return name, nil
}
