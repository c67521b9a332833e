package memory

import (
	"crypto/sha256"
	"fmt"
	"image"
	"io"
	"os"
	"slices"

	"tci/core"
	"tci/perception/recognise"
	"tci/planner/panel"
)

// knownScreen is a stored screen with the features by which it is recognised.
type knownScreen struct {
	panel  *panel.Panel
	screen *panel.Screen
	path   string
	features
}

// features are what is worked out from a picture's content and the boxes of its parts.
type features struct {
	digest [sha256.Size]byte
	size   image.Point
	// data is nil for a picture that is too bare to describe.
	data []byte
}

// describe returns a panel's screens that can be recognised, or what is wrong with one of their pictures. unwritten has
// the sizes of pictures that are not on disk yet; only their boxes are checked.
func (m *Memory) describe(p *panel.Panel, unwritten map[string]image.Point) (screens []knownScreen, err error) {
	for i := range p.Screens {
		d := knownScreen{panel: p, screen: &p.Screens[i]}
		if d.screen.Picture == "" {
			continue
		}
		if d.size = unwritten[d.screen.Picture]; d.size == (image.Point{}) {
			if d.path, err = m.path(p, d.screen.Picture); err == nil {
				d.features, err = m.featuresOf(d.path, d.screen.Parts())
			}
		}
		if err == nil {
			err = checkBoxes(d.screen, d.size)
		}
		if err != nil {
			return nil, fmt.Errorf("screen %q: %w", d.screen.Name, err)
		}
		if d.data != nil {
			screens = append(screens, d)
		}
	}
	return screens, nil
}

func checkBoxes(screen *panel.Screen, size image.Point) error {
	for _, r := range slices.Concat(screen.Controls, screen.Lamps, screen.Displays) {
		if !(core.Box{0, 0, size.X, size.Y}).Contains(r.Box.Centre()) {
			return fmt.Errorf("%q at %v is outside %s, which is %dx%d; give its box in pixels of that picture",
				r.Name, r.Box, screen.Picture, size.X, size.Y)
		}
	}
	return nil
}

func (m *Memory) featuresOf(path string, parts []core.Box) (f features, err error) {
	file, err := os.Open(path)
	if err != nil {
		return f, err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return f, err
	}
	_, _ = fmt.Fprint(hash, parts) // Writing to a hash cannot fail.
	hash.Sum(f.digest[:0])
	if f.fetch() {
		return f, nil
	}
	picture, err := m.pictures.load(path)
	if err != nil {
		return f, err
	}
	f.size = picture.Rect.Size()
	if data, bare := recognise.Describe(picture, parts...); bare == nil {
		f.data = data
		f.store()
	}
	return f, nil
}
