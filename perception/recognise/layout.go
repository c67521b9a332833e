package recognise

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/change"
	"tci/perception/internal/plane"
)

// layout is where a panel's parts lie in its picture.
type layout struct {
	bounds        image.Rectangle
	parts, varies []image.Rectangle
	// hull is the bounding box of the parts, and unit is the side of a typical part.
	hull image.Rectangle
	unit int
}

func layoutOf(bounds image.Rectangle, parts, varies []core.Box) layout {
	const leastUnit = 16
	clipped := func(boxes []core.Box) (inside []image.Rectangle) {
		for _, box := range boxes {
			if r := box.Rect().Intersect(bounds); !r.Empty() {
				inside = append(inside, r)
			}
		}
		return inside
	}
	l := layout{bounds: bounds, parts: clipped(parts), varies: clipped(varies), unit: leastUnit}
	if len(l.parts) == 0 {
		l.hull = bounds
		return l
	}
	var areas []float64
	for _, part := range l.parts {
		l.hull, areas = l.hull.Union(part), append(areas, plane.Area(part))
	}
	l.unit = max(leastUnit, int(math.Sqrt(core.Median(areas))))
	return l
}

func longer(r image.Rectangle) int { return max(r.Dx(), r.Dy()) }

func (l layout) around(r image.Rectangle, margin int) image.Rectangle {
	return r.Inset(-margin).Intersect(l.bounds)
}

// target is the area by which the picture is registered.
func (l layout) target() image.Rectangle { return l.around(l.hull, l.unit/3) }

// reach is the largest area that the panel could cover. A screen's title may be many keys away from the only key that is known.
func (l layout) reach() image.Rectangle {
	const keysAway = 9
	return l.around(l.hull, max(keysAway*l.unit, longer(l.hull)))
}

// faceIn finds the smooth surface that the parts are set in.
func (l layout) faceIn(picture *image.RGBA) (face image.Rectangle) {
	const mostPixels, partSide, rim = 100_000, 48, 4
	if len(l.parts) == 0 {
		return l.bounds
	}
	var s pix.Scope
	defer s.Close()
	reach := l.reach()
	to, size := plane.Onto(reach, min(1, partSide/float64(l.unit), math.Sqrt(mostPixels/plane.Area(reach))))
	labels, boxes := change.Components(&s, smoothParts(&s, plane.SamplePicture(&s, picture, to, size)))
	face = l.around(l.hull, l.unit/8)
	for _, part := range l.parts {
		r := to.Bounds(part).Inset(-rim)
		c := r.Min.Add(r.Max).Div(2)
		sides := map[int32]int{}
		for _, p := range []image.Point{{r.Min.X, c.Y}, {r.Max.X, c.Y}, {c.X, r.Min.Y}, {c.X, r.Max.Y}} {
			if p.In(pix.Bounds(labels)) {
				sides[labels.GetIntAt(p.Y, p.X)]++
			}
		}
		for label, count := range sides {
			// What lies on only one side of a part may be past the panel's edge.
			if label == 0 || count < 2 {
				continue
			}
			surface := boxes[label-1]
			own := to.Inverse().Bounds(surface.Inset(-rim))
			if touches(surface, pix.Bounds(labels).Inset(1)) >= 3 {
				// The surface is a wall, or a panel that fills the picture, so its extent says nothing.
				own = l.around(l.hull, l.unit*3/5)
			}
			face = face.Union(own)
		}
	}
	return face.Intersect(reach)
}

// smoothParts marks the pixels that lie by no edge in any colour.
func smoothParts(s *pix.Scope, rgba *gocv.Mat) *gocv.Mat {
	const edge = 5 // Levels over two pixels.
	slopes, smooth := s.New(), s.New()
	gocv.GaussianBlur(*rgba, slopes, image.Pt(5, 5), 0, 0, gocv.BorderReplicate)
	gocv.MorphologyEx(*slopes, slopes, gocv.MorphGradient, *s.New())
	gocv.InRangeWithScalar(*slopes, gocv.Scalar{}, gocv.NewScalar(edge, edge, edge, 255), smooth)
	return smooth
}

// touches counts the sides of the bounds that a rectangle reaches.
func touches(r, bounds image.Rectangle) (sides int) {
	for _, gap := range []int{r.Min.X - bounds.Min.X, r.Min.Y - bounds.Min.Y, bounds.Max.X - r.Max.X, bounds.Max.Y - r.Max.Y} {
		if gap <= 0 {
			sides++
		}
	}
	return sides
}
