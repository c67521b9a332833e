package lamps

import "image"

// lighting holds the ways in which the light may have changed at a lamp: exposure, local light and glare. A flat panel
// cannot tell them apart, so a lamp has changed only if none of them explains the difference.
type lighting struct {
	// global is the whole picture's gain, and local that of the panel round the lamp.
	global, local colour
	// veil is the opacity of white glare that would explain the panel's colour, given the global gain.
	veil float32
	// foreign is true if what lies round the lamp cannot be the panel.
	foreign bool
	// altered is true if the exposure alone does not explain the panel's colour.
	altered bool
}

func relighting(was, is, gain colour) lighting {
	// A dark or clipped panel says little, and leaves the picture's gain standing.
	const dark = 12
	local := func(was, is, gain float32) float32 {
		ratio := (is + dark*gain) / (was + dark)
		if is >= clipped {
			return max(ratio, gain)
		}
		return ratio
	}
	l := lighting{global: gain, local: colour{local(was.r, is.r, gain.r), local(was.g, is.g, gain.g), local(was.b, is.b, gain.b)}}
	expected := was.exposed(gain)
	ratio := colour{(is.r + 2*dark) / (expected.r + 2*dark), (is.g + 2*dark) / (expected.g + 2*dark), (is.b + 2*dark) / (expected.b + 2*dark)}
	l.veil = min(max(is.mean()-expected.mean(), 0)/max(255-expected.mean(), 40), 0.7)
	veiled := expected.plus(colour{255, 255, 255}.minus(expected).times(l.veil))
	recoloured := (ratio.top() > 1.3*ratio.bottom() || ratio.bottom() > 1.5) && is.apart(veiled) > 20 && was.top() < clipped
	l.foreign = ratio.top() < 0.55 || l.veil > 0.55 || recoloured
	l.altered = is.apart(expected) > 8+0.1*expected.top()
	return l
}

// chromas returns the range of chroma that a taught cell could have in the new light, allowing for a shift of half a cell.
func (f lighting) chromas(was *patch, i int) (least, most float32) {
	least = 255
	for _, step := range [5]int{0, -1, 1, -was.size.X, was.size.X} {
		chroma := was.cells[i].plus(was.cells[i+step]).times(0.5).exposed(f.local).chroma()
		least, most = smaller(least, chroma), larger(most, chroma)
	}
	return least, most
}

// beyond is how far one channel lies outside the range that the taught levels, low to high, could have in the new
// light. The sharp and the softened level must both lie outside.
func (f lighting) beyond(sharp, soft, low, high, global, local float32) float32 {
	least := 0.92 * smaller(low*smaller(global, local), 255)
	exposed := smaller(high*global, 255)
	most := 1.06 * larger(high*local, exposed+f.veil*(255-exposed))
	if above := smaller(sharp, soft) - most; above > 0 && high < clipped {
		return above
	}
	return smaller(larger(sharp, soft)-least, 0)
}

// excess is how far each cell lies above or below what it may have become, by the light, by blur or by a shift of half a cell.
func (f lighting) excess(was, is *patch) []colour {
	excess, w := make([]colour, len(is.cells)), was.size.X
	// Either picture may be the more blurred.
	softWas, softIs := was.softened().softened(), is.softened()
	for _, i := range is.within(image.Rectangle{Max: is.size}.Inset(1)) {
		if !was.seen[i] {
			continue
		}
		here := was.cells[i]
		low, high := here.least(softWas.cells[i]), here.most(softWas.cells[i])
		for _, step := range [4]int{-1, 1, -w, w} {
			between := here.plus(was.cells[i+step]).times(0.5)
			low, high = low.least(between), high.most(between)
		}
		sharp, soft := is.cells[i], softIs.cells[i]
		excess[i] = colour{
			f.beyond(sharp.r, soft.r, low.r, high.r, f.global.r, f.local.r),
			f.beyond(sharp.g, soft.g, low.g, high.g, f.global.g, f.local.g),
			f.beyond(sharp.b, soft.b, low.b, high.b, f.global.b, f.local.b),
		}
	}
	return excess
}
