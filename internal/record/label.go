package record

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"tci/core/ledger"
	"tci/core/textfile"
)

// The outcomes of a field trial.
const (
	Success = "success"
	Failure = "failure"
)

const (
	labelVersion = 1
	labelFile    = "label.json"
	maxNote      = 2000
)

// Label is what a person says of a field trial, whatever its verdict was. A label with a note may have no outcome.
type Label struct {
	Version int       `json:"version"`
	Outcome string    `json:"outcome"`
	Note    string    `json:"note"`
	At      time.Time `json:"at"`
}

// Check returns what is wrong with the outcome or the note.
func (l Label) Check() error {
	switch {
	case l.Outcome != Success && l.Outcome != Failure && (l.Outcome != "" || l.Note == ""):
		return fmt.Errorf("the outcome is %.40q; use %s or %s", l.Outcome, Success, Failure)
	case utf8.RuneCountInString(l.Note) > maxNote:
		return fmt.Errorf("the note is over the limit of %d characters", maxNote)
	}
	return nil
}

// ReadLabel returns a run's label, or nil if it has none.
func ReadLabel(dir string) (*Label, error) {
	path := filepath.Join(dir, labelFile)
	data, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var label Label
	if data, err = textfile.UTF8(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err = json.Unmarshal(data, &label); label.Version > labelVersion {
		return nil, fmt.Errorf("%s has version %d, but this tci reads up to %d; update tci", path, label.Version, labelVersion)
	}
	if err == nil {
		err = label.Check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &label, nil
}

// RemoveLabel leaves a run with none.
func RemoveLabel(dir string) error {
	if err := os.Remove(filepath.Join(dir, labelFile)); !os.IsNotExist(err) {
		return err
	}
	return nil
}

// WriteLabel gives a run its label, in place of any earlier one. It sets the version, and the time if that is zero.
func WriteLabel(dir string, label Label) error {
	if err := label.Check(); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(dir, eventsFile)); err != nil {
		return fmt.Errorf("%s is no run record: %w", dir, err)
	}
	if label.Version = labelVersion; label.At.IsZero() {
		label.At = time.Now().Truncate(time.Second)
	}
	return ledger.WriteJSON(filepath.Join(dir, labelFile), label)
}
