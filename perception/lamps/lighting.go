package lamps

import "image"

// lighting holds the ways in which the light may have changed at a lamp. One
// flat panel cannot tell them apart, so a lamp has changed only if none explains it.
type lighting struct {
	// global is the whole picture's gain, and local that of the panel round the lamp.
	global, local colour
	// veil is the opacity of white glare that would take the panel from the one to the other.
	veil float32
	// foreign is true if what lies round the lamp cannot be the panel.
	foreign bool
}

func relighting(was, is, gain colour) lighting {
	l := lighting{global: gain}
	var ratio, expected colour
	for c := range gain {
		// A dark or clipped panel says little, and leaves the picture's gain standing.
		const dark = 12
		expected[c] = min(was[c]*gain[c], 255)
		l.local[c] = (is[c] + dark*gain[c]) / (was[c] + dark)
		if is[c] >= clipped {
			l.local[c] = max(l.local[c], gain[c])
		}
		ratio[c] = (is[c] + 2*dark) / (expected[c] + 2*dark)
	}
	l.veil = min(max(is.mean()-expected.mean(), 0)/max(255-expected.mean(), 40), 0.7)
	veiled := expected.plus(colour{255, 255, 255}.minus(expected).times(l.veil))
	l.foreign = ratio.top() < 0.55 || l.veil > 0.55 || ratio.top() > 1.3*ratio.bottom() && is.apart(veiled) > 20 && was.top() < clipped
	return l
}

func (l lighting) expected(was colour) colour {
	return colour{min(was[0]*l.local[0], 255), min(was[1]*l.local[1], 255), min(was[2]*l.local[2], 255)}
}

// bounds are the least and the most that a level may have become in a channel.
func (l lighting) bounds(was float32, c int) (least, most float32) {
	global, local := min(was*l.global[c], 255), min(was*l.local[c], 255)
	least, most = 0.92*min(global, local), 1.06*max(local, global+l.veil*(255-global))
	if was >= clipped {
		most = 255
	}
	return least, most
}

// excess is how far each cell lies above or below what it may have become, by the light, by blur or by a shift of half a cell.
func (l lighting) excess(was, is *patch) []colour {
	excess, w := make([]colour, len(is.cells)), was.size.X
	softWas, softIs := was.softened().softened(), is.softened()
	for _, i := range is.within(image.Rectangle{Max: is.size}.Inset(1)) {
		if !was.seen[i] {
			continue
		}
		for c := range 3 {
			here := was.cells[i][c]
			low, high := here, here
			for _, level := range [5]float32{softWas.cells[i][c], (here + was.cells[i-1][c]) / 2, (here + was.cells[i+1][c]) / 2, (here + was.cells[i-w][c]) / 2, (here + was.cells[i+w][c]) / 2} {
				if level < low {
					low = level
				} else if level > high {
					high = level
				}
			}
			least, _ := l.bounds(low, c)
			_, most := l.bounds(high, c)
			// The taught photo may be the more blurred of the two.
			if sharp, soft := is.cells[i][c], softIs.cells[i][c]; sharp > most && soft > most {
				excess[i][c] = min(sharp, soft) - most
			} else if sharp < least && soft < least {
				excess[i][c] = max(sharp, soft) - least
			}
		}
	}
	return excess
}
