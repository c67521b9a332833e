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

// Names lists the folders in dir that are meant as panels, in order. A dir that does not exist has none.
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

// Folder returns the name of a panel's folder in dir. A folder whose name differs only in
// case holds the same panel, as it would on a disk that ignores case.
func Folder(dir, name string) (string, error) {
	unfit := func(r rune) bool {
		return r == '/' || r == '\\' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}
	plain := utf8.ValidString(name) && !strings.ContainsFunc(name, unfit) && name == strings.TrimSpace(name)
	if !plain || name == "" || name[0] == '.' || len(name) > maxNameBytes {
		return "", fmt.Errorf("%q cannot name a panel; use up to %d bytes of plain text, with no slash, no dot first and no space at either end",
			name, maxNameBytes)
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
		// A writer may have replaced the text and removed its old pictures meanwhile, so an error stands only if the text is unchanged.
		if err == nil || bytes.Equal(text, last) {
			return p, text, err
		}
		last = text
	}
}
