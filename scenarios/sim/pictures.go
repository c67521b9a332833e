package sim

import (
	"cmp"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"tci/core"
)

// SavePictures saves, as PNG files in a folder, the present view, each face
// that the scenario's file draws, and the views from each control: close up,
// and from a step back. It returns their paths.
func (w *World) SavePictures(dir string) (paths []string, err error) {
	w.lock()
	defer w.mu.Unlock()
	err = os.MkdirAll(dir, 0o755)
	save := func(name string, picture *image.RGBA) {
		if err == nil {
			paths = append(paths, filepath.Join(dir, fmt.Sprintf("%02d-%s.png", len(paths), fileName(name))))
			err = savePNG(paths[len(paths)-1], picture)
		}
	}
	now := w.history.snapshot(w.reached)
	from := func(p pose) *image.RGBA {
		v, m := w.newImager(), now
		m.posture = posture{pose: p}
		return v.show(v.compare(m))
	}
	save("start", from(w.pose))
	for _, s := range w.surfaces {
		if !s.drawn {
			continue
		}
		s.refresh(s.appearancesAt(now, w.start), now.light)
		save("face "+s.device, s.levels[0])
		first := true
		for _, e := range w.machine.shown(s.elements) {
			if e.On == nil {
				continue
			}
			corners := s.corners(boxOf(e))
			near := standingAt(s, corners[0].plus(corners[2]).times(0.5))
			save("at "+e.Name, from(near))
			if first {
				const stepBack = 0.5 // Metres.
				near.at, first = near.at.plus(s.normal().times(stepBack)), false
				save("back from "+cmp.Or(s.device, e.Name), from(near))
			}
		}
	}
	return paths, err
}

func savePNG(path string, picture *image.RGBA) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return cmp.Or((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, picture), file.Close())
}

func fileName(name string) string {
	return strings.Join(core.Words(strings.NewReplacer("-", " ", "/", " ").Replace(name)), "-")
}
