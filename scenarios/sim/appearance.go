package sim

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tci/scenarios"
)

// appearance is all that the state decides about an element's pixels. It is zero while the element is not shown.
type appearance struct {
	box         image.Rectangle
	text        string
	lit, moving bool
	// position counts from 0, among so many positions.
	position, positions int
	// frame is the animation's time, in frames.
	frame int
}

// share is how far through its positions the element is, from 0 to 1.
func (l appearance) share() float64 { return float64(l.position) / float64(max(1, l.positions-1)) }

func (m *machine) appearanceOf(e *scenarios.Element) appearance {
	if !m.holds(e.Condition) {
		return appearance{}
	}
	given := func(values scenarios.Values) bool { return values != nil && m.holds(scenarios.Condition{When: values}) }
	l := appearance{box: boxOf(*e), text: m.expand(e.Text), lit: given(e.Lit), moving: given(e.Moving) || flows(e.Shape)}
	l.position, l.positions = m.place(e.Scale)
	if e.Move != nil {
		var moved appearance
		moved.position, moved.positions = m.place(e.Move.Scale)
		by := func(axis int) int { return int(math.Round(float64(e.Move.By[axis]) * moved.share())) }
		l.box = l.box.Add(image.Pt(by(0), by(1)))
	}
	return l
}

func flows(shape string) bool { return shape == "water" || shape == "steam" || shape == "flame" }

func (m *machine) place(s scenarios.Scale) (position, positions int) {
	if r, ranged := m.ranges[s.Value]; ranged && s.Values == nil {
		return r.Keep(m.number(s.Value)) - r.Min, r.Max - r.Min + 1
	}
	return max(0, slices.Index(s.Values, m.state[s.Value])), len(s.Values)
}

// shown returns the elements whose conditions hold, each in its place and with
// its text and what it reads filled in.
func (m *machine) shown(elements []scenarios.Element) []scenarios.Element {
	var shown []scenarios.Element
	for i := range elements {
		if l := m.appearanceOf(&elements[i]); !l.box.Empty() {
			e := elements[i]
			e.Box, e.Text = [4]int{l.box.Min.X, l.box.Min.Y, l.box.Max.X, l.box.Max.Y}, l.text
			e.Reads = cmp.Or(m.expand(e.Reads), m.reading(&e, l))
			shown = append(shown, e)
		}
	}
	return shown
}

// reading is what a part reads if its file does not say.
func (m *machine) reading(e *scenarios.Element, l appearance) string {
	switch {
	case e.Value != "":
		return m.state[e.Value]
	case l.moving:
		return "moving"
	case e.Shape == "fan" || e.Shape == "ribbons":
		return "still"
	case l.lit:
		return "lit"
	case e.Lit != nil || e.Shape == "led":
		return "unlit"
	}
	return ""
}
