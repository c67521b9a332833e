package panel

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"tci/core/yamlfile"
)

// File is the name of the text in a panel's folder.
const File = "panel.yaml"

// maxNameBytes leaves room for an ending in a file name of 255.
const maxNameBytes = 200

// Names lists the folders of dir that are meant as panels, in order. A dir that is missing has none.
func Names(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the folder of panels cannot be read: %w", err)
	}
	var names []string
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(dir, entry.Name())); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// Folder returns the name of a panel's folder in dir. One that differs only in
// case is the same panel, as it is on some disks.
func Folder(dir, name string) (string, error) {
	if name == "" || name != strings.TrimSpace(name) || name[0] == '.' || len(name) > maxNameBytes || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, func(r rune) bool {
			return r == '/' || r == '\\' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
		}) {
		return "", fmt.Errorf("%q cannot name a panel; use up to %d bytes of plain text, with no slash, no dot first and no space at either end", name, maxNameBytes)
	}
	names, err := Names(dir)
	found := name
	for _, other := range names {
		if other == name {
			return name, nil
		}
		if strings.EqualFold(other, name) {
			found = other
		}
	}
	return found, err
}

// Load reads and checks the panel in a folder.
func Load(folder string) (*Panel, error) {
	p, _, err := load(folder)
	return p, err
}

func load(folder string) (*Panel, []byte, error) {
	path := filepath.Join(folder, File)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s has no %s; put it back, or move the folder away", folder, File)
	}
	var last []byte
	for {
		text, err := yamlfile.Read(path)
		if err != nil {
			return nil, nil, err
		}
		p, err := parse(path, text, func(file string) error { return findPicture(folder, file) })
		if err == nil {
			p.Name = filepath.Base(folder)
		}
		// A writer may have replaced the text, and swept its pictures, meanwhile.
		if err == nil || bytes.Equal(text, last) {
			return p, text, err
		}
		last = text
	}
}
