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
	var pointed Grounding
	if p.Pointing != nil {
		answer, err := p.ask(ctx, p.Pointing, Question{Kind: Point, Frame: frame, Subject: target})
		if err != nil {
			return Grounding{}, err
		}
		pointed = Grounding{Found: answer.Box != core.Box{}, Box: answer.Box, Source: p.Pointing.Name}
		if !pointed.Found {
			pointed.Note = "it is not in the picture"
		}
		if p.Labels == nil {
			return pointed, nil
		}
	}
	labels, err := p.labels(ctx, frame, core.Box{})
	if err != nil {
		return Grounding{}, err
	}
	name, keys := nameIn(target), keysOf(labels)
	read := findKey(keys, name)
	if pointed.Found {
		under, labelled := keyAt(keys, pointed.Box.Centre())
		// Other words under the point prove little, unless the target's are
		// quoted or stand elsewhere: "the light switch" may well say ON.
		if !labelled || name.couldBe(under) || (!name.quoted && !read.Found) {
			pointed.Named = labelled && name.is(under)
			return pointed, nil
		}
		read.Note = fmt.Sprintf("%s pointed at %q", pointed.Source, under.Text)
	} else if p.Pointing != nil && !read.Found {
		return pointed, nil
	}
	p.credit(SourceLabels)
	read.Named = read.Found
	return read, nil
}
