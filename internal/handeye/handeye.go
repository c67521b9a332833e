// Package handeye keeps what is known of the error between a robot's camera and its finger.
package handeye

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"tci/core/ledger"
)

// Version is that of the file's format.
const Version = 1

// Offset is added to each aim, right and down, in shares of the frame's longer side.
type Offset [2]float64

// Record is the last error that was measured, or that a corrected press confirmed.
type Record struct {
	Version int    `json:"version"`
	Robot   string `json:"robot"`
	// Boot is the robot's boot number. The offset is used only until the robot restarts, which may change its calibration.
	Boot   uint32 `json:"boot"`
	Offset Offset `json:"offset"`
	// Metres is the error's size at the control, or zero where the robot gave no range.
	Metres float64 `json:"metres"`
}

// Path returns the file's path in a folder of run records.
func Path(recordDir string) string { return filepath.Join(recordDir, "hand-eye.json") }

// Load returns an empty record where there is no file.
func Load(path string) (r Record, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	const furthest = 0.2
	if x, y := r.Offset[0], r.Offset[1]; err == nil && (r.Version != Version || max(x, -x, y, -y) > furthest) {
		err = fmt.Errorf("it needs version %d and an offset within %g", Version, furthest)
	}
	if err != nil {
		return Record{}, fmt.Errorf("%s: %w; delete it, and run `tci robot calibrate`", path, err)
	}
	return r, nil
}

// Save replaces the file.
func (r Record) Save(path string) error {
	r.Version = Version
	return ledger.WriteFile(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(r) })
}
