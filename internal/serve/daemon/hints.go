package daemon

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"tci/core"
	"tci/planner"
)

// Hints are the keys of an order that say where and how its goal is pursued. Each may be left out.
type Hints struct {
	// Place is where the robot goes first.
	Place string `json:"place,omitempty"`
	// Model names one of the config's models, to use in place of the main model.
	Model string `json:"model,omitempty"`
	// Box is round the first control. It was drawn in the frame that Frame names, or else in the newest frame.
	Box   []int  `json:"box,omitempty"`
	Frame string `json:"frame,omitempty"`
}

// Pointed is a caller's box, with the frame that it was drawn in.
type Pointed struct {
	Frame core.Frame
	Box   core.Box
}

func (h Hints) hasHints() bool { return h.Place+h.Model+h.Frame != "" || len(h.Box) > 0 }

// applyHints checks an order's hints, and copies them to the job.
func (d *Daemon) applyHints(job *Job, h Hints) (err error) {
	job.Place, job.Model = strings.TrimSpace(h.Place), h.Model
	if err := planner.CheckPlace(job.Place); job.Place != "" && err != nil {
		return Refuse(Invalid, "place %v", err)
	}
	switch names := d.options.ModelNames; {
	case strings.ContainsFunc(job.Place, unicode.IsControl):
		return Refuse(Invalid, "a place is a name on one line")
	case h.Model != "" && !slices.Contains(names, h.Model):
		return Refuse(Invalid, "the config has no model %.80q; it has %s, and serve.models adds more",
			h.Model, cmp.Or(strings.Join(names, ", "), "none"))
	case len(h.Box) == 0 && h.Frame == "":
		return nil
	case len(h.Box) != len(core.Box{}):
		return Refuse(Invalid, "the box must be [x1, y1, x2, y2], in pixels")
	case job.Place != "" && h.Frame == "":
		return Refuse(Invalid, "the newest frame is from before the way to the place; leave out the box, or name the frame of a look from there")
	}
	pointed := Pointed{Box: core.Box(h.Box)}
	if h.Frame != "" {
		pointed.Frame, err = d.shown.named(h.Frame)
	} else {
		pointed.Frame, err = d.freshFrame(d.ctx)
	}
	if err != nil {
		return err
	}
	box, size := pointed.Box, pointed.Frame.Image.Rect.Size()
	if box[0] >= box[2] || box[1] >= box[3] || !box.Rect().In(pointed.Frame.Image.Rect) {
		return Refuse(Invalid, "the box %v must have x1 < x2 and y1 < y2, and lie in the frame of %d x %d pixels", h.Box, size.X, size.Y)
	}
	job.Pointed = pointed
	return nil
}
