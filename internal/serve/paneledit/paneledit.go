// Package paneledit opens stored panels as documents that a person can change, and stores them again.
// Whatever a document does not show of a panel is kept, and is updated where the document renames a screen or a part.
package paneledit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tci/core/pix"
	"tci/perception"
	"tci/planner"
	"tci/planner/panel"
)

// Errors that callers tell apart.
var (
	ErrMissing  = errors.New("there is no such panel or picture")
	ErrConflict = errors.New("nothing was stored")
)

// Folder is where the panels are kept.
type Folder struct {
	// Dir is "" if no panels are kept.
	Dir string
	// Place is given to a new panel that names no place.
	Place string
	// Labels finds the parts in a photo.
	Labels planner.LabelReader
}

// Listed is a panel's entry in the list of panels.
type Listed struct {
	Name     string   `json:"name"`
	Place    string   `json:"place"`
	Picture  string   `json:"picture"`
	Screens  int      `json:"screens"`
	Controls int      `json:"controls"`
	Goals    []string `json:"goals"`
	// Error says why it is damaged.
	Error string `json:"error,omitempty"`
}

// List describes every panel, without reading their pictures.
func (f Folder) List() ([]Listed, error) {
	names, err := panel.Names(f.Dir)
	list := []Listed{}
	for _, name := range names {
		line := Listed{Name: name, Goals: []string{}}
		p, damage := panel.Load(filepath.Join(f.Dir, name))
		if damage != nil {
			line.Error, p = damage.Error(), &panel.Panel{}
		}
		line.Place, line.Screens = p.Place, len(p.Screens)
		for _, screen := range p.Screens {
			line.Controls += len(screen.Controls)
			line.Picture = cmp.Or(line.Picture, screen.Picture)
		}
		for _, goal := range p.Goals {
			line.Goals = append(line.Goals, goal.Say[0])
		}
		list = append(list, line)
	}
	return list, err
}

func (f Folder) load(name string) (*panel.Panel, error) {
	name, err := panel.Folder(f.Dir, name)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(f.Dir, name)); err != nil {
		return nil, fmt.Errorf("%w: %q", ErrMissing, name)
	}
	return panel.Load(filepath.Join(f.Dir, name))
}

// Open returns a panel as a document.
func (f Folder) Open(name string) (Document, error) {
	p, err := f.load(name)
	if err != nil {
		return Document{}, err
	}
	return documentOf(p), nil
}

// Picture returns one of a panel's pictures, as an upright JPEG file.
func (f Folder) Picture(name, file string) ([]byte, error) {
	p, err := f.load(name)
	if err != nil {
		return nil, err
	}
	ofScreen := slices.ContainsFunc(p.Screens, func(s panel.Screen) bool { return s.Picture == file })
	ofThing := slices.ContainsFunc(p.Things, func(t panel.Thing) bool {
		return slices.ContainsFunc(t.Looks, func(l panel.Look) bool { return l.Picture == file })
	})
	if file == "" || (!ofScreen && !ofThing) {
		return nil, fmt.Errorf("%w: %.80q", ErrMissing, file)
	}
	picture, err := perception.LoadPhoto(filepath.Join(f.Dir, p.Name, file))
	if err != nil {
		return nil, err
	}
	return pix.JPEG(picture)
}

// Forget deletes a panel, damaged or not, and returns its folder's name.
func (f Folder) Forget(name string) (string, error) { return panel.Forget(f.Dir, name) }
