package lamps

// No lit lamp is darker than this, since a camera exposes for the panel and leaves headroom above it.
const dim = 165

// state is what the features alone say. It is "" in the wide gap between clearly lit and clearly unlit.
func (f features) state() string {
	switch {
	case f.glowing(), f.dazzling(), f.shining():
		return lit
	case f.dull() && f.matt():
		return unlit
	}
	return ""
}

// glowing is any sign of coloured light.
func (f features) glowing() bool { return f.overexposed() || f.fringed() || f.burning() || f.haloed() }

// overexposed is a coloured light whose core has spilt into the other channels.
func (f features) overexposed() bool {
	return f.level >= min(f.white, clipped-10) && f.level > dim && f.core >= 45 && f.level >= 0.93*f.peak && (f.flat < 0.45 || f.core >= 100)
}

// fringed is a numeral or a ring, so bright that only its edge keeps the colour.
func (f features) fringed() bool {
	return f.peak >= min(max(1.25*f.white, 200), clipped-5) && f.stroked() && f.dimmer < 0.87
}

// burning is a clear lens overexposed to white, with a coloured edge.
func (f features) burning() bool {
	return f.spot && f.white < 0.94*clipped && f.edged() && f.plenty >= 0.1 && f.reach >= 1.2 && f.deeper >= 0.2
}

// haloed is a colour as bright as white, that also tints the panel.
func (f features) haloed() bool {
	return f.level >= 0.9*min(f.white, clipped) && f.level > 0.9*dim && f.halo >= max(8, 0.07*f.colour.chroma())
}

// dazzling is a white face far above all else in the picture, with a sharp edge, which glare lacks, and a bloom, which paint lacks.
func (f features) dazzling() bool {
	return f.burnt >= 0.15 && max(f.white, f.rival) < 0.8*clipped && f.bloom >= 10 && f.bloom < (clipped-f.panel.mean())/3
}

// shining is a pale face brighter than white, in a pool of its own light, as a room's lamp is.
func (f features) shining() bool { return f.brightest() && f.pool }

func (f features) brightest() bool { return f.face > dim && f.face >= 1.1*f.white && f.face > f.rival }

// dull is true if no colour is too bright for an unlit lens in the room's light. A speck of weak colour is taken for a
// reflection.
func (f features) dull() bool {
	if f.peak > 220 && f.stroked() {
		return false
	}
	white := min(f.white, clipped)
	// Where a lens blurs into a white ring round it, it looks brighter than it is.
	ringed := f.plenty > 0 && f.reach < 0.9 && f.level < 0.9*white && f.body < 0.75*white
	return f.level < 100 || f.level < 0.75*white || ringed || f.area < 0.05 && f.colour.chroma() < strong*f.level
}

// matt is true if no white is brighter than the panel's other pale things.
func (f features) matt() bool {
	if f.peak <= dim {
		return f.face <= 1.5*f.white || f.face < 100
	}
	// Thin strokes far above white may be lit even if others nearby are as bright. A whole pale face among similar ones is
	// only a pale key.
	if f.spot || f.pool || f.face >= clipped || f.peak > 1.25*f.white && f.face < 1.15*f.white {
		return false
	}
	return f.face <= max(1.06*f.white, f.rival) && f.peak <= max(1.15*f.white, f.rival+5)
}
