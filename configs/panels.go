package configs

import (
	"cmp"
	"os"
)

// PanelsOff in place of a folder runs without panel memory.
const PanelsOff = "off"

// PanelsDir returns the panel memory's folder, or "" for none: the config's, then TCI_PANELS.
func (c Config) PanelsDir() string {
	if dir := cmp.Or(c.Panels, os.Getenv("TCI_PANELS")); dir != PanelsOff {
		return dir
	}
	return ""
}

// MayLearn is false where whole frames may not be stored, since a panel is learned from those.
func (c Config) MayLearn() bool { return c.Record.Pictures != PanelPictures }
