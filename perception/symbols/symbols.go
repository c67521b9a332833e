// Package symbols recognises the standard signs on keys: arrows, doors, the bell and power.
//
// It needs no network. A key's face is cut at several brightnesses. The mark in
// its middle is filled, so that a hollow sign equals a solid one, and compared
// with drawings. Letters and digits compete, so that an A is no arrow.
package symbols

import (
	"image"

	"tci/core"
)

const (
	// A mark is a drawing if it agrees this well, and better than any other kind by the margin.
	leastScore, margin = 0.84, 0.02
	// A sign shows at several brightnesses; an accident of glare at one.
	leastVotes = 2
)

// Sign is what a key's face shows.
type Sign struct {
	// Symbol is empty if the mark is no known sign.
	Symbol core.Symbol
	// Score is the agreement with the nearest drawing, up to 1.
	Score float64
	// Box is the mark's, in the picture. It is empty if the face has none.
	Box image.Rectangle
}

// On returns the sign in the middle of a key.
func On(picture *image.RGBA, key image.Rectangle) Sign {
	type tally struct {
		best  Sign
		votes int
	}
	tallies := map[core.Symbol]tally{}
	marks := marksOn(picture, key)
	for _, m := range marks {
		symbol, score := nearest(m)
		if score < leastScore || symbol == plain {
			continue
		}
		t := tallies[symbol]
		if t.votes++; score > t.best.Score {
			t.best = Sign{symbol, score, m.box}
		}
		tallies[symbol] = t
	}
	for symbol, t := range tallies {
		wins := symbol != letter && t.votes >= leastVotes
		for other, rival := range tallies {
			// The hole in a 4 or an A is a triangle too.
			holed := other == letter && rival.votes >= leastVotes && rival.best.Box.Dy()*2 > t.best.Box.Dy()*3 && t.best.Box.In(rival.best.Box)
			wins = wins && (other == symbol || (t.votes > rival.votes && !holed))
		}
		if wins {
			return t.best
		}
	}
	return Sign{Box: steadiest(marks)}
}

// nearest returns the kind of drawing that a mark is most like. The score is 0 if another kind is as near.
func nearest(m mark) (core.Symbol, float64) {
	const mostStretch = 1.55
	var best, second float64
	var symbol core.Symbol
	for i := range drawings() {
		d := &drawings()[i]
		if stretch := m.aspect / d.aspect; stretch > mostStretch || stretch < 1/mostStretch {
			continue
		}
		switch score := m.agreement(&d.shape); {
		case d.symbol == symbol:
			best = max(best, score)
		case score > best:
			symbol, best, second = d.symbol, score, best
		default:
			second = max(second, score)
		}
	}
	if best-second < margin && symbol != letter {
		return symbol, 0
	}
	return symbol, best
}

// steadiest returns the box that the most marks share.
func steadiest(marks []mark) (box image.Rectangle) {
	most := leastVotes - 1
	for _, m := range marks {
		votes := 0
		for _, other := range marks {
			if area(m.box.Intersect(other.box))*10 >= area(m.box.Union(other.box))*7 {
				votes++
			}
		}
		if votes > most {
			most, box = votes, m.box
		}
	}
	return box
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
