package plane

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Flow is measured in windows this many pixels each side of a point.
const reach = 7

// normalised removes shading and brings all detail to one contrast, whatever the light.
func normalised(s *pix.Scope, grey *gocv.Mat) *gocv.Mat {
	const noise, gain = 3, 40
	return s.Contrast(grey, reach, noise, gain)
}

// evened is a milder normalisation, so that a faint plate beside clutter has corners and noise has none.
func evened(s *pix.Scope, grey *gocv.Mat) *gocv.Mat {
	const noise, gain = 12, 60
	return s.Contrast(grey, reach, noise, gain)
}

// features returns corners, the strongest first.
func features(grey *gocv.Mat, most int, spacing float64) (points []Point) {
	var s pix.Scope
	defer s.Close()
	found := s.New()
	gocv.GoodFeaturesToTrack(*grey, found, most, 0.01, spacing)
	for xy := pix.Data[float32](found); len(xy) >= 2; xy = xy[2:] {
		points = append(points, Point{float64(xy[0]), float64(xy[1])})
	}
	return points
}

// flow tracks points between two pictures of one size, and keeps those whose windows correlate. That check is needed
// because optical flow leaves a point in a blank area where it was, which would pass for a match.
func flow(from, to *gocv.Mat, points []Point, levels int) (pairs []pair) {
	if len(points) == 0 {
		return nil
	}
	var s pix.Scope
	defer s.Close()
	starts, ends, found := s.Own(gocv.NewMatWithSize(len(points), 1, gocv.MatTypeCV32FC2)), s.New(), s.New()
	xy := pix.Data[float32](starts)
	for i, p := range points {
		xy[2*i], xy[2*i+1] = float32(p.X), float32(p.Y)
	}
	// A window of 16 fills the vector registers.
	gocv.CalcOpticalFlowPyrLKWithParams(*from, *to, *starts, *ends, found, s.New(),
		image.Pt(16, 16), levels, gocv.NewTermCriteria(gocv.Count|gocv.EPS, 10, 0.03), 0, 1e-4)
	a, b, width := pix.Data[byte](from), pix.Data[byte](to), from.Cols()
	inside := pix.Bounds(from).Inset(reach + 1)
	xy = pix.Data[float32](ends)
	for i, ok := range pix.Data[byte](found) {
		p, q := points[i], Point{float64(xy[2*i]), float64(xy[2*i+1])}
		if ok == 1 && p.In(inside) && q.In(inside) && correlation(a, b, width, p.round(), q.round()) > 0.6 {
			pairs = append(pairs, pair{p, q, 1})
		}
	}
	return pairs
}

func correlation(a, b []byte, width int, p, q image.Point) float64 {
	var sumA, sumB, aa, bb, ab int
	for y := -reach; y <= reach; y++ {
		rowB := b[(q.Y+y)*width+q.X-reach:]
		for x, level := range a[(p.Y+y)*width+p.X-reach:][:2*reach+1] {
			u, v := int(level), int(rowB[x])
			sumA, sumB, aa, bb, ab = sumA+u, sumB+v, aa+u*u, bb+v*v, ab+u*v
		}
	}
	const n = (2*reach + 1) * (2*reach + 1)
	return float64(n*ab-sumA*sumB) / math.Sqrt(float64(n*aa-sumA*sumA+n)*float64(n*bb-sumB*sumB+n))
}
