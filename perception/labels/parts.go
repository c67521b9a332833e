package labels

import (
	"image"
	"image/color"
	"slices"

	"tci/core"
	"tci/core/pix"
	"tci/perception/nets"
)

const (
	// From this score up, a weak detection is more often real than not, if any other evidence supports it.
	plausible = 0.22
	// From this score up, it is so with no other evidence.
	likely = 0.5
)

// part is a detected part of a panel, or a paragraph of text that lies on none.
type part struct {
	kind core.LabelKind
	box  core.Box
	// score is the detector's.
	score float64
	// tone is the grey level of its middle.
	tone int
	// sure is false for a weak detection, until print on it confirms it.
	sure bool
	// key is the key reader's reading.
	key nets.KeyReading
	// lines are its print, from the top.
	lines []core.Label
	// button is the control that it names, if that is another part.
	button core.Box
	inert  bool
	// display is the box of the display that a paragraph lies on, if any.
	display core.Box
}

// bearsName reports whether the key reader reads this kind of part.
func (p *part) bearsName() bool { return p.kind == core.KindKey || p.kind == core.KindPlate }

// unconfirmed is true of a weakly detected key that neither print nor the key reader confirms.
func (p *part) unconfirmed() bool {
	return !p.sure && p.bearsName() && len(p.lines) == 0 && (!p.blank() || !p.key.Sure)
}

// blank reports whether the part is a control with no name of its own.
func (p *part) blank() bool {
	if p.bearsName() {
		return len(p.lines) == 0 && p.key.Name == nets.Blank
	}
	return p.kind.Control() && len(p.lines) == 0
}

// detectParts leaves out sockets and keyholes, and the plates that hold only those.
func detectParts(picture *image.RGBA) []*part {
	var parts, keys []*part
	var boxes []image.Rectangle
	found := nets.Default().Detect(picture)
	for _, d := range found {
		p := &part{kind: core.LabelKind(d.Kind), box: core.BoxOf(d.Box), score: d.Score, sure: d.Sure, tone: toneOf(picture, d.Box)}
		switch {
		case d.Kind == nets.Socket, d.Kind == nets.Keyhole, d.Kind == nets.SwitchPlate && holdsOnlySockets(d, found):
			continue
		case d.Kind == nets.FireAlarm:
			p.kind, p.key = core.KindKey, nets.KeyReading{Name: string(core.FireAlarm), Probability: d.Score, Sure: d.Sure}
		case slices.ContainsFunc(parts, p.repeats):
			continue
		case p.bearsName(), p.kind == core.KindDisplay, p.kind == core.KindKnob:
			keys, boxes = append(keys, p), append(boxes, d.Box)
		}
		parts = append(parts, p)
	}
	for i, reading := range nets.Default().ReadKeys(picture, boxes) {
		keys[i].key = reading
		if keys[i].sure && keys[i].bearsName() && (reading.Name == nets.Other || (reading.IsSign() && !reading.Sure)) {
			keys[i].readCentre(picture)
		}
		// A weak detection is confirmed if the key reader is sure that it is a blank key.
		keys[i].sure = keys[i].sure || (keys[i].bearsName() && reading.Sure && reading.Name == nets.Blank && keys[i].score >= plausible)
	}
	parts = rankWithinKinds(parts)
	// Overlapping switch plates mean that a row of them was split wrongly, so none can be trusted to be "the left one".
	for _, p := range parts {
		if p.kind == core.KindSwitchPlate && slices.ContainsFunc(parts, p.runsInto) {
			p.sure = false
		}
	}
	return parts
}

func (p *part) runsInto(other *part) bool {
	return other != p && other.kind == p.kind && other.score > 0.8*p.score && p.box.Inside(other.box) > 0.25
}

// readCentre reads only the middle of a key. A sign that is small on its key may otherwise pass for an unknown icon.
func (p *part) readCentre(picture *image.RGBA) {
	side := 0.65 * float64(p.box.ShortSide())
	centre := middle(p.box.Rect(), side/float64(width(p.box)), side/float64(height(p.box)))
	if closer := nets.Default().ReadKeys(picture, []image.Rectangle{centre})[0]; closer.IsSign() && closer.Sure {
		p.key = closer
	}
}

func toneOf(picture *image.RGBA, box image.Rectangle) int {
	mean := pix.Resize(pix.Crop(picture, middle(box, 0.7, 0.7)), image.Pt(1, 1))
	return int(color.GrayModel.Convert(mean.At(0, 0)).(color.Gray).Y)
}

// rankWithinKinds judges the parts that bear no name against the best of their kind, since an unfamiliar panel lowers
// all scores alike. Those near the best count as sure, and those far below it are dropped. The parts come best first.
func rankWithinKinds(parts []*part) []*part {
	best := map[core.LabelKind]float64{}
	return core.Filter(parts, func(p *part) bool {
		kind := p.kind
		if kind == core.KindLever {
			kind = core.KindRocker
		}
		best[kind] = max(best[kind], p.score)
		p.sure = p.sure || (!p.bearsName() && kind != core.KindDisplay && p.score >= max(plausible, 0.8*best[kind]))
		return p.sure || p.bearsName() || p.score >= 0.55*best[kind]
	})
}

// repeats reports whether a detection is a second box on the same object as a better one.
func (p *part) repeats(better *part) bool {
	alikeInKind := p.kind == better.kind || (p.bearsName() && better.bearsName())
	nested := max(p.box.Inside(better.box), better.box.Inside(p.box)) > 0.7
	overlap := p.box.IoU(better.box)
	return (alikeInKind && nested && (!p.sure || overlap > 0.3)) || (!p.sure && p.kind != core.KindSwitchPlate && overlap > 0.5)
}

func holdsOnlySockets(plate nets.Detection, all []nets.Detection) bool {
	on := core.Filter(all, func(d nets.Detection) bool { return d.Sure && core.BoxOf(d.Box).Inside(core.BoxOf(plate.Box)) > 0.7 })
	return slices.ContainsFunc(on, func(d nets.Detection) bool { return d.Kind == nets.Socket }) &&
		!slices.ContainsFunc(on, func(d nets.Detection) bool { return d.Kind == nets.Rocker || d.Kind == nets.Lever })
}

// withLines gives each line to the control or plate that it lies on, and adds the others as paragraphs.
func withLines(parts []*part, lines []core.Label) []*part {
	var loose []core.Label
	for _, line := range inReadingOrder(lines) {
		if under := smallest(parts, func(p *part) bool { return p.holds(line) }); under != nil {
			under.lines = append(under.lines, line)
		} else {
			loose = append(loose, line)
		}
	}
	var paragraphs []*part
	for _, line := range loose {
		// A key's box may cut off the first or last line of its name.
		if key := smallest(parts, func(p *part) bool { return p.bearsName() && p.isCutOff(line) }); key != nil {
			key.lines = inReadingOrder(append(key.lines, line))
			continue
		}
		if i := slices.IndexFunc(paragraphs, func(p *part) bool { return continues(p.lines[len(p.lines)-1], line) }); i >= 0 {
			p := paragraphs[i]
			p.lines, p.box = append(p.lines, line), core.BoxOf(p.box.Rect().Union(line.Box.Rect()))
			continue
		}
		paragraphs = append(paragraphs, &part{box: line.Box, sure: true, lines: []core.Label{line}})
	}
	for _, p := range paragraphs {
		if on := smallest(parts, func(d *part) bool { return d.kind == core.KindDisplay && d.sure && p.box.Inside(d.box) > 0.6 }); on != nil {
			p.kind, p.display = core.KindDisplay, on.box
		}
	}
	return append(parts, paragraphs...)
}

// holds reports whether a line is printed on a control or plate. PP-OCR's boxes have a margin, which may overhang a small key.
func (p *part) holds(line core.Label) bool {
	if !p.bearsName() && (!p.kind.Control() || !p.sure) {
		return false
	}
	return p.box.Contains(line.Box.Centre()) && (line.Box.Inside(p.box) > 0.5 || (isShort(line.Text) && line.Box.Inside(p.box) > 0.3))
}

func (p *part) isCutOff(line core.Label) bool {
	return len(p.lines) > 0 && !isShort(p.lines[0].Text) && line.Box.Inside(p.box) > 0.25 &&
		(continues(line, p.lines[0]) || continues(p.lines[len(p.lines)-1], line))
}

// continues reports whether a line is centred close under another. The digits of a keypad's column stay apart.
func continues(above, line core.Label) bool {
	along, across := below.step(above.Box, line.Box)
	bothNumbers := isNumber(line.Text) && isNumber(above.Text)
	// A knob or a ring over a caption is often read as a tall 0.
	towers := isShort(above.Text) && height(above.Box) > 2*height(line.Box)
	return !bothNumbers && !towers && along > 0 && 5*(line.Box[1]-above.Box[3]) < height(line.Box) && across < height(line.Box)
}

func smallest(parts []*part, fits func(*part) bool) (best *part) {
	for _, p := range parts {
		if fits(p) && (best == nil || p.box.Area() < best.box.Area()) {
			best = p
		}
	}
	return best
}

// labels returns the part's lines, or the bare part if it has none.
func (p *part) labels(picture *image.RGBA) []core.Label {
	if len(p.lines) == 0 {
		return []core.Label{{Kind: p.kind, Box: p.box, Outline: p.box, Faint: !p.sure}}
	}
	glare := p.kind == core.KindKey && inGlare(picture, p.box.Rect())
	labels := slices.Clone(p.lines)
	for i := range labels {
		labels[i].Kind, labels[i].Outline, labels[i].Button, labels[i].Inert, labels[i].Glare = p.kind, p.box, p.button, p.inert, glare
		if p.kind == core.KindText || p.display != (core.Box{}) {
			labels[i].Paragraph, labels[i].Outline = p.box, p.display
		}
	}
	return labels
}

func width(box core.Box) int  { return box[2] - box[0] }
func height(box core.Box) int { return box[3] - box[1] }
