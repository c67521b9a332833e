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
	// For each cell, the key reader scores each token and being lit. Attention maps follow: one for each slot of the name,
	// and one for the light.
	keyGrid, keySlots = 12, 3
	keyCells          = keyGrid * keyGrid
	// A name whose probability is under plainName is read again, in a crop that is closerShare of the first one's size.
	plainName, closerShare = 0.95, 0.75
)

var keysRole = role{"keys", [2]shape{{1, 6, keySide, keySide}, {2, 6, keySide, keySide}}, func(input shape, classes int) shape {
	return shape{input[0], classes + keySlots + 2, keyGrid, keyGrid}
}}

// keyScores is the key reader's output for one crop.
type keyScores struct {
	// slots has each slot's scores for the tokens.
	slots [keySlots][]float32
	lit   float64
	// The name begins at x and y, in shares of the view from its centre.
	x, y float64
}

// ReadKeys reads the key or lamp in each box. The boxes should be tight.
func (n *Networks) ReadKeys(picture *image.RGBA, boxes []image.Rectangle) []KeyReading {
	// OpenCV runs a batch no faster than its keys one by one, and would have to change shape for each number of them.
	readings := make([]KeyReading, len(boxes))
	for i, box := range boxes {
		if box = box.Intersect(picture.Rect); box.Empty() {
			readings[i].Lit = 0.5
		} else {
			readings[i] = n.keys.readKey(picture, box)
		}
	}
	return readings
}

func (n *network) readKey(picture *image.RGBA, box image.Rectangle) KeyReading {
	x, y := centre(box)
	width, height := keyContext*float64(box.Dx()), keyContext*float64(box.Dy())
	scored := n.scoreKey(picture, around(x, y, width, height))
	reading := n.spell(scored)
	// The closer crop is centred only halfway to the name's start, since more of the name may follow.
	closer := around(x+scored.x*width/2, y+scored.y*height/2, closerShare*width, closerShare*height)
	if reading.Probability >= plainName || reading.Name == Words || !closer.Overlaps(picture.Rect) {
		return reading
	}
	for slot, scores := range n.scoreKey(picture, closer).slots {
		for i, score := range scores {
			scored.slots[slot][i] = (scored.slots[slot][i] + score) / 2
		}
	}
	return n.spell(scored)
}

func (n *network) scoreKey(picture *image.RGBA, view image.Rectangle) (scored keyScores) {
	output, tokens := n.run(cut(picture, view, image.Pt(keySide, keySide)), true), len(n.Classes)
	attention := func(slot int) []float64 { return softmax(output[(tokens+1+slot)*keyCells:], keyCells, 1) }
	weighted := func(channel int, weights []float64) (score float32) {
		for cell, weight := range weights {
			score += float32(weight) * output[channel*keyCells+cell]
		}
		return score
	}
	for slot := range keySlots {
		weights, scores := attention(slot), make([]float32, tokens)
		for token := range scores {
			scores[token] = weighted(token, weights)
		}
		scored.slots[slot] = scores
	}
	for cell, weight := range attention(0) {
		scored.x += weight * ((float64(cell%keyGrid)+0.5)/keyGrid - 0.5)
		scored.y += weight * ((float64(cell/keyGrid)+0.5)/keyGrid - 0.5)
	}
	scored.lit = sigmoid(weighted(tokens, attention(keySlots)))
	return scored
}

// spell takes each slot's likeliest token. The first token is never empty. Later tokens are single characters, and
// follow only single characters.
func (n *network) spell(scored keyScores) KeyReading {
	r, ended := KeyReading{Probability: 1, Lit: scored.lit}, false
	for slot, scores := range scored.slots {
		// Class 0 is the empty token.
		probabilities, best := softmax(scores, len(scores), 1), 0
		if slot == 0 {
			best = 1 + likeliest(probabilities[1:])
		}
		for i, token := range n.Classes {
			if slot > 0 && !ended && len(token) == 1 && probabilities[i] > probabilities[best] {
				best = i
			}
		}
		r.Name, r.Probability, ended = r.Name+n.Classes[best], r.Probability*probabilities[best], len(n.Classes[best]) != 1
	}
	r.Sure = r.Probability >= n.Threshold
	return r
}
