package planner

import (
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/core/pix"
)

const (
	// The label reader looks for lines at this width, so in a wider frame it misses the small ones.
	readSide = 1280
	// At that width, a line lower than smallPrint, or an unlabelled part smaller than smallPart, is worth reading enlarged.
	smallPrint, smallPart = 22, 36
	// In the frame's own pixels, a line lower than leastPrint is often misread, and a control under leastControl cannot be aimed at.
	leastPrint, leastControl = 11, 12
)

// frameScan is what the on-board networks find in a frame.
type frameScan struct {
	all []candidate
	// small is the box of a panel whose print is small, or zero.
	small core.Box
}

// onBoardReader is the label reader, or else the detector alone. It is nil if there is neither.
func (p *Planner) onBoardReader() LabelReader {
	if p.Labels != nil {
		return p.Labels
	}
	return p.Detector
}

// scan reads a frame. Small print is read again enlarged, unless a box of interest is given and lies elsewhere.
func (p *Planner) scan(ctx context.Context, frame core.Frame, near core.Box) (frameScan, error) {
	labels, err := p.labels(ctx, frame, core.Box{})
	if err != nil {
		return frameScan{}, err
	}
	small := smallPanel(labels, frame.Image.Rect)
	if small != (core.Box{}) && (near == core.Box{} || small.Contains(near.Centre())) {
		labels, err = p.enlarged(ctx, frame, small, labels)
	}
	return frameScan{candidatesIn(labels), small}, err
}

// matches returns the candidates that a target may mean, and whether they matched by a printed name. A check's subject is
// never a key that only bears its words: "the oven light" is not the key that switches the light.
func (s frameScan) matches(target string, isSubject bool) (found []candidate, named bool) {
	wanted, d := nameIn(target), describe(target)
	shows := d.is(core.KindDisplay) || d.is(core.KindLamp)
	if shows && strings.HasPrefix(strings.ToLower(target), "the ") && (!wanted.quoted || d.owner+d.qualifier != "") {
		if found = findByKind(s.all, d); len(found) > 0 || isSubject || d.owner != "" {
			return found, false
		}
	}
	if found = findByName(s.all, wanted); len(found) > 1 && !wanted.quoted {
		return found, true
	}
	if len(found) == 0 {
		found = findAdjustKey(s.all, target)
	}
	// A name beside a knob or switch may not have been paired with it.
	if len(found) == 0 || (!found[0].onControl() && d.noun != "" && !d.is(core.KindKey)) {
		if parts := findByKind(s.all, d); len(parts) > 0 || len(found) == 0 {
			return parts, false
		}
	}
	return found, true
}

// find grounds a target, which must have exactly one match.
func (s frameScan) find(target string, isSubject bool) Grounding {
	found, named := s.matches(target, isSubject)
	missed := Grounding{Source: core.SourceLabels}
	switch {
	case len(found) > 1:
		missed.Note, missed.Ambiguous = fmt.Sprintf("%d places fit that", len(found)), true
	case len(found) == 1 && tooSmall(found[0]):
		return comeCloser(core.SourceLabels, found[0].Box)
	case len(found) == 1:
		several := found[0].Kind == core.KindSwitchPlate && len(controlsOn(found[0], s.all)) > 1
		g := Grounding{Found: true, Box: found[0].Box, Source: core.SourceLabels, Named: named, Kind: s.kindAt(found[0].Box), Several: several}
		if several {
			g.Note = "it has several rockers; name one by its place to press it"
		}
		return g
	case slices.ContainsFunc(s.all, nameIn(target).is):
		missed.Note, missed.Ambiguous = "it is written there, but on no key that could be found", true
	case s.small != core.Box{} && slices.ContainsFunc(s.all, func(c candidate) bool { return isSure(c.Label) }):
		return comeCloser(core.SourceLabels, s.small)
	default:
		missed.Note = "no label says that"
	}
	return missed
}

// Find is Locate among labels that were read already, as over the frames of a video. isTarget is true of a step's
// target, and false of a check's subject.
func Find(labels []core.Label, words string, isTarget bool) Grounding {
	return frameScan{all: candidatesIn(labels)}.find(words, !isTarget)
}

// kindAt returns the kind of the part that has a box.
func (s frameScan) kindAt(box core.Box) core.LabelKind {
	if i := slices.IndexFunc(s.all, func(c candidate) bool { return c.Outline == box }); i >= 0 {
		return s.all[i].Kind
	}
	return core.KindText
}

// tooSmall is true of a control too small to aim at, and of a short, tiny name that one misread character would make another key's.
func tooSmall(c candidate) bool {
	isShort := c.Text != "" && len([]rune(c.Text)) <= 3
	if c.Kind.Control() {
		return c.Box.LongSide() < leastControl || (isShort && c.Box.LongSide() < 3*leastPrint/2)
	}
	return isShort && c.lines[0].Box.Rect().Dy() < leastPrint
}

func comeCloser(source string, box core.Box) Grounding {
	return Grounding{Source: source, Closer: box, Note: "too small to tell; come closer"}
}

// smallPanel returns a box round the labels if most are small and they fill little of the frame, and otherwise zero.
func smallPanel(labels []core.Label, bounds image.Rectangle) core.Box {
	scale := min(1, readSide/float64(core.BoxOf(bounds).LongSide()))
	var panel image.Rectangle
	var lead, largest int // lead is how many more of the confident labels are small than are not.
	// With nothing read for sure, a large blur may be many small keys.
	blurred := !slices.ContainsFunc(labels, isSure)
	for _, label := range labels {
		height := label.Box.Rect().Dy()
		small := float64(height)*scale < smallPrint
		if label.Text == "" {
			small = float64(label.Box.LongSide())*scale < smallPart
		}
		if !label.Faint && (small || (blurred && label.Text != "")) {
			panel, largest = panel.Union(label.Box.Rect()), max(largest, min(height, smallPrint))
		}
		if isSure(label) && small {
			lead++
		} else if isSure(label) {
			lead--
		}
	}
	// The labels that were found may be few of the panel's.
	panel = panel.Inset(-max(6*largest, bounds.Dx()/16)).Intersect(bounds)
	if largest == 0 || lead < 0 || core.BoxOf(panel).LongSide()*10 > core.BoxOf(bounds).LongSide()*6 {
		return core.Box{}
	}
	return core.BoxOf(panel)
}

// enlarged reads one part of the frame enlarged, and merges the result with the whole frame's labels. A new
// label replaces an old one in the same place, unless only the old one is confident.
func (p *Planner) enlarged(ctx context.Context, frame core.Frame, part core.Box, whole []core.Label) ([]core.Label, error) {
	const most = 2.5
	if p.lastEnlarged.picture == frame.Image && p.lastEnlarged.crop == part {
		return p.lastEnlarged.labels, nil
	}
	scale := min(most, readSide/float64(part.LongSide()))
	read, err := p.onBoardReader().Read(ctx, pix.Resize(pix.Crop(frame.Image, part.Rect()), pix.Scaled(part.Rect().Size(), scale)))
	if err != nil {
		return nil, err
	}
	read = slices.Clone(read)
	for i := range read {
		for _, box := range []*core.Box{&read[i].Box, &read[i].Outline, &read[i].Paragraph, &read[i].Button} {
			if r := box.Rect(); !r.Empty() {
				*box = core.BoxOf(image.Rectangle{Min: pix.Scaled(r.Min, 1/scale), Max: pix.Scaled(r.Max, 1/scale)}.Add(part.Rect().Min))
			}
		}
	}
	fresh := core.Filter(read, func(label core.Label) bool {
		return isSure(label) || !slices.ContainsFunc(whole, func(old core.Label) bool { return samePlace(old, label) && isSure(old) })
	})
	labels := slices.Concat(fresh, core.Filter(whole, func(old core.Label) bool {
		return !slices.ContainsFunc(fresh, func(label core.Label) bool { return samePlace(old, label) })
	}))
	slices.SortStableFunc(labels, func(a, b core.Label) int { return a.Box[1] - b.Box[1] })
	p.lastEnlarged = cachedLabels{frame.Image, part, labels}
	return labels, nil
}

// samePlace is false of a part and the smaller things on it, such as a screen and its text.
func samePlace(a, b core.Label) bool {
	if (a.Text == "" && !a.Kind.Control()) || (b.Text == "" && !b.Kind.Control()) {
		return a.Text == b.Text && a.Box.IoU(b.Box) > 0.4
	}
	return coincide(a.Box, b.Box)
}
