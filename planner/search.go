package planner

import (
	"context"
	"image"
	"slices"

	"tci/core"
	"tci/internal/pix"
)

const (
	// The label reader looks for lines and keys at this width, so in a wider frame it misses the small ones.
	readSide = 1280
	// At that width, a line lower than this is worth reading enlarged.
	smallPrint = 22
	// In the frame's own pixels: a line lower than this is often misread, and a control smaller than this cannot be aimed at.
	leastPrint, leastControl = 11, 12
)

// search finds a name by the label reader alone, and returns the keys that it read. Small print is read
// again enlarged, near a model's box if there is one.
func (p *Planner) search(ctx context.Context, frame core.Frame, name name, near core.Box) (Grounding, []core.Label, error) {
	labels, err := p.labels(ctx, frame, core.Box{})
	if err != nil {
		return Grounding{}, nil, err
	}
	panel := smallPanel(labels, frame.Image.Rect)
	if panel != (core.Box{}) && (near == core.Box{} || panel.Contains(near.Centre())) {
		if labels, err = p.enlarged(ctx, frame, panel, labels); err != nil {
			return Grounding{}, nil, err
		}
	}
	found := findKey(keysOf(labels), name)
	tiny := func(label core.Label) bool { return printSize(label) < leastPrint }
	switch {
	case found.Found && slices.ContainsFunc(labels, func(label core.Label) bool {
		return found.Box.Contains(label.Box.Centre()) && tiny(label) && isShort(label)
	}):
		found = comeCloser(SourceLabels, found.Box)
	case !found.Found && panel != core.Box{} && found.Note == noLabel && slices.ContainsFunc(labels, isSure):
		found = comeCloser(SourceLabels, panel)
	}
	found.Named = found.Found
	return found, keysOf(labels), nil
}

func comeCloser(source string, box core.Box) Grounding {
	return Grounding{Source: source, Closer: box, Note: "too small to tell; come closer"}
}

// printSize is a line's height. A symbol's box has no margin, so it counts for more.
func printSize(label core.Label) int {
	if label.Symbol != "" {
		return longSide(label.Box) * 3 / 2
	}
	return label.Box.Rect().Dy()
}

func isSure(label core.Label) bool { return label.Confidence >= confident }

// isShort is true of a label that one misread character would make another's.
func isShort(label core.Label) bool { return len([]rune(label.Text)) <= 3 }

// smallPanel returns the place of the labels, if most are small and they fill little of the frame.
func smallPanel(labels []core.Label, bounds image.Rectangle) core.Box {
	scale := min(1, readSide/float64(longSide(core.BoxOf(bounds))))
	var panel image.Rectangle
	var lead, largest int
	// With nothing read for sure, a large blur may be many small keys.
	blurred := !slices.ContainsFunc(labels, isSure)
	for _, label := range labels {
		small := float64(printSize(label))*scale < smallPrint
		if small || blurred {
			panel, largest = panel.Union(label.Box.Rect()), max(largest, min(printSize(label), smallPrint))
		}
		// The recogniser sees a letter in any screw.
		if isSure(label) {
			lead += map[bool]int{true: 1, false: -1}[small]
		}
	}
	// The labels that were found may be few of the panel's.
	panel = panel.Inset(-max(6*largest, bounds.Dx()/16)).Intersect(bounds)
	if largest == 0 || lead < 0 || longSide(core.BoxOf(panel))*10 > longSide(core.BoxOf(bounds))*6 {
		return core.Box{}
	}
	return core.BoxOf(panel)
}

// enlarged adds to the labels of the whole frame those of one part, read enlarged.
func (p *Planner) enlarged(ctx context.Context, frame core.Frame, part core.Box, whole []core.Label) ([]core.Label, error) {
	const most = 2.5
	if p.lastEnlarged.picture == frame.Image && p.lastEnlarged.crop == part {
		return p.lastEnlarged.labels, nil
	}
	scale := min(most, readSide/float64(longSide(part)))
	read, err := p.Labels.Read(ctx, pix.Resize(pix.Crop(frame.Image, part.Rect()), pix.Scaled(part.Rect().Size(), scale)))
	if err != nil {
		return nil, err
	}
	var labels []core.Label
	for _, label := range read {
		for _, box := range []*core.Box{&label.Box, &label.Outline, &label.Button} {
			if r := box.Rect(); !r.Empty() {
				*box = core.BoxOf(image.Rectangle{Min: pix.Scaled(r.Min, 1/scale), Max: pix.Scaled(r.Max, 1/scale)}.Add(part.Rect().Min))
			}
		}
		if !slices.ContainsFunc(whole, func(old core.Label) bool { return samePlace(old, label) && isSure(old) && !isSure(label) }) {
			labels = append(labels, label)
		}
	}
	fresh := labels
	for _, old := range whole {
		if !slices.ContainsFunc(fresh, func(label core.Label) bool { return samePlace(old, label) }) {
			labels = append(labels, old)
		}
	}
	slices.SortStableFunc(labels, func(a, b core.Label) int { return a.Box[1] - b.Box[1] })
	p.lastEnlarged = reading{frame.Image, part, labels}
	return labels, nil
}

func samePlace(a, b core.Label) bool {
	return a.Box.Contains(b.Box.Centre()) || b.Box.Contains(a.Box.Centre())
}
