package recognise

import "image"

// tally counts windows with detail in them, and those of them that are alike. A faint one counts for less.
type tally struct{ detail, alike, correlation float64 }

func tallyOf(w window, weight float32) (t tally) {
	const faint, clear, alike = 4, 40, 0.75
	energy := max(w.aa, w.bb)
	if !w.inView || energy < faint {
		return t
	}
	correlation := float64(w.correlation())
	t.detail = float64(weight * min(1, energy/clear))
	t.correlation = t.detail * correlation
	if correlation > alike && energy < 12*min(w.aa, w.bb) {
		t.alike = t.detail
	}
	return t
}

func (t *tally) add(u tally) {
	*t = tally{t.detail + u.detail, t.alike + u.alike, t.correlation + u.correlation}
}

func (t tally) share() float64 { return t.alike / max(t.detail, 1) }

// likeness is how alike a sheet and the frame are.
type likeness struct {
	// These are of the face without what varies and with it, of the parts, and of the whole sheet.
	steady, whole, parts, all tally
	// marked counts the parts that have something on them, and relabelled those on which it is something else.
	marked, relabelled int
}

func (c *comparison) likeness() (l likeness) {
	for i, w := range c.windows {
		if !w.inView || w.aa+w.bb < 1 {
			continue
		}
		centre := c.centre(i)
		t := tallyOf(w, 0.2+0.8*c.trust(centre))
		if !w.varies {
			l.all.add(t)
		}
		if centre.In(c.face) {
			if l.whole.add(t); !w.varies {
				l.steady.add(t)
			}
		}
	}
	for _, part := range c.parts {
		l.parts.add(c.tally(part))
		if label := c.tally(part.Inset(min(part.Dx(), part.Dy()) / 4)); label.detail >= 2 {
			if l.marked++; label.share() < 0.5 {
				l.relabelled++
			}
		}
	}
	return l
}

// tally is of the steady windows whose centres lie in a box.
func (c *comparison) tally(box image.Rectangle) (t tally) {
	for y := max((box.Min.Y-1)/cell, 0); y < min((box.Max.Y-1)/cell, c.grid.Y); y++ {
		for x := max((box.Min.X-1)/cell, 0); x < min((box.Max.X-1)/cell, c.grid.X); x++ {
			if w := c.windows[y*c.grid.X+x]; !w.varies {
				t.add(tallyOf(w, 1))
			}
		}
	}
	return t
}

// hopeful is true if finer alignment could yet make a fit of it.
func (l likeness) hopeful() bool { return max(l.steady.share(), l.whole.share()) > 0.45 }

// fits is true if the panel is mostly alike. The less there is to go by, the more alike it must be.
func (l likeness) fits() bool {
	const fewest, ample = 25, 400
	needed := func(t tally) float64 { return 0.62 + 0.25*max(0, 1-t.alike/ample) }
	// Keys of one make, with other labels on most of them, are another panel's.
	if (l.parts.detail > fewest && l.parts.share() < 0.4) || (l.marked >= 4 && 3*l.relabelled > 2*l.marked) {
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
