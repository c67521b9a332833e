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

// Truth is the content of truth.json.
type Truth struct {
	Version  int    `json:"version"`
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed"`
	Device   string `json:"device"`
	// Goal is "" if the success state was replaced, so that no words are known to fit it.
	Goal     string `json:"goal"`
	Achieved bool   `json:"achieved"`
	// Checks show that the goal is achieved, and OtherChecks do so as well. Each subject is an object's name.
	Checks      []core.Check `json:"checks,omitempty"`
	OtherChecks []core.Check `json:"other_checks,omitempty"`
	// Values has, for each object, some of the values that it can have.
	Values map[string][]string `json:"values"`
	// Frames are under their files' names in the record.
	Frames map[string]Frame `json:"frames"`
	// Acts has one for each `aim` event that operates a control, in order.
	Acts        []Act        `json:"acts"`
	CameraMoves []CameraMove `json:"looks,omitempty"`
}

// Frame is the whole state when a picture was taken.
type Frame struct {
	Achieved bool     `json:"achieved,omitempty"`
	Objects  []Object `json:"things"`
}

// Object is a control, or anything else that has a state.
type Object struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	// Text is true if the value is text on the object.
	Text    bool `json:"text,omitempty"`
	Control bool `json:"control,omitempty"`
	// Environment is true of an object that is not part of an interface.
	Environment bool `json:"environment,omitempty"`
	// Box is zero if the object is out of view. Clear is true if the picture alone shows its state.
	Box   core.Box `json:"box,omitzero"`
	Clear bool     `json:"clear,omitempty"`
}

// Act is what became of an action on a control.
type Act struct {
	// Meant is the control that the action names, and Touched the one under the finger. Either may be "".
	Meant    string `json:"meant"`
	Touched  string `json:"touched"`
	Contacts int    `json:"contacts"`
	Fault    string `json:"fault,omitempty"`
	// Before and After count the touches that the goal still takes. They are nil if the goal cannot be reached.
	Before *int `json:"before"`
	After  *int `json:"after"`
	// Later has the values that each object goes through if nothing more is done.
	Later   map[string][]string `json:"later,omitempty"`
	Choices []Choice            `json:"choices,omitempty"`
}

// Choice is an action on a control in view, as an alternative to an act or as the act itself.
type Choice struct {
	Action  core.Action `json:"action"`
	Control string      `json:"control"`
	// Helps is true if the action brings the goal nearer.
	Helps bool `json:"helps,omitempty"`
	// Staged, if the choice was drawn, names three frames: the arm on its way, the contact and the result.
	Staged []string `json:"staged,omitempty"`
}

// CameraMove is a staged move of the camera, away from the last control, once the goal is achieved.
type CameraMove struct {
	View   core.View `json:"view"`
	Staged []string  `json:"staged"`
	// Proves is true if the move ends with a check's subject clearly in view. Blind is true
	// if it ends with no such subject in view at all, nor anything else that has changed.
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
