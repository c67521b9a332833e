package recognise

import (
	"image"
	"math"
	"slices"
)

// tally counts windows with detail in them, and those of them that are alike. A faint one counts for less.
type tally struct{ detail, alike, correlation float64 }

func (t *tally) add(w window) {
	const faint, clear, alike = 4, 60, 0.75
	energy := max(w.aa, w.bb)
	if energy < faint {
		return
	}
	weight, correlation := min(1, math.Sqrt(float64(energy)/clear)), float64(w.correlation())
	t.detail += weight
	t.correlation += weight * correlation
	if correlation > alike && energy < 12*min(w.aa, w.bb) {
		t.alike += weight
	}
}

func (t tally) share() float64 { return t.alike / max(t.detail, 1) }

// likeness has tallies of the face without what varies and with it, of the parts that do not vary, and of all that is steady.
type likeness struct{ steady, whole, parts, all tally }

func (c *comparison) likeness() (l likeness) {
	for i, w := range c.windows {
		if !w.inView || max(w.aa, w.bb) < 1 {
			continue
		}
		centre := c.box(i).Min.Add(image.Pt(cell, cell))
		if !w.varies {
			l.all.add(w)
		}
		if !centre.In(c.face) {
			continue
		}
		if l.whole.add(w); w.varies {
			continue
		}
		if l.steady.add(w); slices.ContainsFunc(c.parts, centre.In) {
			l.parts.add(w)
		}
	}
	return l
}

// hopeful is true if finer alignment could yet make a fit of it.
func (l likeness) hopeful() bool { return max(l.steady.share(), l.whole.share()) > 0.45 }

// fits is true if the panel is mostly alike. The less there is to go by, the more alike it must be.
func (l likeness) fits() bool {
	const fewest, ample = 25, 400
	needed := func(t tally) float64 { return 0.62 + 0.25*max(0, 1-t.alike/ample) }
	if l.parts.detail > fewest && l.parts.share() < 0.5 {
		return false
	}
	if l.steady.alike > fewest && l.steady.share() > needed(l.steady) {
		return true
	}
	// A crop of a display has little else, so there the digits must be the very same.
	return l.steady.detail < l.whole.detail/2 && l.whole.alike > fewest && l.whole.share() > max(0.85, needed(l.whole))
}

// closeness ranks fits, from -1 to 1.
func (l likeness) closeness() float64 {
	const aside = 0.1
	return (l.steady.correlation + aside*(l.whole.correlation+l.all.correlation)) / max(1, l.steady.detail+aside*(l.whole.detail+l.all.detail))
}
