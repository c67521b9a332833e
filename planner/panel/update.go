package panel

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tci/core/ledger"
)

// Keep takes a picture's encoded bytes and its extension, such as ".jpg", and returns the
// name of its file. The file is written only if the changed panel names it.
type Keep func(data []byte, extension string) (file string)

// Update loads a panel afresh, or starts an empty one, lets change alter it,
// and saves it. Other writers wait meanwhile. It returns the panel as Load
// would. A panel that cannot be loaded, before or after, is left as it was.
func Update(dir, name string, change func(p *Panel, keep Keep) error) (*Panel, error) {
	if _, err := Folder(dir, name); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	held, err := lock(dir)
	if err != nil {
		return nil, err
	}
	defer held.Close()
	if name, err = Folder(dir, name); err != nil {
		return nil, err
	}
	d := draft{folder: filepath.Join(dir, name), pictures: map[string][]byte{}}
	p := &Panel{Name: name}
	if entries, err := os.ReadDir(d.folder); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		if p, d.previous, err = load(d.folder); err != nil {
			return nil, fmt.Errorf("panel %q is damaged, and is left as it is: %w", name, err)
		}
	}
	before := encode(p, nil)
	if err := change(p, d.keep); err != nil {
		return nil, err
	}
	if d.previous != nil && bytes.Equal(before, encode(p, nil)) {
		return d.save(d.previous) // Nothing changed, so the text keeps its author's layout.
	}
	return d.save(encode(p, d.previous))
}

// draft is a change that is not yet on disk.
type draft struct {
	folder string
	// previous is the text that is there, or nil for a new panel.
	previous []byte
	pictures map[string][]byte
}

func (d *draft) keep(data []byte, extension string) string {
	name := pictureName(data, extension)
	d.pictures[name] = data
	return name
}

func (d *draft) save(text []byte) (*Panel, error) {
	needed := map[string][]byte{}
	p, err := parse(File, text, func(file string) error {
		err := findPicture(d.folder, file)
		if data, kept := d.pictures[file]; kept && err != nil {
			needed[file], err = data, nil
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("panel %q is not saved, since it could not be loaded again: %w", filepath.Base(d.folder), err)
	}
	p.Name = filepath.Base(d.folder)
	switch {
	case d.previous == nil:
		err = createFolder(d.folder, needed, text)
	case !bytes.Equal(text, d.previous):
		err = writeFiles(d.folder, needed, text)
	}
	if err != nil {
		return nil, fmt.Errorf("panel %q is not saved: %w", p.Name, err)
	}
	sweep(d.folder, text)
	return p, nil
}

// Forget removes a panel, damaged or not, and returns its folder's name. If the
// folder is a symbolic link, only the link is removed.
func Forget(dir, name string) (string, error) {
	name, err := Folder(dir, name)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(dir, name)
	if info, err := os.Stat(filepath.Join(folder, File)); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s has no panel %q; `tci panels list` shows those that it has", dir, name)
	}
	held, err := lock(dir)
	if err != nil {
		return "", err
	}
	defer held.Close()
	// The folder is hidden first, so that nobody loads half of it.
	bin, err := os.MkdirTemp(dir, ledger.DraftPrefix)
	if err != nil {
		return "", err
	}
	return name, errors.Join(os.Rename(folder, filepath.Join(bin, name)), ledger.SyncDir(dir), os.RemoveAll(bin))
}
