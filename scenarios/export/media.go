package export

import (
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"os"
	"path"
	"path/filepath"
	"slices"

	"tci/core/av"
	"tci/core/pix"
	"tci/scenarios/groundtruth"
)

// A record has only the frames that the loop looked at, so a clip shows each for half a second.
const clipRate = 2

// media collects the files that rows and annotations name. Each is encoded once, and linked into any other folder that needs it.
type media struct {
	dir    string
	seed   uint64
	byName map[string]*medium
	all    []*medium
}

type medium struct {
	frames  []frame
	markers []marker
	paths   []string
}

// add returns the path, from a folder, of a picture or a clip. The name is a digest, so that it gives no answer away.
func (m *media) add(folder string, frames []frame, markers []marker) string {
	hash := sha256.New()
	_, _ = fmt.Fprint(hash, m.seed, markers)
	for _, f := range frames {
		_, _ = fmt.Fprintf(hash, "%s %q %v", f.episode.id, f.file, f.ring != nil)
	}
	name := fmt.Sprintf("videos/%.8x.mp4", hash.Sum(nil))
	if len(frames) == 1 {
		name = fmt.Sprintf("imgs/%.8x.jpg", hash.Sum(nil))
	}
	made := m.byName[name]
	if made == nil {
		made = &medium{frames: frames, markers: markers}
		m.byName[name], m.all = made, append(m.all, made)
	}
	if file := filepath.Join(m.dir, path.Join(folder, name)); !slices.Contains(made.paths, file) {
		made.paths = append(made.paths, file)
	}
	return name
}

func (m *media) write(ctx context.Context, progress func(files int) func()) error {
	step := func() {}
	if progress != nil {
		step = progress(len(m.all))
	}
	// Clips take far longer than pictures. Mixing the two keeps the estimate of the time left steady.
	return inParallel(ctx, shuffled(newRand(m.seed), m.all), func(made *medium) error {
		defer step()
		return made.write()
	})
}

func (m *medium) write() (err error) {
	for _, file := range m.paths {
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
	}
	if len(m.frames) == 1 {
		err = m.writePicture(m.paths[0])
	} else {
		err = m.writeClip(m.paths[0])
	}
	for _, file := range m.paths[1:] {
		if err == nil && os.Link(m.paths[0], file) != nil {
			var data []byte
			if data, err = os.ReadFile(m.paths[0]); err == nil {
				err = os.WriteFile(file, data, 0o644)
			}
		}
	}
	return err
}

func (m *medium) writePicture(file string) error {
	data, err := m.frames[0].bytes()
	if err == nil && m.markers != nil {
		var picture *image.RGBA
		if picture, err = m.frames[0].picture(); err == nil {
			drawMarkers(picture, m.markers)
			data, err = pix.JPEG(picture)
		}
	}
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o644)
}

func (m *medium) writeClip(file string) error {
	var size image.Point
	for _, f := range m.frames {
		size = image.Pt(max(size.X, f.size.X), max(size.Y, f.size.Y))
	}
	size = pix.Scaled(size, min(1, groundtruth.ClipSide/float64(max(size.X, size.Y))))
	size = image.Pt(max(size.X&^1, 16), max(size.Y&^1, 16))
	return av.WriteMovie(file, size, clipRate, func(yield func(*image.RGBA, error) bool) {
		var picture *image.RGBA
		var err error
		for i, f := range m.frames {
			if i == 0 || f != m.frames[i-1] {
				picture, err = f.within(size)
			}
			if !yield(picture, err) {
				return
			}
		}
	})
}

func (f frame) within(size image.Point) (*image.RGBA, error) {
	picture, err := f.picture()
	if err != nil {
		return nil, err
	}
	if f.ring != nil {
		drawRing(picture, image.Pt(f.ring[0], f.ring[1]))
	}
	return letterbox(picture, size), nil
}
