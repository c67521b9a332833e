package panel

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tci/core"
	"tci/core/ledger"
)

// IsPicture tells a picture's file from a reading, in a route's When.
func IsPicture(value string) bool {
	return slices.Contains([]string{".jpg", ".jpeg", ".png"}, strings.ToLower(filepath.Ext(value)))
}

// Parts returns the boxes of the controls, lamps and displays.
func (s *Screen) Parts() []core.Box {
	return core.Map(slices.Concat(s.Controls, s.Lamps, s.Displays), func(r core.Region) core.Box { return r.Box })
}

// pictureName is a digest of the content, so that a new picture never overwrites another.
func pictureName(data []byte, extension string) string {
	return fmt.Sprintf("tci-%.8x%s", sha256.Sum256(data), extension)
}

var ownPicture = regexp.MustCompile(`^tci-[0-9a-f]{16}\.\w+$`)

// findPicture checks that a picture is a plain file in the folder. Its errors continue the words "is FILE, which".
func findPicture(folder, file string) error {
	if !filepath.IsLocal(file) {
		return errors.New("is not a file in the panel's folder; put the picture there, and give its name")
	}
	root, err := os.OpenRoot(folder)
	var info fs.FileInfo
	if err == nil {
		info, err = root.Stat(file)
		err = errors.Join(err, root.Close())
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("is missing; put it back, or correct the name")
	case err != nil || !info.Mode().IsRegular():
		return errors.New("is not a plain file in the panel's folder; copy the picture there")
	}
	return nil
}

// sweep removes the drafts of writers that died. It also removes pictures that tci wrote and that
// the text no longer names, even in a comment. A file that cannot be removed does no harm.
func sweep(folder string, text []byte) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(folder, name)
		if strings.HasPrefix(name, ledger.DraftPrefix) {
			_ = os.RemoveAll(path)
		}
		if ownPicture.MatchString(name) && entry.Type().IsRegular() && !strings.Contains(string(text), name) {
			if data, err := os.ReadFile(path); err == nil && pictureName(data, filepath.Ext(name)) == name {
				_ = os.Remove(path)
			}
		}
	}
}
