package plane

import (
	"image"
	"math"
	"slices"
	"sync"

	"gocv.io/x/gocv"

	"tci/core/pix"
	"tci/perception/internal/hog"
)

const (
	// Keypoints are looked for at scales scaleStep apart. The largest has at most searchedPixels, and the smallest a side
	// of leastSearched.
	scaleStep      = math.Sqrt2
	searchedPixels = 420_000
	leastSearched  = 24
)

// Keypoint is a corner with its descriptor. Its fields are of fixed sizes, so that it can be stored.
type Keypoint struct {
	Descriptor pix.Descriptor
	// X and Y are in pixels of the full-size picture. Size is the width, in those, of one pixel at the scale where it was
	// described.
	X, Y, Size float32
	// Roll is how far the picture was rotated clockwise before it was described, in radians.
	Roll float32
}

func (k *Keypoint) at() Point { return Point{float64(k.X), float64(k.Y)} }

// keypointSet is a picture's keypoints, with their descriptors in one array for matching.
type keypointSet struct {
	keypoints   []Keypoint
	descriptors []pix.Descriptor
}

// scales returns the scales at which a part of the picture is searched. A small picture is enlarged for the first.
func (v *Pyramid) scales(part image.Rectangle) (scales []float64) {
	const small = 100_000 // Pixels.
	first := min(v.levels[0].scale(), math.Sqrt(searchedPixels/Area(part)))
	if Area(v.bounds()) < small {
		first = scaleStep
	}
	for scale := first; scale*float64(min(v.Size.X, v.Size.Y)) >= leastSearched; scale /= scaleStep {
		scales = append(scales, scale)
	}
	return scales
}

func (v *Pyramid) describe() (d keypointSet) {
	const pixelsApart = 1.8 // A scale gets one keypoint for so many pixels of its mean side.
	scales := v.scales(v.bounds())
	found := make([][]Keypoint, len(scales))
	var group sync.WaitGroup
	for i, scale := range scales {
		group.Go(func() {
			found[i] = v.keypoints(v.bounds(), scale, 0, int(scale*math.Sqrt(Area(v.bounds()))/pixelsApart))
		})
	}
	group.Wait()
	d.keypoints = slices.Concat(found...)
	for _, k := range d.keypoints {
		d.descriptors = append(d.descriptors, k.Descriptor)
	}
	return d
}

// Describe returns the keypoints by which a reference is searched for. Each scale covers the target and a margin that
// is fixed in that scale's pixels, so fine keypoints lie near the target and coarse ones take in the room. Some come
// from rotated copies of the picture, to allow for camera roll.
func (r *Reference) Describe() (keypoints []Keypoint) {
	const margin, pixelsEach, most, roll = 70, 400, 90, 24 * math.Pi / 180
	for i, scale := range r.scales(r.target) {
		part := r.target.Inset(-int(margin / scale)).Intersect(r.bounds())
		count := min(most, 16+int(Area(part)*scale*scale/pixelsEach))
		keypoints = append(keypoints, r.keypoints(part, scale, 0, count)...)
		if i > 0 && Area(part)*scale*scale < searchedPixels/3 {
			keypoints = append(keypoints, r.keypoints(part, scale, roll, count/3)...)
			keypoints = append(keypoints, r.keypoints(part, scale, -roll, count/3)...)
		}
	}
	return keypoints
}

// keypoints describes the strongest corners in a part of the view.
func (v *Pyramid) keypoints(part image.Rectangle, scale, roll float64, most int) (keypoints []Keypoint) {
	const spacing = 5
	sin, cos := math.Sincos(roll)
	h := Zoom(scale, scale).Then(Homography{cos, -sin, 0, sin, cos, 0, 0, 0, 1})
	window := h.Bounds(part)
	if min(window.Dx(), window.Dy()) < leastSearched/2 || Area(window) > 4*searchedPixels {
		return nil
	}
	var s pix.Scope
	defer s.Close()
	h = h.Then(Into(window))
	grey, back := smoothed(&s, v.render(&s, h, scale, window.Size())), h.Inverse()
	var corners []image.Point
	for _, p := range features(evened(&s, grey), most, spacing) {
		if back.Of(p).In(part) {
			corners = append(corners, p.round())
		}
	}
	for i, descriptor := range hog.Describe(grey, corners) {
		at := back.Of(Point{float64(corners[i].X), float64(corners[i].Y)})
		keypoints = append(keypoints, Keypoint{descriptor, float32(at.X), float32(at.Y), float32(1 / scale), float32(roll)})
	}
	return keypoints
}

// smoothed takes out a sensor's noise.
func smoothed(s *pix.Scope, grey *gocv.Mat) *gocv.Mat {
	smooth := s.New()
	gocv.GaussianBlur(*grey, smooth, image.Pt(5, 5), 0, 0, gocv.BorderReplicate)
	return smooth
}
