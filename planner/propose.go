package planner

import (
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
	var keys []core.Label
	if p.Labels != nil {
		labels, err := p.labels(ctx, frame, core.Box{})
		if err != nil {
			return nil, err
		}
		keys = nameRings(slices.DeleteFunc(keysOf(labels), func(key core.Label) bool {
			if key.Symbol != "" {
				return false
			}
			return key.Confidence < confident || spelling(key.Text) == "" || len(core.Words(key.Text)) == 0 && !outlined(key)
		}))
	}
	parts := slices.Clone(given)
	if p.Pointing != nil {
		answer, err := p.ask(ctx, p.Pointing, Question{Kind: ListParts, Frame: frame})
		if err != nil {
			return nil, err
		}
		for _, part := range answer.Parts {
			// What is printed on a key is surer than a model's word for it.
			if key, ok := keyAt(keys, part.Box.Centre()); ok && outlined(key) && part.Kind == ControlPart {
				part.Name = nameOf(key)
			}
			part.Source = p.Pointing.Name
			parts = withPart(parts, part)
		}
	}
	for _, part := range printedParts(keys, len(parts) == len(given)) {
		part.Box = core.BoxOf(part.Box.Rect().Intersect(frame.Image.Rect))
		parts = withPart(parts, part)
	}
	return parts, nil
}

// nameRings deals with plain round keys, which are read as the letter O. Each
// takes the name that is printed just above or below it, or is left out.
func nameRings(keys []core.Label) []core.Label {
	ring := func(key core.Label) bool { return strings.EqualFold(key.Text, "o") }
	for i, key := range keys {
		box := key.Box.Rect()
		for _, reach := range []core.Box{{box.Min.X, box.Min.Y - box.Dy()/2, box.Max.X, box.Min.Y}, {box.Min.X, box.Max.Y, box.Max.X, box.Max.Y + box.Dy()/2}} {
			j := slices.IndexFunc(keys, func(name core.Label) bool { return !outlined(name) && !ring(name) && reach.Contains(name.Box.Centre()) })
			if ring(keys[i]) && j >= 0 {
				keys[i].Text, keys[i].Outline, keys[j].Text = keys[j].Text, key.Box, key.Text
				keys[j].Box = core.Box{}
			}
		}
	}
	return slices.DeleteFunc(keys, ring)
}

var clockFace = regexp.MustCompile(`^\d{1,2}(:\d\d)+$`)

// printedParts takes the keys with an outline. Bare names are headings on a
// screen, but keys on a membrane panel, where they far outnumber the outlines.
func printedParts(keys []core.Label, alone bool) (parts []Part) {
	const mostWords = 3
	var framed, bare []Part
	for _, key := range keys {
		part := Part{ControlPart, core.Region{Name: nameOf(key), Box: key.Box}, SourceLabels}
		switch {
		case clockFace.MatchString(part.Name):
			part.Kind, part.Name = DisplayPart, "display"
			parts = append(parts, part)
		case outlined(key):
			framed = append(framed, part)
		case len(strings.Fields(part.Name)) <= mostWords:
			bare = append(bare, part)
		}
	}
	if alone && len(bare) > 4*len(framed) {
		return slices.Concat(parts, framed, bare)
	}
	return append(parts, withNeighbours(framed, bare)...)
}

// withNeighbours adds the bare names that stand where a key's neighbour would, and fit in one of its size.
// A faint outline is easily missed.
func withNeighbours(keys, bare []Part) []Part {
	for i := 0; i < len(keys); i++ {
		key := keys[i].Box.Rect()
		bare = slices.DeleteFunc(bare, func(name Part) bool {
			from, to := keys[i].Box.Centre(), name.Box.Centre()
			box := key.Add(image.Pt(to[0]-from[0], to[1]-from[1]))
			gap := min(key.Dx(), key.Dy()) / 4
			if !name.Box.Rect().In(box) || !box.Inset(-gap).Overlaps(key) || slices.ContainsFunc(keys, func(other Part) bool { return box.Inset(gap).Overlaps(other.Box.Rect()) }) {
				return false
			}
			name.Box = core.BoxOf(box)
			keys = append(keys, name)
			return true
		})
	}
	return keys
}

// withPart adds a part under a name of its own, unless its place is taken. A lamp may lie in a key.
func withPart(parts []Part, part Part) []Part {
	if slices.ContainsFunc(parts, func(other Part) bool {
		return (other.Kind == LampPart) == (part.Kind == LampPart) && (other.Box.Contains(part.Box.Centre()) || part.Box.Contains(other.Box.Centre()))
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
