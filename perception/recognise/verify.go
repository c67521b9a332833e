package recognise

import (
	"cmp"
	"image"
	"slices"

	"tci/core"
)

// fit is a guess that has been aligned and compared.
type fit struct {
	guess
	likeness
	compared []*comparison
	seen     float64
}

// verify returns the match, if the frame shows a model at one of the poses.
// If it is to be brief, it leaves out the finest sheet, which is most of the work.
func (v *view) verify(m *model, guesses []guess, brief bool) (Match, bool) {
	var fits []fit
	for _, g := range guesses {
		if f, ok := v.try(m, g, m.ladder(g, brief), fits); ok {
			fits = append(fits, f)
		}
	}
	if len(fits) == 0 {
		return Match{}, false
	}
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.merit(), a.merit()) })
	best := fits[0]
	// Among keys that are all alike, the wrong row would be pressed.
	const tie = 0.015
	if len(fits) > 1 && best.merit()-fits[1].merit() < tie && best.h.Bounds(m.hull).Overlaps(fits[1].h.Bounds(m.hull)) {
		return Match{}, false
	}
	match := Match{Entry: m.number, Seen: best.seen, h: best.h, picture: m.bounds, frame: v.picture.Rect, closeness: best.closeness()}
	var boxes []image.Rectangle
	for _, c := range slices.Backward(best.compared) {
		// A coarse comparison adds what is too large for a fine one, but its boxes are looser.
		finer := boxes
		v.inColour(c, best.guess)
		for _, box := range c.differences() {
			if !slices.ContainsFunc(finer, box.Overlaps) {
				boxes = append(boxes, box)
			}
		}
	}
	for _, box := range merged(boxes, int(cell/best.compared[len(best.compared)-1].scale())) {
		match.Differences = append(match.Differences, core.BoxOf(box.Intersect(m.bounds)))
	}
	match.Same = len(match.Differences) == 0
	return match, true
}

// merit chooses between poses of one picture.
func (f fit) merit() float64 { return f.closeness() + 0.05*f.seen }

// try aligns a guess from coarse to fine. It gives up as soon as it is hopeless, or has become one that is known.
func (v *view) try(m *model, g guess, sheets []*sheet, known []fit) (fit, bool) {
	const leastSeen = 0.08
	f := fit{guess: g}
	for i, s := range sheets {
		f.guess = v.align(s, f.guess, map[bool]int{true: 10, false: 5}[i == 0])
		repeats := func(k fit) bool { return k.h.Of(g.middle).To(f.h.Of(g.middle)) < 2+2*f.h.Scale(g.middle)/s.scale() }
		if f.seen = share(f.h, m.face, v.picture.Rect); f.seen < leastSeen || !plausible(f.h, g.middle) || slices.ContainsFunc(known, repeats) {
			return f, false
		}
		c := v.compare(s, f.guess)
		f.likeness = c.likeness()
		if !f.hopeful() && f.whole.detail > 10 {
			return f, false
		}
		if i >= len(sheets)-2 {
			f.compared = append(f.compared, c)
		}
	}
	return f, f.fits()
}

// ladder returns sheets that double in size, up to the finest for which the frame has the detail.
func (m *model) ladder(g guess, brief bool) (sheets []*sheet) {
	const leastFace = 56 // Pixels.
	scale, finest := g.h.Scale(g.middle), 0
	for finest < len(m.sheets)-1 && m.sheets[finest].scale() > 1.3*scale {
		finest++
	}
	for i := finest; i < len(m.sheets) && len(sheets) < 3 && (i == finest || area(m.sheets[i].face) >= leastFace*leastFace); i += 2 {
		sheets = append(sheets, m.sheets[i])
	}
	if brief && len(sheets) == 3 {
		sheets = sheets[1:]
	}
	slices.Reverse(sheets)
	return sheets
}
