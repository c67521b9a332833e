package planner

import (
	"context"
	"slices"

	"tci/core"
)

// A tall building's lift has about this many keys. A longer label is a sentence, and no name.
const maxPrinted, maxPrintedLength = 48, 32

// Printed returns the names that the label reader finds in a frame, for a Brief.
// Grounding a target in the same frame shares that reading.
func (p *Planner) Printed(ctx context.Context, frame core.Frame) ([]string, error) {
	if p.Labels == nil || p.Undescribed {
		return nil, nil
	}
	labels, err := p.labels(ctx, frame, core.Box{})
	if err != nil {
		return nil, err
	}
	// Where there are too many, a poster must not crowd out the keys.
	var framed, bare []string
	for _, key := range candidatesIn(labels) {
		switch {
		case !isSure(key.Label):
		case key.onControl():
			framed = append(framed, key.Text)
		default:
			bare = append(bare, key.Text)
		}
	}
	return fewNames(append(framed, bare...)), nil
}

// fewNames keeps the first texts that could be names, each once. A long text is dropped rather than
// cut short, since its start could be another control's name.
func fewNames(texts []string) (names []string) {
	for _, text := range texts {
		name := oneLine(text)
		if core.Spelling(name) != "" && len([]rune(name)) <= maxPrintedLength && len(names) < maxPrinted && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
