package nets

import (
	"image"
	"slices"
	"strings"
)

// The names of keys that bear neither a short name nor a known sign.
const (
	Blank = "blank"
	// Words is longer text, which is for the label reader.
	Words = "words"
	// Other is some other icon, a keyhole, or no key at all.
	Other = "other"
)

// KeyReading is what a key or a lamp shows.
type KeyReading struct {
	// Name is the best guess: up to three of 0-9, A-Z, -, * and #; a sign in lower case, such as "door open"; Blank, Words or Other.
	// It is empty for a box outside the picture.
	Name        string
	Probability float64
	// Sure is true if the name's probability is at or above the key reader's threshold.
	Sure bool
	// Lit is the probability that it glows. It is near 0.5 under a finger.
	Lit float64
}

// IsSign reports whether the name is a known sign.
func (r KeyReading) IsSign() bool {
	return r.Name != strings.ToUpper(r.Name) && !slices.Contains([]string{Blank, Words, Other}, r.Name)
}

const (
	// The key reader sees a box that is enlarged by keyContext and stretched to a square.
	keySide, keyContext = 48, 1.35
	// It scores the tokens for each of a name's slots, and then being lit.
	keySlots = 3
)

var keysRole = role{"keys", [2]shape{{1, 6, keySide, keySide}, {2, 6, keySide, keySide}}, func(input shape, classes int) shape {
	return shape{input[0], keySlots*classes + 1, 1, 1}
}}

// ReadKeys reads the key or lamp in each box. The boxes should be tight.
func (n *Networks) ReadKeys(picture *image.RGBA, boxes []image.Rectangle) []KeyReading {
	readings := make([]KeyReading, len(boxes))
	for i, box := range boxes {
		if box = box.Intersect(picture.Rect); box.Empty() {
			readings[i].Lit = 0.5
			continue
		}
		x, y := centre(box)
		view := cut(picture, around(x, y, keyContext*float64(box.Dx()), keyContext*float64(box.Dy())), image.Pt(keySide, keySide))
		// OpenCV runs a batch no faster, and would have to change shape for each number of keys.
		readings[i] = n.keys.decodeKey(n.keys.run([]*image.RGBA{view}, true))
	}
	return readings
}

func (n *network) decodeKey(output []float32) KeyReading {
	r, ended := KeyReading{Probability: 1, Lit: sigmoid(output[len(output)-1])}, false
	for slot := range keySlots {
		probabilities := softmax(output[slot*len(n.Classes):], len(n.Classes), 1)
		// A name has a first token. Only characters follow, and only after characters. Class 0 is the empty token.
		best := -1
		for i, token := range n.Classes {
			allowed := (slot == 0 && i > 0) || (slot > 0 && (i == 0 || (!ended && len(token) == 1)))
			if allowed && (best < 0 || probabilities[i] > probabilities[best]) {
				best = i
			}
		}
		r.Name, r.Probability, ended = r.Name+n.Classes[best], r.Probability*probabilities[best], len(n.Classes[best]) != 1
	}
	r.Sure = r.Probability >= n.Threshold
	return r
}
