package memory

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"

	"tci/core/pix"
	"tci/planner/panel"
)

// Up to this many pixels, a picture is kept with no loss.
const losslessPixels = 640 * 480

// Update loads a panel afresh under the folder's lock, or starts an empty one,
// lets change alter it, saves it, and refreshes m. keep returns the file that a
// picture will have, if the panel then names it. change must not call Update
// or Recognise.
func (m *Memory) Update(name string, change func(p *panel.Panel, keep func(*image.RGBA) (file string, err error)) error) error {
	m.diskMu.Lock()
	defer m.diskMu.Unlock()
	saved, err := panel.Update(m.dir, name, func(p *panel.Panel, keep panel.Keep) error {
		if _, err := m.describe(p, nil); err != nil {
			return fmt.Errorf("panel %q is damaged, and is left as it is: %w", p.Name, err)
		}
		unwritten := map[string]image.Point{}
		err := change(p, func(picture *image.RGBA) (string, error) {
			data, extension, err := encode(picture)
			if err != nil {
				return "", err
			}
			file := keep(data, extension)
			unwritten[file] = picture.Rect.Size()
			return file, nil
		})
		if err == nil {
			_, err = m.describe(p, unwritten)
		}
		return err
	})
	if err != nil {
		return err
	}
	loaded := m.load(saved.Name)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.folders[saved.Name] = loaded
	return nil
}

// encode writes only pixels, so a photo's EXIF is not stored.
func encode(picture *image.RGBA) (data []byte, extension string, err error) {
	if picture == nil || picture.Rect.Empty() {
		return nil, "", errors.New("an empty picture cannot be kept")
	}
	if picture.Rect.Dx()*picture.Rect.Dy() > losslessPixels && picture.Rect.Min == (image.Point{}) && picture.Stride == 4*picture.Rect.Dx() {
		data, err = pix.JPEG(picture)
		return data, ".jpg", err
	}
	var written bytes.Buffer
	err = png.Encode(&written, picture)
	return written.Bytes(), ".png", err
}
