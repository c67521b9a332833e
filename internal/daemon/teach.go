package daemon

import "tci/core"

// maxParts is far more than any panel has.
const maxParts = 200

// Lesson is one screen of a panel, with boxes in pixels of its picture.
type Lesson struct {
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
		// Forbidden is for a control that is never to be operated.
		Forbidden bool `json:"forbidden"`
	} `json:"parts"`
}

// Teach stores a lesson between runs, since it would take their processor.
func (d *Daemon) Teach(lesson Lesson) (any, error) {
	if d.options.Teach == nil {
		return nil, Refuse(Conflict, "no folder of panels is named; start tci serve with --panels DIR, or set panels in the config")
	}
	if len(lesson.Parts) > maxParts {
		return nil, Refuse(Invalid, "a screen can have %d parts at most", maxParts)
	}
	d.mu.Lock()
	err := d.idle()
	d.teaching = d.teaching || err == nil
	d.mu.Unlock()
	if err != nil {
		return nil, err
	}
	result, err := d.options.Teach(lesson)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.teaching = false; err != nil {
		return nil, Refuse(Invalid, "%v", err)
	}
	return result, nil
}
