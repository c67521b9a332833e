package eval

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

const (
	// version is the stored format's.
	version = 1
	// promptRevision rises when a prompt or the choice of frames changes, since
	// results from before and after must not be mixed.
	promptRevision = 1
	settingsFile   = "settings.json"
)

// Settings are what results depend on. A folder holds the results of one.
type Settings struct {
	Version   int    `json:"version"`
	Prompts   int    `json:"prompts"`
	Benchmark string `json:"benchmark"`
	Strategy  string `json:"strategy"`
	Model     string `json:"model"`
	Profile   string `json:"profile"`
	// Reader gives the blind readings, if the model does not.
	Reader string `json:"reader"`
	// Frames is the most of one video, and Pictures the most in one request.
	Frames   int `json:"frames"`
	Pictures int `json:"pictures"`
	// Without holds "audio", "video" or both. Hears is true if the model gets the sound itself.
	Without string `json:"without"`
	Hears   bool   `json:"hears"`
	// Labels is true if the label reader helps to point.
	Labels bool `json:"labels"`
}

func (s Settings) plain() bool { return s.Strategy == Plain }

// name says whose results these are.
func (s Settings) name() string {
	parts := []string{s.Model}
	if s.Reader != "" {
		parts = append(parts, "readings by "+s.Reader)
	}
	if s.Labels {
		parts = append(parts, "the label reader")
	}
	name := strings.TrimPrefix(strings.Join(parts, " with "), " with ") + ", strategy " + s.Strategy
	if s.Without != "" {
		name += ", without " + s.Without
	}
	return name
}

func readSettings(dir string) (s Settings, err error) {
	path := filepath.Join(dir, settingsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return s, fmt.Errorf("%s holds no evaluation: %w", dir, err)
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return s, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if s.Version > version {
		return s, fmt.Errorf("%s has version %d, but this tci reads up to %d; update tci", path, s.Version, version)
	}
	return s, nil
}

// claim makes dir the folder of these settings, unless it holds results of others.
func (s Settings) claim(dir string) error {
	old, err := readSettings(dir)
	if err == nil {
		if differences := s.differences(old); differences != "" && hasResults(dir) {
			return fmt.Errorf("%s holds results under other settings (%s); use those, or another --out", dir, differences)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	} else if len(journals(dir)) > 0 {
		return fmt.Errorf("%s has results but no %s, so nothing says what they are; use another --out", dir, settingsFile)
	}
	return writeJSON(filepath.Join(dir, settingsFile), s)
}

func (s Settings) differences(old Settings) string {
	var found []string
	now, was := reflect.ValueOf(s), reflect.ValueOf(old)
	for i, field := range reflect.VisibleFields(now.Type()) {
		if !now.Field(i).Equal(was.Field(i)) {
			found = append(found, fmt.Sprintf("%s was %#v and is %#v", field.Tag.Get("json"), was.Field(i), now.Field(i)))
		}
	}
	return strings.Join(found, "; ")
}
