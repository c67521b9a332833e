package configs

import (
	"cmp"
	"os"
	"path/filepath"
)

// LabelsOff in place of a folder runs without the label reader.
const LabelsOff = "off"

// LabelsDir returns the label reader's folder, or "" for none: the config's,
// then TCI_LABELS, then where `make model` puts it, if it is there.
func (c Config) LabelsDir() string {
	switch dir := cmp.Or(c.Labels, os.Getenv("TCI_LABELS")); dir {
	case LabelsOff:
		return ""
	case "":
		home, _ := os.UserHomeDir()
		dir = filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "tci", "labels")
		if _, err := os.Stat(dir); err != nil {
			return ""
		}
		return dir
	default:
		return dir
	}
}
