package lamps

// Below dim, a level is no lamp's: a camera exposes for the panel, and leaves room above it.
const dim = 165

// state is what the look alone says. Between the signs of light and the signs of none lies a wide gap.
func (l look) state() string {
	switch {
	case l.overexposed(), l.fringed(), l.burning(), l.haloed(), l.dazzling(), l.shining():
		return lit
	case l.dull() && l.matt():
		return unlit
	}
	return ""
}

// overexposed is a coloured light whose heart has spilt into the other channels.
func (l look) overexposed() bool {
	return l.level >= min(l.white, clipped-10) && l.level > dim && l.core >= 45 && l.level >= 0.93*l.peak
}

// fringed is a numeral or a ring, so bright that only its edge keeps the colour.
func (l look) fringed() bool {
	return l.peak >= min(max(1.25*l.white, 200), clipped-5) && l.edged() && l.plenty >= 0.25 && l.stain >= 20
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

// dull has no colour that is too bright for a lens in the room's light. A speck of weak colour is the sky's reflection.
func (l look) dull() bool {
	if l.peak > 220 && l.edged() && l.plenty >= 0.25 && l.stain >= 20 {
		return false
	}
	return l.level < 100 || l.level < 0.75*min(l.white, clipped) || l.area < 0.05 && l.colour.chroma() < strong*l.level
}

// matt has no white that is brighter than the panel's other pale things.
func (l look) matt() bool {
	if l.peak <= dim {
		return l.face <= 1.5*l.white || l.face < 100
	}
	return !l.spot && l.face < clipped && l.face <= max(1.06*l.white, l.rival) && l.peak <= max(1.15*l.white, l.rival+5)
}
