package labels

import (
	"slices"
	"strconv"

	"tci/core"
)

// number returns the number that is a key's whole name.
func (p *part) number() (int, bool) {
	if !p.bearsName() || len(p.lines) != 1 {
		return 0, false
	}
	n, err := strconv.Atoi(p.lines[0].Text)
	return n, err == nil
}

// checkNumberOrder compares each key's number with its sure neighbours in the same row or column. A number that does
// not lie between them is doubted unless its reading is near certain, since a lit 28 is easily read as 20. An unsure
// number that continues their series becomes firm.
func checkNumberOrder(parts []*part) {
	numbered := core.Filter(parts, func(p *part) bool { _, ok := p.number(); return ok })
	sure := core.Filter(numbered, func(p *part) bool { return p.lines[0].Confidence >= firm })
	for _, p := range numbered {
		n, _ := p.number()
		var fits, strays bool
		for _, s := range []side{right, below} {
			before, after := numbersFrom(p, s.opposite(), sure), numbersFrom(p, s, sure)
			between := len(before) > 0 && len(after) > 0
			strays = strays || (between && (before[0] < n) != (n < after[0]))
			fits = fits || (between && n-before[0] == after[0]-n) || extends(n, before) || extends(n, after)
		}
		taken := slices.ContainsFunc(numbered, func(other *part) bool {
			return other != p && sameName(p, other) && other.lines[0].Confidence >= p.lines[0].Confidence
		})
		switch confidence := &p.lines[0].Confidence; {
		case fits && !taken:
			*confidence = max(*confidence, firm)
		case strays && !fits && *confidence < 0.96:
			*confidence = min(*confidence, doubted)
		}
	}
}

// extends reports whether n continues a series: it differs by 1 from the first number, or by the series' own step.
func extends(n int, series []int) bool {
	return (len(series) > 0 && core.Abs(n-series[0]) == 1) || (len(series) > 1 && n-series[0] == series[0]-series[1])
}

// numbersFrom returns the numbers of the next two keys on one side, as far as there are any.
func numbersFrom(p *part, s side, numbered []*part) (numbers []int) {
	for range 2 {
		from, nearest := p, 4*p.box.LongSide()
		for _, other := range numbered {
			if along, across := s.step(from.box, other.box); along > height(from.box)/2 && along < nearest && 2*across < height(from.box) {
				nearest, p = along, other
			}
		}
		if p == from {
			break
		}
		n, _ := p.number()
		numbers = append(numbers, n)
	}
	return numbers
}

// markInert finds the print that is no key: the number on a display, and those of a knob's scale. Words and small
// print on a display may be a touchscreen's keys that the detector missed.
func markInert(parts []*part) {
	for _, p := range parts {
		if len(p.lines) == 0 {
			continue
		}
		// One of several like keys is a key, whatever was detected round it.
		if p.bearsName() && len(core.Filter(parts, func(other *part) bool { return other.bearsName() && p.isSiblingOf(other) })) >= 2 {
			continue
		}
		line := p.lines[0]
		p.inert = slices.ContainsFunc(parts, func(other *part) bool {
			switch {
			case !other.sure || len(other.lines) > 0:
				return false
			case other.kind == core.KindDisplay:
				return p.box.Inside(other.box) > 0.6 && 6*height(line.Box) > height(other.box) && readout.MatchString(line.Text)
			}
			return other.kind == core.KindKnob && p.kind == core.KindText && isShort(line.Text) && 2*p.box.Gap(other.box) < width(other.box)
		})
		if p.inert && p.bearsName() {
			p.kind = core.KindDisplay
		}
	}
}
