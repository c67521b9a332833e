package lamps

import (
	"image"
	"slices"

	"tci/core"
)

// change is how a lamp differs from its taught photo, beyond all that the light and the camera can explain.
type change struct {
	// hidden is true if the lamp is out of view. covered is true if the change reaches in from outside the box, as a
	// finger or glare does.
	hidden, covered bool
	// gain is the ratio of the panel's brightness to what it was.
	gain float32
	// rise and fall are the largest unexplained gain and loss of level. tinted and faded are the chroma that was gained and lost.
	rise, fall, tinted, faded float32
	// before and after are the colours of the part that changed most.
	before, after colour
	// shaped is the share of the frame's gradients that coincide with the taught photo's, or that of the change's
	// gradients if less.
	shaped float32
	// vanished is true if nothing is left of the lamp's edges. altered is true if the panel round the lamp has changed too.
	vanished, altered bool
}

// noticed is the least change that is not noise, in levels.
const noticed = 14

func compare(taught, now scene, box image.Rectangle, gain colour) (c change) {
	was, is := aligned(taught.picture, now.picture, box)
	inside := is.within(is.box)
	inside = only(inside, func(i int) bool { return was.seen[i] })
	if 10*len(inside) < 9*is.box.Dx()*is.box.Dy() {
		return change{hidden: true}
	}
	rim := only(is.rim(), func(i int) bool { return was.seen[i] })
	light := relighting(was.median(rim), is.median(rim), gain)
	c.gain = light.local.mean()
	excess := light.excess(was, is)
	few := max(2, len(inside)/50)
	var rises, falls histogram
	for _, i := range inside {
		rises.add(excess[i].top())
		falls.add(-excess[i].bottom())
	}
	c.rise, c.fall = rises.highest(few), falls.highest(few)
	c.covered, c.altered = light.foreign, light.altered
	c.shaped, c.vanished = shape(was, is, c.gain)
	if max(c.rise, c.fall) < noticed {
		return c
	}
	most := only(inside, func(i int) bool {
		if c.rise > c.fall {
			return excess[i].top() >= 0.7*c.rise
		}
		return -excess[i].bottom() >= 0.7*c.fall
	})
	c.before, c.after = was.median(most), is.median(most)
	var tinted, faded histogram
	for _, i := range inside {
		// The change must be coloured too, or it may be the light's cast on grey.
		if excess[i].chroma() >= noticed {
			least, most := light.chromas(was, i)
			tinted.add(is.cells[i].chroma() - most)
			faded.add(least - is.cells[i].chroma())
		}
	}
	c.tinted, c.faded = tinted.highest(few), faded.highest(few)
	c.covered = c.covered || is.reachesOut(most, excess)
	return c
}

// reachesOut reports whether a change spreads from the lamp to the patch's edge, through cells that changed to a
// similar colour.
func (p *patch) reachesOut(from []int, excess []colour) bool {
	like := p.median(from)
	inner, out := image.Rectangle{Max: p.size}.Inset(2), 0
	for _, i := range slices.Concat(p.spread(from, len(p.cells), func(i int) bool {
		c := p.cells[i]
		shade := min(max(c.mean()/(like.mean()+1), 0.7), 1.4) // A round finger is shaded.
		return excess[i].apart(colour{}) >= noticed/2 && c.apart(like.times(shade)) < 25
	})...) {
		if !p.at(i).In(inner) {
			out++
		}
	}
	return out >= 4
}

// shape tells a face that lights up from a spot of glare or a finger, whose edges fall where the lamp has none.
func shape(was, is *patch, gain float32) (shaped float32, vanished bool) {
	const faint = 6 // Levels.
	before, after, cells := was.edges(), is.edges(), is.within(is.box.Inset(-2))
	var on, all, changeOn, changeAll, kept, had float32
	for _, i := range cells {
		t, n := before[i], after[i]
		d, edge := vector{n.x - gain*t.x, n.y - gain*t.y}, t.dot(t)+faint*faint
		on, all = on+n.dot(t)*n.dot(t)/edge, all+n.dot(n)
		changeOn, changeAll = changeOn+d.dot(t)*d.dot(t)/edge, changeAll+d.dot(d)
		kept, had = kept+core.Abs(n.dot(t)), had+t.dot(t)
	}
	return min(on/(all+1), changeOn/(changeAll+1)), had > faint*faint*float32(len(cells)) && kept < 0.15*gain*had
}
