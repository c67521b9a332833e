package sim

import (
	"image"
	"math"

	"tci/scenarios"
)

// A rocker's pivot is this share of its length either side of its middle. The heights are in metres.
const pivot, rockerHeight, rockerRise, leverHeight = 0.1, 0.004, 0.006, 0.018

// toggle is a rocker or a lever that has two positions.
type toggle struct {
	box   image.Rectangle
	lever bool
	// towards is 1 if it is thrown up, or to the right if it lies on its side, and -1 otherwise.
	towards float64
}

func (m *machine) toggleOf(e scenarios.Element) (toggle, bool) {
	position, positions := m.place(e.Scale)
	return toggle{boxOf(e), e.Shape == "lever", float64(2*position - 1)}, (e.Shape == "rocker" || e.Shape == "lever") && positions == 2
}

// along is how far a pixel lies from the middle towards the end that it is thrown to, in shares of its length.
func (t toggle) along(pixel image.Point) float64 {
	middle, size := t.box.Min.Add(t.box.Max).Div(2), t.box.Size()
	if size.X > size.Y {
		return t.towards * float64(pixel.X-middle.X) / float64(size.X)
	}
	return t.towards * float64(middle.Y-pixel.Y) / float64(size.Y)
}

// yields is false of a gesture that does not throw the toggle: a push on a rocker's pivot or lowered
// half, or a flip towards where a lever already stands.
func (t toggle) yields(gesture string, pixel image.Point) bool {
	if t.lever {
		stands := []string{"flip down", "flip left"}
		if t.towards > 0 {
			stands = []string{"flip up", "flip right"}
		}
		return gesture != stands[0] && gesture != stands[1]
	}
	return (gesture != "press" && gesture != "hold") || t.along(pixel) < -pivot
}

// height is how far it stands out of its face at a pixel.
func (t toggle) height(pixel image.Point) float64 {
	along := t.along(pixel)
	if !t.lever {
		return rockerHeight - rockerRise*along
	}
	const tip, halfWidth = 0.36, 0.4
	return leverHeight * max(0, 1-math.Abs(along-tip)/halfWidth)
}

// rangeTo is what a depth camera would give.
func (w *World) rangeTo(target hit) float64 {
	control, _ := w.controlAt(target)
	if t, ok := w.machine.toggleOf(control); ok {
		return target.distance - t.height(target.pixel)
	}
	return target.distance
}
