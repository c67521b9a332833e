// Package memory joins the panels' files with the vision that recognises and
// reads them, which the stages cannot do themselves.
package memory

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tci/planner/panel"
)

// Memory is a folder of panels, as it was when opened or last updated. It is
// safe for concurrent use.
type Memory struct {
	dir      string
	pictures pictureCache

	// diskMu is held while the folder is read or written, so that an older reading never replaces a newer one.
	diskMu sync.Mutex

	mu      sync.Mutex
	folders map[string]folder
	// indexes are by place, so that look-alikes elsewhere cannot crowd out the one here.
	indexes map[string]*index
}

// folder is a panel with its screens that can be recognised, or why it is skipped.
type folder struct {
	panel   *panel.Panel
	screens []knownScreen
	damage  error
}

// Open reads a folder of panels. One that is missing is an empty memory.
func Open(dir string) (*Memory, error) {
	m := &Memory{dir: dir, indexes: map[string]*index{}}
	if err := m.reload(); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Memory) reload() error {
	m.diskMu.Lock()
	defer m.diskMu.Unlock()
	names, err := panel.Names(m.dir)
	if err != nil {
		return err
	}
	folders := make([]folder, len(names))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 4)) // Each may hold a large photo.
	for i, name := range names {
		group.Go(func() error {
			folders[i] = m.load(name)
			return nil
		})
	}
	err = group.Wait()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.folders = map[string]folder{}
	for i, name := range names {
		m.folders[name] = folders[i]
	}
	return err
}

func (m *Memory) load(name string) folder {
	p, err := panel.Load(filepath.Join(m.dir, name))
	var screens []knownScreen
	if err == nil {
		screens, err = m.describe(p, nil)
	}
	if err != nil {
		return folder{damage: Damaged{name, err}}
	}
	return folder{panel: p, screens: screens}
}

// Damaged is the error of a panel that is skipped.
type Damaged struct {
	Name string
	Err  error
}

func (d Damaged) Error() string { return "panel \"" + d.Name + "\" is skipped: " + d.Err.Error() }
func (d Damaged) Unwrap() error { return d.Err }

func (m *Memory) sorted() (folders []folder) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(m.folders)) {
		folders = append(folders, m.folders[name])
	}
	return folders
}

// Panels returns the panels by name. Callers do not change them.
func (m *Memory) Panels() (panels []*panel.Panel) {
	for _, f := range m.sorted() {
		if f.panel != nil {
			panels = append(panels, f.panel)
		}
	}
	return panels
}

// Skipped returns a Damaged for each panel that cannot be used.
func (m *Memory) Skipped() (skipped []error) {
	for _, f := range m.sorted() {
		if f.damage != nil {
			skipped = append(skipped, f.damage)
		}
	}
	return skipped
}
