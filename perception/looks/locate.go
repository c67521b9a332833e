package looks

import (
	"image"
	"math"

	"tci/core/pix"
	"tci/perception/internal/plane"
)

// prepared is a look that is ready to be searched for.
type prepared struct {
	picture   *image.RGBA
	box       image.Rectangle
	keypoints []plane.Keypoint
	state     string
}

// location is where a look lies in a frame.
type location struct {
	h   plane.Homography
	box image.Rectangle
	// score is the share of the detail in and round the object that is alike. It is zero if the look was not found.
	score float64
}

func (l prepared) reference() *plane.Reference {
	return plane.NewReference(plane.PyramidOf(l.picture), l.box)
}

func (l prepared) locate(pyramid *plane.Pyramid) location {
	reference := l.reference()
	defer reference.Close()
	// A robot often stands where it stood before.
	zoom := float64(pyramid.Size.X) / float64(l.picture.Rect.Dx())
	guesses := append(pyramid.Guesses(l.keypoints), plane.Guess{To: plane.Zoom(zoom, zoom)})
	scores := map[plane.Homography]float64{}
	fits := func(h plane.Homography) bool {
		if _, known := scores[h]; !known {
			scores[h] = l.score(reference, pyramid, h)
		}
		return scores[h] > 0
	}
	poses := reference.Register(pyramid, guesses, fits)
	if len(poses) == 0 {
		return location{}
	}
	h, alone := reference.Disambiguate(pyramid, poses[0], poses[1:]...)
	box := l.boxAt(h)
	if !alone || !fits(h) || plane.Area(box.Intersect(image.Rectangle{Max: pyramid.Size})) < 0.6*plane.Area(box) {
		return location{}
	}
	return location{h, box, scores[h]}
}

// score rates a pose, and is zero unless enough detail is alike. Most differences in the object itself are forgiven,
// since its state may have changed.
func (l prepared) score(reference *plane.Reference, pyramid *plane.Pyramid, h plane.Homography) float64 {
	const forgiven, fewest, ample, halo, far = 0.8, 250, 3000, 10, 400 // All but the first are in pixels.
	var s pix.Scope
	defer s.Close()
	side := max(l.box.Dx(), l.box.Dy())
	near := l.box.Inset(-min(max(side/2, 30), 100))
	agreement := reference.Agreement(&s, pyramid, h, near.Inset(-100).Intersect(l.picture.Rect))
	own := agreement.In(l.box.Inset(-halo))
	share := func(t plane.Tally) float64 { return t.Alike / max(t.Detail-forgiven*(own.Detail-own.Alike), 1) }
	nearby, wide := agreement.In(near), agreement.In(l.picture.Rect)
	// The wider surroundings may be at another depth.
	score := max((2*share(nearby)+share(wide))/3, share(nearby)-0.1)
	needed := 0.52 + 0.25*max(0, 1-wide.Alike/ample)
	// The further the match is from the object's stored position, the likelier it is to be a look-alike, so more must agree.
	centre, zoom := plane.Centre(l.box), float64(l.picture.Rect.Dx())/float64(pyramid.Size.X)
	needed += 0.27 * min(1, math.Pow(h.Then(plane.Zoom(zoom, zoom)).Of(centre).To(centre)/far, 2))
	if wide.Alike < fewest || score < min(needed, 0.88) {
		return 0
	}
	return score
}

// boxAt goes by the middles of the sides, so that a slant does not make the box grow.
func (l prepared) boxAt(h plane.Homography) image.Rectangle {
	c, wide, high := plane.Centre(l.box), float64(l.box.Dx())/2, float64(l.box.Dy())/2
	at := func(dx, dy float64) image.Point {
		p := h.Of(plane.Point{X: c.X + dx, Y: c.Y + dy})
		return image.Pt(int(math.Round(p.X+0.5)), int(math.Round(p.Y+0.5)))
	}
	left, top := at(-wide, 0).X, at(0, -high).Y
	return image.Rect(left, top, max(at(wide, 0).X, left+1), max(at(0, high).Y, top+1))
}

// agrees reports whether two locations are of the same object.
func (p location) agrees(q location) bool {
	a, b := p.box.Inset(-1), q.box.Inset(-1)
	return plane.Area(a.Intersect(b)) > 0.5*min(plane.Area(a), plane.Area(b))
}
