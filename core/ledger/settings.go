package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

const settingsFile = "settings.json"

// ReadSettings returns the settings that a folder's results depend on. The word what names the results in an error.
func ReadSettings[S Line](dir, what string) (s S, err error) {
	path := filepath.Join(dir, settingsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return s, fmt.Errorf("%s holds no %s: %w", dir, what, err)
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return s, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return s, checkVersion(path, s)
}

// Claim writes the settings, a struct, to dir. It refuses a folder that holds results under other settings.
func Claim[S Line](dir string, settings S, hasResults func(dir string) bool) error {
	old, err := ReadSettings[S](dir, "settings")
	if err == nil {
		if changed := differences(settings, old); changed != "" && hasResults(dir) {
			return fmt.Errorf("%s holds results under other settings (%s); use those, or another --out", dir, changed)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if len(journals(dir)) > 0 {
		return fmt.Errorf("%s has results but no %s, so nothing says what they are; use another --out", dir, settingsFile)
	}
	return WriteJSON(filepath.Join(dir, settingsFile), settings)
}

func differences(settings, old any) string {
	var found []string
	now, was := reflect.ValueOf(settings), reflect.ValueOf(old)
	for i, field := range reflect.VisibleFields(now.Type()) {
		if !now.Field(i).Equal(was.Field(i)) {
			found = append(found, fmt.Sprintf("%s was %#v and is %#v", strings.Split(field.Tag.Get("json"), ",")[0], was.Field(i), now.Field(i)))
		}
	}
	return strings.Join(found, "; ")
}
