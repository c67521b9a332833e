package daemon

import "tci/core"

// maxParts is far more than any panel has.
const maxParts = 200

// Annotation is one screen of a panel, with boxes in pixels of its picture.
type Annotation struct {
	Panel string `json:"panel"`
	// Screen is main unless it is given. Place is the config's, for a new panel.
	Screen string `json:"screen"`
	Place  string `json:"place"`
	// Picture is a JPEG file.
	Picture []byte `json:"picture"`
	Parts   []struct {
		// Kind is control, lamp or display.
		Kind string   `json:"kind"`
		Name string   `json:"name"`
		Box  core.Box `json:"box"`
		// Forbidden is for a control that is never to be operated. False lifts the ban, and nil changes nothing.
		Forbidden *bool `json:"forbidden"`
	} `json:"parts"`
}

// ErrNoPanels refuses what needs a folder of panels.
var ErrNoPanels = Refuse(Conflict, "no folder of panels is named; start tci serve with --panels DIR, or set panels in the config")

// Teach stores an annotation.
func (d *Daemon) Teach(annotation Annotation) (any, error) {
	if d.options.Teach == nil {
		return nil, ErrNoPanels
	}
	if len(annotation.Parts) > maxParts {
		return nil, Refuse(Invalid, "a screen can have %d parts at most", maxParts)
	}
	return d.BetweenRuns(func() (any, error) {
		result, err := d.options.Teach(annotation)
		if err != nil {
			return nil, Refuse(Invalid, "%v", err)
		}
		return result, nil
	})
}

// BetweenRuns changes the panels only while no run needs the panels or the processor.
func (d *Daemon) BetweenRuns(change func() (any, error)) (any, error) {
	d.mu.Lock()
	err := d.idle(false)
	d.teaching = d.teaching || err == nil
	d.mu.Unlock()
	if err != nil {
		return nil, err
	}
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.teaching = false
	}()
	return change()
}
