package labels

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

const (
	// A place holds a key if its edges correlate this well with a neighbour's.
	minLikeness = 0.55
	maxTries    = 600
)

// completeRows adds the keys that the rows and columns of others call for, where the picture bears them out.
func (r relief) completeRows(keys []image.Rectangle) []image.Rectangle {
	var s pix.Scope
	defer s.Close()
	edges := s.New()
	gocv.Magnitude(*r.across, *r.down, edges)
	// The root keeps a glint from outweighing the rest of a rim.
	gocv.Pow(*edges, 0.5, edges)
	gocv.GaussianBlur(*edges, edges, image.Pt(5, 5), 0, 0, gocv.BorderReplicate)

	var tried []image.Rectangle
	for i := 0; i < len(keys) && len(keys) < maxKeys; i++ {
		key := keys[i]
		for _, step := range stepsFrom(key, keys) {
			place := key.Add(step)
			taken := func(other image.Rectangle) bool {
				return area(other.Intersect(place))*3 > max(area(place), area(other))
			}
			near := func(other image.Rectangle) bool { return area(other.Intersect(place))*10 > area(other.Union(place))*8 }
			if len(tried) >= maxTries || slices.ContainsFunc(keys, taken) || slices.ContainsFunc(tried, near) {
				continue
			}
			tried = append(tried, place)
			if place = bestFit(edges, key, place); r.rimmed(place) && !slices.ContainsFunc(keys, taken) {
				keys = append(keys, place)
			}
		}
	}
	return keys
}

// stepsFrom returns the likely steps from a key to its neighbours: those that keys like it take nearby, and their halves.
func stepsFrom(key image.Rectangle, keys []image.Rectangle) (steps []image.Point) {
	const mostPeers = 6
	peers := slices.DeleteFunc(slices.Clone(keys), func(other image.Rectangle) bool {
		return !alike(key, other) || distance(key, other) > 5*float64(max(key.Dx(), key.Dy()))
	})
	slices.SortStableFunc(peers, func(a, b image.Rectangle) int { return int(distance(key, a) - distance(key, b)) })
	peers = peers[:min(len(peers), mostPeers)]
	for _, a := range peers {
		for _, b := range peers {
			whole := centre(b).Sub(centre(a))
			for _, step := range []image.Point{whole, whole.Div(2)} {
				x, y := math.Abs(float64(step.X))/float64(key.Dx()), math.Abs(float64(step.Y))/float64(key.Dy())
				if long := max(x, y); long > 0.95 && long < 3.2 && min(x, y) < 0.45*long {
					steps = append(steps, step)
				}
			}
		}
	}
	return steps
}

// bestFit returns the box near a place that is most like the key, or nothing if none is like it.
func bestFit(edges *gocv.Mat, key, place image.Rectangle) image.Rectangle {
	short := min(key.Dx(), key.Dy())
	pattern, window := key.Inset(-short/5), place.Inset(-short/5-short/4).Intersect(pix.Bounds(edges))
	if !pattern.In(pix.Bounds(edges)) || window.Dx() < pattern.Dx() || window.Dy() < pattern.Dy() {
		return image.Rectangle{}
	}
	var s pix.Scope
	defer s.Close()
	scores := s.New()
	gocv.MatchTemplate(*s.Own(edges.Region(window)), *s.Own(edges.Region(pattern)), scores, gocv.TmCcoeffNormed, *s.New())
	_, score, _, at := gocv.MinMaxLoc(*scores)
	if score < minLikeness {
		return image.Rectangle{}
	}
	return key.Add(window.Min.Add(at).Sub(pattern.Min))
}

// rimmed reports whether most of a round or square rim shows in the box. One straight edge alone can correlate well.
func (r relief) rimmed(box image.Rectangle) bool {
	const points, leastEdged = 16, 0.7
	for _, scale := range []float64{1, 0.85} {
		// The exponents draw an ellipse, and a rectangle with round corners.
		for _, exponent := range []float64{1, 0.3} {
			var corners []int32
			for i := range points {
				y, x := math.Sincos((float64(i) + 0.5) * 2 * math.Pi / points)
				out := func(unit float64, length int) int {
					return int(math.Round(math.Copysign(math.Pow(math.Abs(unit), exponent), unit) * scale * float64(length) / 2))
				}
				corners = append(corners, int32(centre(box).X+out(x, box.Dx())), int32(centre(box).Y+out(y, box.Dy())))
			}
			if _, edged := r.trace(corners); edged >= leastEdged {
				return true
			}
		}
	}
	return false
}

// alike reports whether two keys could be of one make.
func alike(a, b image.Rectangle) bool {
	return 10*max(a.Dx(), b.Dx()) <= 14*min(a.Dx(), b.Dx()) && 10*max(a.Dy(), b.Dy()) <= 14*min(a.Dy(), b.Dy())
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

func distance(a, b image.Rectangle) float64 {
	step := centre(a).Sub(centre(b))
	return math.Hypot(float64(step.X), float64(step.Y))
}
