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
	// At that width, a lower line, or a smaller part with no print, is worth reading enlarged.
	smallPrint, smallPart = 22, 36
	// In the frame's own pixels: a line lower than this is often misread, and a control smaller than this cannot be aimed at.
	leastPrint, leastControl = 11, 12
)

// scene is what the on-board networks make of a frame.
type scene struct {
	all []candidate
	// small is the place of a panel whose print is small, if there is one.
	small core.Box
}

// sight is the label reader, or else the detector alone. It is nil if there is neither.
func (p *Planner) sight() LabelReader {
	if p.Labels != nil {
		return p.Labels
	}
	return p.Detector
}

// survey reads a frame. Small print is read again enlarged, unless a box of interest is given and lies elsewhere.
func (p *Planner) survey(ctx context.Context, frame core.Frame, near core.Box) (scene, error) {
	labels, err := p.labels(ctx, frame, core.Box{})
	if err != nil {
		return scene{}, err
	}
	small := smallPanel(labels, frame.Image.Rect)
	if small != (core.Box{}) && (near == core.Box{} || small.Contains(near.Centre())) {
		labels, err = p.enlarged(ctx, frame, small, labels)
	}
	return scene{candidatesIn(labels), small}, err
}

// matches returns what a target may mean, and whether that is by its printed name. The subject of a check is never
// a key that only bears its words: "the oven light" is not the key that works it.
func (s scene) matches(target string, isSubject bool) (found []candidate, named bool) {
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
		found = findStepKey(s.all, target)
	}
	// A name beside a knob or switch may not have been paired with it.
	if len(found) == 0 || (!found[0].onControl() && d.noun != "" && !d.is(core.KindKey)) {
		if parts := findByKind(s.all, d); len(parts) > 0 || len(found) == 0 {
			return parts, false
		}
	}
	return found, true
}

// find needs a target to have exactly one match.
func (s scene) find(target string, isSubject bool) Grounding {
	found, named := s.matches(target, isSubject)
	missed := Grounding{Source: SourceLabels}
	switch {
	case len(found) > 1:
		missed.Note, missed.Ambiguous = fmt.Sprintf("%d places fit that", len(found)), true
	case len(found) == 1 && tooSmall(found[0]):
		return comeCloser(SourceLabels, found[0].Box)
	case len(found) == 1:
		several := found[0].Kind == core.KindSwitchPlate && len(controlsOn(found[0], s.all)) > 1
		g := Grounding{Found: true, Box: found[0].Box, Source: SourceLabels, Named: named, Kind: s.kindAt(found[0].Box), Several: several}
		if several {
			g.Note = "it has several rockers; name one by its place to press it"
		}
		return g
	case slices.ContainsFunc(s.all, nameIn(target).is):
		missed.Note, missed.Ambiguous = "it is written there, but on no key that could be found", true
	case s.small != core.Box{} && slices.ContainsFunc(s.all, func(c candidate) bool { return isSure(c.Label) }):
		return comeCloser(SourceLabels, s.small)
	default:
		missed.Note = "no label says that"
	}
	return missed
}

// kindAt returns the kind of the part that has a box.
func (s scene) kindAt(box core.Box) core.LabelKind {
	if i := slices.IndexFunc(s.all, func(c candidate) bool { return c.Outline == box }); i >= 0 {
		return s.all[i].Kind
	}
	return core.KindText
}

// tooSmall is true of a speck, and of tiny print that one misread character would make another key's.
func tooSmall(c candidate) bool {
	isShort := c.Text != "" && len([]rune(c.Text)) <= 3
	if c.Kind.Control() {
		return longSide(c.Box) < leastControl || (isShort && longSide(c.Box) < 3*leastPrint/2)
	}
	return isShort && c.lines[0].Box.Rect().Dy() < leastPrint
}

func comeCloser(source string, box core.Box) Grounding {
	return Grounding{Source: source, Closer: box, Note: "too small to tell; come closer"}
}

// smallPanel returns the place of the labels, if most are small and they fill little of the frame.
func smallPanel(labels []core.Label, bounds image.Rectangle) core.Box {
	scale := min(1, readSide/float64(longSide(core.BoxOf(bounds))))
	var panel image.Rectangle
	var lead, largest int
	// With nothing read for sure, a large blur may be many small keys.
	blurred := !slices.ContainsFunc(labels, isSure)
	for _, label := range labels {
		height := label.Box.Rect().Dy()
		small := float64(height)*scale < smallPrint
		if label.Text == "" {
			small = float64(longSide(label.Box))*scale < smallPart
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
	if largest == 0 || lead < 0 || longSide(core.BoxOf(panel))*10 > longSide(core.BoxOf(bounds))*6 {
		return core.Box{}
	}
	return core.BoxOf(panel)
}

// enlarged reads one part of the frame enlarged. Of the whole frame's labels, it keeps those that this does not better.
func (p *Planner) enlarged(ctx context.Context, frame core.Frame, part core.Box, whole []core.Label) ([]core.Label, error) {
	const most = 2.5
	if p.lastEnlarged.picture == frame.Image && p.lastEnlarged.crop == part {
		return p.lastEnlarged.labels, nil
	}
	scale := min(most, readSide/float64(longSide(part)))
	read, err := p.sight().Read(ctx, pix.Resize(pix.Crop(frame.Image, part.Rect()), pix.Scaled(part.Rect().Size(), scale)))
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
	fresh := keep(read, func(label core.Label) bool {
		return isSure(label) || !slices.ContainsFunc(whole, func(old core.Label) bool { return samePlace(old, label) && isSure(old) })
	})
	labels := slices.Concat(fresh, keep(whole, func(old core.Label) bool {
		return !slices.ContainsFunc(fresh, func(label core.Label) bool { return samePlace(old, label) })
	}))
	slices.SortStableFunc(labels, func(a, b core.Label) int { return a.Box[1] - b.Box[1] })
	p.lastEnlarged = reading{frame.Image, part, labels}
	return labels, nil
}

// samePlace is false of a part and the smaller things on it, such as a screen and its text.
func samePlace(a, b core.Label) bool {
	if (a.Text == "" && !a.Kind.Control()) || (b.Text == "" && !b.Kind.Control()) {
		return a.Text == b.Text && a.Box.IoU(b.Box) > 0.4
	}
	return a.Box.Contains(b.Box.Centre()) || b.Box.Contains(a.Box.Centre())
}
