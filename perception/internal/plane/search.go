package plane

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// keypoints are in pixels of the full-size picture.
type keypoints struct {
	points      []Point
	descriptors []pix.Descriptor
}

// add describes the keypoints of part of a layer.
func (k *keypoints) add(l layer, part image.Rectangle, most int) {
	const border, patch, threshold = 16, 31, 6
	var s pix.Scope
	defer s.Close()
	orb := gocv.NewORBWithParams(most, 1.25, 6, border, 0, 2, gocv.ORBScoreTypeHarris, patch, threshold)
	defer func() { _ = orb.Close() }()
	found, descriptors := orb.DetectAndCompute(*s.Own(l.grey.Region(part)), *s.New())
	if s.Own(descriptors); len(found) == 0 {
		return
	}
	back := l.from.Then(Into(part)).Inverse()
	for _, key := range found {
		k.points = append(k.points, back.Of(Point{key.X, key.Y}))
	}
	k.descriptors = append(k.descriptors, pix.Data[pix.Descriptor](&descriptors)...)
}

// describe covers the whole reference at the view's scale, and the target's
// surroundings at twice and four times that, for when the camera comes close.
func (r *reference) describe(scale float64) *keypoints {
	keys := &keypoints{}
	var s pix.Scope
	defer s.Close()
	size := pix.Scaled(r.bounds.Max, scale)
	size = image.Pt(max(size.X, leastSide), max(size.Y, leastSide))
	for _, zoom := range []float64{1, 2, 3.5} {
		h := Zoom(scale*zoom, scale*zoom)
		window := around(h.Of(r.centre), size, image.Rectangle{Max: pix.Scaled(size, zoom)})
		h = h.Then(Into(window))
		keys.add(layer{r.render(&s, h, size), h}, image.Rectangle{Max: size}, 500)
	}
	return keys
}

// search finds the plane anywhere in the view, roughly.
func (r *reference) search(v *View) (Homography, bool) {
	if r.keys == nil {
		r.keys = r.describe(math.Min(1, v.fine.scale()*float64(v.Size.X)/float64(r.bounds.Dx())))
	}
	if v.keys == nil {
		v.keys = &keypoints{}
		v.keys.add(v.fine, pix.Bounds(v.fine.grey), 600)
	}
	if len(r.keys.points) < 2 || len(v.keys.points) == 0 {
		return Identity(), false
	}
	var pairs []pair
	for i, to := range v.keys.points {
		best := pix.Nearest(&v.keys.descriptors[i], r.keys.descriptors)
		from := r.keys.points[best[0].Index]
		// What has a look-alike elsewhere says little, but may be all there is.
		weight := 1.0
		if from.To(r.keys.points[best[1].Index]) > 8 && 5*best[0].Distance > 4*best[1].Distance {
			weight = 0.2
		}
		if best[0].Distance < 64 && (weight == 1 || best[0].Distance < 40) {
			pairs = append(pairs, pair{from, v.fine.from.Of(to), weight})
		}
	}
	h, inliers := fit(pairs, 3, 400)
	return h.Then(v.fine.from.Inverse()), len(inliers) >= 6
}
