// Package groundtruth keeps the simulator's truth beside a run's record: what
// each frame really showed, what each action did, and what else could have been
// done. It is written once the loop has ended, and only an export reads it.
// docs/export.md has the format.
package groundtruth

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"tci/core"
)

const (
	version   = 1
	truthFile = "truth.json"
	maxBytes  = 64 << 20
)

// Truth is the file.
type Truth struct {
	Version  int    `json:"version"`
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed"`
	Device   string `json:"device"`
	// Goal is "" if the success state was replaced, so that no words are known to fit it.
	Goal     string `json:"goal"`
	Achieved bool   `json:"achieved"`
	// Checks show that the goal is achieved, and OtherChecks do so as well. Each subject is a thing's name.
	Checks      []core.Check `json:"checks,omitempty"`
	OtherChecks []core.Check `json:"other_checks,omitempty"`
	// Values has, for a thing, some that it could also have had.
	Values map[string][]string `json:"values"`
	// Frames are under their files' names in the record.
	Frames map[string]Frame `json:"frames"`
	// Acts has one for each `aim` event that operates a control, in order.
	Acts  []Act  `json:"acts"`
	Looks []Look `json:"looks,omitempty"`
}

// Frame is the whole state when a picture was taken.
type Frame struct {
	Achieved bool    `json:"achieved,omitempty"`
	Things   []Thing `json:"things"`
}

// Thing is a control, or something else that has a state.
type Thing struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	// Text is true if the value is written on it.
	Text    bool `json:"text,omitempty"`
	Control bool `json:"control,omitempty"`
	// Environment is true of what is no part of an interface.
	Environment bool `json:"environment,omitempty"`
	// Box is zero if it is out of view. Clear is true if the picture alone tells what it is.
	Box   core.Box `json:"box,omitzero"`
	Clear bool     `json:"clear,omitempty"`
}

// Act is what became of an action on a control.
type Act struct {
	// Meant is the control that its words name, and Touched the one under the finger. Either may be "".
	Meant    string `json:"meant"`
	Touched  string `json:"touched"`
	Contacts int    `json:"contacts"`
	Fault    string `json:"fault,omitempty"`
	// Before and After count the touches that the goal still takes. They are nil where it has no way.
	Before *int `json:"before"`
	After  *int `json:"after"`
	// Later has the values that each thing goes through if nothing more is done.
	Later   map[string][]string `json:"later,omitempty"`
	Choices []Choice            `json:"choices,omitempty"`
}

// Choice is an action on a control in view, as an alternative to an act or as the act itself.
type Choice struct {
	Action  core.Action `json:"action"`
	Control string      `json:"control"`
	// Helps is true if it brings the goal nearer.
	Helps bool `json:"helps,omitempty"`
	// Staged, if it was drawn, are the arm on its way, the contact and the result.
	Staged []string `json:"staged,omitempty"`
}

// Look is a staged move of the camera, from the last control once the goal is achieved.
type Look struct {
	View   core.View `json:"view"`
	Staged []string  `json:"staged"`
	// Proves is true if it ends with a check's subject clearly in view, and Blind if
	// with none in view at all, nor anything else that has changed.
	Proves bool `json:"proves,omitempty"`
	Blind  bool `json:"blind,omitempty"`
}

// Read returns the truth in a run's folder, or nil if it has none.
func Read(run fs.FS) (*Truth, error) {
	file, err := run.Open(truthFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	var truth Truth
	switch err := json.Unmarshal(data, &truth); {
	case len(data) > maxBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MB", truthFile, maxBytes>>20)
	case truth.Version > version:
		return nil, fmt.Errorf("%s has version %d, but this tci reads up to %d; update tci", truthFile, truth.Version, version)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", truthFile, err)
	case truth.Version < 1:
		return nil, fmt.Errorf("%s has no version", truthFile)
	}
	return &truth, nil
}
