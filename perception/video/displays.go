package video

import (
	"context"
	"image"
	"slices"
	"strings"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/perception/nets"
	"tci/perception/readout"
)

// readDisplays gives each display's states their text.
// It also finds the displays that the detector missed: strokes that change, and read as digits.
func (s *Surface) readDisplays(ctx context.Context, reader LabelReader) error {
	const mostTries = 4
	if reader == nil {
		return nil
	}
	tries := 0
	for _, p := range slices.Clone(s.Parts) {
		if p.Kind == core.KindDisplay {
			if err := p.read(ctx, reader, true); err != nil {
				return err
			}
		}
	}
	for _, p := range slices.Clone(s.Parts) {
		read := slices.ContainsFunc(s.Parts, func(d *Part) bool { return d.hasText() && len(d.States) > 1 && p.Box.Inside(d.Box) > 0.6 })
		confined := slices.ContainsFunc(p.States, func(state *State) bool { return state.change.levels > 28 && state.change.ring < 0.15 })
		if read || !confined || !slices.Contains(s.Parts, p) || tries == mostTries || p.Kind.Control() && p.mayBeALamp() {
			continue
		}
		tries++
		if err := p.tryAsDisplay(ctx, reader); err != nil {
			return err
		}
	}
	return nil
}

func (p *Part) hasText() bool {
	return p.Kind == core.KindDisplay && slices.ContainsFunc(p.States, func(s *State) bool { return s.Value != "" && s.Value != core.Moving })
}

// mayBeALamp is false of a part in which some strokes went out as others lit.
func (p *Part) mayBeALamp() bool {
	return !slices.ContainsFunc(p.States[1:], func(s *State) bool { return core.Abs(s.change.agreement) < 0.7 && s.change.levels > 40 })
}

// tryAsDisplay replaces a part by a display, if the row of strokes that it belongs to reads as one. The whole row is
// read, since one digit of a number would mislead.
func (p *Part) tryAsDisplay(ctx context.Context, reader LabelReader) error {
	s := p.Surface
	box, err := p.line()
	if err != nil || box.Empty() {
		return err
	}
	line := &Part{Surface: s, Box: core.BoxOf(box), Kind: core.KindDisplay, proposed: true}
	for _, state := range p.States {
		if frames := core.Filter(state.frames, func(i int) bool { return s.covered(i, box) == 0 }); len(frames) > 0 {
			line.States = append(line.States, &State{From: state.From, To: state.To, Became: state.Became, frames: frames})
		}
	}
	if err := line.read(ctx, reader, false); err != nil {
		return err
	}
	if !line.readsAsDisplay(p.proposed) {
		return nil
	}
	line.States = nil
	if err := s.follow(ctx, []*Part{line}); err != nil {
		return err
	}
	if err := line.read(ctx, reader, false); err != nil || !line.readsAsDisplay(p.proposed) {
		return err
	}
	on := func(box core.Box) bool { return box.Inside(line.Box) > 0.6 || line.Box.IoU(box) > 0.3 }
	s.Parts = append(core.Filter(s.Parts, func(other *Part) bool { return !on(other.Box) }), line)
	s.Labels = core.Filter(s.Labels, func(l core.Label) bool { return !on(placeOf(l)) })
	return nil
}

// readsAsDisplay needs two readable states, since a key's name or a lit ring that passes for 0 gives only one. One
// state of two or more characters will do where the detector found no part: those are digits that woke on a blank face.
func (p *Part) readsAsDisplay(wasBlank bool) bool {
	texts := core.Filter(p.States, func(state *State) bool { return state.Value != "" && state.Value != core.Moving && state.Frames() >= 3 })
	return len(texts) > 1 || len(texts) == 1 && len(texts[0].Value) >= 2 && wasBlank && len(p.States) > 1
}

// line returns the box of the strokes that stand in a row with those of the part, in any of its states. It is empty if the part has none.
func (p *Part) line() (line image.Rectangle, err error) {
	const mostStates = 4
	s := p.Surface
	for _, state := range p.States[max(0, len(p.States)-mostStates):] {
		picture, err := s.rectified(s.clearest(state.frames, p.surroundings(), 1)[0])
		if err != nil {
			return line, err
		}
		line = line.Union(rowOfStrokes(picture, p.Box.Rect()))
	}
	if line.Empty() {
		return line, nil
	}
	across, down := line.Dy()/3, line.Dy()/5
	return image.Rect(line.Min.X-across, line.Min.Y-down, line.Max.X+across, line.Max.Y+down).Intersect(s.bounds()), nil
}

// rowOfStrokes estimates the colours of ink and background in the seed, and grows the seed along its row over strokes
// of that ink.
func rowOfStrokes(picture *image.RGBA, seed image.Rectangle) (row image.Rectangle) {
	const leastContrast, leastHeight = 35, 8
	width, span := picture.Rect.Dx(), max(seed.Dy(), 16)
	var colours []colour
	near := seed.Inset(-span / 6).Intersect(picture.Rect)
	for y := near.Min.Y; y < near.Max.Y; y++ {
		for x := near.Min.X; x < near.Max.X; x++ {
			colours = append(colours, colourAt(picture, y*width+x))
		}
	}
	ground := medianColour(colours)
	slices.SortFunc(colours, func(a, b colour) int { return int(b.distance(ground) - a.distance(ground)) })
	ink := medianColour(colours[:len(colours)/10+1])
	if ink.distance(ground) < leastContrast {
		return row
	}
	strokes := newMask(picture.Rect.Size())
	band := image.Rect(seed.Min.X-8*span, seed.Min.Y-3*span/2, seed.Max.X+8*span, seed.Max.Y+3*span/2).Intersect(picture.Rect)
	for y := band.Min.Y; y < band.Max.Y; y++ {
		for i := y*width + band.Min.X; i < y*width+band.Max.X; i++ {
			if c := colourAt(picture, i); c.distance(ink) < c.distance(ground) && c.distance(ink) < 0.6*ink.distance(ground) {
				strokes.marks[i] = 1
			}
		}
	}
	// What runs out of the band is the panel round the display.
	pieces := core.Filter(strokes.morphed(gocv.MorphClose, 3).blobs(1, 3), func(b blob) bool { return b.box.In(band.Inset(1)) })
	for _, b := range pieces {
		if b.box.Overlaps(seed) {
			row = row.Union(b.box)
		}
	}
	for grown := !row.Empty(); grown; {
		grown = false
		for _, b := range pieces {
			level := min(b.box.Max.Y, row.Max.Y)-max(b.box.Min.Y, row.Min.Y) > min(b.box.Dy(), row.Dy())/2
			near := core.BoxOf(b.box).Gap(core.BoxOf(row)) < row.Dy()*5/4
			if level && near && b.box.Dy() < 3*row.Dy() && !b.box.In(row) {
				row, grown = row.Union(b.box), true
			}
		}
	}
	if row.Dy() < leastHeight {
		return image.Rectangle{}
	}
	return row
}

// read gives a display's states their text, and merges neighbouring states that say the same. If words is true, states
// that are no line of digits go to the label reader.
func (p *Part) read(ctx context.Context, reader LabelReader, words bool) (err error) {
	// The label reader takes a fifth of a second, so a screen that keeps changing gets it for its first and its last states only.
	const mostInWords = 8
	for n, state := range p.States {
		if state.Value == core.Moving {
			continue
		}
		inWords := words && (n == 0 || n >= len(p.States)-mostInWords)
		if state.Value, err = p.readDigits(state, reader); err == nil && state.Value == "" && inWords {
			state.Value, err = p.Words(ctx, state, reader)
		}
		if err != nil {
			return err
		}
		if n > 0 {
			state.Became = Changed
		}
	}
	// A colon that blinks changes no value.
	p.merge(func(before, next *State) bool {
		same := next.Value != "" && strings.ReplaceAll(before.Value, ":", "") == strings.ReplaceAll(next.Value, ":", "")
		if same && len(next.Value) > len(before.Value) {
			before.Value = next.Value
		}
		if same || before.Value != "" && next.Value != "" || next.first == nil {
			return same || next.Value == ""
		}
		// If either state cannot be read, the pixels must differ clearly. Text that only came into focus is no change.
		d := compare(before.last, next.first)
		focus := min(before.last.sharpness, next.first.sharpness) < 0.8*max(before.last.sharpness, next.first.sharpness)
		faint := d.none() || d.levels < 30 || focus && d.levels < 40
		if next.Value != "" && faint {
			before.Value = next.Value
		}
		foreign := before.Value == "" && (d.skin && d.brightest < 205 || d.ring > 0.25 && d.share < 0.25)
		return faint || next.Value == "" && (next.Frames() < 3 || foreign)
	})
	return nil
}

// readDigits needs two sure frames to agree, since a camera's shutter can catch a multiplexed display with some digits
// dark. A reading that is only likely counts half, and conflicting readings cancel each other.
func (p *Part) readDigits(state *State, reader LabelReader) (string, error) {
	const frames, height, likely, enough = 6, 64, 0.6, 4
	s, box := p.Surface, p.Box.Rect()
	second, _ := reader.(readout.LineReader)
	votes, all := map[string]int{}, 0
	for n, i := range s.clearest(state.frames, p.surroundings(), frames) {
		picture, to, err := s.crop(i, p.surroundings(), min(height/float64(box.Dy()), 12*height/float64(box.Dx())))
		if err != nil {
			return "", err
		}
		line := nets.Default().ReadDisplay(picture, to.Bounds(box))
		if !line.Sure && line.Text != "" && second != nil {
			label, err := second.ReadLine(picture, to.Bounds(box))
			if err != nil {
				return "", err
			}
			line = line.WithSecondOpinion(label.Text, label.Confidence)
		}
		weight := 0
		if line.Sure {
			weight = 2
		} else if line.Probability >= likely && line.Text != "" {
			weight = 1
		}
		votes[line.Text], all = votes[line.Text]+weight, all+weight
		if 2*votes[line.Text]-all >= enough {
			return line.Text, nil
		}
		if n == 1 && all == 0 {
			break
		}
	}
	return "", nil
}

// Words has the label reader read all the lines on a part, in the clearest frame of a state.
func (p *Part) Words(ctx context.Context, state *State, reader LabelReader) (string, error) {
	const side = 640
	s, box := p.Surface, p.Box.Rect()
	around := box.Inset(-max(box.Dx(), box.Dy()) / 4)
	picture, to, err := s.crop(s.clearest(state.frames, box, 1)[0], around, side/float64(max(around.Dx(), around.Dy())))
	if err != nil {
		return "", err
	}
	labels, err := reader.Read(ctx, picture)
	var lines []string
	for _, l := range carried(labels, to.Inverse()) {
		if l.Confidence >= sure && l.Text != "" && l.Symbol == "" && l.Box.Inside(p.Box) > 0.6 {
			lines = append(lines, l.Text)
		}
	}
	return strings.Join(lines, " | "), err
}
