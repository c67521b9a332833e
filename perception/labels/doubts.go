package labels

import (
	"cmp"
	"image"
	"slices"

	"tci/core"
)

// doubtStrays lowers the confidence of a short text on a key with none like it nearby. Floors and digits
// come in numbers, and the recogniser sees a letter in any screw or hinge.
func (p *page) doubtStrays() {
	for i, label := range p.labels {
		if label.Symbol == "" && len([]rune(label.Text)) == 1 && label.Outline != (core.Box{}) && !p.hasPeer(label) && !glows(p.picture, label.Box.Rect()) {
			p.labels[i].Confidence = min(label.Confidence, doubted)
		}
	}
}

// doubtOutOfOrder lowers the confidence of a number that does not lie between its neighbours in a row or column,
// unless it was read for sure. A lit 28 is easily a 20.
func (p *page) doubtOutOfOrder() {
	numbers := slices.DeleteFunc(slices.Clone(p.labels), func(label core.Label) bool { return !isNumber(label.Text) || label.Confidence <= doubted })
	for i, label := range p.labels {
		if !isNumber(label.Text) || label.Confidence >= sure || label.Outline == (core.Box{}) {
			continue
		}
		for _, side := range []image.Point{{1, 0}, {0, 1}} {
			before, after := neighbour(label, side.Mul(-1), numbers), neighbour(label, side, numbers)
			if before != "" && after != "" && compareNumbers(before, label.Text) != compareNumbers(label.Text, after) {
				p.labels[i].Confidence = min(label.Confidence, doubted)
			}
		}
	}
}

func compareNumbers(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// neighbour returns the text of the next key on one side.
func neighbour(label core.Label, side image.Point, others []core.Label) (text string) {
	key := label.Outline.Rect()
	nearest := 4 * max(key.Dx(), key.Dy())
	for _, other := range others {
		step := centre(other.Box.Rect()).Sub(centre(key))
		along, across := step.X*side.X+step.Y*side.Y, step.X*side.Y+step.Y*side.X
		if along > key.Dy()/2 && along < nearest && 2*max(across, -across) < key.Dy() {
			nearest, text = along, other.Text
		}
	}
	return text
}

func (p *page) hasPeer(label core.Label) bool {
	key := label.Outline.Rect()
	return !key.Empty() && slices.ContainsFunc(p.labels, func(other core.Label) bool {
		next := other.Outline.Rect()
		return other.Confidence > doubted && 2*min(key.Dy(), next.Dy()) > max(key.Dy(), next.Dy()) && !centre(next).In(key) &&
			distance(key, next) < 5*float64(max(key.Dx(), key.Dy()))
	})
}

// markDisplays finds the text that glows, unless it is on a key with others like it, as on a backlit keypad.
func (p *page) markDisplays() {
	for i, label := range p.labels {
		// A lone call button glows too, but it has a symbol and a rim.
		p.labels[i].Inert = label.Symbol == "" && !p.hasPeer(label) && glows(p.picture, label.Box.Rect())
	}
}

// doubtLoneArrow takes an up arrow among floors and doors, with no down arrow, for a bell, which is much like one.
// That is too unsure to press on, but enough for the gate to refuse.
func (p *page) doubtLoneArrow() {
	has := func(symbols ...core.Symbol) bool {
		return slices.ContainsFunc(p.labels, func(label core.Label) bool { return slices.Contains(symbols, label.Symbol) })
	}
	floors := slices.DeleteFunc(slices.Clone(p.labels), func(label core.Label) bool { return !isNumber(label.Text) || label.Confidence < sure })
	for i, label := range p.labels {
		if label.Symbol == core.Up && !has(core.Down) && (has(core.DoorOpen, core.DoorClose) || len(floors) >= 4) {
			p.labels[i].Symbol, p.labels[i].Text, p.labels[i].Confidence = core.Bell, core.Bell.Likeness(), doubted
		}
	}
}
