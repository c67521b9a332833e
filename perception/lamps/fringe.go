package lamps

import (
	"math"
)

// fringe is the colour round the pale strokes of an overexposed numeral, ring or lens. It is zero if there is none.
type fringe struct {
	// solid is the share of the fringe that is thicker than a line, and flat the share that has one colour. Either is high
	// for paint.
	solid, flat float32
	// plenty is the fringe's area over the strokes' area. reach is its radius over theirs, both from the strokes' centroid.
	plenty, reach float32
	// deeper is how much more saturated the fringe is than the strokes. stain is how much of the fringe's hue the strokes have.
	deeper, stain float32
	// dimmer is the fringe's level over the strokes' level.
	dimmer float32
}

func (p *patch) fringe(own, lens []int, peak float32, few int) (f fringe) {
	palest := p.highest(own, few, colour.mean)
	strokes := only(own, func(i int) bool { return p.cells[i].mean() >= 0.85*palest && p.cells[i].top() >= 0.8*peak })
	isEdge := make([]bool, len(p.cells))
	edge := only(lens, func(i int) bool {
		c := p.cells[i]
		isEdge[i] = c.top() >= 0.5*peak && c.mean() < 0.85*palest && c.chroma() >= 0.28*c.top()
		return isEdge[i]
	})
	if len(edge) < few/2+1 || len(strokes) < few {
		return f
	}
	w := p.size.X
	solid := only(edge, func(i int) bool {
		return isEdge[i-2] && isEdge[i+2] && isEdge[i-2*w] && isEdge[i+2*w] && isEdge[i+1] && isEdge[i+w]
	})
	inner, outer := p.average(strokes), p.median(edge)
	flat := only(edge, func(i int) bool { return p.cells[i].apart(outer) < 12 })
	middle := p.middle(strokes)
	return fringe{
		solid: ratio(solid, edge), flat: ratio(flat, edge), plenty: ratio(edge, strokes),
		reach:  p.radius(edge, middle) / p.radius(strokes, middle),
		deeper: outer.chroma()/outer.top() - inner.chroma()/inner.top(), stain: inner.dot(outer.hue()),
		dimmer: outer.top() / inner.top(),
	}
}

func ratio(a, b []int) float32 { return float32(len(a)) / float32(len(b)) }

func (p *patch) average(cells []int) (sum colour) {
	for _, i := range cells {
		sum = sum.plus(p.cells[i])
	}
	return sum.times(1 / float32(len(cells)))
}

func (p *patch) middle(cells []int) (middle vector) {
	for _, i := range cells {
		at := p.at(i)
		middle.x, middle.y = middle.x+float32(at.X), middle.y+float32(at.Y)
	}
	return vector{middle.x / float32(len(cells)), middle.y / float32(len(cells))}
}

// radius is the root mean square distance of some cells from a point.
func (p *patch) radius(cells []int, from vector) float32 {
	var sum float32
	for _, i := range cells {
		at := p.at(i)
		way := vector{float32(at.X) - from.x, float32(at.Y) - from.y}
		sum += way.dot(way)
	}
	const ofCell = 1.0 / 6
	return float32(math.Sqrt(float64(sum/float32(len(cells)) + ofCell)))
}

// edged is true of a colour that lies round the strokes, and fades as light does.
func (f fringe) edged() bool {
	return f.solid+2*f.flat < 0.8 && f.plenty <= 8 && f.reach >= 0.8 && f.deeper >= 0.1
}

// stroked is true if the strokes are thin, and have some of the hue themselves.
func (f fringe) stroked() bool { return f.edged() && f.plenty >= 0.25 && f.stain >= 20 }
