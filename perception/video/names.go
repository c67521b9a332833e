package video

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/core/av"
	"tci/perception/internal/plane"
	"tci/perception/nets"
)

// sure is the label reader's confidence above which a misreading is rare.
const sure = 0.8

// labelSide bounds the label reader's memory. What matters and is too small at that size gets a closer look.
const labelSide = 1120

// readLabels reads the frame that shows the panel best. If a hand hides some of it, the frame that shows that best is read too.
func (s *Surface) readLabels(ctx context.Context, reader LabelReader) error {
	if reader == nil {
		for _, d := range core.Filter(s.detections, func(d nets.Detection) bool { return d.Sure }) {
			s.Labels = append(s.Labels, core.Label{Kind: core.LabelKind(d.Kind), Box: core.BoxOf(d.Box), Outline: core.BoxOf(d.Box)})
		}
		return nil
	}
	best := s.clearest(s.found(), s.panel, 1)[0]
	frames := []int{best}
	if hidden := s.poses[best].hand.box.Intersect(s.panel); s.covered(best, s.panel) > 0.05 && !hidden.Empty() {
		if other := s.clearest(s.found(), hidden, 1)[0]; s.covered(other, hidden) < s.covered(best, hidden)/2 {
			frames = append(frames, other)
		}
	}
	// The label reader needs more memory than all else, so what the decoder and the tracker have left is freed first.
	av.GiveBack()
	for _, i := range frames {
		size := within(s.clip.Size, labelSide)
		picture, err := s.clip.load(i, size)
		if err != nil {
			return err
		}
		labels, err := reader.Read(ctx, picture)
		if err != nil {
			return err
		}
		known := slices.Clone(s.Labels)
		s.Labels = append(s.Labels, core.Filter(carried(labels, s.poses[i].to.Then(zoom(s.Canvas, size)).Inverse()), func(l core.Label) bool {
			fresh := !slices.ContainsFunc(known, func(old core.Label) bool { return placeOf(old).IoU(placeOf(l)) > 0.3 })
			return fresh && placeOf(l).Inside(core.Box{0, 0, s.Canvas.X, s.Canvas.Y}) > 0.8 && s.covered(i, placeOf(l).Rect()) < 0.3
		})...)
	}
	return nil
}

// placeOf is the box of the part that a label is, lies on or names.
func placeOf(l core.Label) core.Box { return cmp.Or(l.Button, l.Outline, l.Paragraph, l.Box) }

func carried(labels []core.Label, h plane.Homography) []core.Label {
	labels = slices.Clone(labels)
	for i := range labels {
		for _, box := range []*core.Box{&labels[i].Box, &labels[i].Outline, &labels[i].Paragraph, &labels[i].Button} {
			if *box != (core.Box{}) {
				*box = core.BoxOf(h.Bounds(box.Rect()))
			}
		}
	}
	return labels
}

// addLabelled makes a part of a label. Loose print becomes a part too, since on a membrane panel the print is all that
// marks a key.
func (s *Surface) addLabelled(l core.Label) {
	const mostParts, tiny = 120, 4
	box, kind := placeOf(l), l.Kind
	if l.Button != (core.Box{}) {
		kind = core.KindKey
	}
	taken := slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.Box.IoU(box) > 0.6 })
	// The digits of a column of keys may have been read as one line.
	holds := func(key core.Label) bool { return key.Kind.Control() && box.Contains(placeOf(key).Centre()) }
	taken = taken || kind == core.KindText && slices.ContainsFunc(s.Labels, holds)
	if !taken && len(s.Parts) < mostParts && kind != core.KindSwitchPlate && box.ShortSide() >= tiny {
		s.Parts = append(s.Parts, &Part{Surface: s, Box: box, Kind: kind})
	}
}

// printedOn joins the confident labels that belong to a box.
func printedOn(labels []core.Label, box core.Box) string {
	var words []string
	for _, l := range labels {
		if l.Confidence >= sure && l.Text != "" && placeOf(l).IoU(box) > 0.6 {
			words = append(words, cmp.Or(string(l.Symbol), l.Text))
		}
	}
	return strings.Join(slices.Compact(words), " ")
}

// nameParts names the parts, and reads again each one that was touched or changed. The first reading came from one
// frame, which may have shown the part lit, blurred or half hidden.
func (s *Surface) nameParts(ctx context.Context, reader LabelReader) error {
	const mostParts, mostEnlarged, plain, enough = 12, 3, 0.8, 0.55
	var active []*Part
	for _, p := range s.Parts {
		if p.Kind == core.KindDisplay {
			continue
		}
		touched := slices.ContainsFunc(s.Touches, func(t Touch) bool { return s.partUnder(t) == p })
		p.Name = printedOn(s.Labels, p.Box)
		if reader != nil && p.Kind != "" && len(p.States) > 0 && (touched || len(p.States) > 1) {
			active = append(active, p)
		}
	}
	slices.SortStableFunc(active, func(a, b *Part) int { return len(b.States) - len(a.States) })
	enlarged := 0
	for _, p := range active[:min(len(active), mostParts)] {
		// The key reader knows neither words nor the names beside a key.
		worded := func(l core.Label) bool {
			return placeOf(l) == p.Box && l.Confidence >= sure && (l.Button != core.Box{} || l.Symbol == "" && len(l.Text) > 3)
		}
		if slices.ContainsFunc(s.Labels, worded) {
			continue
		}
		voted, support, err := p.voteOnName()
		if err == nil && p.Name == "" && support < plain && enlarged < mostEnlarged {
			enlarged++
			err = p.readEnlarged(ctx, reader)
		}
		if err != nil {
			return err
		}
		if support >= plain || p.Name == "" && support >= enough {
			p.adopt([]core.Label{voted})
		}
	}
	return nil
}

// crop draws a box of the canvas from a sample's full frame, and returns what takes the canvas to it.
func (s *Surface) crop(i int, box image.Rectangle, scale float64) (*image.RGBA, plane.Homography, error) {
	picture, err := s.clip.load(i, s.clip.Size)
	if err != nil {
		return nil, plane.Homography{}, err
	}
	to, size := plane.Onto(box, scale)
	return warp(picture, s.toFrame(i).Inverse().Then(to), size), to, nil
}

// readEnlarged reads a part enlarged, in the best frame of its first state and then of its last. Some keys can be read
// only when lit.
func (p *Part) readEnlarged(ctx context.Context, reader LabelReader) error {
	const side, leastKey = 420, 30
	s, box := p.Surface, p.Box.Rect()
	around := box.Inset(-3 * max(box.Dx(), box.Dy(), leastKey) / 2)
	for _, state := range slices.Compact([]*State{p.States[0], p.States[len(p.States)-1]}) {
		picture, to, err := s.crop(s.clearest(state.frames, p.surroundings(), 1)[0], around, side/float64(max(around.Dx(), around.Dy())))
		if err != nil {
			return err
		}
		labels, err := reader.Read(ctx, picture)
		if err != nil {
			return err
		}
		if p.adopt(carried(labels, to.Inverse())) {
			return nil
		}
	}
	return nil
}

// adopt names a part by the confident labels of the key that it is, or whose lamp it is. It fails if they belong to
// several keys.
func (p *Part) adopt(labels []core.Label) bool {
	own := core.Filter(labels, func(l core.Label) bool {
		place := placeOf(l)
		same := place.IoU(p.Box) > 0.35 || p.Box.Inside(place) > 0.75 && l.Legend() || place.Inside(p.Box) > 0.8
		return same && l.Confidence >= sure && l.Text != "" && l.Kind != core.KindDisplay
	})
	if len(own) == 0 || slices.ContainsFunc(own, func(l core.Label) bool { return placeOf(l) != placeOf(own[0]) }) {
		return false
	}
	if !p.Kind.Control() {
		p.Kind = core.KindKey
	}
	s := p.Surface
	s.Labels = core.Filter(s.Labels, func(l core.Label) bool { return placeOf(l).IoU(p.Box) <= 0.6 })
	for _, l := range own {
		l.Kind, l.Outline, l.Paragraph, l.Button, l.Inert = p.Kind, p.Box, core.Box{}, core.Box{}, false
		s.Labels = append(s.Labels, l)
	}
	p.Name = printedOn(s.Labels, p.Box)
	return true
}

// voteOnName has the key reader read several frames. Noise and glints differ between frames, so agreement makes up for
// unsure readings.
func (p *Part) voteOnName() (label core.Label, support float64, err error) {
	const frames = 5
	s, box := p.Surface, p.Box.Rect()
	votes, best := map[string]float64{}, nets.KeyReading{}
	indexes := s.clearest(p.States[0].frames, p.surroundings(), frames)
	for _, i := range indexes {
		picture, to, err := s.crop(i, box.Inset(-max(box.Dx(), box.Dy())/2), 80/float64(max(box.Dx(), box.Dy())))
		if err != nil {
			return label, 0, err
		}
		reading := nets.Default().ReadKeys(picture, []image.Rectangle{to.Bounds(box)})[0]
		if votes[reading.Name] += reading.Probability / float64(max(len(indexes), 3)); votes[reading.Name] >= votes[best.Name] {
			best = reading
		}
	}
	label = core.Label{Kind: core.KindKey, Text: best.Name, Confidence: max(sure, votes[best.Name]), Box: p.Box, Outline: p.Box}
	if best.IsSign() {
		label.Symbol, label.Text = core.Symbol(best.Name), core.Symbol(best.Name).Likeness()
	}
	if slices.Contains([]string{nets.Blank, nets.Words, nets.Other, ""}, best.Name) {
		return label, 0, nil
	}
	return label, votes[best.Name], nil
}
