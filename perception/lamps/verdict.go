package lamps

// No lit lamp is darker than this, since a camera exposes for the panel and leaves headroom above it.
const dim = 165

// state is what the features alone say. It is "" in the wide gap between clearly lit and clearly unlit.
func (l look) state() string {
	switch {
	case l.glowing(), l.dazzling(), l.shining():
		return lit
	case l.dull() && l.matt():
		return unlit
	}
	return ""
}

// glowing is any sign of coloured light.
func (l look) glowing() bool { return l.overexposed() || l.fringed() || l.burning() || l.haloed() }

// overexposed is a coloured light whose core has spilt into the other channels.
func (l look) overexposed() bool {
	return l.level >= min(l.white, clipped-10) && l.level > dim && l.core >= 45 && l.level >= 0.93*l.peak && (l.flat < 0.45 || l.core >= 100)
}

// fringed is a numeral or a ring, so bright that only its edge keeps the colour.
func (l look) fringed() bool {
	return l.peak >= min(max(1.25*l.white, 200), clipped-5) && l.stroked() && l.dimmer < 0.87
}

// burning is a clear lens overexposed to white, with a coloured edge.
func (l look) burning() bool {
	return l.spot && l.white < 0.94*clipped && l.edged() && l.plenty >= 0.1 && l.reach >= 1.2 && l.deeper >= 0.2
}

// haloed is a colour as bright as white, that also tints the panel.
func (l look) haloed() bool {
	return l.level >= 0.9*min(l.white, clipped) && l.level > 0.9*dim && l.halo >= max(8, 0.07*l.colour.chroma())
}

// dazzling is a white face far above all else in the picture, with a sharp edge, which glare lacks, and a bloom, which paint lacks.
func (l look) dazzling() bool {
	return l.burnt >= 0.15 && max(l.white, l.rival) < 0.8*clipped && l.bloom >= 10 && l.bloom < (clipped-l.panel.mean())/3
}

// shining is a pale face brighter than white, in a pool of its own light, as a room's lamp is.
func (l look) shining() bool { return l.brightest() && l.pool }

func (l look) brightest() bool { return l.face > dim && l.face >= 1.1*l.white && l.face > l.rival }

// dull is true if no colour is too bright for an unlit lens in the room's light. A speck of weak colour is taken for a
// reflection.
func (l look) dull() bool {
	if l.peak > 220 && l.stroked() {
		return false
	}
	white := min(l.white, clipped)
	// Where a lens blurs into a white ring round it, it looks brighter than it is.
	ringed := l.plenty > 0 && l.reach < 0.9 && l.level < 0.9*white && l.body < 0.75*white
	return l.level < 100 || l.level < 0.75*white || ringed || l.area < 0.05 && l.colour.chroma() < strong*l.level
}

// matt is true if no white is brighter than the panel's other pale things.
func (l look) matt() bool {
	if l.peak <= dim {
		return l.face <= 1.5*l.white || l.face < 100
	}
	// Thin strokes far above white may be lit even if others nearby are as bright. A whole pale face among similar ones is
	// only a pale key.
	if l.spot || l.pool || l.face >= clipped || l.peak > 1.25*l.white && l.face < 1.15*l.white {
		return false
	}
	return l.face <= max(1.06*l.white, l.rival) && l.peak <= max(1.15*l.white, l.rival+5)
}
