package looks

import (
	"image"
	"math"

	"tci/perception/internal/plane"
)

// place is where a shape may be in a view.
type place struct {
	*shape
	// broad fits the surroundings, and to fits the thing. They differ by parallax.
	broad, to plane.Homography
	// level is the look's at which the surroundings were fitted.
	level int
	// around and close are how the wide and the near outline fare.
	around, close tally
	light
	// back is the share of the view's edges round the thing that the look has too.
	back float64
}

// placeOf fits the surroundings. It returns nil if they are not there, or if no camera near the look's could see them so.
func (s *shape) placeOf(v *view, g guess) *place {
	to := plane.Homography{g.scale, 0, g.at.X - g.scale*s.centre.X, 0, g.scale, g.at.Y - g.scale*s.centre.Y, 0, 0, 1}
	first := levelFor(g.level, 1/g.scale, 1)
	p, outlines := &place{shape: s, level: max(first-1, 1)}, &s.wide
	if g.near {
		outlines = &s.near
	}
	to = s.fit(v, to, &outlines[first], first, 4, 3)
	if tallyOf(&outlines[first], s.probe(v, to, first).outcomes(&outlines[first])).met < leastMet {
		return nil
	}
	p.broad = s.fit(v, to, &outlines[p.level], p.level, 3, 2)
	if p.to = p.broad; !p.plausible() {
		return nil
	}
	p.around = tallyOf(&s.wide[p.level], s.probe(v, p.broad, p.level).outcomes(&s.wide[p.level]))
	return p
}

// finest is the finest level of the look that the view has too.
func (p *place) finest() int { return min(levelFor(0, 1/p.broad.Scale(p.centre), 0), 1) }

// settle fits the thing itself.
func (p *place) settle(v *view) {
	finest := p.finest()
	for level := max(min(p.level, 2), finest); level >= finest; level-- {
		p.to = p.fit(v, p.to, &p.near[level], level, 3, 2)
	}
	p.to = p.fit(v, p.to, &p.near[finest], finest, 1, 1)
	if p.plausible() {
		p.light = lightOf(p.swatches, v, p.broad)
		strict := p.probe(v, p.to, finest)
		strict.faintest = float32(0.25 * p.gains[1])
		p.close = tallyOf(&p.near[finest], strict.outcomes(&p.near[finest]))
		if p.close.met > leastMet {
			p.back = p.expected(v)
		}
	}
}

// snug fits the thing's own edges alone, since its surroundings may be nearer
// or farther. A greater change than parallax makes would be one of state.
func (p *place) snug(v *view) plane.Homography {
	finest, box := p.finest(), p.shape.box
	to := p.fit(v, p.to, &p.itself[finest], finest, 3, 2, 1, 1)
	back := to.Then(p.to.Inverse())
	for _, corner := range []image.Point{box.Min, box.Max, {box.Min.X, box.Max.Y}, {box.Max.X, box.Min.Y}} {
		if at := (plane.Point{X: float64(corner.X), Y: float64(corner.Y)}); !(back.Of(at).To(at) < 1+0.04*math.Sqrt(area(box))) {
			return p.to
		}
	}
	return to
}

func (p *place) plausible() bool {
	const mostSkew, mostRoll = 0.27, 0.45
	o, x, y := p.to.Of(p.centre), p.to.Of(plane.Point{X: p.centre.X + 1, Y: p.centre.Y}), p.to.Of(plane.Point{X: p.centre.X, Y: p.centre.Y + 1})
	a, b, c, d := x.X-o.X, y.X-o.X, x.Y-o.Y, y.Y-o.Y
	scale := math.Hypot(a+d, c-b) / 2
	return scale > 0.3 && scale < 2.6 && math.Hypot(a-d, c+b)/2 < mostSkew*scale && math.Abs(math.Atan2(c-b, a+d)) < mostRoll && !p.to.Bounds(p.shape.box).Empty()
}

// box goes by the middles of the sides, so that a slant does not make it grow.
func (p *place) box() image.Rectangle {
	c, wide, high := p.centre, float64(p.shape.box.Dx())/2, float64(p.shape.box.Dy())/2
	at := func(dx, dy float64) image.Point {
		q := p.to.Of(plane.Point{X: c.X + dx, Y: c.Y + dy})
		return image.Pt(int(math.Round(q.X+0.5)), int(math.Round(q.Y+0.5)))
	}
	left, top := at(-wide, 0).X, at(0, -high).Y
	return image.Rect(left, top, max(at(wide, 0).X, left+1), max(at(0, high).Y, top+1))
}

// agrees reports whether two places are the same thing's.
func (p *place) agrees(q *place) bool {
	a, b := p.box().Inset(-1), q.box().Inset(-1)
	return area(a.Intersect(b)) > 0.5*min(area(a), area(b))
}
