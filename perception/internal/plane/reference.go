package plane

import (
	"image"
	"math"
	"slices"
	"sync"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Reference is a picture with a target in it. It must be closed.
type Reference struct {
	*Pyramid
	// Varies are boxes whose content may change, such as displays. Corners in them are not tracked.
	Varies []image.Rectangle
	target image.Rectangle
	centre Point
	// twins are the offsets to the target's look-alikes.
	twins func() []Point
	// corners caches the points to track, for each size of window.
	corners map[image.Point]cornerSet
}

// cornerSet is the corners that were chosen in one rendering, by h. They are reused while the pose stays near h.
type cornerSet struct {
	corners []Point
	h       Homography
}

// NewReference takes ownership of a pyramid. The target must lie in it, and not be empty.
func NewReference(v *Pyramid, target image.Rectangle) *Reference {
	r := &Reference{Pyramid: v, target: target, centre: Centre(target), corners: map[image.Point]cornerSet{}}
	r.twins = sync.OnceValue(r.findTwins)
	return r
}

// side is the length of the target's shorter side.
func (r *Reference) side() float64 { return float64(min(r.target.Dx(), r.target.Dy())) }

func (r *Reference) isBare() bool {
	const levels = 10
	var s pix.Scope
	defer s.Close()
	small, mean := r.level(320/float64(r.Size.X)).grey, s.New()
	gocv.Blur(*small, mean, image.Pt(2*reach+1, 2*reach+1))
	return gocv.NormWithMats(*small, *mean, gocv.NormInf) < levels
}

// focus is the centre of the part of the target that h maps within the bounds, or the target's centre if there is none.
func (r *Reference) focus(h Homography, bounds image.Rectangle) Point {
	shown := h.Inverse().Bounds(bounds).Intersect(r.target)
	if shown.Empty() {
		return r.centre
	}
	return Centre(shown)
}

// plausible rejects a pose whose zoom or slant no camera would give.
func (r *Reference) plausible(h Homography) bool {
	least, most := h.stretch(r.centre)
	return least > 0.05 && most < 12 && most < 3*least && !h.Bounds(r.target).Empty()
}

// window is the size of the part of a layer in which a guess is aligned.
var window = image.Pt(320, 240)

// alignment is a corrected guess.
type alignment struct {
	h Homography
	// inliers counts the corners that support h, and is zero if the alignment failed. firm is true if they are a fair
	// share of all corners, and surround the target.
	inliers int
	firm    bool
}

// fitMethod says how a homography is fitted to the flow.
type fitMethod struct {
	// tolerance is in pixels of the layer, and tries are RANSAC's.
	tolerance float64
	tries     int
	// In a scene with depth, corners near the target are the likeliest to move with it. A corner's weight halves at a
	// distance of spread times the target's side, and tends to afar.
	spread, afar float64
}

// Tracking leans on the surroundings, since a hand may hide the target. A new pose must fit the target itself, which
// may stand off its wall.
var (
	trackingFit = fitMethod{tolerance: 1, tries: 40, spread: 2, afar: 0.15}
	roughFit    = fitMethod{tolerance: 2.5, tries: 120, spread: 0.7, afar: 0.02}
	exactFit    = fitMethod{tolerance: 1, tries: 120, spread: 0.7, afar: 0.02}
)

// align corrects a guess, in a window round the target.
func (r *Reference) align(level layer, guess Homography, by fitMethod) alignment {
	h, bounds := guess.Then(level.from), pix.Bounds(level.grey)
	focus := r.focus(h, bounds)
	if !r.plausible(guess) || !h.Of(focus).In(bounds.Inset(-2*bounds.Dx())) {
		return alignment{h: guess}
	}
	part := around(h.Of(focus), window, bounds)
	h = h.Then(Into(part))
	var s pix.Scope
	defer s.Close()
	rendered := r.render(&s, h, h.Scale(focus), part.Size())
	points := r.cornersIn(rendered, h)
	pairs := flow(normalised(&s, rendered), normalised(&s, s.Own(level.grey.Region(part))), points, 2)
	centre, near := h.Of(focus), by.spread*max(15, math.Sqrt(Area(r.target))*h.Scale(focus))
	for i, p := range pairs {
		pairs[i].weight = by.afar + 1/(1+math.Pow(p.from.To(centre)/near, 3))
	}
	correction, inliers := fit(pairs, by.tolerance, by.tries)
	h = h.Then(correction).Then(level.from.Then(Into(part)).Inverse())
	if len(inliers) < 4 || !r.plausible(h) {
		return alignment{h: guess}
	}
	fair := max(min(8, len(points)*2/3), len(points)/5)
	return alignment{h, len(inliers), len(inliers) >= fair && surround(inliers, correction.Of(centre), near)}
}

// around returns a window of up to the size, as near to centred on p as the bounds allow.
func around(p Point, size image.Point, bounds image.Rectangle) image.Rectangle {
	size = image.Pt(min(size.X, bounds.Dx()), min(size.Y, bounds.Dy()))
	corner := p.round().Sub(size.Div(2))
	corner = image.Pt(min(max(corner.X, 0), bounds.Dx()-size.X), min(max(corner.Y, 0), bounds.Dy()-size.Y))
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// surround reports whether the pairs are spread widely enough to say where p is.
func surround(pairs []pair, p Point, near float64) bool {
	middle, spread := centroid(pairs), 0.0
	for _, pair := range pairs {
		spread += pair.to.To(middle) / float64(len(pairs))
	}
	return p.To(middle) < near+4*spread
}

// cornersIn returns the points to follow in a rendering by h.
func (r *Reference) cornersIn(rendered *gocv.Mat, h Homography) (points []Point) {
	window := pix.Bounds(rendered)
	picked, ok := r.corners[window.Max]
	moved := picked.h.Inverse().Then(h)
	if !ok || slices.ContainsFunc(new(corners(window))[:], func(p Point) bool { return !(moved.Of(p).To(p) < 24) }) {
		picked = cornerSet{r.pickCorners(rendered, h), h}
		r.corners[window.Max] = picked
	}
	for _, corner := range picked.corners {
		// Whole pixels, so that the correlation is measured exactly where the flow was.
		if p := h.Of(corner); p.In(window.Inset(reach + 1)) {
			points = append(points, Point{math.Round(p.X), math.Round(p.Y)})
		}
	}
	return points
}

// pickCorners takes the strongest corners, and then those of the rest that are nearest to the target.
func (r *Reference) pickCorners(rendered *gocv.Mat, h Homography) (picked []Point) {
	const strongest, nearest = 45, 20
	back := h.Inverse()
	inside := r.bounds().Inset(int(reach / h.Scale(r.centre)))
	var s pix.Scope
	defer s.Close()
	for _, p := range features(evened(&s, smoothed(&s, rendered)), 250, 7) {
		if p = back.Of(p); p.In(inside) && !slices.ContainsFunc(r.Varies, p.In) {
			picked = append(picked, p)
		}
	}
	if len(picked) <= strongest+nearest {
		return picked
	}
	slices.SortFunc(picked[strongest:], func(p, q Point) int { return int(p.To(r.centre) - q.To(r.centre)) })
	return picked[:strongest+nearest]
}
