package planner

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"tci/core"
)

// ProposeParts returns a panel's parts, for a person to check: those that are
// given, then what a model that points and the label reader find elsewhere.
func (p *Planner) ProposeParts(ctx context.Context, frame core.Frame, given []Part) ([]Part, error) {
	if err := p.canPoint(); err != nil {
		return nil, err
	}
	var all []candidate
	if p.onBoardReader() != nil {
		labels, err := p.labels(ctx, frame, core.Box{})
		if err != nil {
			return nil, err
		}
		all = core.Filter(candidatesIn(labels), func(c candidate) bool { return !c.Faint && (c.Text == "" || isSure(c.Label)) })
	}
	parts := slices.Clone(given)
	if p.Pointing != nil {
		answer, err := p.ask(ctx, p.Pointing, Question{Kind: ListParts, Frame: frame})
		if err != nil {
			return nil, err
		}
		for _, part := range answer.Parts {
			// What is printed on a key is surer than a model's word for it.
			if keys := core.Filter(namesAt(all, part.Box.Centre()), candidate.onControl); len(keys) > 0 && part.Kind == ControlPart {
				part.Name = nameOf(keys[0])
			}
			part.Source = p.Pointing.Name
			parts = withPart(parts, part)
		}
	}
	for _, part := range detectedParts(all, len(parts) == len(given)) {
		part.Box = core.BoxOf(part.Box.Rect().Intersect(frame.Image.Rect))
		parts = withPart(parts, part)
	}
	return parts, nil
}

var clockFace = regexp.MustCompile(`^\d{1,2}(:\d\d)+$`)

// detectedParts takes the displays and named controls first, then the parts that are known by their kind
// alone. Names on no detected control are headings on a screen, but keys on a membrane panel, where they far
// outnumber the detected keys. alone is true if no model has proposed a part.
func detectedParts(all []candidate, alone bool) []Part {
	const mostWords = 3
	var displays, named, loose, unnamed []Part
	for _, c := range all {
		part := Part{ControlPart, core.Region{Name: cmp.Or(nameOf(c), string(c.Kind)), Box: c.Box}, core.SourceLabels}
		switch {
		case clockFace.MatchString(c.Text) && c.Kind != core.KindDisplay, c.Text == "" && c.Kind == core.KindDisplay:
			// A touchscreen is no readout, and would hide its keys.
			if len(controlsOn(c, all)) == 0 {
				part.Kind, part.Name = DisplayPart, "display"
				displays = append(displays, part)
			}
		case c.Kind == core.KindLamp:
			part.Kind = LampPart
			unnamed = append(unnamed, part)
		case c.Text == "":
			// A key with no name is of no use to a task.
			if c.Kind.Control() && c.Kind != core.KindKey {
				unnamed = append(unnamed, part)
			}
		case c.onControl():
			named = append(named, part)
		case !c.Inert && len(strings.Fields(part.Name)) <= mostWords && len(core.Words(part.Name)) > 0:
			loose = append(loose, part)
		}
	}
	if !alone {
		unnamed = nil // A model has named those that matter.
	} else if len(loose) > 4*len(named) {
		return slices.Concat(displays, named, loose, unnamed)
	}
	return slices.Concat(displays, withNeighbours(named, loose), unnamed)
}

// withNeighbours adds the names on no detected control that stand where a key's neighbour would, and
// fit in a key of that size. The detector has probably missed those keys.
func withNeighbours(keys, bare []Part) []Part {
	for i := 0; i < len(keys); i++ {
		key := keys[i].Box.Rect()
		bare = slices.DeleteFunc(bare, func(name Part) bool {
			from, to := keys[i].Box.Centre(), name.Box.Centre()
			box := key.Add(image.Pt(to[0]-from[0], to[1]-from[1]))
			gap := min(key.Dx(), key.Dy()) / 4
			taken := slices.ContainsFunc(keys, func(other Part) bool { return box.Inset(gap).Overlaps(other.Box.Rect()) })
			if !name.Box.Rect().In(box) || !box.Inset(-gap).Overlaps(key) || taken {
				return false
			}
			name.Box = core.BoxOf(box)
			keys = append(keys, name)
			return true
		})
	}
	return keys
}

// withPart adds a part, numbering its name if that is taken. A part in another's place is dropped, but a lamp may lie in a key.
func withPart(parts []Part, part Part) []Part {
	if slices.ContainsFunc(parts, func(other Part) bool {
		return (other.Kind == LampPart) == (part.Kind == LampPart) && coincide(other.Box, part.Box)
	}) {
		return parts
	}
	for name, n := part.Name, 2; slices.ContainsFunc(parts, part.Clashes); n++ {
		part.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	return append(parts, part)
}

// Clashes reports whether two parts of a screen cannot both keep their names.
// A control may share its name with a lamp or a display.
func (p Part) Clashes(other Part) bool {
	return (p.Kind == ControlPart) == (other.Kind == ControlPart) && strings.EqualFold(p.Name, other.Name)
}
