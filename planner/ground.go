package planner

import (
	"context"
	"fmt"

	"tci/core"
)

// Grounding is where a control is, and who says so.
type Grounding struct {
	Found  bool     `json:"found"`
	Box    core.Box `json:"box,omitzero"`
	Source string   `json:"source"`
	// Note says why nothing was found, or why the model was overruled.
	Note string `json:"note,omitempty"`
	// Named is true if the label reader read the target's name there.
	Named bool `json:"named,omitempty"`
	// Confirmed is true if a detected control agrees with a model's box, which is then a second opinion.
	Confirmed bool `json:"confirmed,omitempty"`
	// Kind is what was detected there, if anything.
	Kind core.LabelKind `json:"kind,omitempty"`
	// Closer is what to go nearer to, when things are too small to tell apart. Found is then false.
	Closer core.Box `json:"closer,omitzero"`
}

// Ground finds a control. A model that points leads, and the label reader
// checks the name under its point, since a wrong press is much worse than
// "not found".
func (p *Planner) Ground(ctx context.Context, frame core.Frame, target string) (Grounding, error) {
	if err := p.canPoint(); err != nil {
		return Grounding{}, err
	}
	if p.Pointing == nil && p.Labels == nil {
		return Grounding{Source: SourceMemory, Note: "no stored panel shows it, and nothing else can point"}, nil
	}
	name := nameIn(target)
	if p.Pointing == nil {
		found, _, err := p.search(ctx, frame, name, core.Box{})
		p.credit(SourceLabels)
		return found, err
	}
	pointed, coarse, err := p.point(ctx, frame, core.Box{}, target)
	if err != nil || p.Plain {
		return pointed, err
	}
	found, err := p.checked(ctx, frame, name, pointed)
	// A name that was read there settles it, and saves the second picture.
	if err == nil && coarse && found.Found && !found.Named {
		if pointed, err = p.pointAgain(ctx, frame, target, pointed); err == nil {
			found, err = p.checked(ctx, frame, name, pointed)
		}
	}
	switch {
	case err != nil:
		return Grounding{}, err
	case found.Source == SourceLabels:
		p.credit(SourceLabels)
	case coarse && found.Found && !found.Named && longSide(found.Box) < leastControl:
		return comeCloser(found.Source, found.Box), nil
	}
	return found, nil
}

// Locate finds a control, or the subject of a check, and asks no model.
func (p *Planner) Locate(ctx context.Context, frame core.Frame, target string) (Grounding, error) {
	if p.Labels == nil {
		return Grounding{Source: SourceLabels, Note: "there is no label reader"}, nil
	}
	found, _, err := p.search(ctx, frame, nameIn(target), core.Box{})
	return found, err
}

// checked holds a model's answer against what the label reader finds, and snaps it to the control's outline.
func (p *Planner) checked(ctx context.Context, frame core.Frame, name name, pointed Grounding) (Grounding, error) {
	if p.Labels == nil {
		return pointed, nil
	}
	read, keys, err := p.search(ctx, frame, name, pointed.Box)
	if err != nil || (!pointed.Found && read.Found) {
		return read, err
	}
	if !pointed.Found {
		return pointed, nil
	}
	under, labelled := keyAt(keys, pointed.Box.Centre())
	objection := objectionTo(pointed.Box, name, keys, read)
	switch {
	case objection != "":
		read.Note = pointed.Source + " pointed " + objection
		return read, nil
	case labelled && (name.is(under) || read.Box == under.Box) && !under.Inert:
		if pointed.Named = true; outlined(under) {
			pointed.Box = under.Box
		}
	default:
		pointed.Box = p.snapped(frame, pointed.Box)
	}
	return pointed, nil
}

// objectionTo says what is wrong with a model's box, or nothing. read is the label reader's own find.
func objectionTo(box core.Box, name name, keys []core.Label, read Grounding) string {
	under, labelled := keyAt(keys, box.Centre())
	switch {
	case read.Found && (read.Box.Contains(box.Centre()) || read.Box == under.Box):
		return ""
	case labelled && name.is(under) && under.Inert:
		return fmt.Sprintf("at %q on a display or plate", under.Text)
	// Other words under the point prove little, unless the target's name is plain or
	// stands elsewhere: "the light switch" may well say ON.
	case labelled && !name.couldBe(under) && (read.Found || name.excludes(under)):
		return fmt.Sprintf("at %q", under.Text)
	// A label's button may be next to it, and have been missed.
	case read.Found && name.exact() && (!adjoins(box, read.Box) || onSureKey(keys, read.Box)):
		return "away from its label"
	}
	return ""
}
