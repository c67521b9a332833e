package plane

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// reference is the picture in which the target was named.
type reference struct {
	scope  pix.Scope
	bounds image.Rectangle
	target image.Rectangle
	centre Point
	levels []layer // Each is half the one before.
	keys   *keypoints
	// picks has the points to follow, for each size of window.
	picks map[image.Point]pick
}

// pick is corners that were chosen for one rendering, and serve while the view is like that.
type pick struct {
	corners []Point
	h       Homography
}

func newReference(grey *gocv.Mat, quarters int, target image.Rectangle) *reference {
	r := &reference{target: target, centre: Centre(target), picks: map[image.Point]pick{}}
	level, size := upright(&r.scope, layer{grey, Identity()}, pix.Bounds(grey).Max, quarters)
	r.bounds, r.levels = image.Rectangle{Max: size}, []layer{level}
	for min(level.grey.Cols(), level.grey.Rows()) >= leastSide {
		level = level.halved(&r.scope)
		r.levels = append(r.levels, level)
	}
	return r
}

// side is the target's shorter one.
func (r *reference) side() float64 { return float64(min(r.target.Dx(), r.target.Dy())) }

func (r *reference) isBare() bool {
	const levels = 10
	var s pix.Scope
	defer s.Close()
	small, mean := r.level(320/float64(r.bounds.Dx())).grey, s.New()
	gocv.Blur(*small, mean, image.Pt(2*reach+1, 2*reach+1))
	return gocv.NormWithMats(*small, *mean, gocv.NormInf) < levels
}

// level returns the smallest level that has about the detail of the scale.
func (r *reference) level(scale float64) layer {
	return r.levels[min(max(0, int(math.Log2(1.35/scale))), len(r.levels)-1)]
}

// render draws what a picture of the size should show, if h takes the reference to it.
func (r *reference) render(s *pix.Scope, h Homography, size image.Point) *gocv.Mat {
	level := r.level(h.Scale(r.centre))
	return Warp(s, level.grey, level.from.Inverse().Then(h), size)
}

// plausible refuses what no camera could see.
func (r *reference) plausible(h Homography) bool {
	least, most := h.stretch(r.centre)
	return least > 0.1 && most < 12 && most < 3*least && !h.Bounds(r.target).Empty()
}

// align corrects a guess, in a window round the target. It also says how many
// features agree, which is zero if it failed.
func (r *reference) align(view layer, guess Homography) (Homography, int) {
	// Far out of view, the camera's own motion is guess enough.
	at := guess.Then(view.from).Of(r.centre)
	if !r.plausible(guess) || !at.In(pix.Bounds(view.grey).Inset(-view.grey.Cols()/4)) {
		return guess, 0
	}
	window := around(at, image.Pt(320, 240), pix.Bounds(view.grey))
	toWindow := view.from.Then(Into(window))
	h := guess.Then(toWindow)
	var s pix.Scope
	defer s.Close()
	rendered := r.render(&s, h, window.Size())
	points := r.cornersIn(rendered, h)
	pairs := flow(flatten(&s, rendered), flatten(&s, s.Own(view.grey.Region(window))), points, 2)
	// In a scene with depth, what is near the target is likeliest to move with it.
	centre, near := h.Of(r.centre), max(30, 2*r.side()*h.Scale(r.centre))
	for i, p := range pairs {
		pairs[i].weight = 0.15 + 1/(1+math.Pow(p.from.To(centre)/near, 2))
	}
	correction, inliers := fit(pairs, 1, 40)
	if len(inliers) < max(min(8, max(4, len(points)*2/3)), len(points)/5) || !surround(inliers, correction.Of(centre), near) {
		return guess, 0
	}
	if h = h.Then(correction).Then(toWindow.Inverse()); !r.plausible(h) {
		return guess, 0
	}
	return h, len(inliers)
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
func (r *reference) cornersIn(rendered *gocv.Mat, h Homography) (points []Point) {
	window := pix.Bounds(rendered)
	picked, ok := r.picks[window.Max]
	moved := picked.h.Inverse().Then(h)
	if !ok || slices.ContainsFunc(new(corners(window))[:], func(p Point) bool { return !(moved.Of(p).To(p) < 24) }) {
		picked = pick{r.pickCorners(rendered, h), h}
		r.picks[window.Max] = picked
	}
	for _, corner := range picked.corners {
		// Whole pixels, so that likeness is judged at the very place that was followed.
		if p := h.Of(corner); p.In(window.Inset(reach + 1)) {
			points = append(points, Point{math.Round(p.X), math.Round(p.Y)})
		}
	}
	return points
}

// pickCorners takes the strongest, and then the nearest to the target among the rest.
func (r *reference) pickCorners(rendered *gocv.Mat, h Homography) (picked []Point) {
	const strongest, nearest = 45, 20
	back := h.Inverse()
	inside := r.bounds.Inset(int(reach / h.Scale(r.centre)))
	for _, p := range features(rendered, 250, 9) {
		if p = back.Of(p); p.In(inside) {
			picked = append(picked, p)
		}
	}
	if len(picked) <= strongest+nearest {
		return picked
	}
	slices.SortFunc(picked[strongest:], func(p, q Point) int { return int(p.To(r.centre) - q.To(r.centre)) })
	return picked[:strongest+nearest]
}
