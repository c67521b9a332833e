package labels

import (
	"regexp"
	"slices"

	"tci/core"
	"tci/perception/nets"
)

var (
	// A readout is a number, or a floor with one letter.
	readout   = regexp.MustCompile(`^\PL*\pL?\PL*$`)
	clockFace = regexp.MustCompile(`^\d{1,2}:\d\d$`)
)

// correctKinds fixes the detector's confusions of keys, displays and knobs, going by each part's print and its neighbours.
func correctKinds(parts []*part, lines []core.Label) []*part {
	parts = slices.DeleteFunc(parts, func(p *part) bool { return slices.ContainsFunc(lines, p.isOnlyPrint) })
	parts = core.Filter(parts, func(p *part) bool { return !slices.ContainsFunc(parts, p.losesTo) })
	keys := core.Filter(parts, func(p *part) bool { return p.bearsName() && p.sure })
	// The detector weakly takes any printed words for a key, and they would then pass for that key's name.
	parts = core.Filter(parts, func(p *part) bool {
		worded := slices.ContainsFunc(lines, func(line core.Label) bool {
			return !isShort(line.Text) && (line.Box.Inside(p.box) > 0.5 || p.box.Inside(line.Box) > 0.25)
		})
		return !p.bearsName() || p.score >= likely || !worded || slices.ContainsFunc(keys, p.isSameModelAs)
	})
	for _, p := range parts {
		on := p.printOf(lines)
		worded := slices.ContainsFunc(on, func(line core.Label) bool { return !readout.MatchString(line.Text) })
		if len(on) == 0 {
			worded = p.key.Name == nets.Words || width(p.box) >= 2*height(p.box)
		}
		siblings := len(core.Filter(keys, p.isSiblingOf))
		named := p.key.Sure && keyLabel(p).Text != ""
		switch {
		// A dark key with a word on it looks like a display, but has others of its size beside it.
		case p.kind == core.KindDisplay && worded && (slices.ContainsFunc(parts, p.isSameModelAs) || p.isInARowOfNames(parts, lines)):
			p.kind = core.KindKey
		case p.kind == core.KindDisplay && named && siblings >= 2, p.kind == core.KindKnob && named && siblings >= 1:
			p.kind = core.KindKey
		case p.bearsName() && len(on) == 1 && clockFace.MatchString(on[0].Text),
			p.bearsName() && len(on) == 1 && !worded && siblings == 0 && isMuchTaller(on[0], keys, lines):
			p.kind, p.sure = core.KindDisplay, true
		case p.kind == core.KindDisplay && len(on) > 0 && !worded && p.score >= plausible:
			p.sure = true
		}
	}
	return parts
}

// isOnlyPrint reports whether a detection is only text: a "key" that is a sentence, or a "key" or "display" that is
// part of a word.
func (p *part) isOnlyPrint(line core.Label) bool {
	const mostWords = 4
	overlap := core.BoxOf(p.box.Rect().Intersect(line.Box.Rect()))
	spans := p.box.Inside(line.Box) > 0.6 || (2*width(overlap) > width(p.box) && 5*height(overlap) > 4*height(line.Box))
	if !spans || isShort(line.Text) || line.Confidence < firm {
		return false
	}
	cuts := line.Box.Inside(p.box) < 0.66
	if p.kind == core.KindDisplay {
		return cuts && !readout.MatchString(line.Text)
	}
	return p.bearsName() && (cuts || len(core.Words(line.Text)) > mostWords)
}

// losesTo reports whether one object was detected as both a key and a display, and the other detection scores higher.
func (p *part) losesTo(other *part) bool {
	key, display := p, other
	if !p.bearsName() {
		key, display = other, p
	}
	return key.bearsName() && display.kind == core.KindDisplay && other.score > p.score && display.box.Inside(key.box) > 0.8
}

// isInARowOfNames reports whether a part has one line, and a neighbouring part in the same row has words of that height.
func (p *part) isInARowOfNames(parts []*part, lines []core.Label) bool {
	on := p.printOf(lines)
	return len(on) == 1 && slices.ContainsFunc(lines, func(line core.Label) bool {
		own := on[0].Box
		_, across := right.step(own, line.Box)
		alike := alikeInHeight(own, line.Box) && !readout.MatchString(line.Text)
		return alike && 2*across < height(own) && own.Gap(line.Box) < 2*width(p.box) && slices.ContainsFunc(parts, func(other *part) bool {
			similar := other.sure && p.hasToneOf(other) && (other.bearsName() || other.kind == core.KindDisplay)
			return similar && line.Box.Inside(other.box) > 0.5 && own.Inside(other.box) == 0
		})
	})
}

func (p *part) printOf(lines []core.Label) []core.Label {
	return core.Filter(lines, func(line core.Label) bool { return line.Box.Inside(p.box) > 0.5 })
}

// isMuchTaller reports whether some other keys have print, and the line is at least twice as high as all of it.
func isMuchTaller(line core.Label, keys []*part, lines []core.Label) bool {
	tallest := 0
	for _, key := range keys {
		for _, other := range key.printOf(lines) {
			if other != line {
				tallest = max(tallest, height(other.Box))
			}
		}
	}
	return tallest > 0 && height(line.Box) >= 2*tallest
}

func (p *part) hasToneOf(other *part) bool { return core.Abs(p.tone-other.tone) < 60 }

func (p *part) isSameModelAs(other *part) bool { return p.isSiblingOf(other) && p.hasToneOf(other) }

func (p *part) isSiblingOf(other *part) bool {
	near := p.box.Gap(other.box) < 2*p.box.LongSide() && p.box.IoU(other.box) < 0.2
	return near && alike(p.box, other.box) && (other.bearsName() || other.kind == core.KindDisplay)
}

// withoutRepeats keeps one of two overlapping keys that read the same. The parts come best first.
func withoutRepeats(parts []*part) (kept []*part) {
	for _, p := range parts {
		repeats := func(better *part) bool {
			return sameName(p, better) && max(p.box.Inside(better.box), better.box.Inside(p.box)) > 0.3
		}
		if !p.bearsName() || !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, p)
		}
	}
	return kept
}

func sameName(a, b *part) bool {
	return len(a.lines) == 1 && len(b.lines) == 1 && a.lines[0].Text == b.lines[0].Text
}
