package lamps

import (
	"image"
	"slices"

	"tci/perception/nets"
)

const (
	// Between these probabilities of being lit, the key reader cannot tell.
	mostUnlit, leastLit = 0.2, 0.8
	plainlyLit          = 0.93
	// In fewer pixels, a glint cannot be told from a glow.
	leastSide = 12
)

// chances returns the key reader's probabilities that a lamp is lit, in rising order, for its box and for a tighter and
// a looser one. Boxes vary in tightness, since they come from a person, a model or the tracker.
func (s scene) chances(box image.Rectangle) (chances []float64) {
	step := min(box.Dx(), box.Dy()) / 8
	for _, reading := range nets.Default().ReadKeys(s.picture, []image.Rectangle{box, box.Inset(step), box.Inset(-step)}) {
		chances = append(chances, reading.Lit)
	}
	slices.Sort(chances)
	return chances
}

// withKeyReader asks the key reader about a lamp whose features gave no state. It also withdraws an "unlit" that the
// key reader plainly contradicts.
func (s scene) withKeyReader(box image.Rectangle, f features, state string) string {
	if min(box.Dx(), box.Dy()) < leastSide {
		return state
	}
	chances := s.chances(box)
	least, median, most := chances[0], chances[1], chances[2]
	switch {
	case state == unlit && least >= leastLit:
		return ""
	case state != "":
		return state
	// A whole face of colour may be paint.
	case median >= leastLit && least > 0.5 && (f.area < 0.3 || median >= plainlyLit):
		return lit
	// A bright colour, or a white that outshines all else, is never called unlit on the key reader's word alone.
	case median <= mostUnlit && most < 0.5 && f.level < dim && f.peak < max(dim, 1.2*f.white):
		return unlit
	}
	return ""
}
