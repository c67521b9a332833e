package memory

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tci/perception"
	"tci/planner/panel"
)

// recentBytes holds 18 pictures at 720p.
const recentBytes = 64 << 20

// Picture returns one of a panel's pictures. Callers do not change it.
func (m *Memory) Picture(p *panel.Panel, file string) (*image.RGBA, error) {
	path, err := m.path(p, file)
	if err != nil {
		return nil, err
	}
	return m.pictures.load(path)
}

func (m *Memory) path(p *panel.Panel, file string) (string, error) {
	if !filepath.IsLocal(file) {
		return "", fmt.Errorf("%q is not a picture in the folder of panel %q", file, p.Name)
	}
	return filepath.Join(m.dir, p.Name, file), nil
}

// pictureCache keeps the pictures that were last used, the newest last.
type pictureCache struct {
	mu   sync.Mutex
	kept []decoded
}

type decoded struct {
	path     string
	modified time.Time
	picture  *image.RGBA
}

func (r *pictureCache) load(path string) (*image.RGBA, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	d := decoded{path, info.ModTime(), r.find(path, info.ModTime())}
	if d.picture == nil {
		if d.picture, err = perception.LoadPhoto(path); err != nil {
			return nil, err
		}
	}
	r.keep(d)
	return d.picture, nil
}

func (r *pictureCache) find(path string, modified time.Time) *image.RGBA {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, d := range r.kept {
		if d.path == path && d.modified.Equal(modified) {
			return d.picture
		}
	}
	return nil
}

func (r *pictureCache) keep(newest decoded) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept = append(slices.DeleteFunc(r.kept, func(d decoded) bool { return d.path == newest.path }), newest)
	total := len(newest.picture.Pix)
	for i := len(r.kept) - 2; i >= 0; i-- {
		if total += len(r.kept[i].picture.Pix); total > recentBytes {
			r.kept = slices.Delete(r.kept, 0, i+1)
			return
		}
	}
}
